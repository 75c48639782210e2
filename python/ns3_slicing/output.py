# SPDX-License-Identifier: GPL-2.0-only
"""Output folders that one program writes at a time, and that keep no unfinished work."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def workspace(scratch: Path, lock: Path, *, wait: bool) -> Iterator[None]:
    """Hold the file `lock`, and give the block an empty folder `scratch` that ends with it.

    If another has the lock, wait for it or raise BlockingIOError.
    """
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed program left
        scratch.mkdir(exist_ok=True)
        try:
            yield
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
