# SPDX-License-Identifier: GPL-2.0-only
"""Checksums of the files that decide a run's result."""

import os
import re
import subprocess
import zlib
from functools import cache
from pathlib import Path

# The module opens this at run time, so ldd does not list it.
LEARN_LIBRARY = "libslicing-learn.so"


@cache
def _checksum(path: Path, _changed_ns: int) -> str:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return f"{crc:08x}"


def checksum(path: Path) -> str:
    """Return the CRC-32 as summary.json gives it. A file that many runs share is read once."""
    return _checksum(path, path.stat().st_ctime_ns)


def build_checksums(program: Path) -> list[str]:
    """Cover the program and the libraries of ns-3 and the module, which hold most of its code."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    libraries = sorted(map(Path, re.findall(r"libns3\S* => (/.*) \(0x", listing)))
    named = os.environ.get("SLICING_LEARN_LIBRARY")
    learn = {Path(named) if named else path.with_name(LEARN_LIBRARY) for path in libraries}
    return [checksum(path) for path in (program, *libraries, *sorted(learn)) if path.is_file()]
