# SPDX-License-Identifier: GPL-2.0-only
"""Intent-based slicing, after C. Nahum et al. (IEEE Transactions on Wireless Communications, 2024).

Each slice has an agent of its own, which asks for RBGs and chooses its scheduler. It is paid for
how little the slice drifts from its intents for rate, delay and loss, which change in the run.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ns3_slicing.options import Info
from ns3_slicing.parallel import ParallelSlicingEnv

INTENTS = ["min_rate_mbps", "delay_bound_s", "max_loss"]
SCHEDULERS = ["RoundRobin", "ProportionalFair", "MaxRate"]
ACTIONS = [{"rbgs": n, "scheduler": s} for n in (2, 4, 6, 9) for s in range(len(SCHEDULERS))]
EQUAL = {"rbgs": 6, "scheduler": 1}
HOLD = 20  # frames for which a choice stands, so that the SLA's window shows its effect


def drift(info: Info) -> NDArray[np.float64]:
    """For each slice, how far it is short of its three intents, each from 0 to 1."""
    late = info["late_ratio"] - (1 - info["delay_percentile"] / 100)
    lost = info["loss_ratio"] - info["max_loss"]
    return np.asarray(1 - info["rate_ratio"] + np.maximum(late, 0) + np.maximum(lost, 0))


def reward(info: Info) -> NDArray[np.float64]:
    """The RBs that a slice holds are missed by the others, so they have a small price."""
    return -drift(info) - 0.002 * info["allocated_rb"]


def observation(info: Info) -> NDArray[np.float64]:
    return np.stack([info[name] for name in INTENTS], axis=-1)


class Bandit:
    """Learns the mean reward of each action under each set of intents, trying each one first."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.sums: dict[bytes, Any] = defaultdict(lambda: np.zeros((2, len(ACTIONS))))

    def choose(self, intents: NDArray[np.float32], exploration: float) -> int:
        rewards, counts = self.sums[intents.tobytes()]
        if self.random.random() < exploration:
            return int(self.random.integers(len(ACTIONS)))
        return int(np.argmax(rewards / np.maximum(counts, 1)))

    def learn(self, intents: NDArray[np.float32], action: int, earned: float) -> None:
        self.sums[intents.tobytes()][:, action] += earned, 1


def episode(
    env: ParallelSlicingEnv, bandits: dict[str, Bandit] | None, seed: int, exploration: float = 0
) -> dict[str, float]:
    """Return each slice's mean drift. Without bandits, the slices get equal parts."""
    observations, infos = env.reset(seed=seed)
    drifts = defaultdict(list)
    chosen: dict[str, int] = {}
    frame = 0
    while env.agents:
        if bandits and frame % HOLD == 0:
            chosen = {a: bandits[a].choose(observations[a], exploration) for a in env.agents}
        actions = {agent: ACTIONS[chosen[agent]] if chosen else EQUAL for agent in env.agents}
        before = observations
        observations, rewards, _, _, infos = env.step(actions)
        for agent, earned in rewards.items():
            drifts[agent].append(drift(infos[agent]))
            if bandits and exploration > 0 and frame % HOLD >= HOLD // 2:
                bandits[agent].learn(before[agent], chosen[agent], earned)
        frame += 1
    return {agent: float(np.mean(values)) for agent, values in drifts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=30, help="of training")
    parser.add_argument("--seeds", type=int, default=5, help="episodes to be scored on")
    args = parser.parse_args()

    env = ParallelSlicingEnv(
        by="slice",
        scenario=Path(__file__).with_name("intents.toml"),
        actions=["rbgs", "scheduler"],
        schedulers=SCHEDULERS,
        info=[
            *INTENTS,
            "delay_percentile",
            "rate_ratio",
            "late_ratio",
            "loss_ratio",
            "allocated_rb",
        ],
        observation=observation,
        reward=reward,
    )
    random = np.random.default_rng(1)
    bandits = {agent: Bandit(random) for agent in env.possible_agents}
    for number in range(args.episodes):
        episode(env, bandits, 1000 + number, exploration=1 - number / args.episodes)

    for name, agents in ("equal parts", None), ("learnt", bandits):
        results = [episode(env, agents, seed) for seed in range(1, args.seeds + 1)]
        means = {agent: np.mean([result[agent] for result in results]) for agent in bandits}
        print(f"{name:>11}: drift", ", ".join(f"{a} {mean:.3f}" for a, mean in means.items()))
    env.close()


if __name__ == "__main__":
    main()
