# SPDX-License-Identifier: GPL-2.0-only
"""File names made from users' text, and text made from their values."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence

Value = str | int | float | Mapping[str, "Value"] | Sequence["Value"]


def value_text(value: Value) -> str:
    """Return an attribute's value as ns-3 reads it, or a table or list as a scenario does."""
    if isinstance(value, Mapping):
        entries = (f"{_quote(key)} = {_toml(item)}" for key, item in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _toml(value: Value) -> str:
    return _quote(value) if isinstance(value, str) else value_text(value)


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def slug(text: str) -> str:
    """Return a safe file name that differs for different texts, whatever the file system."""
    safe = re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-")
    if safe and safe == text:
        return safe
    return f"{safe or 'x'}_{hashlib.sha256(text.encode()).hexdigest()[:8]}"
