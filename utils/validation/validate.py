#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Run a grid of scenarios on the slot and nr models, and compare throughput and delay.

The runs of nr are kept in the output folder and used again while their scenario stays the same, so
that settings of the fast cell can be tried quickly.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from grid import DIRECTIONS, Point, points
from runs import matched_cell, run

FIGURES = {
    "throughput_mbps": "Throughput, Mbit/s",
    "delivered_delay_p50_ms": "Median delay, ms",
    "delivered_delay_p99_ms": "99th percentile, ms",
}
TOLERANCES = dict(zip(FIGURES, (0.03, 0.1, 0.2), strict=True))
THROUGHPUT, MEDIAN, TAIL = FIGURES
FEWEST_RBS = 20  # below this, 5G-LENA's blocks are smaller than the standard's


def compare(sim: Path, out: Path, grid: list[Point], settings: list[str]) -> pd.DataFrame:
    """Return a row for each point and slice."""
    matched = matched_cell()
    rows = []
    for point in grid:
        slot = run(sim, out / point.name / "slot", "slot", point.scenario(matched), settings)
        nr = run(sim, out / point.name / "nr", "nr", point.scenario({}))
        for quota, fast, full in zip(point.quotas, slot, nr, strict=True):
            if fast["offered_packets"] != full["offered_packets"]:
                raise SystemExit(f"{point.name}: the models were offered different traffic")
            row = asdict(point) | {"point": point.name, "quota": quota}
            for figure in FIGURES:
                row |= {f"slot_{figure}": fast[figure], f"nr_{figure}": full[figure]}
            rows.append(row)
    table = pd.DataFrame(rows)
    for figure, tolerance in TOLERANCES.items():
        table[f"error_{figure}"] = table[f"slot_{figure}"] / table[f"nr_{figure}"] - 1
        table[f"met_{figure}"] = table[f"error_{figure}"].abs() <= tolerance
    slots = (table[f"slot_{MEDIAN}"] - table[f"nr_{MEDIAN}"]).abs() * 2.0**table.numerology
    table[f"met_{MEDIAN}"] |= slots <= 1
    table["link"] = table.distance.map(lambda distance: "adaptive" if distance else "fixed MCS")
    return table


def verdicts(table: pd.DataFrame) -> str:
    """Return a Markdown table of how many slices meet each target, and the largest errors."""
    lines = [f"| Points | Link | Direction | {' | '.join(FIGURES.values())} |", "|---" * 6 + "|"]
    for (calibration, link, direction), rows in table.groupby(["calibration", "link", "direction"]):
        cells = ["calibration" if calibration else "held out", str(link), str(direction).lower()]
        for figure in FIGURES:
            judged = rows[rows.quota >= FEWEST_RBS] if figure == THROUGHPUT else rows
            errors = judged[f"error_{figure}"]
            met = judged[f"met_{figure}"].sum()
            cells.append(f"{met}/{len(judged)} ({errors.min():+.1%} to {errors.max():+.1%})")
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def plot(table: pd.DataFrame, direction: str, file: Path) -> None:
    drawing, panels = plt.subplots(1, len(FIGURES), figsize=(10, 3.4), layout="constrained")
    held_out = table[~table.calibration & (table.direction == direction)]
    for panel, (figure, title) in zip(panels, FIGURES.items(), strict=True):
        ends = pd.Series([held_out[f"nr_{figure}"].min(), held_out[f"nr_{figure}"].max()])
        tolerance = TOLERANCES[figure]
        band = ends * (1 - tolerance), ends * (1 + tolerance)
        panel.fill_between(ends, *band, color="0.8", label=f"within {tolerance:.0%}")
        for marker, (link, rows) in zip("xo", held_out.groupby("link"), strict=False):
            panel.loglog(rows[f"nr_{figure}"], rows[f"slot_{figure}"], marker, ms=4, label=link)
        panel.set(title=title, xlabel="nr", ylabel="slot")
        panel.legend(frameon=False)
    drawing.savefig(file, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim", type=Path, help="a slicing-sim that was built with 5G-LENA")
    parser.add_argument("--out", type=Path, default=Path("validation"))
    parser.add_argument("--calibration", action="store_true", help="run only those points")
    parser.add_argument("--set", action="append", default=[], help="as slicing-sim's, for slot")
    args = parser.parse_args()

    grid = [point for point in points() if point.calibration or not args.calibration]
    table = compare(args.sim, args.out, grid, args.set)
    table.to_csv(args.out / "points.csv", index=False)
    if not args.calibration:
        for direction in DIRECTIONS:
            plot(table, direction, args.out / f"validation-{direction.lower()}.png")
    print(verdicts(table))


if __name__ == "__main__":
    main()
