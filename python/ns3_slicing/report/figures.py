# SPDX-License-Identifier: GPL-2.0-only
"""The figures, sized for the full width of a two-column paper."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import (
    EngFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    StrMethodFormatter,
)

from ..results import PREFIXES, RB_COLUMNS, Floats, Run
from .comparison import Comparison
from .delays import Delays
from .metrics import half_width

WIDTH_INCHES = 7.0
MOST_SLICES = 8
MOST_AGENTS = 12

# Okabe and Ito's colours, which colour-blind readers can tell apart, and two of Paul Tol's.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#999933"]
_GREY = "#555555"
_YARDSTICKS = {
    "optimal": {"color": "black", "linestyle": "--"},
    "random": {"color": "#888888", "linestyle": ":"},
}
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # finding a place for a title measures every tick, at each drawing
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "axes.linewidth": 0.6,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.xmargin": 0,
    "axes.formatter.useoffset": False,
    "grid.color": "#e9e9e9",
    "grid.linewidth": 0.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "xtick.color": _GREY,
    "ytick.color": _GREY,
    "lines.linewidth": 1.0,
    "legend.frameon": False,
    "text.parse_math": False,  # a slice may be called $x$
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "slicing",
}

Pen = Mapping[str, Any]


@contextmanager
def paper_style() -> Iterator[None]:
    """Figures must be both drawn and saved within this."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save(figure: Figure, pdf: Path) -> bytes:
    """Write the figure as a PDF and return it as SVG."""
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    figure.set_layout_engine(None)
    figure.savefig(pdf, metadata={"CreationDate": None})
    return svg.getvalue()


def _panels(
    titles: Sequence[str], legend: Sequence[tuple[str, Pen]], height: float, stacked: bool = False
) -> tuple[Figure, list[Axes]]:
    """Return a figure with a panel for each title, above a legend."""
    labels = ["".join(filter(str.isprintable, label))[:90] for label, _ in legend]
    widths = [len(label) + 7 for label in labels]  # in characters, of which a line holds 100
    columns = len(labels) if sum(widths) <= 100 else 100 // max(widths)
    legend_height = 0.1 + 0.17 * -(-len(labels) // columns)
    share = legend_height / (height + legend_height)
    figure = Figure(figsize=(WIDTH_INCHES, height + legend_height))
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    shape = (len(titles), 1) if stacked else (1, len(titles))
    panels = list(figure.subplots(*shape, sharex=True, squeeze=False).flat)
    for letter, title, panel in zip("abc", titles, panels, strict=False):
        panel.set_title(f"({letter}) {title}" if len(titles) > 1 else title)
    handles = [Line2D([], [], **pen) for _, pen in legend]
    # Texts are set afterwards because Matplotlib drops labels that start with an underscore.
    box = figure.legend(handles, ["-"] * len(handles), loc="lower center", ncols=columns)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)
    return figure, panels


def _frame_axis(panel: Axes, frames: int) -> None:
    panel.set_xlim(0, frames)
    panel.set_xlabel("Frame")
    panel.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    panel.xaxis.set_major_formatter(EngFormatter(sep=""))


def _slice_pens(run: Run, names: Sequence[str]) -> dict[str, Pen]:
    """Give a slice one colour in all of a run's figures, where there are enough colours."""
    every = [entry["name"] for entry in run.summary["slices"]]
    order = every if len(every) <= len(_COLOURS) else names
    return {name: {"color": _COLOURS[i]} for i, name in enumerate(order) if name in names}


def allocation_figure(run: Run, cell: int, direction: str) -> Figure:
    """Draw allocation, utilisation and reward for the cell's largest slices."""
    columns = {PREFIXES[direction] + name: name for name in RB_COLUMNS}
    curves = run.curves.loc[
        run.curves["cell"] == cell, ["slice", "bin", "frames", "reward", *columns]
    ]
    curves = curves.rename(columns=columns)
    largest = curves.groupby("slice")["demand_rb"].sum().nlargest(MOST_SLICES)
    pens = _slice_pens(run, list(largest.index))
    faint: Pen = {"alpha": 0.35, "linewidth": 2.2}
    figure, (blocks, utilisation, reward) = _panels(
        ["Allocation against demand", "Utilisation of the allocation", "Reward"],
        [*pens.items(), ("demand", {"color": _GREY, **faint})],
        height=4.0,
        stacked=True,
    )
    cuts = run.coarse_bins(250)
    middles = (run.edges[cuts[:-1]] + run.edges[cuts[1:]]) / 2
    for name, pen in pens.items():
        own = curves[curves["slice"] == name]
        parts = np.searchsorted(cuts, own["bin"], side="right") - 1
        # Where the slice is absent the sums are NaN, which breaks its lines.
        sums = (
            own.groupby(parts)[["frames", "reward", *RB_COLUMNS]].sum().reindex(range(len(middles)))
        )
        means = sums.div(sums["frames"], axis=0)
        used = 100 * sums["used_rb"] / sums["allocated_rb"].where(sums["allocated_rb"] > 0)
        line = {**pen, "marker": "." if sums["frames"].count() < 3 else ""}
        blocks.plot(middles, means["demand_rb"].to_numpy(), zorder=1.9, **line, **faint)
        blocks.plot(middles, means["allocated_rb"].to_numpy(), **line)
        utilisation.plot(middles, used.to_numpy(), **line)
        reward.plot(middles, means["reward"].to_numpy(), **line)
    blocks.set_ylabel(f"{direction.capitalize()} RBs per slot")
    utilisation.set_ylabel("RBs used (%)")
    utilisation.update_datalim([(0, 90), (0, 100)])
    reward.set_ylabel("Per frame")
    _frame_axis(reward, run.frames)
    figure.align_ylabels()
    return figure


def delay_figure(run: Run, slices: Sequence[Delays]) -> Figure:
    """Draw each slice's tail. An SLA is met if the curve passes below its mark."""
    pens = _slice_pens(run, [delays.name for delays in slices])
    mark: Pen = {"marker": "D", "markersize": 4.5, "linestyle": "", "markerfacecolor": "white"}
    figure, (panel,) = _panels(
        ["Delay against the SLA"],
        [*pens.items(), ("SLA, met if the curve passes below", {"color": _GREY, **mark})],
        height=2.4,
    )
    marks = [(d.bound_ms, 1 - d.sla_percentile / 100) for d in slices]
    times = np.concatenate([*(d.delay_ms for d in slices), [bound for bound, _ in marks]])
    left, right = times[times > 0].min() / 1.5, times.max() * 1.5
    bottom = min([1 / d.total for d in slices] + [tail for _, tail in marks if tail > 0]) / 3
    for delays, (bound, tail) in zip(slices, marks, strict=True):
        shares = np.maximum(np.append(1, delays.later_than()), bottom / 2)
        steps = np.concatenate([[left], delays.delay_ms, [right]])
        panel.step(steps, np.append(shares, shares[-1]), where="post", **pens[delays.name])
        panel.plot(bound, max(tail, bottom), clip_on=False, zorder=3, **pens[delays.name], **mark)
    panel.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, 1.5))
    panel.set(xlabel="Delay (ms)", ylabel="Share of packets later or lost")
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())
    if right < 2000 * left:
        panel.xaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))
    return figure


def _band(panel: Axes, x: Floats, samples: Sequence[Floats], pen: Pen) -> None:
    mean, width = np.mean(samples, axis=0), half_width(samples)
    panel.plot(x, mean, marker="." if len(x) < 3 else "", **pen)
    if len(samples) > 1:
        panel.fill_between(x, mean - width, mean + width, color=pen["color"], alpha=0.1, lw=0)


def _fit_to_lines(panel: Axes) -> None:
    """Cut off wide bands, such as those of two seeds, which would flatten the curves."""
    values = np.concatenate([[], *(line.get_ydata() for line in panel.lines)])
    if len(values) and (margin := 0.25 * np.ptp(values)):
        bottom, top = panel.get_ylim()
        panel.set_ylim(max(bottom, values.min() - margin), min(top, values.max() + margin))


def learning_figure(comparison: Comparison, agents: Sequence[str], order: Sequence[str]) -> Figure:
    """Draw the reward of `agents` over time. `order` fixes their colours across figures."""
    pens: dict[str, Pen] = {
        label: pen for kind, pen in _YARDSTICKS.items() if (label := comparison.label_of(kind))
    }
    coloured = [agent for agent in order if agent not in pens and agent not in _YARDSTICKS]
    if len(coloured) > MOST_AGENTS or not {*agents} <= {*coloured, *pens}:
        coloured = [agent for agent in agents if agent not in pens]
    for index, agent in enumerate(coloured):
        turn, colour = divmod(index, len(_COLOURS))
        pens[agent] = {"color": _COLOURS[colour], "linestyle": "-." if turn else "-"}
    optimal = comparison.agents.get(comparison.label_of("optimal") or "", {})
    figure, (reward, total) = _panels(
        ["Reward per frame", "Cumulative regret" if optimal else "Mean reward so far"],
        [(agent, pens[agent]) for agent in agents],
        height=2.5,
    )
    cuts = comparison.first.coarse_bins(100 if comparison.first.frames >= 5000 else 25)
    edges = comparison.first.edges[cuts]
    for agent in agents:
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
        _frame_axis(panel, comparison.first.frames)
    return figure
