# SPDX-License-Identifier: GPL-2.0-only
"""The bindings beside PyTorch and Stable-Baselines3."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from native import EXAMPLES, native_frames, python

pytest.importorskip(
    "stable_baselines3", reason="Stable-Baselines3 is missing; utils/test-rl.sh has it"
)
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

import torch
from gymnasium.wrappers import RescaleAction
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from ns3_slicing.env import SlicingEnv
from ns3_slicing.sb3 import SlicingVecEnv


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", ["frame", "slot", "ip"])
def test_passes_stable_baselines_checker(model: str) -> None:
    with SlicingEnv(model=model, actions="discrete") as env:
        check_env(env)
    with SlicingEnv(model=model) as env:
        check_env(RescaleAction(env, -1, 1))
        with pytest.warns(UserWarning, match="We recommend you to use a symmetric"):
            check_env(env)


def test_the_adapter_trains_as_single_environments_do() -> None:
    options: dict[str, Any] = {"actions": ["rbgs", "scheduler"], "frames": 5, "info": ()}

    def weights(env: Any) -> list[float]:
        ppo = PPO("MlpPolicy", env, n_steps=8, batch_size=16, n_epochs=1, seed=1).learn(32)
        env.close()
        return ppo.policy.parameters_to_vector().tolist()

    singles = DummyVecEnv([lambda: SlicingEnv(flat_actions=True, **options)] * 2)
    assert weights(singles) == weights(SlicingVecEnv(2, **options))


class Greedy(torch.nn.Module):
    def __init__(self, dqn: DQN) -> None:
        super().__init__()
        self.values = dqn.q_net.q_net

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        return torch.argmax(self.values(observation), dim=1)


def test_dqn_trains_in_subprocesses_and_acts_alike_in_slicing_sim(tmp_path: Path) -> None:
    torch.set_num_threads(1)
    options: dict[str, Any] = {"scenario": "default", "actions": "discrete", "frames": 50}
    training = make_vec_env(
        "ns3_slicing:ns3_slicing/Slicing-v0",
        2,
        env_kwargs=options,
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": "fork"},
    )
    evaluation = make_vec_env("ns3_slicing/Slicing-v0", 2, env_kwargs=options)
    callback = EvalCallback(evaluation, n_eval_episodes=2, eval_freq=60, verbose=0)
    dqn = DQN("MlpPolicy", training, buffer_size=1000, seed=1).learn(200, callback)
    training.close()
    evaluation.close()
    assert np.isfinite(callback.last_mean_reward)

    file = tmp_path / "policy.pt"
    torch.jit.save(torch.jit.script(Greedy(dqn)), file)
    expected = native_frames("--agent=torch-script", f"--set=Agent.File={file}", "--frames=50")
    got = []
    with SlicingEnv(**options) as env:
        observation, _ = env.reset(seed=1)
        for _ in range(50):
            observation, *_, info = env.step(dqn.predict(observation, deterministic=True)[0])
            got += info["allocated_rb"].tolist()
    assert got == expected["allocated_rb"].tolist()


def test_the_ppo_example_learns_and_acts_alike_in_slicing_sim(tmp_path: Path) -> None:
    out = python(EXAMPLES / "ppo_to_torchscript.py", "--steps=4096", f"--out={tmp_path / 'ppo'}")
    assert "3000 of 3000 allocations are the same" in out
    static = native_frames(
        "--scenario=thesis-2", "--agent=static", "--frames=1000", "--RngRun=1001"
    )
    assert float(out.split()[5]) > static["reward"].sum() / 1000 + 0.05


@pytest.mark.parametrize("first", ["import torch", ""])
def test_agents_share_pytorchs_libtorch(first: str) -> None:
    script = f"""{first}
from ns3_slicing.agent import Agent, Cell, Link, Report
agent = Agent("double-dqn", Cell(10), Network="Recurrent")
agent.add_slice("a")
for _ in range(50):
    agent.observe({{"a": Report(1, Link(5, agent.decide()["a"].downlink_rb))}})
import psutil, torch
x = torch.ones(3, requires_grad=True)
(x @ x).backward()
print(x.grad.tolist(), sum("libtorch_cpu" in m.path for m in psutil.Process().memory_maps()))
"""
    assert python("-c", script) == "[2.0, 2.0, 2.0] 1\n"
