# SPDX-License-Identifier: GPL-2.0-only
"""Where slicing-sim is."""

import os
import shutil
import sys
from pathlib import Path

from .errors import SlicingError

PROGRAM = "slicing-sim"
_PACKAGE = Path(__file__).resolve().parent


def find_simulator(given: str | None = None) -> Path:
    """Look at `given`, $SLICING_SIM, the package, the checkout's build/bin, then $PATH."""
    if named := given or os.environ.get("SLICING_SIM"):
        if found := shutil.which(named):
            return Path(found).absolute()
        source = "--simulator" if given else "SLICING_SIM"
        raise SlicingError(f"{source}: '{named}' is not a program")
    for candidate in (
        _PACKAGE / "bin" / PROGRAM,
        _PACKAGE.parents[1] / "build/bin" / PROGRAM,
        PROGRAM,
    ):
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise SlicingError(
        f"{PROGRAM} was not found. Build it, or name it with --simulator or SLICING_SIM."
    )


def main() -> None:
    """The slicing-sim command of an installed package."""
    os.execv(_PACKAGE / "bin" / PROGRAM, [PROGRAM, *sys.argv[1:]])
