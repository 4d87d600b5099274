"""Gives the libraries of a wheel names of their own: isolate.py PACKAGE PATCHELF

A process loads one library of each name. Python may already have the system's libstdc++ or zlib,
which can be older than ours must be.
"""

import re
import struct
import subprocess
import sys
from pathlib import Path

# These keep their names: programs and drivers open them by name, and must then share them.
SHARED = re.compile(r"lib(eddyline|X|xcb|xkb|GL|EGL|OpenGL|SDL|wayland|drm)")


def make_symbols_private(library: Path) -> None:
    """Makes each "unique" symbol weak. It would otherwise be shared with any other libstdc++."""
    dynamic_symbols, unique, weak, symbol_bytes = 11, 10, 2, 24
    data = bytearray(library.read_bytes())
    (sections,) = struct.unpack_from("<Q", data, 0x28)
    size, count = struct.unpack_from("<HH", data, 0x3A)
    for header in range(sections, sections + size * count, size):
        kind, start, length = struct.unpack_from("<4xI16xQQ", data, header)
        if kind == dynamic_symbols:
            for info in range(start + 4, start + length, symbol_bytes):
                if data[info] >> 4 == unique:
                    data[info] = weak << 4 | data[info] & 15
    library.write_bytes(data)


def isolate(package: Path, patchelf: str) -> None:
    def patch(file: Path, *arguments: str) -> str:
        return subprocess.check_output([patchelf, *arguments, file], text=True).strip()

    folder = package / "lib/eddyline"
    for link in [file for file in folder.iterdir() if file.is_symlink()]:
        link.unlink()  # A wheel cannot hold links.
    names = {}
    for library in list(folder.iterdir()):
        old = patch(library, "--print-soname") or library.name
        names[old] = old if SHARED.match(old) else old.replace(".so", "-eddyline.so", 1)
        library.chmod(0o755)
        if names[old] != old:
            patch(library, "--set-soname", names[old])
        library.replace(folder / names[old])

    (module,) = package.glob("_core*.so")
    patch(module, "--force-rpath", "--set-rpath", "$ORIGIN/lib/eddyline")
    for file in [module, package / "bin/eddyline", *folder.iterdir()]:
        make_symbols_private(file)
        needed = [
            name for name in patch(file, "--print-needed").split() if names.get(name, name) != name
        ]
        if needed:
            patch(
                file, *(word for name in needed for word in ("--replace-needed", name, names[name]))
            )


if __name__ == "__main__":
    isolate(Path(sys.argv[1]), sys.argv[2])
