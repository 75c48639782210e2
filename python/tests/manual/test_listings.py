# SPDX-License-Identifier: GPL-2.0-only
"""Compiles or runs every listing of the manual and the README."""

import ast
import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
from checkout import Checkout
from pages import LISTINGS, ROOT, Listing, read_listings, read_prose
from short_campaign import run_sample

BASH = shutil.which("bash") or "bash"
HINT = "If no test can run it, mark it as doc/architecture.md describes."


def listings(language: str) -> list[Listing]:
    return [listing for listing in LISTINGS if listing.language == language and listing.is_run]


def each(chosen: list[Listing]) -> pytest.MarkDecorator:
    return pytest.mark.parametrize("listing", chosen, ids=str)


def as_cpp(number: int, listing: Listing) -> str:
    """Return the listing with its includes first, and in a function if it is statements."""
    include = re.compile(r"^#include.*", re.MULTILINE)
    code = f'#line {listing.line} "{listing.page}"\n{include.sub("", listing.code)}'
    if not re.search(r"^(class |struct |\w+\(.*\)\n\{)", listing.code, re.MULTILINE):
        code = (
            f"struct Script : script::Variables {{ void Run(); }};\nvoid Script::Run() {{\n{code}}}"
        )
    return "\n".join([*include.findall(listing.code), f"namespace listing{number} {{", code, "}\n"])


@pytest.fixture(scope="session")
def library(simulator: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """All C++ listings as one library, built with the compiler and headers of slicing-sim."""
    build = simulator.parents[1]
    if not (build / "include/ns3/slicing-module.h").is_file():
        pytest.skip(f"{simulator} is not in a build folder")
    commands = json.loads((build / "compile_commands.json").read_text())
    command = next(c["command"] for c in commands if "/slicing-sim.dir/" in c["command"])
    compiler, *flags = shlex.split(command.partition(" -o ")[0])

    source = tmp_path_factory.mktemp("cpp") / "listings.cc"
    prelude = f'#include "{Path(__file__).with_name("prelude.h")}"\n'
    source.write_text(prelude + "".join(as_cpp(*entry) for entry in enumerate(listings("cpp"))))
    output = source.with_suffix(".so")
    flags += ["-O0", "-Wno-unused", "-shared", "-fPIC", f"-Wl,-rpath,{build / 'lib'}"]
    process = subprocess.run(
        [compiler, *flags, source, build / "lib/libns3-slicing.so", "-o", output],
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return output


@pytest.fixture
def page(listing: Listing) -> Path:
    return listing.page


@pytest.fixture
def checkout(
    page: Path, simulator: Path, tmp_path: Path, request: pytest.FixtureRequest
) -> Checkout:
    """A folder with the page's files, and a program with the types that the page registers."""
    registers = "NS_OBJECT_ENSURE_REGISTERED" in page.read_text()
    for listing in read_listings(page):
        if listing.mark == "file":
            (tmp_path / listing.argument).write_text(listing.code)
    return Checkout(tmp_path, simulator, request.getfixturevalue("library") if registers else None)


def lacking(listing: Listing, checkout: Checkout) -> list[str]:
    return [n for n in listing.needs if not (checkout.data if n == "data" else find_spec(n))]


def require(listing: Listing, checkout: Checkout) -> None:
    if missing := lacking(listing, checkout):
        pytest.skip(f"needs {', '.join(missing)}")


@each(LISTINGS)
def test_listing_parses_and_is_accounted_for(listing: Listing) -> None:
    if listing.language == "sh":
        subprocess.run([BASH, "-n"], input=listing.code, text=True, check=True)
    elif listing.language == "python":
        ast.parse(listing.code)
    elif listing.language == "toml":
        tomllib.loads(listing.code)
    elif listing.language != "cpp":
        assert not listing.is_run or listing.mark == "file", f"unknown language. {HINT}"

    if listing.mark == "run by":
        steps = re.findall(r"^step (\S+)", (ROOT / ".ci/run").read_text(), re.MULTILINE)
        assert set(listing.argument.split()) <= {*steps, ".ci/run"}
    if listing.mark == "from":
        original = " ".join((ROOT / listing.argument).read_text().split())
        for line in listing.code.splitlines():
            assert " ".join(line.partition("//")[0].split()) in original


def test_cpp_listings_compile(library: Path) -> None:
    assert listings("cpp")
    assert library.is_file()


@pytest.mark.parametrize("page", sorted({c.page for c in listings("sh")}), ids=lambda p: p.name)
def test_commands_run(page: Path, checkout: Checkout) -> None:
    """One shell runs them in order, as a reader would, since some use what earlier ones leave."""
    commands = [listing for listing in listings("sh") if listing.page == page]
    left_out = [str(listing) for listing in commands if lacking(listing, checkout)]
    script = [f"echo {c} >&2\n{c.code}" for c in commands if str(c) not in left_out]
    hint = f"trap 'echo {HINT} >&2' ERR\n"
    checkout.run(BASH, "-eo", "pipefail", "-c", hint + "".join(script))
    if left_out:
        pytest.skip(f"passed but for {', '.join(left_out)}, whose needs are not met")


@each(listings("python"))
def test_python_listing_runs(listing: Listing, checkout: Checkout) -> None:
    pytest.importorskip("ns3_slicing._core")
    require(listing, checkout)
    checkout.run(sys.executable, "-c", listing.code)


def traffic_table() -> list[Listing]:
    """Return the settings that traffic.md gives in a table, as the sources of one slice."""
    page = ROOT / "doc/traffic.md"
    rows = re.findall(r"\| `(Type = .*)` \|$", read_prose(page), re.MULTILINE)
    assert rows
    code = "Traffic = [" + ", ".join(f"{{ {row} }}" for row in rows) + "]"
    return [Listing(page, 0, "toml", code, "", "")]


@each(listings("toml") + traffic_table())
def test_scenario_or_campaign_runs(listing: Listing, checkout: Checkout) -> None:
    require(listing, checkout)
    file, keys = checkout.folder / "listing.toml", tomllib.loads(listing.code)
    if "Scenarios" in keys:
        file.write_text(listing.code)
        assert run_sample(file, checkout.folder / "out", checkout.simulator, checkout.data).ran
        return
    # A fragment is either some tables of a scenario, or some keys of a slice.
    a_slice = '\n[[Slice]]\nName = "a"\n'
    if "Slice" in keys:
        file.write_text(listing.code)
    elif listing.code.startswith("["):
        file.write_text(listing.code + a_slice)
    else:
        file.write_text(a_slice + listing.code)
    (checkout.folder / "zoom_dataset.csv").write_text("DL_bitrate\n50000\n70000\n")
    checkout.run(checkout.simulator, f"--scenario={file}")
