"""The `eddyline` command, which the wheel carries."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # The program would inherit Python's choice.
    program = str(Path(__file__).parent / "bin/eddyline")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
