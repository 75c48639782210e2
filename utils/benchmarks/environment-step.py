#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time a step of the Gymnasium environment beside a frame of slicing-sim with the same allocation.

Both run in turns for a short and a long span, and the difference in CPU time is the cost of the
frames alone. The best of the repeats counts.
"""

import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np

from ns3_slicing.env import SlicingEnv
from ns3_slicing.simulator import find_simulator

SCENARIO = "thesis-2"
FRAMES = {"frame": 20_000, "slot": 10_000, "ip": 5_000}
REPEATS = 5
EQUAL_SHARES = np.full(3, 1 / 3, np.float32)  # what `static` gives


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def in_cpp(model: str, frames: int) -> None:
    flags = [f"--scenario={SCENARIO}", f"--model={model}", f"--frames={frames}", "--agent=static"]
    subprocess.run([find_simulator(), *flags], check=True, stdout=subprocess.DEVNULL)


def in_python(model: str, frames: int) -> None:
    with gymnasium.make(
        "ns3_slicing/Slicing-v0", scenario=SCENARIO, model=model, frames=frames
    ) as env:
        env.reset(seed=1)
        for _ in range(frames):
            env.step(EQUAL_SHARES)


def in_subprocess(model: str, frames: int) -> None:
    with SlicingEnv(SCENARIO):
        in_python(model, frames)


def microseconds(runs: list[Callable[[int], None]], frames: int) -> list[float]:
    best = np.full((len(runs), 2), np.inf)
    for _ in range(REPEATS):
        for row, run in zip(best, runs, strict=True):
            for span, length in enumerate((1, 1 + frames)):
                start = cpu_seconds()
                run(length)
                row[span] = min(row[span], cpu_seconds() - start)
    return [1e6 * (long - short) / frames for short, long in best]


if __name__ == "__main__":
    print("| Model | slicing-sim, µs | Environment, µs | Added, µs | Added in a subprocess, µs |")
    print("|---|---|---|---|---|")
    for model, frames in FRAMES.items():
        runs = [partial(run, model) for run in (in_cpp, in_python, in_subprocess)]
        cpp, python, remote = microseconds([*runs], frames)
        print(f"| `{model}` | {cpp:.1f} | {python:.1f} | {python - cpp:.1f} | {remote - cpp:.0f} |")
