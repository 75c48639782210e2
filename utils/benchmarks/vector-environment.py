#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time the vector environment, on one core and on two, beside slicing-sim on the same frames.

All run in turns, and the best of the repeats counts. Building the episodes is left out: for
slicing-sim, by taking off the time of a run of one frame. The figures for one core are in CPU time;
the gain of two is by the clock, and needs an idle machine.
"""

import argparse
import resource
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from ns3_slicing.simulator import find_simulator

MEMBERS = 64
CASES = [("thesis-2", "frame", 4000), ("thesis-2", "slot", 600), ("reference-cell", "slot", 300)]
INFOS: dict[str, dict[str, Any]] = {"default": {}, "none": {"info": ()}}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def in_cpp(scenario: str, model: str, frames: int) -> float:
    def seconds(length: int) -> float:
        flags = [f"--scenario={scenario}", f"--model={model}", f"--frames={length}"]
        start = children_cpu()
        command = [str(find_simulator()), *flags, "--agent=static"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return children_cpu() - start

    return seconds(1 + MEMBERS * frames) - seconds(1)


def in_python(scenario: str, model: str, frames: int, **options: Any) -> float:
    clock = time.process_time if options["processes"] == 1 else time.perf_counter
    options |= {"scenario": scenario, "model": model, "frames": frames}
    with closing(gymnasium.make_vec("ns3_slicing/Slicing-v0", MEMBERS, **options)) as envs:
        shape = envs.action_space.shape or ()
        equal_shares = np.full(shape, 1 / shape[-1], np.float32)  # what `static` gives
        envs.reset(seed=1)
        start = clock()
        for _ in range(frames):
            envs.step(equal_shares)
        return clock() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--one-core", action="store_true", help="leave out the runs on two")
    args = parser.parse_args()
    print("| Scenario | Model | `info` | Steps/s on one core | Cost over C++ | Gain of two cores |")
    print("|---|---|---|---|---|---|")
    for scenario, model, frames in CASES:
        runs: list[Callable[[], float]] = [partial(in_cpp, scenario, model, frames)]
        for processes in (1,) if args.one_core else (1, 2):
            for options in INFOS.values():
                own = {**options, "processes": processes}
                runs.append(partial(in_python, scenario, model, frames, **own))
        cpp, *python = np.min([[run() for run in runs] for _ in range(args.repeats)], axis=0)
        for index, info in enumerate(INFOS):
            one = python[index]
            gain = "" if args.one_core else f"{one / python[len(INFOS) + index]:.2f}"
            figures = f"{MEMBERS * frames / one:,.0f} | {one / cpp:.2f} | {gain}"
            print(f"| `{scenario}` | `{model}` | {info} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
