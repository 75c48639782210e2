# SPDX-License-Identifier: GPL-2.0-only
"""Trains PPO, exports it as TorchScript, and shows that slicing-sim then takes the same actions."""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from gymnasium.wrappers import RescaleAction
from stable_baselines3 import PPO

from ns3_slicing.env import SlicingEnv
from ns3_slicing.simulator import find_simulator

EVALUATION_SEED = 1001


class Policy(torch.nn.Module):
    """PPO's deterministic action, taken from [-1, 1] to shares as RescaleAction does."""

    def __init__(self, ppo: PPO) -> None:
        super().__init__()
        self.mean = torch.nn.Sequential(ppo.policy.mlp_extractor.policy_net, ppo.policy.action_net)

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return (torch.clamp(self.mean(observation), -1, 1) + 1) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="thesis-2")
    parser.add_argument("--steps", type=int, default=20000, help="frames of training")
    parser.add_argument("--frames", type=int, default=1000, help="frames of an episode")
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    args = parser.parse_args()
    if args.out.exists():
        parser.error(f"{args.out} exists")
    args.out.mkdir(parents=True)
    torch.set_num_threads(1)

    one = np.float32(1)
    with RescaleAction(SlicingEnv(args.scenario, frames=args.frames), -one, one) as env:
        ppo = PPO(
            "MlpPolicy", env, gamma=0, n_steps=256, policy_kwargs={"log_std_init": -2}, seed=1
        ).learn(args.steps)
        file = (args.out / "policy.pt").absolute()
        torch.jit.save(torch.jit.script(Policy(ppo)), file)

        observation, _ = env.reset(seed=EVALUATION_SEED)
        in_python, earned = [], 0.0
        for _ in range(args.frames):
            action, _ = ppo.predict(observation, deterministic=True)
            observation, reward, _, _, info = env.step(action)
            in_python.extend(info["allocated_rb"][info["active"] > 0])
            earned += float(reward)
    print(f"In Python the policy earns {earned / args.frames:.4f} a frame.\n", flush=True)

    flags = [
        f"--scenario={args.scenario}",
        "--agent=torch-script",
        f"--set=Agent.File={file}",
        f"--frames={args.frames}",
        f"--RngRun={EVALUATION_SEED}",
        f"--out={args.out / 'run'}",
    ]
    subprocess.run([find_simulator(), *flags], check=True)
    in_cpp = pd.read_csv(args.out / "run/frames.csv")["allocated_rb"]
    same = np.count_nonzero(in_cpp == in_python)
    print(f"\n{same} of {len(in_python)} allocations are the same in Python and in slicing-sim.")
    sys.exit(0 if same == len(in_python) else 1)


if __name__ == "__main__":
    main()
