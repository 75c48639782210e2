# SPDX-License-Identifier: GPL-2.0-only
"""Builds the manual, and checks what its prose names against the code."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from pages import PAGES, ROOT, read_listings, read_prose

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def manual(simulator: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    pytest.importorskip("myst_parser")
    out = tmp_path_factory.mktemp("manual")
    process = subprocess.run(
        [sys.executable, "-m", "sphinx", "-W", "--keep-going", "-q", ROOT / "doc", out],
        env=os.environ | {"SLICING_SIM": str(simulator)},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return out


@pytest.fixture(scope="module")
def types(simulator: Path) -> list[dict[str, Any]]:
    return list(json.loads(subprocess.check_output([simulator, "--types"])))


def test_reference_has_every_member(manual: Path, types: list[dict[str, Any]]) -> None:
    for kind in ("attributes", "traces"):
        html = (manual / f"{kind}.html").read_text()
        for entry in types:
            name = entry["name"].rpartition(":")[2]
            section = "".join(re.findall(rf"<h\d>{name}<a.*?</section>", html, re.DOTALL))
            listed = re.findall(r'<tr class="[^"]*"><td>.*?"pre">(\w+)<', section)
            assert listed == [member["name"] for member in entry[kind]], name
    text = " ".join(re.sub("<.*?>", "", (manual / "attributes.html").read_text()).split())
    assert "FrameDuration 10ms a time from 125us to 100s The time from one allocation" in text


def test_every_type_with_members_is_registered(types: list[dict[str, Any]]) -> None:
    """ns-3 lists a type only if it was registered at start-up and is in the group."""
    private = {"ns3::slicing::ShortNodeList"}
    listed = {entry["name"] for entry in types} | private
    for file in [*ROOT.glob("model/**/*.cc"), *ROOT.glob("helper/**/*.cc")]:
        if file.parent.name != "nr":
            for name, body in re.findall(r'TypeId\("(ns3::[\w:]+)"\)([^;]*)', file.read_text()):
                assert name in listed or not re.search("AddAttribute|AddTraceSource", body), name


@each_page
def test_no_listing_escapes_the_tests(page: Path) -> None:
    tokens = pytest.importorskip("markdown_it").MarkdownIt().parse(page.read_text())
    blocks = [token.map[0] + 2 for token in tokens if token.type in ("fence", "code_block")]
    assert blocks == [listing.line for listing in read_listings(page)], "use ``` and a language"


@each_page
def test_links_and_paths_exist(page: Path) -> None:
    prose = read_prose(page)
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / (target or page.name)
        assert file.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", read_prose(file), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
    folders = r"\.ci|cmake|doc|examples|helper|model|python|test|utils"
    for path in re.findall(rf"[` ]((?:{folders})/[\w./-]*)[` ]", prose):
        assert (ROOT / path).exists(), path


@each_page
def test_tables_of_attributes_name_real_ones(page: Path, types: list[dict[str, Any]]) -> None:
    known = {member["name"] for entry in types for member in entry["attributes"] + entry["traces"]}
    tables = r"^\| (?:`\w+` )?(?:[Aa]ttribute|Trace source).*\n((?:\|.*\n)+)"
    for rows in re.findall(tables, read_prose(page), re.MULTILINE):
        first_cells = " ".join(row.split("|")[1] for row in rows.splitlines())
        assert set(re.findall(r"`(\w+)`", first_cells)) - known == set()
