# SPDX-License-Identifier: GPL-2.0-only
"""Where slicing-sim is."""

import os
import shutil
from pathlib import Path

from .errors import SlicingError

PROGRAM = "slicing-sim"


def find_simulator(given: str | None = None) -> Path:
    """Look at `given`, $SLICING_SIM, the package, the checkout's build/bin, then $PATH."""
    if named := given or os.environ.get("SLICING_SIM"):
        if found := shutil.which(named):
            return Path(found).absolute()
        source = "--simulator" if given else "SLICING_SIM"
        raise SlicingError(f"{source}: '{named}' is not a program")
    package = Path(__file__).resolve().parent
    for candidate in (
        package / "bin" / PROGRAM,
        package.parents[1] / "build/bin" / PROGRAM,
        PROGRAM,
    ):
        if found := shutil.which(candidate):
            return Path(found).absolute()
    raise SlicingError(
        f"{PROGRAM} was not found. Build it, or name it with --simulator or SLICING_SIM."
    )
