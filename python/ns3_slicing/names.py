# SPDX-License-Identifier: GPL-2.0-only
"""File names made from users' text, and text made from their values."""

import hashlib
import re

Value = str | int | float


def value_text(value: Value) -> str:
    """Return an attribute's value as ns-3 reads it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def slug(text: str) -> str:
    """Return a safe file name that differs for different texts, whatever the file system."""
    safe = re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-")
    if safe and safe == text:
        return safe
    return f"{safe or 'x'}_{hashlib.sha256(text.encode()).hexdigest()[:8]}"
