# SPDX-License-Identifier: GPL-2.0-only
"""The package's one exception."""

from collections.abc import Iterable
from difflib import get_close_matches


class SlicingError(Exception):
    """Bad input. The message names the place and the cause."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the closest choice, or all of them."""
    by_lower = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lower, n=1):
        return f"Did you mean '{by_lower[close[0]]}'?"
    return f"The choices are: {', '.join(by_lower.values())}."
