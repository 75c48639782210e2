# SPDX-License-Identifier: GPL-2.0-only
"""The compiled extension, and checks of the arguments that it is given."""

from numbers import Integral

from .errors import SlicingError

try:
    import ns3_slicing._core as core
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "ns3_slicing's extension is not built for this Python. Install the package with pip, or "
        "build with -DSLICING_PYTHON=ON and add build/python to PYTHONPATH.",
        name=error.name,
    ) from None

__all__ = ["LAST_RUN", "core", "whole"]

LAST_RUN = 2**64 - 1


def whole(name: str, value: object, least: int, most: int) -> int:
    """Return the argument as an int, if it is one within the bounds."""
    if isinstance(value, Integral) and least <= int(value) <= most:
        return int(value)
    raise SlicingError(f"{name} is {value!r}, but must be a whole number from {least} to {most}")
