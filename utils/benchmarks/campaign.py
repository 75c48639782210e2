#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time campaigns from the command to the report: many tiny runs beside slicing-sim alone, and a few
long ones on one worker and on two. The latter is wall time, so it needs two idle cores.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from cell import run

from ns3_slicing.simulator import find_simulator

TINY = """
Scenarios = ["thesis-2"]
Agents = ["static"]
Frames = 100
Seeds = {seeds}
"""
LONG = """
Scenarios = ["thesis-2"]
Agents = ["dqn", "actor-critic"]
Baselines = ["dqn"]
Frames = {frames}
Seeds = 4
KeepFrames = false
"""


def campaign(folder: Path, text: str, workers: int) -> float:
    """Run the campaign into the folder, and return its CPU seconds."""
    folder.mkdir(exist_ok=True)
    (folder / "campaign.toml").write_text(text)
    flags = [str(folder / "campaign.toml"), f"--out={folder}", f"--workers={workers}"]
    return run([sys.executable, "-m", "ns3_slicing", "campaign", *flags])[0]


def overhead(scratch: Path, runs: int) -> None:
    command = [str(find_simulator()), "--scenario=thesis-2", "--agent=static", "--frames=100"]
    alone = sum(run([*command, f"--out={scratch / str(k)}"])[0] for k in range(runs)) / runs
    few = campaign(scratch / "few", TINY.format(seeds=2), 2)
    first, again = (campaign(scratch / "many", TINY.format(seeds=2 + runs), 2) for _ in range(2))
    each = (first - few) / runs
    print(f"A campaign of two tiny runs takes {few:.1f} s of CPU time")
    print(
        f"Each further run takes {1e3 * each:.0f} ms, "
        f"{each / alone:.1f} times slicing-sim's own {1e3 * alone:.0f} ms"
    )
    print(f"Starting a finished campaign of {2 + runs} runs again takes {again:.1f} s")


def speed_up(scratch: Path, frames: int) -> None:
    walls, results = [], []
    for workers in (1, 2):
        folder, start = scratch / f"{workers}-workers", time.perf_counter()
        campaign(folder, LONG.format(frames=frames), workers)
        walls.append(time.perf_counter() - start)
        results.append(pd.read_csv(folder / "runs.csv").drop(columns=["wall_s", "folder"]))
    pd.testing.assert_frame_equal(results[0], results[1], check_exact=True)
    print(f"Two workers are {walls[0] / walls[1]:.2f} times as fast as one, with identical results")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="how many tiny runs")
    parser.add_argument("--frames", type=int, default=200_000, help="of each of the 8 long runs")
    args = parser.parse_args()
    print(f"The load average is {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        overhead(Path(scratch), args.runs)
        speed_up(Path(scratch), args.frames)
