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
_SYSTEM_LIBRARIES = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")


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


def build_checksums(program: Path) -> dict[Path, str]:
    """Cover the program, and the libraries of ns-3, the module and the user that it loads."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    linked = sorted(map(Path, re.findall(r"^\t(?:\S+ => )?(/.*) \(0x", listing, re.MULTILINE)))
    of_ns3 = [path for path in linked if path.name.startswith("libns3")]
    own = [path for path in linked if not str(path).startswith(_SYSTEM_LIBRARIES)]
    named = os.environ.get("SLICING_LEARN_LIBRARY")
    learn = {Path(named).absolute() if named else p.with_name(LEARN_LIBRARY) for p in of_ns3}
    paths = (program, *of_ns3, *own, *sorted(learn))
    return {path: checksum(path) for path in paths if path.is_file()}
