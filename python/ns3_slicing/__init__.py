# SPDX-License-Identifier: GPL-2.0-only
"""Campaigns and reports for the ns-3 slicing module.

Importing the package loads neither pandas, Matplotlib nor Dask; its sub-packages do.
"""

from .errors import SlicingError

__all__ = ["SlicingError"]
