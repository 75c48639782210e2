# SPDX-License-Identifier: GPL-2.0-only
"""Puts a report together: the page, and beside it the figures and tables as files."""

from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path

import jinja2
import pandas as pd

from ..errors import SlicingError, suggest
from ..results import Run, notes_of
from ..tables import write_csv
from .comparison import Comparison, group_runs
from .latex import latex_tables
from .metrics import identify
from .publish import FIGURES, LINK_STATISTICS, LINKS, PAGE, publishing
from .sections import Analysis, Section, run_section
from .style import paper_style

DETAILS = 30
MOST_CURVES = 24


def _detailed(comparisons: list[Comparison], most: int) -> list[Run]:
    """Choose each agent's first seed, taking from the comparisons by turns."""
    firsts = [[next(iter(runs.values())) for runs in c.agents.values()] for c in comparisons]
    return [run for run in chain.from_iterable(zip_longest(*firsts)) if run][:most]


def _scalars(entry: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in entry.items() if not isinstance(value, dict | list)}


def _slice_rows(comparisons: list[Comparison]) -> pd.DataFrame:
    return pd.DataFrame(
        identify(comparison, agent, run)
        | _scalars(entry)
        | {f"uplink_{key}": value for key, value in _scalars(entry.get("uplink", {})).items()}
        for comparison in comparisons
        for agent, run in comparison.runs()
        for entry in run.summary["slices"]
    ).rename(columns={"name": "slice"})


def _write_tables(analyses: list[Analysis], files: Path) -> None:
    write_csv(pd.concat(a.runs for a in analyses), files / "runs.csv")
    write_csv(_slice_rows([a.comparison for a in analyses]), files / "slices.csv")
    write_csv(pd.concat(a.statistics for a in analyses), files / "statistics.csv")
    if packets := [a for a in analyses if a.links]:
        write_csv(pd.concat(a.link_runs for a in packets), files / LINKS)
        write_csv(pd.concat(a.link_statistics for a in packets), files / LINK_STATISTICS)
    titled = [(a.comparison.title, table) for a in analyses for table in a.tables + a.link_tables]
    (files / "tables.tex").write_text(latex_tables(titled), encoding="utf-8")


def _sections(
    analyses: list[Analysis], agents: list[str], detailed: list[Run], folder: Path
) -> list[Section]:
    """Draw the figures into `folder`, and return each setting as the page shows it."""
    sections: list[Section] = []
    with paper_style():
        for analysis in analyses:
            comparison = analysis.comparison
            section = Section(comparison.title, comparison.first)
            if len(sections) < MOST_CURVES:
                section.blocks += analysis.pictures(agents, folder)
            section.blocks += analysis.tables + analysis.link_tables
            section.details = [
                run_section(comparison.title, agent, run, folder)
                for agent, run in comparison.runs()
                if run in detailed
            ]
            sections.append(section)
    return sections


def write_report(
    runs: Sequence[Run],
    out: Path,
    *,
    title: str = "Slicing report",
    baselines: Sequence[str] = (),
    details: int | None = None,
    failures: Mapping[str, str] | None = None,
) -> Path:
    """Write the report into the folder `out`, or beside it if it names a page; return the page.

    Agents are compared with `baselines`, by default with `static`. At most `details` single runs
    are drawn. `failures` gives the cause for each run that is missing.
    """
    comparisons = group_runs(runs)
    agents = list(dict.fromkeys(agent for c in comparisons for agent in c.agents))
    for baseline in baselines:
        if baseline not in agents:
            raise SlicingError(f"no run has the baseline '{baseline}'. {suggest(baseline, agents)}")
    page, files = out / PAGE, out
    if out.suffix == ".html":
        page, files = out, out.with_name(f"{out.stem}-files")
    compared = list(dict.fromkeys(baselines)) or ["static"]
    analyses = [Analysis(comparison, compared) for comparison in comparisons]
    detailed = _detailed(comparisons, DETAILS if details is None else details)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with publishing(page, files) as draft:
        _write_tables(analyses, draft)
        html = environment.get_template("page.html.jinja").render(
            title=title,
            sections=_sections(analyses, agents, detailed, draft / FIGURES),
            run_count=len(runs),
            detail_count=len(detailed),
            most_curves=MOST_CURVES,
            failures=failures or {},
            notes=notes_of(runs),
            files=files.name if page.parent != files else "",
        )
        (draft / PAGE).write_text(html, encoding="utf-8")
    return page
