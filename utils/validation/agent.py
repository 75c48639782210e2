#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Judge an agent on random cells, against the best rule that does not learn in each.

The rivals' rewards are those of examples/campaigns/random-cells.toml. Flags after -- run the agent
anew with them, as in: -- --learn=false.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from scipy import stats

TUNED = "best-margin"
RIVALS = ["static", "proportional", "forecast", TUNED]
LENDING_RIVALS = ["strict-priority", "no-slicing"]
TOLERANCE = 0.02  # of the reward in a frame


def call(*command: str | Path) -> str:
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed: {process.stderr.strip()}")
    return process.stdout


def traits(sim: Path, cell: str) -> dict[str, Any]:
    scenario = tomllib.loads(call(sim, f"--print={cell}"))
    gnb, controller, slices = scenario["Cell"], scenario["Controller"], scenario["Slice"]
    marks = {
        "fading": scenario["Radio"]["Fading"],
        "TDD": gnb["Pattern"] != "FDD",
        "neighbours": scenario["Layout"]["Cells"] > 1,
        "processing": "ProcessingCapacity" in gnb,
        "backhaul": "BackhaulRate" in gnb,
        "buffer": "BufferSize" in gnb,
        "delay": "ActionDelay" in controller,
        "churn": any("Start" in s or "Churn" in s for s in slices),
    }
    return {
        "form": controller["Reward"]["Type"],
        "sharing": gnb["Sharing"],
        "frame": gnb["FrameDuration"],
        "RBs": gnb["ResourceBlocks"],
        "slices": len(slices),
        "with": " ".join(mark for mark, present in marks.items() if present),
    }


def mean_reward(sim: Path, flags: list[str], cell: str, seed: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        call(sim, f"--scenario={cell}", f"--RngRun={seed}", f"--out={out}", *flags)
        return float(json.loads(Path(out, "summary.json").read_bytes())["mean_reward"])


def compare(own: pd.Series, rivals: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Return for each cell the agent's reward, its best rival and its lead, and the traits."""
    allowed = rivals.reindex(columns=RIVALS + LENDING_RIVALS)
    lacking = allowed.isna()
    lacking.loc[cells["sharing"] != "Lending", LENDING_RIVALS] = False
    allowed.loc[cells["sharing"] != "Lending", LENDING_RIVALS] = float("nan")
    if incomplete := list(own.index[lacking.any(axis=1) | own.isna()]):
        raise SystemExit(f"runs are missing in {', '.join(incomplete)}")
    table = pd.DataFrame({"reward": own, "rival": allowed.idxmax(axis=1)})
    table["lead"] = own - allowed.max(axis=1)
    table[TUNED] = rivals[TUNED]
    return table.join(cells)


def half_width(values: pd.Series) -> float:
    """Return half of the mean's 95% interval."""
    return float(stats.t.ppf(0.975, len(values) - 1) * values.sem())


def report(table: pd.DataFrame, worst: int) -> str:
    lead = table["lead"]
    level = int((lead >= -TOLERANCE).sum())
    low, high = stats.binomtest(level, len(table)).proportion_ci()
    lines = [
        f"No more than {TOLERANCE} a frame behind the best rival: {level} of {len(table)} cells, "
        f"{level / len(table):.1%} ({low:.1%} to {high:.1%})",
        f"Lead over the best rival: {lead.mean():+.3f} ± {half_width(lead):.3f} a frame, "
        f"median {lead.median():+.3f}, least {lead.min():+.3f}",
    ]
    if len(sla := table[table["form"] == "Sla"]):
        own, tuned = -sla["reward"], -sla[TUNED]  # this form has no fee
        ratio = own.mean() / tuned.mean()
        error = half_width(own - ratio * tuned) / tuned.mean()  # by the delta method
        lines.append(
            f"Penalties and prices in {len(sla)} cells under SlaReward: {own.mean():.3f} against "
            f"{TUNED}'s {tuned.mean():.3f}, {ratio - 1:+.1%} ± {error:.1%}; "
            f"in the median cell {(own / tuned).median() - 1:+.1%}"
        )
    behind = table[lead < -TOLERANCE].nsmallest(worst, "lead").drop(columns=TUNED)
    if len(behind):
        lines += ["", "The worst cells:", behind.to_string(float_format="%.3f", index_names=False)]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sim", type=Path, help="the program slicing-sim")
    add("runs", type=Path, help="the campaign's runs.csv")
    add("--agent", default="factored", help="its label, or its name if it runs anew")
    add("--rerun", action="store_true", help="run the agent anew, even without flags")
    add("--cells", type=int, nargs=2, metavar=("FIRST", "LAST"), help="only these")
    add("--worst", type=int, default=10, metavar="N", help="list at most N cells")
    add("--workers", type=int, default=os.cpu_count(), metavar="N", help="runs at once")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args, flags = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]

    runs = pd.read_csv(args.runs)
    numbers = pd.to_numeric(runs["setting"].str.extract(r"^random-(\d+)$")[0])
    runs = runs[numbers.between(*args.cells) if args.cells else numbers.notna()]
    if runs.empty:
        parser.error(f"{args.runs} has no run in such a random cell")
    rewards = runs.pivot(index=["setting", "seed"], columns="agent", values="mean_reward")
    if args.rerun or flags:
        flags.insert(0, f"--agent={args.agent}")
        with ThreadPoolExecutor(args.workers) as pool:
            run = partial(mean_reward, args.sim, flags)
            own = list(pool.map(run, *zip(*rewards.index, strict=True)))
    elif args.agent in rewards:
        own = rewards[args.agent]
    else:
        parser.error(f"{args.runs} has no run of {args.agent}; add --rerun")

    # Seeds of one cell are not independent cases, so a cell counts once, with their mean.
    by_cell = rewards.assign(judged=own).groupby("setting")
    means = by_cell.mean().where(by_cell.count().eq(by_cell.size(), axis=0))
    cells = pd.DataFrame([traits(args.sim, cell) for cell in means.index], index=means.index)
    print(report(compare(means["judged"], means, cells), args.worst))


if __name__ == "__main__":
    main()
