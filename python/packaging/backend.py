"""What pip calls to build from the source (PEP 517). It builds for this machine alone."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory


class UnsupportedOperation(Exception):
    """There is no source archive: install from the repository."""


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    with TemporaryDirectory(dir=wheel_directory) as folder:
        subprocess.run(["bash", "scripts/wheel", "--this-machine", folder], check=True)
        (wheel,) = Path(folder).iterdir()
        return wheel.replace(Path(wheel_directory, wheel.name)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation(UnsupportedOperation.__doc__)
