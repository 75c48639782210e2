#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Run the calibration of TR 38.901 clause 7.8.1, and compare it with what companies reported.

It fails if a percentile lies outside their range.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

REFERENCE = Path(__file__).parent / "reference/tr38901.csv"
FIGURES = {"coupling_gain_db": "coupling gain", "sinr_db": "SINR"}


def measure(sim: Path, scenario: str, runs: int, percentiles: list[int]) -> pd.DataFrame:
    """Return the percentiles of each figure over the UEs of all runs."""
    drops = []
    for run in range(1, runs + 1):
        with tempfile.TemporaryDirectory() as out:
            command = [str(sim), f"--scenario={scenario}", f"--RngRun={run}", f"--out={out}"]
            if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode:
                raise SystemExit(f"{scenario} failed")
            drops.append(pd.read_csv(Path(out) / "ues.csv"))
    ues = pd.concat(drops)
    ues["coupling_gain_db"] = -ues["coupling_loss_db"]
    quantiles = ues[list(FIGURES)].quantile([percentile / 100 for percentile in percentiles])
    return quantiles.set_axis(percentiles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim", type=Path, help="the program slicing-sim")
    parser.add_argument("--runs", type=int, default=3, help="the drops of each scenario")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs is at least 1")

    all_inside = True
    for name, reference in pd.read_csv(REFERENCE, index_col="percentile").groupby("scenario"):
        own = measure(args.sim, f"calibration-{name}".lower(), args.runs, list(reference.index))
        for figure, title in FIGURES.items():
            table = pd.DataFrame({"here": own[figure]})
            for column in ("mean", "min", "max"):
                table[column] = reference[f"{figure}_{column}"]
            inside = table["here"].between(table["min"], table["max"])
            gap = (table["here"] - table["mean"]).abs().max()
            print(f"{name}: {title} in dB by percentile, here and among the companies")
            print(table.to_string(float_format="%.2f"))
            print(f"{inside.sum()} of {len(inside)} in range, within {gap:.2f} dB of the mean\n")
            all_inside &= bool(inside.all())
    raise SystemExit(not all_inside)


if __name__ == "__main__":
    main()
