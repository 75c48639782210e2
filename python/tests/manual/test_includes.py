# SPDX-License-Identifier: GPL-2.0-only
"""Holds the includes to the table of folders in the manual."""

import re
from pathlib import Path

from pages import ROOT

SOURCES = [
    file
    for top in ("model", "helper")
    for file in (ROOT / top).rglob("*")
    if file.suffix in (".h", ".cc")
]


def read_table() -> dict[str, set[str]]:
    """Return each folder with all that it may include. A row may name only those above it."""
    text = (ROOT / "doc/architecture.md").read_text()
    reach: dict[str, set[str]] = {}
    for folder, uses in re.findall(r"^\| `((?:model|helper)[\w/]*)` \|.*\|(.*)\|$", text, re.M):
        reach[folder] = {folder}
        for name in re.findall(r"`([\w/]+)`", uses):
            (used,) = (above for above in reach if f"/{above}".endswith(f"/{name}"))
            reach[folder] |= reach[used]
    return reach


def test_includes_point_one_way() -> None:
    reach = read_table()

    def row(file: Path) -> str:
        return next(str(up) for up in file.relative_to(ROOT).parents if str(up) in reach)

    rows = {file.name: row(file) for file in SOURCES}
    assert set(rows.values()) == set(reach)
    wrong = [
        f"{file.relative_to(ROOT)} includes {name}"
        for file in SOURCES
        for name in re.findall(r'#include ".*?(slicing-[\w-]+\.h)"', file.read_text())
        if name in rows and rows[name] not in reach[row(file)]
    ]
    assert not wrong


def test_libtorch_and_ns3_never_meet() -> None:
    for file in SOURCES:
        includes = " ".join(re.findall(r"#include (\S+)", file.read_text()))
        if re.search(r"<(torch|ATen|c10)/", includes):
            assert file.is_relative_to(ROOT / "model/learn/torch"), file
        if "ns3/" in includes:
            assert not file.is_relative_to(ROOT / "model/learn"), file
