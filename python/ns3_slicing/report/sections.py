# SPDX-License-Identifier: GPL-2.0-only
"""The parts of the page: which tables and figures a setting and a single run get."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from ..names import slug
from ..results import PREFIXES, Run, directions_of
from . import comparison_figures, figures, style
from .comparison import Comparison
from .comparison_figures import MOST_AGENTS, MOST_LINKS
from .delays import slice_delays
from .links import link_statistics, link_table, links_in
from .metrics import METRICS, run_table, statistics
from .tabulate import Table, comparison_tables, delay_table, link_tables, slice_table

MOST_CELLS = 3
MOST_ROWS = 32
MOST_COMPARED_SLICES = 12


@dataclass(frozen=True)
class Picture:
    svg_base64: str
    caption: str
    pdf_name: str
    width_percent: int


@dataclass
class Section:
    """A comparison, or one run within it."""

    title: str
    run: Run
    blocks: list[Picture | Table] = field(default_factory=list)
    details: list["Section"] = field(default_factory=list)


def _picture(figure: Figure, caption: str, folder: Path, *name: str) -> Picture:
    pdf = folder / ("--".join(map(slug, name)) + ".pdf")
    svg = base64.b64encode(style.save(figure, pdf)).decode()
    return Picture(svg, caption, pdf.name, round(100 * figure.get_figwidth() / style.PAGE_INCHES))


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


def run_section(setting: str, agent: str, run: Run, folder: Path) -> Section:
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


class Analysis:
    """The figures of merit of one setting, and their statistics over seeds."""

    def __init__(self, comparison: Comparison, baselines: list[str]) -> None:
        self.comparison = comparison
        self.runs = run_table(comparison)
        self.statistics = statistics(self.runs, METRICS, baselines, ["setting"])
        self.tables = comparison_tables(self.statistics)
        self.links = links_in(comparison)
        self.link_runs = link_table(comparison, self.links)
        self.link_statistics = pd.DataFrame()
        self.link_tables: list[Table] = []
        if self.links:
            self.link_statistics = link_statistics(self.link_runs, baselines)
            self.link_tables = link_tables(self.link_statistics, MOST_COMPARED_SLICES)

    def _figures(self, order: list[str]) -> Iterator[tuple[str, Figure, str]]:
        """Yield each figure that the runs have data for, between its name and its caption."""
        comparison, links = self.comparison, self.links[:MOST_LINKS]
        best = self.runs.groupby("agent")["mean_reward"].mean().nlargest(MOST_AGENTS).index
        agents = [agent for agent in comparison.agents if agent in best]
        pens = comparison_figures.agent_pens(comparison, agents, order)
        seeds = self.runs["agent"].duplicated().any()
        left_out = ""
        if len(agents) < len(comparison.agents):
            left_out = (
                f" Of {len(comparison.agents)} agents, the {len(agents)} with the most reward."
            )
        if len(self.runs) > 1:
            caption = "Summed over slices."
            if seeds:
                caption += " Lines are means over seeds, and bands their 95% confidence intervals."
            yield (
                "learning",
                comparison_figures.learning_figure(comparison, pens),
                caption + left_out,
            )
        if len(links) < len(self.links):
            left_out += f" The first {len(links)} of {len(self.links)} slices and directions."
        if links and len(self.runs) > 1:
            caption = "Means over seeds, with 95% confidence intervals. " if seeds else ""
            caption += "A hollow marker rests on too few packets, or has many still queued."
            figure = comparison_figures.means_figure(self.link_statistics, links, pens)
            yield "slices", figure, caption + left_out
            caption = "The packets of all cells and seeds. A curve levels off at the share lost."
            yield (
                "delays",
                comparison_figures.tails_figure(comparison, links, pens),
                caption + left_out,
            )
        if links and self.link_runs["ues"].max() > 1:
            caption = "The UEs of all cells and seeds."
            yield "ues", comparison_figures.ues_figure(comparison, links, pens), caption + left_out

    def pictures(self, order: list[str], folder: Path) -> list[Picture]:
        """Draw the setting's figures. `order` gives each agent its pen."""
        return [
            _picture(figure, caption, folder, self.comparison.title, name)
            for name, figure, caption in self._figures(order)
        ]
