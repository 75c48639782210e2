# SPDX-License-Identifier: GPL-2.0-only
"""Keeps a second LibTorch out of the process: two builds in one abort it."""

import os
from importlib import import_module, metadata
from importlib.util import find_spec

from .errors import SlicingError
from .extension import core


def claim() -> None:
    """The extension calls this before it loads the library that the learning agents need."""
    if not find_spec("torch"):
        return
    installed, built = metadata.version("torch"), core.PYTORCH_VERSION
    if installed != built and not os.environ.get("SLICING_LEARN_LIBRARY"):
        raise SlicingError(
            f"this agent needs LibTorch, and was built for "
            f"{f'PyTorch {built}' if built else 'a LibTorch outside Python'}, which cannot share a "
            f"process with the PyTorch {installed} that is installed. Build the package again with "
            "pip install --no-build-isolation --force-reinstall --no-deps --no-cache-dir"
        )
    # The library then finds PyTorch's own LibTorch loaded, wherever it was at build time.
    import_module("torch")
