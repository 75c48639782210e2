# SPDX-License-Identifier: GPL-2.0-only
"""Tables as text, the same for the page and for LaTeX."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pandas as pd

from ..results import RB_COLUMNS, Run, links_of
from .delays import Delays
from .links import LINK_METRICS, PRESENCE, QOE_METRICS
from .metrics import METRICS, Metric

MINUS = "\N{MINUS SIGN}"
NOT_APPLICABLE = "\N{EN DASH}"
DAGGER = "\N{DAGGER}"
DIGITS = 3  # of a mean that has no interval


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""
    strong: bool = False
    note: str = ""
    doubtful: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[tuple[str, str]]  # an upper and a lower heading
    rows: list[list[Cell]]
    names: int = 1  # the leading columns, which name a row

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each upper heading with the number of columns that it spans."""
        return [(name, len(list(run))) for name, run in groupby(top for top, _ in self.columns)]


def number(value: float, decimals: int, sign: str = "") -> str:
    if math.isnan(value):
        return NOT_APPLICABLE
    return f"{value:{sign}z,.{decimals}f}".replace("-", MINUS)


def _decimals(value: float, digits: int) -> int:
    """Return the decimals at which a value has that many significant digits."""
    return digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2])


def estimate_text(mean: float, width: float, most: int, sign: str = "") -> tuple[str, str]:
    """Return a mean and its interval's half-width, with no more digits than that supports.

    The width keeps one digit, or two if the first is 1 or 2, and the mean ends at the same place.
    """
    if math.isnan(mean):
        return NOT_APPLICABLE, ""
    if not width > 1e-12 * abs(mean):  # one seed, or seeds that agree
        decimals = min(most, max(0, _decimals(mean, DIGITS))) if mean else 0
        return number(mean, decimals, sign), "" if math.isnan(width) else "0"
    decimals = min(most, _decimals(width, 2 if f"{width:e}"[0] in "12" else 1))
    # Seeds that differ never read as seeds that agree.
    width = max(round(width, decimals), 10.0**-decimals)
    return number(round(mean, decimals), max(decimals, 0), sign), number(width, max(decimals, 0))


def _estimate_cell(metric: Metric, row: Mapping[Any, Any], paired: bool, seeds: int) -> Cell:
    finite, count, doubtful = row["finite_seeds"], row["seeds"], bool(row["doubtful_seeds"])
    if finite < count and not paired:
        some = f"in {finite}" if metric.infinite == "never" else f"lost in {count - finite}"
        return Cell(f"{some} of {count}" if finite else metric.infinite, doubtful=doubtful)
    mean, width = row["mean"] * metric.scale, row["ci95"] * metric.scale
    return Cell(
        *estimate_text(mean, width, metric.decimals, "+" if paired and mean else ""),
        strong=paired and abs(mean) > width,
        note=f"n = {count}" if 0 < count < seeds else "",
        doubtful=doubtful and not math.isnan(mean),
    )


def _tables(statistics: pd.DataFrame, every: Sequence[Metric], names: list[str]) -> list[Table]:
    """Return a table of means, then those of the differences from each baseline."""
    tables = []
    for baseline, part in statistics.groupby("baseline", sort=False):
        present = set(part[part["seeds"] > 0]["metric"])
        metrics = [metric for metric in every if metric.key in present]
        if not metrics:
            continue
        by_name: dict[tuple[str, ...], dict[str, Any]] = defaultdict(dict)
        for row in part.to_dict("records"):
            by_name[tuple(row[name] for name in names)][row["metric"]] = row
        rows = []
        for name, own in by_name.items():
            seeds = max(row["seeds"] for row in own.values())
            cells = [
                _estimate_cell(m, own[m.key], bool(baseline), seeds)
                if m.key in own
                else Cell(NOT_APPLICABLE)
                for m in metrics
            ]
            rows.append([*map(Cell, name), Cell(str(seeds)), *cells])
        caption = "Means over seeds, with 95% confidence intervals"
        if baseline:
            caption = (
                f"Differences from {baseline!s}, seed by seed; bold if the interval excludes 0"
            )
        elif part["seeds"].max() == 1:
            caption = "One seed each, so there are no confidence intervals"
        if any(cell.doubtful for row in rows for cell in row):
            caption += f". {DAGGER} From too few packets or UEs, or with many packets still queued"
        columns = [("", name.capitalize()) for name in [*names, "seeds"]]
        columns += [(metric.group, metric.heading) for metric in metrics]
        tables.append(Table(caption, columns, rows, len(names)))
    return tables


def comparison_tables(statistics: pd.DataFrame) -> list[Table]:
    return _tables(statistics, METRICS, ["agent"])


def link_tables(statistics: pd.DataFrame, most: int) -> list[Table]:
    """Return the tables of the first `most` slices."""
    slices = statistics["slice"].unique()
    shown = statistics[statistics["slice"].isin(slices[:most])]
    presence = shown[(shown["metric"] == PRESENCE.key) & (shown["baseline"] == "")]["mean"]
    always = (presence > 1 - 1e-9).all()
    metrics = [metric for metric in LINK_METRICS if not (always and metric is PRESENCE)]
    part = f" ({most} of {len(slices)} slices; link_statistics.csv has all)" * (len(slices) > most)
    topics = {"Each slice while present": metrics, "Quality of experience": list(QOE_METRICS)}
    return [
        replace(table, caption=f"{topic}{part}. {table.caption}")
        for topic, own in topics.items()
        for table in _tables(
            shown[shown["metric"].isin([metric.key for metric in own])],
            own,
            ["slice", "direction", "agent"],
        )
    ]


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
    text = "lost" if math.isinf(value) else estimate_text(value, math.nan, 2)[0]
    return Cell(text, note=delays.doubt(percent))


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
