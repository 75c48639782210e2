# SPDX-License-Identifier: GPL-2.0-only
"""A weight for each UE in every slot, as in EdgeRIC (W.-H. Ko et al., NSDI 2024).

The policy sees each UE's backlog and CQI, and is paid for the bytes delivered less those that wait.
It gives a UE the weight CQI^a backlog^b. The cross-entropy method learns a and b, with a member of
a vector environment for each candidate.
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ns3_slicing.env import SlicingEnv
from ns3_slicing.episode import run_episode
from ns3_slicing.options import Info

CANDIDATES, ELITE = 16, 4
Array = NDArray[np.float64]


def observation(info: Info) -> Array:
    return np.stack([info["ue_cqi"], info["ue_backlog_bytes"]], axis=-1)


def reward(info: Info) -> Array:
    """In Mbit/s; 20,000 bytes that wait cost as much as 1 Mbit/s earns."""
    return info["throughput_mbps"] - info["backlog_bytes"] / 20_000


def weights(exponents: Array, observed: Any, _: Any = None) -> Array:
    logits = (np.log1p(observed) * exponents[..., None, :]).sum(axis=-1)
    return np.asarray(np.exp(logits - logits.max(axis=-1, keepdims=True)))


def train(problem: dict[str, Any], rounds: int) -> Array:
    envs = gymnasium.make_vec("ns3_slicing/Slicing-v0", CANDIDATES, batched=True, **problem)
    random = np.random.default_rng(1)
    mean, deviation = np.ones(2), np.full(2, 4.0)
    for number in range(rounds):
        candidates = random.normal(mean, deviation, (CANDIDATES, 2))
        # All candidates meet the same UEs, channels and traffic.
        seeds: Any = [1000 + number] * CANDIDATES
        observed, _ = envs.reset(seed=seeds)
        earned, ended = np.zeros(CANDIDATES), False
        while not ended:
            observed, rewards, _, truncated, _ = envs.step(weights(candidates, observed))
            earned, ended = earned + rewards, truncated.all()
        best = candidates[np.argsort(earned)[-ELITE:]]
        mean, deviation = (mean + best.mean(axis=0)) / 2, (deviation + best.std(axis=0)) / 2
    envs.close()
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=12, help="of training")
    parser.add_argument("--slots", type=int, default=2000, help="of an episode")
    parser.add_argument("--seeds", type=int, default=10, help="episodes to be scored on")
    args = parser.parse_args()
    problem = {
        "scenario": Path(__file__).with_name("one-slice.toml"),
        "frames": args.slots,
        "actions": "ue_weights",
        "info": ["throughput_mbps", "backlog_bytes", "ue_cqi", "ue_backlog_bytes"],
        "observation": observation,
        "reward": reward,
    }
    learnt = train(problem, args.rounds)
    policies = {
        "proportional fair": None,  # the slice's own scheduler
        "equal weights": partial(weights, np.zeros(2)),
        "CQI times backlog": partial(weights, np.ones(2)),
        f"learnt, a = {learnt[0]:.1f}, b = {learnt[1]:.1f}": partial(weights, learnt),
    }
    with SlicingEnv(**problem) as env:
        for name, policy in policies.items():
            earned = [run_episode(env, policy, seed=seed) for seed in range(1, args.seeds + 1)]
            print(f"{name:>28} earns {np.mean(earned):.2f} a slot")


if __name__ == "__main__":
    main()
