# SPDX-License-Identifier: GPL-2.0-only
"""Checksums of the files that decide a run's result."""

import inspect
import os
import re
import site
import subprocess
import sys
import sysconfig
import time
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import SlicingError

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


def extension_checksums() -> dict[Path, str]:
    """Cover the code that simulates for the Gymnasium environment, without loading it."""
    extension = find_spec("ns3_slicing._core")
    if not (extension and extension.origin and find_spec("gymnasium")):
        raise SlicingError(
            "Policy, Train and a reward in Python need Gymnasium and the extension of ns3_slicing "
            f"in {sys.executable}: install the package with pip, as ns3-slicing[gymnasium]"
        )
    return build_checksums(Path(extension.origin).absolute())


class Sources:
    """The user's modules that this process imports, and the files that its Python code reads."""

    def __init__(self) -> None:
        self._start_ns = time.time_ns()
        self._read: dict[str, str] = {}
        self._written: set[Path] = set()
        installed = (
            sysconfig.get_path("stdlib"),
            *site.getsitepackages(),
            site.getusersitepackages(),
        )
        system = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share", Path.home() / ".cache")
        self._others = tuple(f"{folder}/" for folder in (*installed, *system))
        sys.addaudithook(self._follow)

    def _is_own(self, path: Path) -> bool:
        return not str(path).startswith(self._others) and path.suffix != ".pyc" and path.is_file()

    def _is_new(self, path: Path) -> bool:
        return path.stat().st_ctime_ns > self._start_ns

    def _follow(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        path = Path(os.fsdecode(arguments[0])).absolute()
        if arguments[2] & os.O_ACCMODE:
            self._written.add(path)
        # A new file is the run's own work, such as a checkpoint.
        elif str(path) not in self._read and self._is_own(path) and not self._is_new(path):
            self._read[str(path)] = ""  # The checksum opens it again.
            self._read[str(path)] = checksum(path)

    def checksums(self) -> dict[str, str]:
        files = [inspect.getattr_static(m, "__file__", None) for m in list(sys.modules.values())]
        modules = {Path(file).absolute() for file in files if isinstance(file, str)}
        # PyTorch writes a module of its own as it starts.
        for path in filter(self._is_own, sorted(modules - self._written)):
            if self._is_new(path):
                raise SlicingError(f"{path} changed during the campaign: start it again")
            self._read[str(path)] = checksum(path)
        return self._read
