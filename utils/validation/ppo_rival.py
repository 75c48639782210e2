#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Train PPO on each of some random cells, and compare it with the default agent on new seeds.

PPO is judged after its training, on its mean action. The default agent starts as it ships.
"""

import argparse

import numpy as np
import torch
from scipy import stats
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecNormalize

from ns3_slicing.env import SlicingEnv
from ns3_slicing.sb3 import SlicingVecEnv

ENVIRONMENTS = 16
RESOURCES = 2  # downlink and uplink RBs; the other shares follow
JUDGED_SEEDS = range(1001, 1006)


def train(cell: str, frames: int) -> tuple[PPO, VecNormalize]:
    envs = SlicingVecEnv(ENVIRONMENTS, scenario=cell, resources=RESOURCES, processes=1)
    scaled = VecNormalize(envs)
    ppo = PPO(
        "MlpPolicy",
        scaled,
        learning_rate=lambda left: 0.001 * left,
        n_steps=256,
        batch_size=512,
        n_epochs=5,
        policy_kwargs={"log_std_init": -1},
        seed=1,
    )
    ppo.learn(frames)
    envs.close()
    return ppo, scaled


def play(cell: str, seed: int, policy: tuple[PPO, VecNormalize] | None) -> float:
    """Return the mean reward of a frame under the policy or, without one, the default agent."""
    agent = None if policy else "factored"
    rewards, ended = [], False
    with SlicingEnv(cell, resources=RESOURCES, flat_actions=True, agent=agent, info=()) as env:
        observation, _ = env.reset(seed=seed)
        while not ended:
            action = None
            if policy:
                ppo, scaled = policy
                action, _ = ppo.predict(scaled.normalize_obs(observation), deterministic=True)
            observation, reward, _, ended, _ = env.step(action)
            rewards.append(float(reward))
    return float(np.mean(rewards))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--frames", type=int, default=1_000_000, help="of PPO's training")
    args = parser.parse_args()
    torch.set_num_threads(1)
    for number in args.cells:
        cell = f"random-{number}"
        policy = train(cell, args.frames)
        rival, own = (
            np.array([play(cell, seed, player) for seed in JUDGED_SEEDS])
            for player in (policy, None)
        )
        error = stats.t.ppf(0.975, len(own) - 1) * stats.sem(own - rival)
        lead = f"{(own - rival).mean():+.3f} ± {error:.3f}"
        print(f"{cell}: PPO {rival.mean():.3f}, factored {own.mean():.3f}, lead {lead}", flush=True)


if __name__ == "__main__":
    main()
