# SPDX-License-Identifier: GPL-2.0-only
"""The figures that compare the agents of a setting."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..results import Floats
from .comparison import Comparison
from .delays import link_delays, pool
from .figures import SLA_KEY, SLA_MARK, draw_tails
from .links import DELAY_P99, LOSS, THROUGHPUT, UE_PERCENTILE, Link
from .metrics import Metric, half_width
from .style import (
    COLUMN_INCHES,
    GREY,
    PAGE_INCHES,
    PENS,
    YARDSTICKS,
    Legend,
    Pen,
    add_panels,
    blank_figure,
    draw_line,
    frame_axis,
    printable,
)

MOST_AGENTS = len(PENS)
MOST_LINKS = 6


def agent_pens(
    comparison: Comparison, agents: Sequence[str], order: Sequence[str]
) -> dict[str, Pen]:
    """Return the pens of `agents`. `order` fixes them across figures, where there are enough."""
    pens = {label: pen for kind, pen in YARDSTICKS.items() if (label := comparison.label_of(kind))}
    others = [agent for agent in order if agent not in pens and agent not in YARDSTICKS]
    if len(others) > MOST_AGENTS or not {*agents} <= {*others, *pens}:
        others = [agent for agent in agents if agent not in pens]
    pens |= zip(others, PENS, strict=False)
    return {agent: pens[agent] for agent in agents}


def _band(panel: Axes, x: Floats, samples: Sequence[Floats], pen: Pen) -> None:
    mean, width = np.mean(samples, axis=0), half_width(samples)
    draw_line(panel, x, mean, pen)
    if len(samples) > 1:
        panel.fill_between(x, mean - width, mean + width, color=pen["color"], alpha=0.1, lw=0)


def _fit_to_lines(panel: Axes) -> None:
    """Cut off wide bands, such as those of two seeds, which would flatten the curves."""
    values = np.concatenate([[], *(line.get_ydata() for line in panel.lines)])
    if len(values) and (margin := 0.25 * np.ptp(values)):
        bottom, top = panel.get_ylim()
        panel.set_ylim(max(bottom, values.min() - margin), min(top, values.max() + margin))


def learning_figure(comparison: Comparison, pens: Mapping[str, Pen]) -> Figure:
    """Draw the agents' reward over time."""
    optimal = comparison.agents.get(comparison.label_of("optimal") or "", {})
    figure = blank_figure([*pens.items()], PAGE_INCHES, 2.5)
    titles = ["Reward per frame", "Cumulative regret" if optimal else "Mean reward so far"]
    reward, total = add_panels(figure, titles, columns=2, sharex=True)
    cuts = comparison.first.coarse_bins(100 if comparison.first.frames >= 5000 else 25)
    edges = comparison.first.edges[cuts]
    for agent in pens:
        sums = {seed: run.cumulative_reward[cuts] for seed, run in comparison.agents[agent].items()}
        rates = [np.diff(own) / np.diff(edges) for own in sums.values()]
        _band(reward, (edges[:-1] + edges[1:]) / 2, rates, pens[agent])
        if not optimal:
            _band(total, edges[1:], [own[1:] / edges[1:] for own in sums.values()], pens[agent])
        elif seeds := [seed for seed in sums if seed in optimal]:
            regrets = [optimal[seed].cumulative_reward[cuts] - sums[seed] for seed in seeds]
            _band(total, edges, regrets, pens[agent])
    for panel in (reward, total):
        _fit_to_lines(panel)
        frame_axis(panel, comparison.first.frames)
    return figure


def _draw_means(
    panel: Axes, metric: Metric, rows: Mapping[Any, Mapping[Any, Any]], pens: Mapping[str, Pen]
) -> None:
    """Draw each agent's mean as a marker, and its interval as a bar."""
    top, headroom = 0.0, 1.1
    for place, (agent, pen) in enumerate(pens.items()):
        row = rows[agent]
        look = {"color": pen["color"], "marker": pen["marker"], "markersize": 4.5}
        mean, width = row["mean"] * metric.scale, row["ci95"] * metric.scale
        if row["finite_seeds"] < row["seeds"]:
            where, headroom = panel.get_xaxis_transform(), 1.7
            panel.text(place, 0.88, "lost", transform=where, rotation=90, ha="center", va="top")
            panel.plot(place, 0.96, transform=where, **look)
        elif not math.isnan(mean):
            face = "white" if row["doubtful_seeds"] else pen["color"]
            panel.plot([place, place], [mean - width, mean + width], color=pen["color"])
            panel.plot(place, mean, markerfacecolor=face, clip_on=False, zorder=3, **look)
            # A wide interval, such as that of two seeds, would flatten the means.
            top = max(top, min(mean + np.nan_to_num(width), 2 * mean))
    panel.set(xlim=(-0.7, len(pens) - 0.3), xticks=[], ylim=(0, headroom * top or 1))
    panel.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def means_figure(
    statistics: pd.DataFrame, links: Sequence[Link], pens: Mapping[str, Pen]
) -> Figure:
    """Draw a column for each link, with the agents' throughput, delay and loss."""
    legend = [(agent, {**pen, "linestyle": "", "markersize": 4.5}) for agent, pen in pens.items()]
    width = COLUMN_INCHES if len(links) <= 2 and len(pens) <= 6 else PAGE_INCHES
    figure = blank_figure(legend, width, 3.6)
    rows = {
        THROUGHPUT: "Throughput\n(Mbit/s)",
        DELAY_P99: "99th percentile\nof delay (ms)",
        LOSS: "Loss\n(%)",
    }
    grid = figure.subplots(len(rows), len(links), squeeze=False)
    means = statistics[statistics["baseline"] == ""].set_index("agent")
    parts = dict(iter(means.groupby(["slice", "direction", "metric"])))
    for panels, (metric, label) in zip(grid, rows.items(), strict=True):
        panels[0].set_ylabel(label)
        for panel, link in zip(panels, links, strict=True):
            _draw_means(panel, metric, parts[*link, metric.key].to_dict("index"), pens)
    for panel, link in zip(grid[0], links, strict=True):
        panel.set_title(f"{printable(link.slice, int(11 * width / len(links)))}\n{link.direction}")
    figure.align_ylabels()
    return figure


def _link_panels(links: Sequence[Link], legend: Legend, label: str) -> tuple[Figure, list[Axes]]:
    columns = 2 if len(links) == 4 else min(len(links), 3)
    width = COLUMN_INCHES if columns == 1 else PAGE_INCHES
    figure = blank_figure(legend, width, 2.0 * math.ceil(len(links) / columns))
    panels = add_panels(figure, [", ".join(link) for link in links], columns, sharex=False)
    for panel in panels[::columns]:
        panel.set_ylabel(label)
    return figure, panels


def tails_figure(comparison: Comparison, links: Sequence[Link], pens: Mapping[str, Pen]) -> Figure:
    """Overlay the agents' delay distributions on each link, with the packets of all seeds."""
    mark: Pen = {"color": "black", "marker": "o", **SLA_MARK}
    legend = [*pens.items(), (SLA_KEY, mark)]
    figure, panels = _link_panels(links, legend, "Share of packets later or lost")
    for panel, link in zip(panels, links, strict=True):
        curves = [
            (pool([link_delays(run, *link) for run in comparison.agents[agent].values()]), pen)
            for agent, pen in pens.items()
        ]
        draw_tails(panel, [curve for curve in curves if curve[0].total], [(curves[0][0], mark)])
    return figure


def ues_figure(comparison: Comparison, links: Sequence[Link], pens: Mapping[str, Pen]) -> Figure:
    """Overlay the agents' distributions of throughput over the UEs of all seeds."""
    guide: Pen = {"color": GREY, "linewidth": 0.6}
    legend = [*pens.items(), (f"{UE_PERCENTILE}th percentile", guide)]
    figure, panels = _link_panels(links, legend, "Cumulative share of UEs")
    for panel, link in zip(panels, links, strict=True):
        rates = {
            agent: np.sort(np.concatenate([run.ue_throughputs(*link) for run in runs.values()]))
            for agent, runs in comparison.agents.items()
            if agent in pens
        }
        right = 1.05 * max(own.max(initial=0) for own in rates.values()) or 1
        for agent, own in rates.items():
            if len(own):
                x = np.union1d(np.linspace(0, right, 60), own)
                shares = np.searchsorted(own, x, side="right") / len(own)
                panel.step(x, shares, where="post", **pens[agent])
        panel.axhline(UE_PERCENTILE / 100, zorder=1.9, **guide)
        panel.set(xlim=(0, right), ylim=(-0.03, 1.03), xlabel="UE throughput (Mbit/s)")
        panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return figure
