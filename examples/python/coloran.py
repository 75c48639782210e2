# SPDX-License-Identifier: GPL-2.0-only
"""ColO-RAN's problem (M. Polese et al., IEEE Transactions on Mobile Computing, 2022).

Every 250 ms an xApp gets each UE's rate, buffer and packets through a delay, and chooses each
slice's RBGs and scheduler. PPO learns this, and one report sets it beside built-in agents.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO

from ns3_slicing.env import SlicingEnv
from ns3_slicing.episode import run_episode
from ns3_slicing.options import Info
from ns3_slicing.report import write_report
from ns3_slicing.results import find_runs, load_run
from ns3_slicing.sb3 import SlicingVecEnv

EMBB, MTC, URLLC = range(3)
BUILT_IN = ["static", "proportional", "factored"]


def observation(info: Info) -> NDArray[np.float64]:
    return np.concatenate(
        [
            info["ue_throughput_mbps"] / 4,
            np.log1p(info["ue_backlog_bytes"]) / 10,
            info["ue_delivered_packets"] / 50,
        ]
    )


def reward(info: Info) -> list[float]:
    """A high rate for eMBB, many packets for MTC and a short buffer for URLLC."""
    return [
        info["throughput_mbps"][EMBB] / 8,
        info["delivered_packets"][MTC] / 25,
        -info["backlog_bytes"][URLLC] / 10_000,
    ]


PROBLEM: dict[str, Any] = {
    "scenario": "coloran",
    "settings": {
        "Cell.FrameDuration": "250ms",
        "Controller.QuotaStep": 3,  # 50 RBs are 17 RBGs
        "Controller.ReportDelay": "20ms",
        "Controller.ActionDelay": "20ms",
        "Slice.*.MinRb": 1,
    },
    "actions": ["rbgs", "scheduler"],
    "schedulers": ["RoundRobin", "WaterFilling", "ProportionalFair"],
    "flat_actions": True,
    "info": [
        *("throughput_mbps", "delivered_packets", "backlog_bytes"),
        *("ue_throughput_mbps", "ue_delivered_packets", "ue_backlog_bytes"),
    ],
    "observation": observation,
    "reward": reward,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=30_000, help="frames of training")
    parser.add_argument("--frames", type=int, default=400, help="frames of an episode")
    parser.add_argument(
        "--seeds", type=int, default=5, help="episodes that each agent is scored on"
    )
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} exists")
    torch.set_num_threads(1)

    training = SlicingVecEnv(8, frames=args.frames, **PROBLEM)
    ppo = PPO("MlpPolicy", training, gamma=0.5, n_steps=32, learning_rate=1e-3, seed=1000)
    ppo.learn(args.steps)
    training.close()

    def trained(observed: Any, _: Info) -> Any:
        return ppo.predict(observed, deterministic=True)[0]

    for name in ["ppo", *BUILT_IN]:
        agent, policy = (None, trained) if name == "ppo" else (name, None)
        rewards = []
        for seed in range(1, args.seeds + 1):
            # A built-in learner starts afresh, and learns from this reward as it is scored.
            with SlicingEnv(frames=args.frames, agent=agent, **PROBLEM) as env:
                out = args.out / "runs" / name / str(seed)
                rewards.append(run_episode(env, policy, seed=seed, out=out, name=name))
        print(f"{name:>12} earns {np.mean(rewards):.3f} a frame")

    runs = [load_run(folder) for folder in find_runs([args.out / "runs"])]
    print(write_report(runs, args.out / "report", title="ColO-RAN"))


if __name__ == "__main__":
    main()
