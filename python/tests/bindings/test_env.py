# SPDX-License-Identifier: GPL-2.0-only
"""The Gymnasium environment."""

import gc
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pytest
from native import EXAMPLES, native_frames, python

pytest.importorskip("gymnasium", reason="Gymnasium is missing; utils/test-rl.sh has it")
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

import gymnasium
from gymnasium.utils.env_checker import check_env

from ns3_slicing import SlicingError
from ns3_slicing.env import OBSERVATION_COLUMNS, SlicingEnv

NAME = "ns3_slicing/Slicing-v0"
EQUAL = np.full(3, 1 / 3, np.float32)


def rewards(env: gymnasium.Env[Any, Any], seed: int | None) -> list[float]:
    env.reset(seed=seed)
    return [float(env.step(EQUAL)[1]) for _ in range(10)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {"model": "frame", "actions": "discrete"},
        {"model": "slot", "resources": 5, "max_slices": 8},
        {"model": "ip"},
        {"actions": ["rbgs", "scheduler", "mcs_offset", "ue_weights", "admit"], "frames": 9},
        {"actions": ["rbgs", "mcs_offset"], "flat_actions": True},
        {"scenario": "multi-cell"},
        {"scenario": "multi-cell", "actions": "discrete"},
    ],
)
def test_passes_gymnasiums_checker(options: dict[str, Any]) -> None:
    with gymnasium.make(NAME, **options) as env:
        check_env(env.unwrapped)


def test_an_episode_is_a_run_of_slicing_sim() -> None:
    expected = native_frames("--agent=static", "--frames=20", "--RngRun=9")
    with gymnasium.make(NAME, frames=20) as env:
        assert env.reset(seed=9)[1]["rng_run"] == 9
        steps = [env.step(EQUAL) for _ in range(20)]
    assert [step[2:4] for step in steps] == [(False, False)] * 19 + [(False, True)]
    for column in expected.columns[4:]:
        np.testing.assert_array_equal(
            np.ravel([step[4][column] for step in steps]), expected[column]
        )


def test_resets_follow_the_seed() -> None:
    with SlicingEnv("thesis-2") as env:
        first, second, third = (rewards(env, seed) for seed in (1, None, None))
        assert first != second != third
        assert [rewards(env, seed) for seed in (1, None)] == [first, second]
        assert rewards(env, env.reset()[1]["rng_run"]) == third


def test_a_table_may_be_a_dict() -> None:
    tables = ({"Type": "Sla", "DelayPenalty": 7.5}, '{Type = "Sla", DelayPenalty = 7.5}', "Sla")
    earned = []
    for table in tables:
        with SlicingEnv("thesis-2", settings={"Controller.Reward": table}) as env:
            earned.append(rewards(env, 1))
    assert earned[0] == earned[1] != earned[2]


def test_absent_slices_are_masked() -> None:
    settings = {"Slice.eMBB.Stop": "30ms", "Slice.URLLC.Start": "20ms"}
    with SlicingEnv("thesis-2", settings=settings, max_slices=4) as env:
        observation, _ = env.reset(seed=1)
        for present in [[1, 1, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [0, 1, 1, 0]]:
            rows = observation.reshape(4, len(OBSERVATION_COLUMNS))
            assert rows[:, 0].tolist() == rows.any(axis=1).tolist() == present
            observation, reward, _, _, info = env.step([0.25] * 4)
            assert info["active"].tolist() == present
            assert info["allocated_rb"].tolist() == [10 * one for one in present]
            assert info["reward"].sum() == pytest.approx(reward)
        # The demand d of the slice in row 1 is seen as d / (d + N / 4).
        demand = observation.reshape(4, -1)[1, OBSERVATION_COLUMNS.index("dl_demand")]
        assert demand == pytest.approx(info["demand_rb"][1] / (info["demand_rb"][1] + 10))


def test_quotas_hold_whatever_agent_the_scenario_names(tmp_path: Path) -> None:
    file = tmp_path / "scenario.toml"
    file.write_text('[Agent]\nType = "no-slicing"\n[[Slice]]\nName = "a"\nDemand = 40\n')
    with SlicingEnv(file, "slot") as env:
        env.reset(seed=1)
        assert max(env.step([10 / 51])[4]["used_rb"][0] for _ in range(5)) == 10


@pytest.mark.parametrize(
    ("actions", "bad"),
    [
        ("shares", [None, "abc", 0.5, [0.5, 0.5], [[0.1], 0.2, 0.3], [14, 12, 14], [np.nan] * 3]),
        ("discrete", [None, 1.5, True, [1, 2], -1, 969, 2**70]),
    ],
)
def test_bad_actions_raise(actions: Any, bad: list[Any]) -> None:
    with SlicingEnv("thesis-2", actions=actions, frames=1) as env:
        env.reset()
        for action in bad:
            with pytest.raises(SlicingError, match="action"):
                env.step(action)
        assert env.step(env.action_space.sample())[3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "slots"}, "did you mean"),
        ({"frames": 0}, "Frames"),
        ({"actions": "rbs"}, "actions is 'rbs'"),
        ({"resources": 6}, "resources is 6"),
        ({"action_step": 2}, "action_step for discrete"),
        ({"actions": ["shares", "rbgs"]}, "only one of"),
        ({"actions": "priority"}, "needs a cell that lends"),
        ({"actions": "puncture"}, "MiniSlotSymbols and Preemption"),
        ({"actions": "max_mcs", "model": "frame"}, "needs the model slot or ip"),
        ({"actions": "scheduler", "schedulers": ["Fair"]}, "Fair"),
        ({"info": ["ue_cqis"]}, "did you mean 'ue_cqi'"),
        ({"reward": 1}, "must be a function"),
        ({"observation": lambda info: "text"}, "must give finite numbers"),
        ({"max_slices": 2}, "max_slices is 2"),
        ({"settings": {"Cell.Blocks": 3}}, "no key 'Blocks'"),
    ],
)
def test_bad_options_raise(options: dict[str, Any], message: str) -> None:
    with pytest.raises(SlicingError, match=message):
        SlicingEnv(**options)
    with SlicingEnv() as env:
        assert env.in_process


def test_a_second_environment_runs_in_a_subprocess() -> None:
    others = psutil.Process().children()
    first = SlicingEnv(model="ip")
    expected = rewards(first, 1)
    first.reset(seed=1)
    with pickle.loads(pickle.dumps(first)) as second:
        assert (first.in_process, second.in_process) == (True, False)
        assert rewards(second, 1) == expected
    assert [first.step(EQUAL)[1] for _ in range(10)] == expected
    assert psutil.Process().children() == others

    del first
    gc.collect()
    with second:
        assert rewards(second, 1) == expected
        assert second.in_process


@pytest.mark.parametrize("context", [None, "fork", "spawn"])
def test_vector_environments_equal_single_ones(context: str | None) -> None:
    options: dict[str, Any] = {"vectorization_mode": "sync"}
    if context:
        options = {"vectorization_mode": "async", "vector_kwargs": {"context": context}}
    # The first stays open, so that a fork finds the simulator taken.
    with gymnasium.make(NAME) as single:
        expected = [rewards(single, seed) for seed in (3, 4)]
        vector = gymnasium.make_vec(NAME, 2, **options)
        vector.reset(seed=3)
        steps = [vector.step(np.stack([EQUAL, EQUAL])) for _ in range(10)]
        vector.close()
    assert np.transpose([step[1] for step in steps]).tolist() == expected
    assert steps[0][4]["reward"].shape == (2, 3)


def test_the_exit_is_clean_in_mid_episode() -> None:
    script = """
import gymnasium
envs = [gymnasium.make("ns3_slicing:ns3_slicing/Slicing-v0", model="ip") for _ in range(2)]
envs.append(envs)
for env in envs[:2]:
    env.reset()
    env.step(env.action_space.sample())
import os, psutil, sys
print("torch" in sys.modules, any("libtorch" in m.path for m in psutil.Process().memory_maps()))
"""
    assert python("-W", "error", "-c", script) == "False False\n"


def test_the_example_runs() -> None:
    assert python(EXAMPLES / "environment_loop.py").count("earned") == 3
