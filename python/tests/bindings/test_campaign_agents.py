# SPDX-License-Identifier: GPL-2.0-only
"""Campaigns with agents and rewards in Python, on a real local Dask cluster."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

pytest.importorskip("gymnasium")
pytest.importorskip("ns3_slicing._core")

from ns3_slicing.campaign.runner import Outcome, run_campaign

pytestmark = pytest.mark.usefixtures("simulator")

AGENTS = """
import sys, tempfile
import numpy as np
from helper import SCALE

def equal(observation, info):
    return [1 / 3] * 3

def split(observation, info, first=0.0):
    return [first, 0.25, 0.25]

def train(make_env, seed):
    sys.path.append(tempfile.mkdtemp(dir="."))
    open(f"{sys.path[-1]}/generated.py", "w").close()
    import generated
    env = make_env(frames=2)
    print(seed, env.reset()[1]["rng_run"])
    shares = np.random.dirichlet(np.ones(3)) * np.loadtxt("weights.txt")
    return lambda observation, info: shares

def ppo(make_env, seed):
    from stable_baselines3 import PPO
    from ns3_slicing.sb3 import SlicingVecEnv
    envs = SlicingVecEnv(2, processes=1, **make_env.keywords)
    model = PPO("MlpPolicy", envs, n_steps=32, n_epochs=1, seed=seed).learn(64)
    return lambda observation, info: model.predict(observation, deterministic=True)[0]

def blocks(info):
    return SCALE * info["allocated_rb"]

def used(info):
    return info["used_rb"].sum()

def broken(observation, info):
    return 1 / 0

def forgetful(make_env, seed):
    pass
"""


def run(folder: Path, text: str) -> Outcome:
    for name, content in {
        "agents.py": AGENTS,
        "helper.py": "SCALE = 2",
        "weights.txt": "1",
    }.items():
        if not (folder / name).exists():
            (folder / name).write_text(content)
    (folder / "c.toml").write_text(text)
    return run_campaign(folder / "c.toml", folder / "out", workers=2)


def test_a_policy_faces_what_the_built_in_agents_face(tmp_path: Path) -> None:
    text = """
    Scenarios = ["default"]
    Agents = [
        "static",
        { Name = "split", Policy = "agents.py:split", Grid = { Agent.first = [0.25, 0.5] } },
    ]
    Seeds = 2
    Frames = 50
    """
    assert run(tmp_path, text).failed == {}
    runs = pd.read_csv(tmp_path / "out/runs.csv")
    assert set(runs["setting"]) == {"default"}
    reserved = runs.groupby("agent")["reserved_rb"].mean()
    assert list(reserved[["split (first=0.25)", "split (first=0.5)"]]) == [30, 40]
    offered = pd.read_csv(tmp_path / "out/links.csv").groupby(["slice", "seed"])["offered_mbps"]
    assert set(offered.size()) == {3}
    assert set(offered.nunique()) == {1}
    assert offered.first()["video"].nunique() == 2
    statistics = pd.read_csv(tmp_path / "out/link_statistics.csv")
    assert set(statistics.query("baseline == 'static' and metric == 'loss_ratio'")["seeds"]) == {2}


def test_training_is_seeded_evaluated_and_repeated_when_stale(tmp_path: Path) -> None:
    text = """
    Scenarios = ["thesis-2"]
    Agents = [{ Name = "mine", Train = "agents.py:train" }]
    Seeds = 1
    Frames = 20
    Evaluation = [{ Name = "again", SeedOffset = 0 }]
    """

    def result() -> tuple[str, list[float]]:
        (output,) = tmp_path.glob("out/runs/**/output.txt")  # The evaluation does not train.
        return output.read_text(), list(pd.read_csv(tmp_path / "out/runs.csv")["mean_reward"])

    assert [run(tmp_path, text).ran for _ in range(2)] == [2, 0]
    printed, rewards = first = result()
    assert min(map(int, printed.split())) >= 2**30
    assert rewards[0] == rewards[1]
    for name in ("agents.py", "helper.py", "weights.txt"):
        with (tmp_path / name).open("a") as file:
            file.write("\n# edited\n")
        assert run(tmp_path, text).ran == 2
        assert result() == first


def test_a_model_that_keeps_its_environment_is_evaluated(tmp_path: Path) -> None:
    pytest.importorskip("stable_baselines3")
    text = """
    Scenarios = ["thesis-2"]
    Agents = [{ Name = "ppo", Train = "agents.py:ppo", Environment = { flat_actions = true } }]
    Seeds = 1
    Frames = 20
    Evaluation = [{ Name = "again", SeedOffset = 0 }]
    """
    assert run(tmp_path, text).failed == {}
    trained, loaded = pd.read_csv(tmp_path / "out/runs.csv")["mean_reward"]
    assert trained == loaded


def test_an_own_reward_judges_every_agent(tmp_path: Path) -> None:
    text = """
    Scenarios = [
        { Name = "thesis-2", Label = "slices", Environment = { reward = "agents.py:blocks" } },
        { Name = "thesis-2", Label = "cell", Environment = { reward = "agents.py:used" } },
    ]
    Agents = ["q-learning", { Name = "equal", Policy = "agents.py:equal" }]
    Seeds = 2
    Frames = 20
    Evaluation = [{ Name = "frozen", Agents = ["q-learning"] }]
    """
    assert run(tmp_path, text).failed == {}
    runs = pd.read_csv(tmp_path / "out/runs.csv")
    assert runs.groupby("setting").size().to_dict() == {
        "slices": 4,
        "slices: frozen": 2,
        "cell": 4,
        "cell: frozen": 2,
    }
    expected = (2 * runs["reserved_rb"]).where(runs["scenario"] == "slices", runs["used_rb"])
    assert list(runs["mean_reward"]) == pytest.approx(list(expected))
    frozen = Path(runs["folder"][runs["stage"] == "frozen"].iloc[0], "summary.json")
    assert json.loads(frozen.read_text())["agent_attributes"]["Learn"] == "false"


def test_a_mistake_fails_its_own_run_with_the_cause(tmp_path: Path) -> None:
    text = """
    Scenarios = ["thesis-2"]
    Agents = [
        "static",
        { Name = "a", Policy = "agents.py:broken" },
        { Name = "b", Policy = "agents.py:eqal" },
        { Name = "c", Train = "agents.py:forgetful" },
        { Name = "d", Policy = "json.py:act" },
    ]
    Seeds = 1
    Frames = 5
    """
    (tmp_path / "json.py").write_text("act = print")
    outcome = run(tmp_path, text)
    causes = [cause for _, cause in sorted(outcome.failed.items())]
    words = ["ZeroDivisionError", "Did you mean 'equal'", "Train returned None", "rename it"]
    for expected, cause in zip(words, causes, strict=True):
        assert expected in cause
    assert outcome.ran == 1


def test_the_example_of_the_manual(tmp_path: Path) -> None:
    page = (Path(__file__).parents[3] / "doc/campaigns.md").read_text()
    section = page.partition("## Agents in Python")[2]
    code, text = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    (tmp_path / "agents.py").write_text(code)
    outcome = run(tmp_path, f"Seeds = 1\n{text}")
    assert (outcome.ran, outcome.failed) == (5, {})
