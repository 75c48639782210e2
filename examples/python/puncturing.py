# SPDX-License-Identifier: GPL-2.0-only
"""Puncturing, after F. Saggese et al., "Deep Reinforcement Learning for URLLC data management on
top of scheduled eMBB traffic" (GLOBECOM 2021).

In every slot the agent sees the URLLC queue, its slack, and how much each eMBB block can bear. It
says whose block is punctured first, and pays for eMBB blocks that fail and URLLC packets that are
late. PPO learns this, beside three rules.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO

from ns3_slicing.env import SlicingEnv
from ns3_slicing.episode import Policy, run_episode
from ns3_slicing.options import Info
from ns3_slicing.sb3 import SlicingVecEnv

EMBB, URLLC = range(2)
EMBB_UES, UES = 4, 6
Array = NDArray[np.float64]


def observation(info: Info) -> Array:
    slack = 1 - np.nan_to_num(info["head_of_line_delay_s"]) / info["delay_bound_s"]
    queue = np.stack([info["backlog_bytes"][..., URLLC] / 100, slack[..., URLLC]], axis=-1)
    margins = (info["ue_sinr_db"][..., :EMBB_UES] - 10) / 2
    return np.concatenate([margins, queue], axis=-1)


def reward(info: Info) -> Array:
    """A block that fails is seen when it is sent again, a few slots later."""
    return -info["retransmissions"][..., EMBB] - 5 * info["late_packets"][..., URLLC]


PROBLEM: dict[str, Any] = {
    "scenario": Path(__file__).with_name("mini-slots.toml"),
    "actions": "ue_puncture",
    "flat_actions": True,
    "info": [
        *("backlog_bytes", "head_of_line_delay_s", "delay_bound_s"),
        *("retransmissions", "late_packets", "ue_sinr_db"),
    ],
    "observation": observation,
    "reward": reward,
    "batched": True,
}


def by_margin(sign: int) -> Policy:
    return lambda observed, _: np.tanh(sign * np.pad(observed[:EMBB_UES], (0, UES - EMBB_UES)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200_000, help="slots of training")
    parser.add_argument("--slots", type=int, default=4000, help="of an episode")
    parser.add_argument("--seeds", type=int, default=3, help="episodes to be scored on")
    args = parser.parse_args()
    torch.set_num_threads(1)

    training = SlicingVecEnv(32, frames=args.slots, **PROBLEM)
    ppo = PPO(
        "MlpPolicy", training, gamma=0.9, n_steps=128, batch_size=512, learning_rate=1e-3, seed=1000
    )
    ppo.learn(args.steps)
    training.close()

    policies: dict[str, Policy | None] = {
        "the gNB's own order": None,
        "worst channel first": by_margin(-1),
        "best channel first": by_margin(1),
        "PPO": lambda observed, _: ppo.predict(observed, deterministic=True)[0],
    }
    with SlicingEnv(frames=args.slots, **PROBLEM) as env:
        for name, policy in policies.items():
            earned = [run_episode(env, policy, seed=seed) for seed in range(1, args.seeds + 1)]
            print(f"{name:>20} earns {np.mean(earned):.4f} a slot")


if __name__ == "__main__":
    main()
