# SPDX-License-Identifier: GPL-2.0-only
"""CSV files in which users' text stays text, by the same rule as in slicing-sim's files."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from .errors import SlicingError

CHUNK_ROWS = 250_000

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


def read_chunks(
    path: Path, columns: Mapping[str, str], may_be_blank: Iterable[str] = ()
) -> Iterator[pd.DataFrame]:
    """Yield `columns` (name: dtype) some rows at a time, with true names in the `slice` column."""
    dtypes: dict[Hashable, str] = dict(columns.items())
    blanks = {name: ["", "nan"] for name in may_be_blank}
    try:
        with pd.read_csv(
            path,
            usecols=list(columns),
            dtype=dtypes,
            na_filter=bool(blanks),
            na_values=blanks,
            keep_default_na=False,
            chunksize=CHUNK_ROWS,
        ) as chunks:
            for rows in chunks:
                rows["slice"] = rows["slice"].map(lambda name: name.removeprefix("'"))
                yield rows
    except ValueError as error:
        raise SlicingError(f"{path}: damaged, or not written by slicing-sim: {error}") from error


def column_names(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline().rstrip().split(",")


def read_csv(
    path: Path, columns: Mapping[str, str], may_be_blank: Iterable[str] = ()
) -> pd.DataFrame:
    return pd.concat(read_chunks(path, columns, may_be_blank))
