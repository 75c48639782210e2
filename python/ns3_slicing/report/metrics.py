# SPDX-License-Identifier: GPL-2.0-only
"""The figures of merit of each run, and their statistics over seeds."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd
from scipy.special import stdtrit

from ..results import Floats, Run, directions_of
from .comparison import Comparison

LEARNED_SHARE = 0.9
LEARNING_WINDOWS = 20
DOUBTFUL = "_doubtful"  # ends the name of a column that says if a run supports a metric too little


@dataclass(frozen=True)
class Metric:
    key: str
    group: str
    heading: str
    decimals: int  # the most that are shown
    scale: float = 1.0  # for display alone
    paired: bool = True
    infinite: str = "never"  # what inf stands for


METRICS = (
    Metric("mean_reward", "Reward", "all frames", 4),
    Metric("reward_first_fifth", "Reward", "first fifth", 4),
    Metric("reward_last_fifth", "Reward", "last fifth", 4),
    # A difference of regrets is the difference of rewards again.
    Metric("regret", "Regret", "all frames", 4, paired=False),
    Metric("regret_last_fifth", "Regret", "last fifth", 4, paired=False),
    Metric("frames_to_learn", "Frames", "to learn", 0),
    Metric("sla_violation_rate", "SLA", "missed (%)", 1, scale=100),
    Metric("reserved_rb", "RBs", "reserved", 1),
    Metric("uplink_reserved_rb", "RBs", "uplink", 1),
)


def half_width(samples: npt.ArrayLike) -> Floats:
    """Return half of the mean's 95% interval along the first axis; NaN for a single sample."""
    values = np.asarray(samples, dtype=float)
    count = len(values)
    if count < 2:
        return np.full(values.shape[1:], np.nan)
    return np.asarray(stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / math.sqrt(count))


def frames_to_learn(run: Run, floor: Run, ceiling: Run) -> float:
    """Return the frame from which a run is 90% of the way from floor to ceiling.

    That must hold over the next window, and over the rest of the run so that a lucky spell does
    not count. All three runs face the same demand, so a change in load moves the target too.
    """
    window = math.ceil((len(run.edges) - 1) / LEARNING_WINDOWS)

    def spans(total: Floats) -> Floats:
        return np.stack([total[window:] - total[:-window], total[-1] - total[:-window]])

    if ceiling.summary["agent"] == "optimal":
        target = spans(ceiling.cumulative_reward - floor.cumulative_reward)
    else:  # It may be a learner, whose own early frames would be no target.
        target = spans(run.edges) * (ceiling.final_reward - floor.final_reward)
    lead = spans(run.cumulative_reward - floor.cumulative_reward)
    reached = np.flatnonzero(((target > 0) & (lead >= LEARNED_SHARE * target)).all(axis=0))
    return float(run.edges[reached[0]]) if len(reached) else math.inf


def _ceiling_of(comparison: Comparison) -> str:
    """Return `optimal`'s label or, without one, that of the agent that ends best."""

    def final(agent: str) -> float:
        return float(np.mean([run.final_reward for run in comparison.agents[agent].values()]))

    return comparison.label_of("optimal") or max(comparison.agents, key=final)


def _violation_rate(run: Run) -> float:
    """Return the share of all slices' frames, so that a short-lived slice counts for little."""
    slices = [entry for entry in run.summary["slices"] if entry["active_frames"]]
    frames = sum(entry["active_frames"] for entry in slices)
    missed = sum(entry["active_frames"] * entry["sla_violation_rate"] for entry in slices)
    return missed / frames if frames else math.nan


def _uplink_rbs(run: Run, key: str) -> float:
    """Return the sum over all rows of frames.csv; NaN if the uplink carries nothing."""
    if "uplink" not in directions_of(run.summary):
        return math.nan
    return float(sum(e["active_frames"] * (e["uplink"][key] or 0) for e in run.summary["slices"]))


def _measure(
    run: Run, optimal: Run | None, floor: Run | None, ceiling: Run | None
) -> dict[str, Any]:
    summary = run.summary
    fifth = math.ceil((len(run.edges) - 1) / 5)

    def regret(key: str) -> float:
        return float(optimal.summary[key] - summary[key]) if optimal else math.nan

    cell_frames = run.frames * summary["cells"]
    return {
        "mean_reward": summary["mean_reward"],
        "reward_first_fifth": run.cumulative_reward[fifth] / run.edges[fifth],
        "reward_last_fifth": run.final_reward,
        "regret": regret("mean_reward"),
        "regret_last_fifth": regret("mean_reward_last_fifth"),
        "frames_to_learn": frames_to_learn(run, floor, ceiling) if floor and ceiling else math.nan,
        "sla_violation_rate": _violation_rate(run),
        "reserved_rb": run.curves["allocated_rb"].sum() / cell_frames,
        "used_rb": run.curves["used_rb"].sum() / cell_frames,
        "uplink_reserved_rb": _uplink_rbs(run, "mean_allocated_rb") / cell_frames,
        "uplink_used_rb": _uplink_rbs(run, "mean_used_rb") / cell_frames,
    }


def identify(comparison: Comparison, agent: str, run: Run) -> dict[str, Any]:
    """Return the columns that name a run in the tidy tables."""
    return {
        "setting": comparison.title,
        "scenario": run.labels.scenario,
        "stage": run.labels.stage,
        "model": run.summary["model"],
        "agent": agent,
        "seed": run.seed,
    }


def run_table(comparison: Comparison) -> pd.DataFrame:
    """Return a row for each run. NaN means that a metric does not apply, and inf "never"."""
    labels = comparison.label_of("optimal"), comparison.label_of("random"), _ceiling_of(comparison)
    references = [comparison.agents[label] if label else {} for label in labels]
    return pd.DataFrame(
        identify(comparison, agent, run)
        | {"frames": run.frames}
        | _measure(run, *(by_seed.get(run.seed) for by_seed in references))
        | {"wall_s": run.summary["wall_s"], "folder": str(run.folder)}
        | dict(run.labels.parameters)
        for agent, run in comparison.runs()
    )


def _estimate(samples: Floats) -> dict[str, float]:
    # A mean over only the seeds that did learn would flatter the agent.
    finite = int(np.isfinite(samples).sum())
    known = 0 < finite == len(samples)
    return {
        "seeds": len(samples),
        "finite_seeds": finite,
        "mean": float(samples.mean()) if known else math.nan,
        "ci95": float(half_width(samples)) if known else math.nan,
    }


def statistics(
    runs: pd.DataFrame, metrics: Sequence[Metric], baselines: Sequence[str], names: Sequence[str]
) -> pd.DataFrame:
    """Return a row for each agent, metric and baseline, after the columns `names` that runs share.

    Rows without a baseline hold means; the others, means of differences seed by seed.
    """
    agents: dict[str, dict[int, Any]] = defaultdict(dict)
    for run in runs.to_dict("records"):
        agents[run["agent"]][run["seed"]] = run
    shared = {name: runs[name].iloc[0] for name in names}
    rows = []
    for metric in metrics:
        key = metric.key
        compared = [name for name in baselines if name in agents and metric.paired]
        for baseline in ["", *compared]:
            for agent in (name for name in agents if name != baseline):
                base = agents[baseline] if baseline else {seed: {key: 0} for seed in agents[agent]}
                pairs = [
                    (run, base[seed])
                    for seed, run in agents[agent].items()
                    if seed in base and not math.isnan(run[key]) and not math.isnan(base[seed][key])
                ]
                doubtful = sum(any(run.get(key + DOUBTFUL) for run in pair) for pair in pairs)
                rows.append(
                    shared
                    | {"agent": agent, "baseline": baseline, "metric": key}
                    | _estimate(np.array([own[key] - other[key] for own, other in pairs]))
                    | {"doubtful_seeds": doubtful}
                )
    return pd.DataFrame(rows)
