#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Judge the default agent in a simulator that is unlike the module's, against a tuned margin rule.

Five slices share 200 RBs. Users come and go, send bursts of Pareto size over a drifting channel,
and wait in one fluid queue for each slice. A slice misses its SLA in a step if its queue was too
long on average. The agent is told neither that rule nor the prices: it sees one bit, and a reward.
"""

import argparse
import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ns3_slicing.agent import Agent, Cell, Link, Report

RBS = 200
SUBFRAMES = 20  # in a step
PRICE = 0.5  # of all RBs for a step; a miss costs 1
MEAN_USERS = np.array([3.0, 6.0, 12.0, 20.0, 40.0])
USER_RBS = np.array([6.0, 3.0, 1.5, 1.0, 0.3])  # a user's mean demand
LONGEST_QUEUES = np.array([400.0, 150.0, 40.0, 20.0, 5.0])  # the SLAs, in RBs
BUFFERS = 10 * LONGEST_QUEUES
NAMES = [f"slice-{index}" for index in range(len(MEAN_USERS))]


@dataclass(frozen=True)
class Score:
    reward: float
    misses: float  # a step, over all slices
    rbs: float


def draw_arrivals(seed: int, steps: int) -> NDArray[np.float64]:
    """Return the RBs that arrive, by step, subframe and slice."""
    random = np.random.default_rng(seed)
    users, channel = random.poisson(MEAN_USERS), np.zeros(len(NAMES))
    arrivals = np.empty((steps, SUBFRAMES, len(NAMES)))
    for step in arrivals:
        users = random.binomial(users, 0.99) + random.poisson(0.01 * MEAN_USERS)
        channel = 0.95 * channel + random.normal(0, 0.05, len(NAMES))
        bursts = random.poisson(users / 2, step.shape)
        sizes = (1 + random.pareto(3, step.shape)) * 2 / 3
        step[:] = bursts * sizes * 2 * USER_RBS * np.exp(channel)
    return arrivals


def play(agent: Agent, arrivals: NDArray[np.float64], tells_backlog: bool) -> Score:
    for name in NAMES:
        agent.add_slice(name)
    queues, totals = np.zeros(len(NAMES)), np.zeros(3)
    for step in arrivals:
        quotas = np.array([quota.downlink_rb for quota in agent.decide().values()])
        lengths, used = np.zeros(len(NAMES)), np.zeros(len(NAMES))
        for arriving in step:
            served = np.minimum(queues + arriving, quotas)
            queues = np.minimum(queues + arriving - served, BUFFERS)
            lengths += queues
            used += served
        missed = lengths / SUBFRAMES > LONGEST_QUEUES
        rewards = -1.0 * missed - PRICE * quotas / RBS
        columns = step.mean(axis=0), used / SUBFRAMES, queues / SUBFRAMES * tells_backlog
        reports = (
            Report(reward, Link(demand, use, backlog_rb=backlog, delay_missed=bool(bit)))
            for reward, bit, demand, use, backlog in zip(rewards, missed, *columns, strict=True)
        )
        agent.observe(dict(zip(NAMES, reports, strict=True)))
        totals += rewards.sum(), missed.sum(), quotas.sum()
    return Score(*totals / len(arrivals))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--seeds", type=int, nargs=2, default=(1, 5), metavar=("FIRST", "LAST"))
    parser.add_argument("--no-backlog", action="store_true", help="do not report the queues")
    args = parser.parse_args()
    seeds = range(args.seeds[0], args.seeds[1] + 1)
    worlds = [draw_arrivals(seed, args.steps) for seed in seeds]

    def score(name: str, count: int | None = None, **attributes: float | str) -> list[Score]:
        cell = Cell(RBS, frame_s=SUBFRAMES / 1000)
        return [
            play(Agent(name, cell, seed=seed, **attributes), world, not args.no_backlog)
            for seed, world in list(zip(seeds, worlds, strict=True))[:count]
        ]

    grid: dict[str, list[float | str]] = {
        "Factor": [1.1, 1.3, 1.5, 1.8, 2.2],
        "Floor": [2, 15, 25, 35],
        "TimeConstant": ["60ms", "400ms"],
    }
    settings = [dict(zip(grid, row, strict=True)) for row in itertools.product(*grid.values())]
    best = max(settings, key=lambda setting: sum(s.reward for s in score("margin", 2, **setting)))
    results = {f"margin {best}": score("margin", None, **best), "factored": score("factored")}
    for name, scores in results.items():
        reward, misses, rbs = np.mean([(s.reward, s.misses, s.rbs) for s in scores], axis=0)
        print(f"{name}: reward {reward:.3f}, {misses:.3f} misses a step, {rbs:.0f} RBs")
    leads = [own.reward - rival.reward for rival, own in zip(*results.values(), strict=True)]
    error = stats.t.ppf(0.975, len(leads) - 1) * stats.sem(leads)
    print(f"lead of factored: {np.mean(leads):+.3f} ± {error:.3f}")


if __name__ == "__main__":
    main()
