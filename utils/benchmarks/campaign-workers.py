#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time a campaign on one worker and on two, from the command to its report, and compare results.

It measures wall time, so it needs two idle cores.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

CAMPAIGN = """
Scenarios = ["thesis-2"]
Agents = ["dqn", "actor-critic"]
Baselines = ["dqn"]
Frames = {frames}
Seeds = 4
KeepFrames = false
"""


def run(file: Path, workers: int) -> tuple[float, pd.DataFrame]:
    out = file.parent / f"{workers}-workers"
    command = ["-m", "ns3_slicing", "campaign", str(file), f"--out={out}", f"--workers={workers}"]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"--workers={workers}: {wall:.1f} s, and {cpu:.1f} s of CPU time")
    return wall, pd.read_csv(out / "runs.csv").drop(columns=["wall_s", "folder"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=200_000, help="of each of the 8 runs")
    frames = parser.parse_args().frames
    print(f"The load average is {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "campaign.toml")
        file.write_text(CAMPAIGN.format(frames=frames))
        (one, first), (two, second) = run(file, 1), run(file, 2)
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    print(f"Two workers are {one / two:.2f} times as fast as one, with identical results")
