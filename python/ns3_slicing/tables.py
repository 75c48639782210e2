# SPDX-License-Identifier: GPL-2.0-only
"""CSV files in which users' text stays text, by the same rule as in slicing-sim's files."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from .errors import SlicingError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(name: str) -> str:
    """Return `name` as a CSV holds it: after an apostrophe if a spreadsheet would evaluate it."""
    return f"'{name}" if name.startswith(_FORMULA_STARTS) else name


def write_csv(table: pd.DataFrame, path: Path) -> None:
    safe = table.rename(columns=as_text)
    for column in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[column]):
            safe[column] = [as_text(x) if isinstance(x, str) else x for x in safe[column]]
    safe.to_csv(path, index=False)


def read_csv(path: Path, columns: Mapping[str, str], names: Iterable[str]) -> pd.DataFrame:
    """Read `columns` (name: dtype), giving the `slice` column the true `names` back."""
    try:
        table = pd.read_csv(path, usecols=list(columns), dtype=dict(columns), na_filter=False)
    except ValueError as error:
        raise SlicingError(f"{path}: damaged, or not written by slicing-sim: {error}") from error
    true_names = {as_text(name): name for name in names}
    table["slice"] = table["slice"].map(lambda name: true_names.get(name, name))
    return table
