# SPDX-License-Identifier: GPL-2.0-only
"""The figures of a single run."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, StrMethodFormatter

from ..results import PREFIXES, RB_COLUMNS, Run
from .delays import Delays
from .style import GREY, PAGE_INCHES, PENS, Pen, add_panels, blank_figure, draw_line, frame_axis

MOST_SLICES = 8
SLA_MARK: Pen = {"markersize": 6.5, "linestyle": "", "markerfacecolor": "white", "markevery": None}
SLA_KEY = "SLA, met if the curve passes below"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _slice_pens(run: Run, names: Sequence[str]) -> dict[str, Pen]:
    """Give a slice one pen in all of a run's figures, where there are enough pens."""
    every = [entry["name"] for entry in run.summary["slices"]]
    order = every if len(every) <= len(PENS) else names
    return {name: PENS[i] for i, name in enumerate(order) if name in names}


def allocation_figure(run: Run, cell: int, direction: str) -> Figure:
    """Draw allocation, utilisation and reward for the cell's largest slices."""
    columns = {PREFIXES[direction] + name: name for name in RB_COLUMNS}
    curves = run.curves.loc[
        run.curves["cell"] == cell, ["slice", "bin", "frames", "reward", *columns]
    ]
    curves = curves.rename(columns=columns)
    largest = curves.groupby("slice")["demand_rb"].sum().nlargest(MOST_SLICES)
    pens = _slice_pens(run, list(largest.index))
    faint: Pen = {"alpha": 0.3, "linewidth": 2.2, "linestyle": "-", "markersize": 5}
    figure = blank_figure([*pens.items(), ("demand", {"color": GREY, **faint})], PAGE_INCHES, 4.0)
    titles = [f"Allocation against demand, {direction}", "Utilisation of the allocation", "Reward"]
    blocks, utilisation, reward = add_panels(figure, titles, columns=1, sharex=True)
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
        draw_line(blocks, middles, means["demand_rb"].to_numpy(), pen, zorder=1.9, **faint)
        draw_line(blocks, middles, means["allocated_rb"].to_numpy(), pen)
        draw_line(utilisation, middles, used.to_numpy(), pen)
        draw_line(reward, middles, means["reward"].to_numpy(), pen)
    blocks.set_ylabel("RBs per slot")
    utilisation.set_ylabel("RBs used (%)")
    utilisation.update_datalim([(0, 90), (0, 100)])
    reward.set_ylabel("Per frame")
    frame_axis(reward, run.frames)
    figure.align_ylabels()
    return figure


def _power_of_ten(value: float, _place: float) -> str:
    exponent = round(np.log10(value))
    return f"10{str(exponent).translate(_SUPERSCRIPTS)}" if exponent else "1"


def draw_tails(
    panel: Axes, curves: Sequence[tuple[Delays, Pen]], marks: Sequence[tuple[Delays, Pen]]
) -> None:
    """Draw the share of packets that were later than a delay or lost, and SLAs as marks."""
    points = [(d.bound_ms, 1 - d.sla_percentile / 100) for d, _ in marks]
    times = np.concatenate([*(d.delay_ms for d, _ in curves), [bound for bound, _ in points]])
    left, right = times[times > 0].min() / 1.5, times.max() * 1.5
    tails = [1 / d.total for d, _ in curves] + [tail for _, tail in points if tail > 0]
    bottom = min(tails, default=1) / 3
    for delays, pen in curves:
        # Markers sit on points, so flat stretches get some too.
        x = np.union1d(np.geomspace(left, right, 60), delays.delay_ms)
        shares = np.append(1, delays.later_than())[np.searchsorted(delays.delay_ms, x, "right")]
        panel.step(x, np.maximum(shares, bottom / 2), where="post", **pen)
    for (_, pen), (bound, tail) in zip(marks, points, strict=True):
        panel.plot(bound, max(tail, bottom), clip_on=False, zorder=3, **{**pen, **SLA_MARK})
    panel.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, 1.5))
    panel.set_xlabel("Delay (ms)")
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    panel.yaxis.set_major_formatter(_power_of_ten)
    panel.minorticks_off()
    if right < 300 * left:
        panel.xaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))


def delay_figure(run: Run, slices: Sequence[Delays]) -> Figure:
    """Draw each slice's tail. An SLA is met if the curve passes below its mark."""
    pens = _slice_pens(run, [delays.name for delays in slices])
    key = f"hollow: {SLA_KEY}", {"color": GREY, "marker": "o", **SLA_MARK}
    figure = blank_figure([*pens.items(), key], PAGE_INCHES, 2.4)
    (panel,) = add_panels(
        figure, [f"Delay against the SLA, {slices[0].direction}"], columns=1, sharex=False
    )
    curves = [(delays, pens[delays.name]) for delays in slices]
    draw_tails(panel, curves, curves)
    panel.set_ylabel("Share of packets later or lost")
    return figure
