# SPDX-License-Identifier: GPL-2.0-only
"""Tables as text, the same for the page and for LaTeX."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

from ..results import RB_COLUMNS, Run, links_of
from .delays import Delays
from .metrics import METRICS, Metric

MINUS = "\N{MINUS SIGN}"
NOT_APPLICABLE = "\N{EN DASH}"


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    strong: bool = False
    note: str = ""


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[tuple[str, str]]  # an upper and a lower heading
    rows: list[list[Cell]]

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each upper heading with the number of columns that it spans."""
        return [(name, len(list(run))) for name, run in groupby(top for top, _ in self.columns)]


def number(value: float, decimals: int, sign: str = "") -> str:
    if math.isnan(value):
        return NOT_APPLICABLE
    return f"{value:{sign}z,.{decimals}f}".replace("-", MINUS)


def _estimate_cell(metric: Metric, row: Mapping[Hashable, Any], paired: bool, seeds: int) -> Cell:
    if row["finite_seeds"] < row["seeds"] and not paired:
        reached = row["finite_seeds"]
        return Cell(f"in {reached} of {row['seeds']}" if reached else "never")
    mean, width = row["mean"] * metric.scale, row["ci95"] * metric.scale
    return Cell(
        number(mean, metric.decimals, "+" if paired else ""),
        "" if math.isnan(width) else number(width, metric.decimals),
        strong=paired and abs(mean) > width,
        note=f"n = {row['seeds']}" if 0 < row["seeds"] < seeds else "",
    )


def comparison_tables(statistics: pd.DataFrame) -> list[Table]:
    """Return one comparison's table of means, then its differences from each baseline."""
    tables = []
    for baseline, part in statistics.groupby("baseline", sort=False):
        present = set(part[part["seeds"] > 0]["metric"])
        metrics = [metric for metric in METRICS if metric.key in present]
        if not metrics:
            continue
        rows = []
        for agent, own in part.groupby("agent", sort=False):
            by_metric = own.set_index("metric").to_dict("index")
            seeds = int(own["seeds"].max())
            cells = [_estimate_cell(m, by_metric[m.key], bool(baseline), seeds) for m in metrics]
            rows.append([Cell(str(agent)), Cell(str(seeds)), *cells])
        caption = "Means over seeds, with 95% confidence intervals"
        if baseline:
            caption = (
                f"Differences from {baseline!s}, seed by seed; bold if the interval excludes 0"
            )
        elif part["seeds"].max() == 1:
            caption = "One seed each, so there are no confidence intervals"
        columns = [("", "Agent"), ("", "Seeds"), *((m.group, m.heading) for m in metrics)]
        tables.append(Table(caption, columns, rows))
    return tables


def link_name(name: str, direction: str) -> str:
    return name if direction == "downlink" else f"{name}, {direction}"


def _slice_rows(entry: Mapping[str, Any]) -> list[list[Cell]]:
    if not entry["active_frames"]:
        return [[Cell(entry["name"], note="never active"), Cell("0"), *[Cell(NOT_APPLICABLE)] * 5]]
    return [
        [
            Cell(link_name(entry["name"], direction)),
            Cell(number(entry["active_frames"], 0)),
            *(Cell(number(link[f"mean_{column}"], 2)) for column in RB_COLUMNS),
            Cell(number(entry["mean_reward"], 4)),
            Cell(number(100 * entry["sla_violation_rate"], 1)),
        ]
        for direction, link in list(links_of(entry)) or [("downlink", entry)]
    ]


def slice_table(run: Run, most: int) -> Table:
    slices = run.summary["slices"]
    rows = [row for entry in slices[:most] for row in _slice_rows(entry)]
    columns = [("", "Slice"), ("", "Frames")]
    columns += [("RBs per slot", heading) for heading in ("demand", "allocated", "used")]
    columns += [("Both directions", "reward"), ("Both directions", "SLA missed (%)")]
    cells = f" in all {run.summary['cells']} cells" if run.summary["cells"] > 1 else ""
    shown = f" ({most} of {len(slices)}; slices.csv has all)" if most < len(slices) else ""
    return Table(f"Means over each slice's own frames{cells}{shown}", columns, rows)


def _percentile_cell(delays: Delays, percent: float) -> Cell:
    value = delays.percentile(percent)
    return Cell("lost" if math.isinf(value) else number(value, 2), note=delays.doubt(percent))


def delay_table(slices: list[Delays]) -> Table:
    columns = [("", "Slice"), *(("Packets", word) for word in ("delivered", "lost", "queued"))]
    columns += [("Delay (ms)", word) for word in ("median", "p99", "at the SLA's percentile")]
    rows = [
        [
            Cell(link_name(d.name, d.direction)),
            *(Cell(number(count, 0)) for count in (d.total - d.lost, d.lost, d.queued)),
            *(_percentile_cell(d, percent) for percent in (50, 99, d.sla_percentile)),
            Cell(f"p{d.sla_percentile:g} within {d.bound_ms:g} ms"),
        ]
        for d in slices
    ]
    return Table("Delays, with lost packets ranked last", [*columns, ("", "SLA")], rows)
