#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time the report command beside a program that only reads the same frames.csv files with pandas.

Both run in turns, and the best of the repeats counts.
"""

import os
import sys
import tempfile
from pathlib import Path

from cell import run

from ns3_slicing.simulator import find_simulator

READ = "import pandas, sys\nfor file in sys.argv[1:]: pandas.read_csv(file)"
REPEATS = 3


def cases(scratch: Path) -> dict[str, list[list[str]]]:
    """Return the flags of each case's runs."""
    wide = scratch / "wide.toml"
    slices = "".join(f'[[Slice]]\nName = "s{i}"\nDemand = 3\n' for i in range(64))
    wide.write_text(f"[Cell]\nResourceBlocks = 273\n{slices}")
    return {
        "10 frames": [["--frames=10"]],
        "a million frames": [["--frames=1000000", "--agent=proportional"]],
        "64 slices, 10,000 frames": [[f"--scenario={wide}", "--agent=static", "--frames=10000"]],
        "57 cells, 2,000 frames": [
            ["--scenario=multi-cell", "--set=Layout.Cells=57", "--agent=static", "--frames=2000"]
        ],
        "200 runs of 5,000 frames": [
            ["--scenario=thesis-2", f"--agent={agent}", f"--RngRun={seed}", "--frames=5000"]
            for agent in ("q-learning", "static", "random", "optimal")
            for seed in range(1, 51)
        ],
    }


def measure(runs: list[list[str]]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for number, flags in enumerate(runs):
            run([str(find_simulator()), *flags, f"--out={folder}/{number}"])
        files = map(str, Path(folder).glob("*/frames.csv"))
        report = [sys.executable, "-m", "ns3_slicing", "report", folder, f"--out={folder}/report"]
        read = [sys.executable, "-c", READ, *files]
        turns = [(run(report), run(read)) for _ in range(REPEATS)]
    (cpu, mb), (peer_cpu, peer_mb) = map(min, zip(*turns, strict=True))
    return f"{cpu:.1f} | {cpu / peer_cpu:.1f} | {mb:.0f} | {peer_mb:.0f}"


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, which counts as CPU time
    print("| Results | CPU time, s | Times pandas's | MB | pandas's MB |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, runs in cases(Path(scratch)).items():
            print(f"| {name} | {measure(runs)} |", flush=True)
