# SPDX-License-Identifier: GPL-2.0-only
"""Puts a report together: the page, and beside it the figures and tables as files."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from ..errors import SlicingError, suggest
from ..names import slug
from ..results import PREFIXES, Run, directions_of, notes_of
from ..tables import write_csv
from . import figures, metrics
from .comparison import Comparison, group_runs
from .delays import slice_delays
from .latex import latex_tables
from .publish import FIGURES, PAGE, publishing
from .tabulate import Table, comparison_tables, delay_table, slice_table

DETAILS = 30
MOST_CELLS = 3
MOST_ROWS = 32
MOST_CURVES = 24


@dataclass(frozen=True)
class Picture:
    svg_base64: str
    caption: str
    pdf_name: str


@dataclass
class Section:
    """A comparison, or one run within it."""

    title: str
    run: Run
    blocks: list[Picture | Table] = field(default_factory=list)
    details: list["Section"] = field(default_factory=list)


def _picture(figure: Figure, caption: str, folder: Path, *name: str) -> Picture:
    pdf = folder / ("--".join(map(slug, name)) + ".pdf")
    return Picture(base64.b64encode(figures.save(figure, pdf)).decode(), caption, pdf.name)


def _allocation(run: Run, direction: str, folder: Path, *name: str) -> Iterator[Picture]:
    cells = sorted(run.curves["cell"].unique())
    for cell in cells[:MOST_CELLS]:
        caption = f"{direction.capitalize()} RBs and reward of each slice."
        if len(cells) > 1:
            caption += f" Cell {cell}, one of {len(cells)}."
        count = run.curves[run.curves["cell"] == cell]["slice"].nunique()
        if count > figures.MOST_SLICES:
            caption += f" Of {count} slices, the {figures.MOST_SLICES} with the most demand."
        figure = figures.allocation_figure(run, cell, direction)
        yield _picture(figure, caption, folder, *name, _directed(f"cell-{cell}", direction))


def _directed(name: str, direction: str) -> str:
    return name if direction == "downlink" else f"{name}-{direction}"


def _detail(setting: str, agent: str, run: Run, folder: Path) -> Section:
    section = Section(agent, run)
    name = setting, agent, f"seed-{run.seed}"
    directions = directions_of(run.summary)
    for direction in directions:
        if PREFIXES[direction] + "demand_rb" in run.curves:
            section.blocks += _allocation(run, direction, folder, *name)
    section.blocks.append(slice_table(run, MOST_ROWS))
    delays = slice_delays(run)
    for direction in directions:
        own = [entry for entry in delays if entry.direction == direction]
        if drawn := [entry for entry in own if entry.total][: figures.MOST_SLICES]:
            caption = f"The {direction} of all cells. A curve levels off at the share lost."
            if len(drawn) < len(own):
                caption += f" {len(drawn)} of {len(own)} slices."
            figure = figures.delay_figure(run, drawn)
            file = _directed("delay", direction)
            section.blocks.append(_picture(figure, caption, folder, *name, file))
    if delays:
        section.blocks.append(delay_table(delays[:MOST_ROWS]))
    return section


def _learning(
    comparison: Comparison, runs: pd.DataFrame, order: list[str], folder: Path
) -> Picture:
    best = runs.groupby("agent")["mean_reward"].mean().nlargest(figures.MOST_AGENTS).index
    agents = [agent for agent in comparison.agents if agent in best]
    caption = "Summed over slices."
    if runs["agent"].duplicated().any():
        caption += " Lines are means over seeds, and bands their 95% confidence intervals."
    if len(agents) < len(comparison.agents):
        caption += f" Of {len(comparison.agents)} agents, the {len(agents)} with the most reward."
    figure = figures.learning_figure(comparison, agents, order)
    return _picture(figure, caption, folder, comparison.title, "learning")


def _detailed(comparisons: list[Comparison], most: int) -> list[Run]:
    """Choose each agent's first seed, taking from the comparisons by turns."""
    firsts = [[next(iter(runs.values())) for runs in c.agents.values()] for c in comparisons]
    return [run for run in chain.from_iterable(zip_longest(*firsts)) if run][:most]


def _scalars(entry: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in entry.items() if not isinstance(value, dict | list)}


def _slice_rows(comparisons: list[Comparison]) -> pd.DataFrame:
    return pd.DataFrame(
        metrics.identify(comparison, agent, run)
        | _scalars(entry)
        | {f"uplink_{key}": value for key, value in _scalars(entry.get("uplink", {})).items()}
        for comparison in comparisons
        for agent, run in comparison.runs()
        for entry in run.summary["slices"]
    ).rename(columns={"name": "slice"})


def _agents(comparisons: list[Comparison]) -> list[str]:
    return list(dict.fromkeys(agent for c in comparisons for agent in c.agents))


def _write_sections(
    comparisons: list[Comparison], baselines: list[str], detailed: list[Run], files: Path
) -> list[Section]:
    """Write the tables and figures into `files`, and return them as the page shows them."""
    run_tables = [metrics.run_table(comparison) for comparison in comparisons]
    statistics = [metrics.statistics(table, baselines) for table in run_tables]
    tables = [comparison_tables(table) for table in statistics]
    write_csv(pd.concat(run_tables), files / "runs.csv")
    write_csv(_slice_rows(comparisons), files / "slices.csv")
    write_csv(pd.concat(statistics), files / "statistics.csv")
    titled = [(c.title, table) for c, own in zip(comparisons, tables, strict=True) for table in own]
    (files / "tables.tex").write_text(latex_tables(titled), encoding="utf-8")

    folder, agents = files / FIGURES, _agents(comparisons)
    sections: list[Section] = []
    with figures.paper_style():
        for comparison, run_table, own in zip(comparisons, run_tables, tables, strict=True):
            section = Section(comparison.title, comparison.first)
            if len(run_table) > 1 and len(sections) < MOST_CURVES:
                section.blocks.append(_learning(comparison, run_table, agents, folder))
            section.blocks += own
            section.details = [
                _detail(comparison.title, agent, run, folder)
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
    agents = _agents(comparisons)
    for baseline in baselines:
        if baseline not in agents:
            raise SlicingError(f"no run has the baseline '{baseline}'. {suggest(baseline, agents)}")
    page, files = out / PAGE, out
    if out.suffix == ".html":
        page, files = out, out.with_name(f"{out.stem}-files")
    compared = list(dict.fromkeys(baselines)) or ["static"]
    detailed = _detailed(comparisons, DETAILS if details is None else details)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with publishing(page, files) as draft:
        html = environment.get_template("page.html.jinja").render(
            title=title,
            sections=_write_sections(comparisons, compared, detailed, draft),
            run_count=len(runs),
            detail_count=len(detailed),
            most_curves=MOST_CURVES,
            failures=failures or {},
            notes=notes_of(runs),
            files=files.name if page.parent != files else "",
        )
        (draft / PAGE).write_text(html, encoding="utf-8")
    return page
