#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Times a learning step of the thesis's agents beside Stable-Baselines3, on one thread.

Both sides act and learn once a step, with 12 inputs, hidden layers of 75, 969 actions and, for
DQN, batches of 32. Start-up and warm-up are left out. Needs Stable-Baselines3.
"""

import argparse
import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import A2C, DQN
from stable_baselines3.common.base_class import BaseAlgorithm

# Exploration has ended by then, so that every later action takes a pass through the network.
WARM_UP_FRAMES = 10_000
TIMED_FRAMES = 20_000
PEER_WARM_UP_STEPS = 200
PEER_TIMED_STEPS = 1_000

THESIS = ("--scenario=thesis-2", "--model=frame")
FACTORED_CELLS = {
    "3 slices, 40 RBs, frame": THESIS,
    "3 slices, 51 RBs, slot": ("--scenario=sla-bursty",),
    "16 slices, 273 RBs, slot": (
        "--scenario=sla-churn",
        "--set=Slice.*.Start=0s",
        "--set=Slice.*.Stop=0s",
    ),
    "reference cell, slot": ("--scenario=reference-cell", "--model=slot"),
}

Observation = NDArray[np.float32]


class Noise(gym.Env[Observation, np.int64]):
    """Costs next to nothing, so that the peer's time is that of its learner."""

    def __init__(self) -> None:
        self.observation_space = gym.spaces.Box(0, 1, (12,), np.float32)
        self.action_space = gym.spaces.Discrete(969)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        return self.np_random.random(12, np.float32), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observation = self.np_random.random(12, np.float32)
        return observation, float(observation[0]), False, False, {}


def make_dqn() -> BaseAlgorithm:
    return DQN(
        "MlpPolicy",
        Noise(),
        learning_rate=0.01,
        buffer_size=2000,
        learning_starts=32,
        batch_size=32,
        gamma=0.8,
        train_freq=1,
        target_update_interval=300,
        exploration_initial_eps=0,
        exploration_final_eps=0,
        policy_kwargs={"net_arch": [75, 75]},
        device="cpu",
    )


def make_a2c() -> BaseAlgorithm:
    return A2C(
        "MlpPolicy",
        Noise(),
        n_steps=1,
        gamma=0.1,
        use_rms_prop=False,
        policy_kwargs={"net_arch": {"pi": [75, 75], "vf": [75]}, "activation_fn": torch.nn.ReLU},
        device="cpu",
    )


def time_peer(make: Callable[[], BaseAlgorithm]) -> float:
    """Returns CPU seconds per step."""
    model = make().learn(PEER_WARM_UP_STEPS)
    start = time.process_time()
    model.learn(PEER_TIMED_STEPS, reset_num_timesteps=False)
    return (time.process_time() - start) / PEER_TIMED_STEPS


def time_ours(program: Path, agent: str, frames: int, cell: Sequence[str] = THESIS) -> float:
    """Returns CPU seconds per frame, the cell's own cost included."""

    def run(total: int) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        flags = [*cell, f"--agent={agent}", f"--frames={total}"]
        subprocess.run([program, *flags], check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return (run(WARM_UP_FRAMES + frames) - run(WARM_UP_FRAMES)) / frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/slicing-sim"))
    parser.add_argument("--repeats", type=int, default=3, help="the median counts")
    arguments = parser.parse_args()
    torch.set_num_threads(1)

    def median(measure: Callable[..., float], *parameters: object) -> float:
        return statistics.median(measure(*parameters) for _ in range(arguments.repeats))

    dqn, a2c = median(time_peer, make_dqn), median(time_peer, make_a2c)
    print(f"{'agent':<14}{'ours, us':>10}{'peer, us':>10}{'ratio':>8}")
    for agent, peer in [("dqn", dqn), ("double-dqn", dqn), ("actor-critic", a2c)]:
        ours = median(time_ours, arguments.program, agent, TIMED_FRAMES)
        print(f"{agent:<14}{ours * 1e6:>10.0f}{peer * 1e6:>10.0f}{peer / ours:>8.1f}")
    table = median(time_ours, arguments.program, "q-learning", 50 * TIMED_FRAMES)
    print(f"q-learning: {1 / table:,.0f} frames a second")

    print(f"{'factored':<26}{'frame, us':>10}{'agent, us':>10}{'peer, us':>10}")
    for name, cell in FACTORED_CELLS.items():
        whole, bare = (
            median(time_ours, arguments.program, agent, TIMED_FRAMES // 2, cell)
            for agent in ("factored", "proportional")
        )
        print(f"{name:<26}{whole * 1e6:>10.0f}{(whole - bare) * 1e6:>10.0f}{dqn * 1e6:>10.0f}")


if __name__ == "__main__":
    main()
