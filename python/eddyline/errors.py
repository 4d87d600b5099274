"""What Eddyline raises and warns of."""

import warnings
from pathlib import Path


class InputError(ValueError):
    """A call has refused what it was given, and has changed nothing."""


class Diverged(RuntimeError):
    """The flow has blown up. The message says where, when and probably why."""


class FlowWarning(UserWarning):
    """A reason not to trust the figures."""


def warn(text: str) -> None:
    """The warning points at the caller's own line."""
    warnings.warn(text, FlowWarning, stacklevel=2, skip_file_prefixes=(str(Path(__file__).parent),))
