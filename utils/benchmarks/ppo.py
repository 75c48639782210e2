#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Tune Stable-Baselines3's PPO on the thesis's tests, and measure its regret against `optimal`.

PPO learns as the module's agents do: in one episode, from the frames that it is judged on.
"""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.running_mean_std import RunningMeanStd

from ns3_slicing.env import SlicingEnv
from ns3_slicing.report.metrics import half_width
from ns3_slicing.simulator import find_simulator

TESTS = {"thesis-1": 50_000, "thesis-2": 50_000, "thesis-3": 100_000}
SEEDS = range(1, 6)
SEARCH_TESTS = {"thesis-2": 20_000, "thesis-3": 40_000}
SEARCH_SEED = 101


@dataclass(frozen=True)
class Settings:
    discrete: bool = False
    normalize: bool = True
    gamma: float = 0
    log_std: float = -1.5
    learning_rate: float = 1e-3
    anneal: bool = False  # the learning rate falls to 0 at the last frame
    n_steps: int = 256
    batch_size: int = 128
    n_epochs: int = 5


# Three rounds, each varying what had done well in the one before.
FIRST = Settings()
SECOND = replace(FIRST, learning_rate=3e-3, anneal=True)
THIRD = replace(SECOND, n_steps=128, n_epochs=3)
CHOSEN = replace(THIRD, n_steps=64, batch_size=64)
CANDIDATES = [
    FIRST,
    replace(FIRST, log_std=-2.3),
    replace(FIRST, discrete=True),
    replace(FIRST, gamma=0.8),
    replace(FIRST, learning_rate=3e-3),
    replace(FIRST, learning_rate=3e-4),
    replace(FIRST, normalize=False),
    replace(FIRST, n_steps=1024, batch_size=256, n_epochs=10),
    replace(FIRST, anneal=True),
    SECOND,
    replace(SECOND, log_std=-1),
    replace(SECOND, n_steps=128, batch_size=64),
    replace(SECOND, n_epochs=10),
    replace(SECOND, normalize=False),
    replace(SECOND, learning_rate=1e-2),
    THIRD,
    replace(THIRD, anneal=False),
    replace(THIRD, learning_rate=1e-2),
    replace(THIRD, log_std=-2),
    CHOSEN,
]


def learn(env: SlicingEnv, settings: Settings, seed: int) -> NDArray[np.float64]:
    """Return the reward of each frame.

    The networks, the advantages and the update are Stable-Baselines3's. Acting is done in NumPy,
    because its own loop spends most of its time calling PyTorch for single observations.
    """
    ppo = PPO(
        "MlpPolicy",
        env,
        n_steps=settings.n_steps,
        batch_size=settings.batch_size,
        n_epochs=settings.n_epochs,
        gamma=settings.gamma,
        policy_kwargs={"log_std_init": settings.log_std},
        seed=seed,
        device="cpu",
    )
    ppo.set_logger(Logger(None, []))
    ppo.lr_schedule = lambda _: settings.learning_rate * (1 - settings.anneal * frame / env.frames)
    policy, buffer = ppo.policy, ppo.rollout_buffer
    # These views follow the weights as they are trained.
    actor = [*policy.mlp_extractor.policy_net.parameters(), *policy.action_net.parameters()]
    w1, b1, w2, b2, w3, b3 = (weights.detach().numpy() for weights in actor)

    random = np.random.default_rng(seed)
    observation, _ = env.reset(seed=seed)
    seen, earned = RunningMeanStd(shape=observation.shape), RunningMeanStd()
    raw = np.empty((settings.n_steps, observation.size))
    rewards = np.empty(env.frames)
    for frame in range(env.frames):
        step = frame % settings.n_steps
        if step == 0:
            buffer.reset()
            centre, scale = seen.mean, (seen.var + 1e-8) ** -0.5
        raw[step] = observation
        x = buffer.observations[step, 0]
        x[:] = ((observation - centre) * scale).clip(-10, 10)
        output = w3 @ np.tanh(w2 @ np.tanh(w1 @ x + b1) + b2) + b3
        if settings.discrete:
            action = buffer.actions[step] = np.argmax(output + random.gumbel(size=output.size))
        else:
            buffer.actions[step] = random.normal(output, np.exp(policy.log_std.detach().numpy()))
            action = (buffer.actions[step, 0].clip(-1, 1) + 1) / 2
        observation, rewards[frame], *_ = env.step(action)
        if step + 1 < settings.n_steps:
            continue

        latest = rewards[frame - step : frame + 1]
        actions = torch.as_tensor(buffer.actions[:, 0]).squeeze(1)
        following = ((observation - centre) * scale).clip(-10, 10)
        if settings.normalize:
            seen.update(raw)
            earned.update(latest)
        buffer.rewards[:, 0] = (latest / np.sqrt(earned.var + 1e-8)).clip(-10, 10)
        with torch.no_grad():
            inputs = torch.as_tensor(buffer.observations[:, 0])
            values, log_probs, _ = policy.evaluate_actions(inputs, actions)
            last_value = policy.predict_values(torch.as_tensor(following[None]))
        buffer.values[:], buffer.log_probs[:, 0], buffer.full = (
            values.numpy(),
            log_probs.numpy(),
            True,
        )
        buffer.compute_returns_and_advantage(last_value, dones=np.zeros(1))
        ppo.train()
    return rewards


@cache
def optimum(scenario: str, frames: int, seed: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--scenario={scenario}", f"--frames={frames}", f"--RngRun={seed}", f"--out={out}"]
        subprocess.run(
            [find_simulator(), "--agent=optimal", *flags], check=True, stdout=subprocess.DEVNULL
        )
        summary = json.loads(Path(out, "summary.json").read_bytes())
    return summary["mean_reward"], summary["mean_reward_last_fifth"]


def regret(settings: Settings, scenario: str, frames: int, seed: int) -> tuple[float, float]:
    """Return the regret over all frames and over the last fifth."""
    actions: Literal["discrete", "shares"] = "discrete" if settings.discrete else "shares"
    with SlicingEnv(scenario, frames=frames, actions=actions) as env:
        rewards = learn(env, settings, seed)
    overall, last_fifth = optimum(scenario, frames, seed)
    return overall - rewards.mean(), last_fifth - rewards[-(frames // 5) :].mean()


def search() -> None:
    for settings in CANDIDATES:
        results = [regret(settings, *test, SEARCH_SEED) for test in SEARCH_TESTS.items()]
        print(settings, *(f"{a:.4f} ({b:.4f})" for a, b in results), flush=True)


def measure() -> None:
    for scenario, frames in TESTS.items():
        results = np.array([regret(CHOSEN, scenario, frames, seed) for seed in SEEDS])
        margins = half_width(results)
        for label, values, margin in zip(("all", "last fifth"), results.T, margins, strict=True):
            print(
                f"{scenario}, {label}: {values.mean():.4f} ± {margin:.4f}",
                values.round(4),
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", action="store_true", help="compare the candidate settings")
    torch.set_num_threads(1)
    search() if parser.parse_args().search else measure()
    print(f"{time.process_time():.0f} s of CPU time")
