#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Run the scenario coloran with each of the testbed's 28 allocations, and compare per UE."""

import argparse
from pathlib import Path

import pandas as pd
from runs import REFERENCE, SCENARIOS, run

UES = 2  # in each slice


def compare(sim: Path, out: Path, settings: list[str]) -> pd.DataFrame:
    """Return the testbed's round-robin rows, with the simulated rate and buffer."""
    rows = pd.read_csv(REFERENCE / "coloran.csv").query("scheduler == 'RR'")
    scenario = (SCENARIOS / "coloran.toml").read_text()
    for allocation, measured in rows.groupby("allocation"):
        given = [*settings]
        for row in measured.to_dict("records"):
            given += [
                f"Slice.{row['slice']}.MinRb={row['slice_prb']}",
                f"Slice.{row['slice']}.Ues.Cqi.Min={row['cqi'] - 1}",
                f"Slice.{row['slice']}.Ues.Cqi.Max={row['cqi'] + 1}",
            ]
        folder = out / str(allocation)
        rates = {s["name"]: s["throughput_mbps"] for s in run(sim, folder, "slot", scenario, given)}
        buffers = pd.read_csv(folder / "frames.csv").groupby("slice").backlog_bytes.mean()
        rows.loc[measured.index, "own_mbps"] = measured.slice.map(rates) / UES
        rows.loc[measured.index, "own_buffer"] = measured.slice.map(buffers) / UES
    return rows.assign(error=rows.own_mbps / rows.mbps_per_ue - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sim", type=Path, help="slicing-sim")
    parser.add_argument("--out", type=Path, default=Path("validation/coloran"))
    parser.add_argument("--set", action="append", default=[], help="as slicing-sim's")
    args = parser.parse_args()

    rows = compare(args.sim, args.out, args.set)
    rows.to_csv(args.out / "points.csv", index=False)
    for name, errors in rows.groupby("slice").error:
        print(
            f"{name}: rate within 10% on {(errors.abs() <= 0.1).sum()} of {len(errors)}",
            f"({errors.min():+.1%} to {errors.max():+.1%})",
        )
    columns = ["mbps_per_ue", "own_mbps", "buffer_bytes_per_ue", "own_buffer"]
    embb = rows.query("slice == 'eMBB'").groupby("slice_prb")[columns].mean()
    print(f"\neMBB, per UE:\n{embb.round(2).to_string()}")


if __name__ == "__main__":
    main()
