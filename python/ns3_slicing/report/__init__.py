# SPDX-License-Identifier: GPL-2.0-only
"""From runs to a page, figures and tables."""

from .write import write_report

__all__ = ["write_report"]
