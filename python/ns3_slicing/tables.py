# SPDX-License-Identifier: GPL-2.0-only
"""CSV files in which users' text stays text, by the same rule as in slicing-sim's files."""

import re
from collections.abc import Hashable, Mapping
from pathlib import Path

import pandas as pd

from .errors import SlicingError

# An apostrophe is guarded too, so that a reader can always take the first one away.
_NEEDS_GUARD = re.compile(r"['\t\r\n]| *[=+@-]")


def _as_text(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def write_csv(table: pd.DataFrame, path: Path) -> None:
    safe = table.rename(columns=_as_text)
    for column in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[column]):
            safe[column] = [_as_text(x) if isinstance(x, str) else x for x in safe[column]]
    safe.to_csv(path, index=False)


def read_csv(path: Path, columns: Mapping[str, str]) -> pd.DataFrame:
    """Read `columns` (name: dtype), with true names in the `slice` column."""
    dtypes: dict[Hashable, str] = dict(columns.items())
    try:
        table = pd.read_csv(path, usecols=list(columns), dtype=dtypes, na_filter=False)
    except ValueError as error:
        raise SlicingError(f"{path}: damaged, or not written by slicing-sim: {error}") from error
    table["slice"] = table["slice"].map(lambda name: name.removeprefix("'"))
    return table
