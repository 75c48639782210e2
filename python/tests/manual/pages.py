# SPDX-License-Identifier: GPL-2.0-only
"""The pages of the manual and their listings. doc/architecture.md explains the marks."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("doc/*.md")])
LANGUAGES = {"bash": "sh", "c++": "cpp"}

_FENCE = re.compile(
    r"^(?:[ ]*<!-- (?P<mark>run by|not run|from|needs|file): (?P<argument>.+) -->\n)?"
    r"(?P<fence>[ ]*`{3,})(?P<language>.*)\n(?P<code>(?:.*\n)*?)(?P=fence)$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Listing:
    page: Path
    line: int  # of its first line of code
    language: str
    code: str
    mark: str
    argument: str

    def __str__(self) -> str:
        return f"{self.page.name}:{self.line}"

    @property
    def is_run(self) -> bool:
        return self.mark not in ("run by", "not run", "from")

    @property
    def needs(self) -> list[str]:
        """Return the optional Python modules that it needs, and "data" for the data sets."""
        if self.mark == "needs":
            return self.argument.split()
        return re.findall(r"^(?:import|from) (gymnasium|stable_baselines3|torch)", self.code, re.M)


def read_listings(page: Path) -> list[Listing]:
    text = page.read_text()
    return [
        Listing(
            page,
            text.count("\n", 0, match.start("code")) + 1,
            LANGUAGES.get(match["language"], match["language"]),
            textwrap.dedent(match["code"]),
            match["mark"] or "",
            match["argument"] or "",
        )
        for match in _FENCE.finditer(text)
    ]


def read_prose(page: Path) -> str:
    return _FENCE.sub("", page.read_text())


LISTINGS = [
    listing for page in PAGES for listing in read_listings(page) if listing.language != "{toctree}"
]
