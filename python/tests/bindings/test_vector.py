# SPDX-License-Identifier: GPL-2.0-only
"""The vector environment, and several agents in one."""

import pickle
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import pytest

pytest.importorskip("gymnasium", reason="Gymnasium is missing; utils/test-rl.sh has it")
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

import gymnasium
from gymnasium.vector.utils import iterate

from ns3_slicing import SlicingError
from ns3_slicing.env import SlicingEnv
from ns3_slicing.parallel import ParallelSlicingEnv
from ns3_slicing.vector import SlicingVectorEnv

NAME = "ns3_slicing/Slicing-v0"
HARD = {
    "scenario": "multi-cell",
    "info": "all",
    "actions": ["shares", "scheduler", "mcs_offset"],
    "settings": {
        "Layout.Cells": 2,
        "Radio.Interference": "ByRbg",
        "Radio.DelaySpread": "300ns",
        "Radio.TimeToTrigger": "0",
        "Cell.Pattern": "DDDSU",
        "Cell.FrameDuration": "100ms",
        "Slice.video.Ues.1.Speed": 200,
        "Slice.video.Ues.1.Radius": 400,
        "Slice.meters.Ues.Count": 3,
        "Controller.ActionDelay": "20ms",
    },
}
OWN = {
    "reward": lambda info: info["used_rb"].min(axis=-1),
    "observation": lambda info: info["demand_rb"],
}


@pytest.mark.parametrize(
    ("options", "processes"),
    [
        ({"scenario": "thesis-2", "actions": "discrete"}, 1),
        ({"model": "ip"}, 1),
        (HARD, 1),
        (HARD, 2),
        (OWN, 2),
        ({**OWN, "batched": True}, 1),
    ],
)
def test_each_member_equals_a_single_environment(options: dict[str, Any], processes: int) -> None:
    others = psutil.Process().children()
    with closing(gymnasium.make_vec(NAME, 3, frames=6, processes=processes, **options)) as vector:
        assert isinstance(vector, SlicingVectorEnv)
        vector.action_space.seed(1)
        actions = [vector.action_space.sample() for _ in range(9)]
        first = vector.reset(seed=10)[0]
        steps = [vector.step(action) for action in actions]
        assert all(step[0] in vector.observation_space for step in steps)
    assert psutil.Process().children() == others
    with SlicingEnv(frames=6, **options) as single:
        for member in range(3):
            np.testing.assert_array_equal(single.reset(seed=10 + member)[0], first[member])
            for k, (action, step) in enumerate(zip(actions, steps, strict=True)):
                if k == 6:
                    observation, info = single.reset()
                    expected = (observation, 0, False, False, info)
                else:
                    expected = single.step(list(iterate(vector.action_space, action))[member])
                got = [values[member] for values in step[:4]]
                got.append({name: step[4][name][member] for name in expected[4]})
                np.testing.assert_equal(tuple(got), expected)


def test_a_bad_action_of_one_member_steps_none() -> None:
    with closing(SlicingVectorEnv(2, scenario="thesis-2", processes=2)) as vector:
        good = np.full((2, 3), 0.3)
        vector.reset(seed=1)
        expected = vector.step(good)[1]
        vector.reset(seed=1)
        for bad, message in [(good * [[1], [9]], "of member 1"), (good[0], "each of 2 members")]:
            with pytest.raises(SlicingError, match=message):
                vector.step(bad)
        np.testing.assert_array_equal(vector.step(good)[1], expected)


def test_bad_arguments_seeds_and_shapes_are_named() -> None:
    with pytest.raises(SlicingError, match="Did you mean 'frames'"):
        SlicingVectorEnv(2, frame=10)
    sizes = iter([1, 2])
    with pytest.raises(SlicingError, match=r"shapes \[\(1,\), \(2,\)\]"):
        SlicingVectorEnv(2, processes=1, observation=lambda _: np.zeros(next(sizes)))
    vector = SlicingVectorEnv(2, processes=1)
    with closing(vector), pytest.raises(SlicingError, match=r"seed is 1\.5"):
        vector.reset(seed=1.5)


def test_members_have_their_own_settings_agents_and_files(tmp_path: Path) -> None:
    with closing(
        SlicingVectorEnv(3, scenario="thesis-2", frames=2, agent="random", processes=2)
    ) as vector:
        options = {
            "settings": [{"Slice.eMBB.Demand": rbs} for rbs in (1, 2, 3)],
            "out": [tmp_path / name for name in "abc"],
        }
        vector.reset(seed=4, options=options)
        shares = vector.act()
        info = vector.step(None)[4]
        vector.step(None)
    assert info["demand_rb"][:, 0].tolist() == [1, 2, 3]
    assert info["allocated_rb"] == pytest.approx(40 * shares)
    assert len({tuple(row) for row in shares}) == 3
    for run, name in enumerate("abc", 4):
        assert f'"rng_run": {run}' in (tmp_path / name / "summary.json").read_text()


@pytest.mark.parametrize(("by", "count"), [("cell", 2), ("slice", 6)])
def test_several_agents_make_up_one(by: Any, count: int) -> None:
    options = {**HARD, "frames": 2, "actions": ["rbgs", "scheduler", "ue_weights"]}
    with closing(ParallelSlicingEnv(by, **options)) as env:
        env.reset(seed=3, options={"unknown": 1})
        assert len(env.agents) == count
        actions = {agent: env.action_space(agent).sample() for agent in env.agents}
        with pytest.raises(SlicingError, match="dict with the keys"):
            env.step({})
        env.step(actions)
        observations, rewards, _, truncated, infos = env.step(actions)
        assert all(truncated.values())
        assert env.agents == []
        assert all(own in env.observation_space(agent) for agent, own in observations.items())

    def joined(values: dict[str, Any], key: str) -> Any:
        return np.hstack([own[key] for own in values.values()])

    with SlicingEnv(**options) as single:
        single.reset(seed=3)
        spaces = single.action_space
        action = {part: joined(actions, part).reshape(spaces[part].shape) for part in spaces}
        single.step(action)
        observation, reward, _, _, info = single.step(action)
    assert sum(rewards.values()) == pytest.approx(reward)
    np.testing.assert_array_equal(np.hstack(list(observations.values())), observation.ravel())
    for name in "delivered_bytes", "ue_delivered_bytes":
        np.testing.assert_array_equal(joined(infos, name), info[name].ravel())


@pytest.mark.parametrize("processes", [1, 2])
def test_a_pickled_copy_is_closed_until_it_is_reset(processes: int) -> None:
    others = psutil.Process().children()
    shares = np.full((2, 3), 1 / 3)
    with closing(SlicingVectorEnv(2, scenario="thesis-2", processes=processes)) as envs:
        envs.reset(seed=1)
        copy = pickle.loads(pickle.dumps(envs))
        expected = envs.step(shares)[1]
    assert psutil.Process().children() == others
    with closing(copy):
        with pytest.raises(SlicingError, match="call reset"):
            copy.step(shares)
        copy.reset(seed=1)
        np.testing.assert_array_equal(copy.step(shares)[1], expected)
