# SPDX-License-Identifier: GPL-2.0-only
"""Replaces a report as a whole, so that no folder holds parts of two."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..output import workspace

PAGE = "report.html"
FIGURES = "figures"
# Only a report on packets has these.
LINKS, LINK_STATISTICS = "links.csv", "link_statistics.csv"


def _figures_of(page: Path) -> list[str]:
    """The folder of figures may also hold the user's own, which no page links to."""
    text = page.read_text(encoding="utf-8", errors="replace") if page.exists() else ""
    return re.findall(rf'{FIGURES}/([\w-]+\.pdf)">PDF</a>', text)


@contextmanager
def publishing(page: Path, files: Path) -> Iterator[Path]:
    """Yield a folder to write a report in. Its PAGE then becomes `page`; the rest go to `files`."""
    draft = files / ".report"
    with workspace(draft, files / ".report.lock", wait=True):
        (draft / FIGURES).mkdir()
        yield draft
        (files / FIGURES).mkdir(exist_ok=True)
        new = [p.relative_to(draft) for p in draft.rglob("*") if p.is_file() and p.name != PAGE]
        old = [Path(FIGURES, name) for name in _figures_of(page)]
        old += [Path(LINKS), Path(LINK_STATISTICS)] if page.exists() else []
        # The page goes first and comes last, so a report that has it is complete.
        page.unlink(missing_ok=True)
        for name in old + new:
            (files / name).unlink(missing_ok=True)
        for name in new:
            shutil.move(draft / name, files / name)
        shutil.move(draft / PAGE, page)
