# SPDX-License-Identifier: GPL-2.0-only
"""What each slice got in each direction: throughput, delay, loss, fairness among UEs, and QoE."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..results import Floats, Run, links_of
from .comparison import Comparison
from .delays import link_delays, nearest_rank
from .metrics import DOUBTFUL, Metric, identify, statistics

UE_PERCENTILE = 5

PRESENCE = Metric("presence", "Present", "(%)", 1, scale=100)
THROUGHPUT = Metric("throughput_mbps", "Throughput", "(Mbit/s)", 6)
DELAY_P99 = Metric("delay_p99_ms", "Delay (ms)", "p99", 2, infinite="lost")
LOSS = Metric("loss_ratio", "Loss", "(%)", 5, scale=100)
LINK_METRICS = (
    PRESENCE,
    THROUGHPUT,
    Metric("delay_p50_ms", "Delay (ms)", "median", 2, infinite="lost"),
    DELAY_P99,
    LOSS,
    Metric("ue_throughput_p5_mbps", "Throughput of UEs", "p5 (Mbit/s)", 6),
    Metric("ue_jain_index", "Throughput of UEs", "Jain's index", 4),
)
QOE_METRICS = (
    Metric("on_time_ratio", "Video or speech (%)", "frames on time", 3, scale=100),
    Metric("satisfied_user_ratio", "Video or speech (%)", "users satisfied", 1, scale=100),
    Metric("file_time_s", "Files", "time (s)", 4),
    Metric("file_rate_mbps", "Files", "Mbit/s", 3),
    Metric("pending_files", "Files", "unfinished", 1),
    Metric("abandoned_files", "Files", "abandoned", 1),
    Metric("stall_ratio", "Adaptive video", "stalled (%)", 2, scale=100),
    Metric("video_rate_mbps", "Adaptive video", "Mbit/s", 3),
)


class Link(NamedTuple):
    slice: str
    direction: str


def _presence(run: Run, name: str) -> float:
    """Return the share of the run in which the slice was present."""
    cells = run.curves["cell"][run.curves["slice"] == name].nunique()
    return float(run.slices[name]["active_frames"] / (run.frames * max(cells, 1)))


def _over_ues(rates: Floats) -> dict[str, Any]:
    count, squares = len(rates), np.square(rates).sum()
    edge = np.sort(rates)[nearest_rank(UE_PERCENTILE, count) - 1] if count else math.nan
    return {
        "ues": count,
        "ue_throughput_p5_mbps": edge,
        "ue_throughput_p5_mbps" + DOUBTFUL: 0 < count < 100 / UE_PERCENTILE,
        "ue_jain_index": rates.sum() ** 2 / (count * squares) if squares else math.nan,
    }


def _qoe(figures: Mapping[str, Any]) -> dict[str, float]:
    counts = ("completed_files", "pending_files", "abandoned_files")
    has_files = any(figures.get(key) for key in counts)
    known = {**figures} if has_files else {**figures, **dict.fromkeys(counts)}
    return {m.key: math.nan if known.get(m.key) is None else known[m.key] for m in QOE_METRICS}


def _measure(run: Run, link: Link) -> dict[str, Any]:
    totals, delays = run.slices[link.slice][link.direction], link_delays(run, *link)
    presence = _presence(run, link.slice)
    row: dict[str, Any] = {"presence": presence}
    for key in ("offered_mbps", "throughput_mbps"):
        row[key] = totals[key] / presence if presence else math.nan
    for percent in (50, 99):
        row[f"delay_p{percent}_ms"] = delays.percentile(percent)
        row[f"delay_p{percent}_ms{DOUBTFUL}"] = bool(delays.doubt(percent))
    row["loss_ratio"] = delays.lost / delays.total if delays.total else math.nan
    return row | _over_ues(run.ue_throughputs(*link)) | _qoe(totals.get("qoe", {}))


def links_in(comparison: Comparison) -> list[Link]:
    """Return the links that were offered packets in any run, and whose slice all runs know."""
    runs = [run for _, run in comparison.runs()]
    links = dict.fromkeys(
        Link(name, direction)
        for run in runs
        for name, entry in run.slices.items()
        for direction, _ in links_of(entry)
    )
    return [link for link in links if all(link.slice in run.slices for run in runs)]


def link_table(comparison: Comparison, links: Sequence[Link]) -> pd.DataFrame:
    """Return a row for each link and run. A delay of inf falls on a lost packet."""
    return pd.DataFrame(
        identify(comparison, agent, run) | link._asdict() | _measure(run, link)
        for link in links
        for agent, run in comparison.runs()
    )


def link_statistics(table: pd.DataFrame, baselines: Sequence[str]) -> pd.DataFrame:
    parts = []
    for _, runs in table.groupby(list(Link._fields), sort=False):
        metrics = [*LINK_METRICS, *(m for m in QOE_METRICS if runs[m.key].notna().any())]
        parts.append(statistics(runs, metrics, baselines, ["setting", *Link._fields]))
    return pd.concat(parts)
