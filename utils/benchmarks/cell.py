#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Time the cell beside its peers, at scale, and feature by feature.

Each case runs for a short and a long span, in turns with the other cases of its table. The
difference in CPU time is the cost of the simulation alone; the best of the repeats counts.
"""

import argparse
import os
import random
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

FRAMES_PER_SECOND = 100
SHORT = 0.1  # of the long span


@dataclass
class Case:
    name: str
    command: Callable[[float], list[str]]
    seconds: float
    short_cpu: float = float("inf")
    long_cpu: float = float("inf")
    short_mb: float = 0
    long_mb: float = 0

    @property
    def speed(self) -> float:
        """Simulated seconds per CPU second."""
        return self.seconds * (1 - SHORT) / (self.long_cpu - self.short_cpu)

    @property
    def start_up(self) -> float:
        return max(0.0, self.long_cpu - self.seconds / self.speed)


def run(command: list[str]) -> tuple[float, float]:
    """Return a command's CPU seconds and its peak memory in MB."""
    with tempfile.TemporaryFile("w+") as notes:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=notes) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            notes.seek(0)
            raise SystemExit(f"failed: {' '.join(command)}\n{notes.read()}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def table(title: str, cases: list[Case], repeats: int) -> None:
    for _ in range(repeats):
        for case in cases:
            cpu, case.short_mb = run(case.command(case.seconds * SHORT))
            case.short_cpu = min(case.short_cpu, cpu)
            cpu, case.long_mb = run(case.command(case.seconds))
            case.long_cpu = min(case.long_cpu, cpu)
    columns = "Simulated s per CPU s | Times the first row | Start-up, s | MB, short and long"
    print(f"\n| {title} | {columns} |")
    print("|---|---|---|---|---|")
    for case in cases:
        print(
            f"| {case.name} | {case.speed:,.4g} | {case.speed / cases[0].speed:.3g} "
            f"| {case.start_up:.2f} | {case.short_mb:.0f}, {case.long_mb:.0f} |",
            flush=True,
        )


class Cases:
    def __init__(self, programs: Path, scratch: Path, simulator: Path | None) -> None:
        self.programs = programs
        self.simulator = simulator or programs / "slicing-sim"
        self.scratch = scratch

    def sim(
        self,
        name: str,
        model: str,
        seconds: float,
        *settings: str,
        scenario: str = "reference-cell",
    ) -> Case:
        """A setting is a flag, or else a key of the scenario with its value."""
        flags = [text if text.startswith("--") else f"--set={text}" for text in settings]
        start = [str(self.simulator), f"--scenario={scenario}", f"--model={model}"]
        return Case(
            name,
            lambda span: [*start, f"--frames={round(span * FRAMES_PER_SECOND)}", *flags],
            seconds,
        )

    def peer(self, name: str, seconds: float, *flags: str) -> Case:
        program = str(self.programs / "cell-peers")
        return Case(name, lambda span: [program, f"--seconds={span}", *flags], seconds)

    def scenario(self, name: str, rbs: int, slices: int, body: str) -> str:
        """Write a scenario of equal slices, and return its path."""
        text = f'[Cell]\nResourceBlocks = {rbs}\n[Agent]\nType = "static"\n'
        text += "".join(f'[[Slice]]\nName = "s{i}"\n{body}\n' for i in range(slices))
        path = self.scratch / f"{name}.toml"
        path.write_text(text)
        return str(path)

    def reference(self, ues: int) -> list[Case]:
        more = f"Slice.mMTC.Ues.Count={ues - 10}"
        return [
            self.peer("floor", 20, f"--ues={ues}"),
            self.peer("LTE module", 2 if ues <= 30 else 1, "--lte", f"--ues={ues}"),
            self.peer("`ip` from the helpers", 20, "--sliced", f"--ues={ues}"),
            self.sim("`ip`", "ip", 20, more),
            self.sim("`slot`", "slot", 1000, more),
        ]

    def lena(self, ues: int) -> list[Case]:
        spans = {"nr": 2 if ues <= 30 else 1, "ip": 20, "slot": 1000}
        more = f"Slice.mMTC.Ues.Count={ues - 10}"
        agent, file = "--agent=factored", self.scratch / "factored"
        return [
            *(self.sim(f"`{model}`", model, span, more) for model, span in spans.items()),
            self.sim("training", "slot", 500, more, agent, f"--save={file}", "--overwrite"),
            self.sim("frozen", "slot", 500, more, agent, f"--load={file}", "--learn=false"),
        ]

    def lena_fading(self) -> list[Case]:
        spans = {"nr": 0.5, "slot": 200}
        return [
            self.sim(f"`{model}`", model, span, "Radio.Fading=true")
            for model, span in spans.items()
        ]

    def beside(self, release: Path, make: Callable[["Cases"], Case]) -> list[Case]:
        """One case in another release's program, and in this one."""
        other = Cases(self.programs, self.scratch, release)
        return [replace(make(other), name="that release"), replace(make(self), name="this one")]

    def tcp(self) -> list[Case]:
        return [self.peer("floor", 10, "--tcp"), self.peer("`ip`", 10, "--tcp", "--sliced")]

    def cells(self, count: int) -> list[Case]:
        # Sites this far apart keep the load of each cell the same, whatever their number.
        layout = (f"Layout.Cells={count}", "Layout.InterSiteDistance=20000")
        # A Rate gives the cells one host, so that each handover switches a path.
        roaming = (
            f"Layout.Cells={count}",
            "Layout.InterSiteDistance=200",
            "Radio.Interferers=0",
            "Slice.*.Ues.Distance=200",
            "Slice.*.Ues.Speed=30",
            "Core.Rate=100Gbps",
        )
        return [
            self.peer("floor", 25 / count, f"--cells={count}"),
            self.sim("`ip`", "ip", 25 / count, *layout),
            *[self.sim("`ip` with handovers", "ip", 25 / count, *roaming)] * (count > 1),
            self.sim("`slot`", "slot", 1000 / count, *layout),
        ]

    def tenfold(self, *settings: str) -> list[Case]:
        """Time that grows with the number of cells gives a second row of 0.1 times the first."""
        apart = "Layout.InterSiteDistance=20000"
        return [
            self.sim(f"{count}", "slot", 500 / count, f"Layout.Cells={count}", apart, *settings)
            for count in (5, 50)
        ]

    def busy(self) -> list[Case]:
        body = 'Ues = {{ Count = {}, Radius = 300 }}\nTraffic = {{ DataRate = "{}kbps" }}'
        return [
            self.sim(
                f"{count:,}",
                "slot",
                span,
                "Slice.s0.DiscardTime=200ms",
                scenario=self.scenario(f"b{count}", 273, 1, body.format(count, 600000 // count)),
            )
            for count, span in ((1, 200), (100, 100), (1000, 20), (10000, 4))
        ]

    def files(self) -> list[Case]:
        rng = random.Random(1)
        with (self.scratch / "rows.csv").open("w") as file:
            file.write("Time,Source,Destination,Length,rb\n")
            for row in range(1000000):
                time, length = (row + rng.random()) / 500, rng.choice((74, 120, 600, 1400))
                file.write(f"{time:.6f},10.0.0.1,10.0.0.2,{length},{rng.uniform(0, 6):.2f}\n")
        capture = 'Type = "Capture", File = "rows.csv", Address = "10.0.0.2"'
        bodies = {
            "Poisson packets": 'Traffic = { Interval = "2ms", Arrivals = "Poisson" }',
            "a capture of as many": f"Traffic = {{ {capture} }}",
            "a trace of demand": 'Demand = { Type = "Trace", File = "rows.csv", Column = "rb" }',
        }
        return [
            self.sim(name, "slot", 2000, scenario=self.scenario(f"f{index}", 51, 1, body))
            for index, (name, body) in enumerate(bodies.items())
        ]

    def devices(self) -> list[Case]:
        body = (
            'Service = "mMTC"\nUes = {{ Count = {}, Radius = 200 }}\n'
            'Traffic = {{ Interval = "10s" }}'
        )
        return [
            self.sim(
                f"{count:,} under `{model}`",
                model,
                span * 10000 / count,
                scenario=self.scenario(f"d{count}", 51, 1, body.format(count)),
            )
            for model, span in (("ip", 200), ("slot", 2000))
            for count in (1000, 10000)
        ]

    def soak(self) -> list[Case]:
        churn = 'Churn = { MeanOn = "2s", MeanOff = "1s" }'
        body = f'{churn}\nUes = {{ Count = 2, {churn} }}\nDemand = {{ Type = "Poisson", Mean = 1 }}'
        path = self.scenario("soak", 11, 3, body)
        return [
            self.sim(f"`{agent}` on `{model}`", model, 100000, f"--agent={agent}", scenario=path)
            for model, agent in (("frame", "factored"), ("slot", "proportional"))
        ]

    def features(self) -> list[Case]:
        uplink = [f"Slice.{name}.Traffic.Direction=Uplink" for name in ("eMBB", "URLLC", "mMTC")]
        files = (f"--out={self.scratch / 'out'}", "--overwrite")
        body = 'Ues = { Count = 2 }\nTraffic = { DataRate = "1Mbps", Arrivals = "Poisson" }'
        return [
            self.sim("reference cell", "slot", 500),
            self.sim("writing result files", "slot", 500, *files),
            self.sim("uplink", "slot", 500, *uplink),
            self.sim("TDD, DDDSU", "slot", 500, "Cell.Pattern=DDDSU"),
            self.sim("fading", "slot", 200, "Radio.Fading=true", "Radio.PathLoss=UMa"),
            self.sim("57 sectors", "slot", 5, "--agent=static", scenario="urban-macro"),
            self.sim("overloaded, on 11 RBs", "slot", 500, "Cell.ResourceBlocks=11"),
            self.sim("273 RBs", "slot", 500, "Cell.ResourceBlocks=273"),
            self.sim(
                "limited backhaul and buffer",
                "slot",
                500,
                "Cell.BackhaulRate=100Mbps",
                "Cell.BufferSize=1000000",
            ),
            self.sim(
                "1 slice of 2 Mbit/s", "slot", 5000, scenario=self.scenario("one", 273, 1, body)
            ),
            self.sim("64 such slices", "slot", 100, scenario=self.scenario("many", 273, 64, body)),
        ]

    def agents(self) -> list[Case]:
        spans = {"static": 500, "proportional": 500, "forecast": 100, "q-learning": 200}
        spans |= dict.fromkeys(("factored", "dqn", "double-dqn", "actor-critic"), 100)
        return [
            self.sim(f"`{name}`", "slot", span, f"--agent={name}") for name, span in spans.items()
        ]

    def checkpoints(self) -> list[Case]:
        """The cost is in the start-up column. Each file is saved before it is loaded."""
        return [
            self.sim(f"`{name}`{label}", "slot", 20, f"--agent={name}", *flags)
            for name in ("factored", "double-dqn")
            for label, flags in (
                ("", ()),
                (", saved", (f"--save={self.scratch / name}", "--overwrite")),
                (", loaded", (f"--load={self.scratch / name}",)),
            )
        ]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        parser = argparse.ArgumentParser(description=__doc__)
        parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build/bin")
        parser.add_argument("--repeats", type=int, default=3)
        parser.add_argument("--lena", type=Path, help="compare the models of this slicing-sim only")
        parser.add_argument("--release", type=Path, help="add a table beside this slicing-sim")
        parser.add_argument("only", nargs="*", help="words from the titles of the tables to make")
        args = parser.parse_args()
        cases = Cases(args.bin, Path(scratch), args.lena)
        # A table's cases are made only if it is wanted, since some write large files.
        reference = cases.lena if args.lena else cases.reference
        tables: dict[str, Callable[[], list[Case]]] = {
            f"Reference cell, {ues} UEs": partial(reference, ues) for ues in (30, 100)
        }
        if args.release:
            makers: dict[str, Callable[[Cases], Case]] = {
                "the reference cell": lambda own: own.sim("", "slot", 500),
                "10,000 busy UEs": lambda own: own.busy()[-1],
            }
            for name, make in makers.items():
                tables[f"Beside another release: {name}"] = partial(
                    cases.beside, args.release, make
                )
        if args.lena:
            tables["Fading on the reference cell"] = cases.lena_fading
        else:
            tables |= {
                "TCP on the reference cell": cases.tcp,
                **{f"Cells: {count}": partial(cases.cells, count) for count in (5, 19, 57)},
                "Ten times the cells": cases.tenfold,
                "Ten times the cells, with fading": partial(cases.tenfold, "Radio.Fading=true"),
                "Busy UEs that overload 273 RBs": cases.busy,
                "Files of a million rows": cases.files,
                "Devices that send once in 10 s": cases.devices,
                "Soak of 10 million frames with churn": cases.soak,
                "Features under `slot`": cases.features,
                "Agents on the reference cell": cases.agents,
                "Saving and loading": cases.checkpoints,
            }
        for title, make_cases in tables.items():
            if not args.only or any(word in title for word in args.only):
                table(title, make_cases(), args.repeats)


if __name__ == "__main__":
    main()
