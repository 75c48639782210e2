# SPDX-License-Identifier: GPL-2.0-only
"""Interrupts, warm-ups, wrappers, autoresets and team rewards."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from native import python

pytest.importorskip("gymnasium", reason="Gymnasium is missing; utils/test-rl.sh has it")
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

import gymnasium
from gymnasium.wrappers import TimeLimit, TransformReward

from ns3_slicing import SlicingError
from ns3_slicing.env import SlicingEnv
from ns3_slicing.episode import RecordDataset, run_episode
from ns3_slicing.parallel import ParallelSlicingEnv
from ns3_slicing.pool import Pool
from ns3_slicing.vector import SlicingVectorEnv

EQUAL = np.full(3, 1 / 3)
WARM_UP = "ns3::slicing::RunOptions::WarmUpFrames"
DEMANDS = {"scenario": "thesis-2", "frames": 2, "settings": {"Slice.*.Demand": 10}}


def delivered(info: Any) -> Any:
    return info["delivered_bytes"]


def interrupt(monkeypatch: pytest.MonkeyPatch, call: int) -> None:
    """Python raises KeyboardInterrupt as the call into C++ returns."""
    run, calls = Pool.run, iter(range(1, 1000))

    def interrupted(pool: Pool, command: int) -> None:
        run(pool, command)
        if next(calls) == call:
            raise KeyboardInterrupt

    monkeypatch.setattr(Pool, "run", interrupted)


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize(("reward", "call"), [(None, 1), (delivered, 1), (delivered, 2)])
def test_an_interrupted_step_ends_the_episode(
    reward: Any, call: int, processes: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    options = {"frames": 2, "reward": reward, "agent": "static", "processes": processes}
    with closing(SlicingVectorEnv(2, **options)) as envs:
        envs.reset(seed=1)
        expected = [envs.step(None) for _ in range(2)]
        for frame in range(2):
            envs.reset(seed=1)
            for _ in range(frame):
                envs.step(None)
            interrupt(monkeypatch, call)
            with pytest.raises(KeyboardInterrupt):
                envs.step(None)
            for refused in lambda: envs.step(None), envs.act, lambda: envs.change({}):
                with pytest.raises(SlicingError, match=r"interrupted.*call reset"):
                    refused()
        envs.reset(seed=1)
        np.testing.assert_equal([envs.step(None) for _ in range(2)], expected)


def test_an_interrupted_reward_ends_the_episode_but_keeps_the_agent(tmp_path: Path) -> None:
    def reward(_: Any) -> float:
        raise KeyboardInterrupt

    with SlicingEnv("thesis-2", reward=reward, agent="factored") as env:
        env.reset(seed=1)
        with pytest.raises(KeyboardInterrupt):
            env.step(None)
        with pytest.raises(SlicingError, match="interrupted"):
            env.step(None)
        env.save(tmp_path / "agent.bin")
    with SlicingEnv("thesis-2", frames=2, agent="factored", load=tmp_path / "agent.bin") as env:
        assert np.isfinite(run_episode(env, seed=1))


@pytest.mark.parametrize(
    ("written", "made", "at_reset", "first"),
    [
        (None, {}, {}, 0),
        (None, {"Run.WarmUpFrames": 4}, {}, 4),
        (3, {}, {}, 3),
        (3, {"Run": {"WarmUpFrames": 2}}, {}, 2),
        (3, {"Run": {"Model": "slot"}}, {}, 0),
        (3, {"Run.WarmUpFrames": 4}, {"Run.WarmUpFrames": 6}, 6),
    ],
)
def test_the_mean_reward_leaves_out_the_warm_up(
    written: int | None, made: Any, at_reset: Any, first: int, tmp_path: Path
) -> None:
    file = tmp_path / "scenario.toml"
    text = f'[Run]\r\nWarmUpFrames = {written}\r\n[[Slice]]\r\nName = "a"\r\n'
    file.write_text(text, encoding="utf-8-sig")
    frames = iter(range(9))
    options = {"frames": 9, "agent": "static", "settings": made, "reward": lambda _: next(frames)}
    with SlicingEnv(file if written else "default", **options) as env:
        mean = run_episode(env, seed=1, settings=at_reset, out=tmp_path / "out")
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["first_frame"] == first
    assert mean == (first + 8) / 2 == pytest.approx(summary["mean_reward"])


def test_the_warm_up_may_be_a_default_of_ns3(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("NS_ATTRIBUTE_DEFAULT", f"{WARM_UP}=4")
    script = f"""
from ns3_slicing.env import SlicingEnv
from ns3_slicing.episode import run_episode
print(run_episode(SlicingEnv(frames=9, agent="static"), seed=1, out={str(tmp_path)!r}))
"""
    mean = float(python("-c", script))
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["first_frame"], summary["mean_reward"]) == (4, pytest.approx(mean))


def test_a_default_of_ns3_is_refused_as_a_setting() -> None:
    settings = {"ns3::slicing::Slice::MinRb": 4}
    with pytest.raises(SlicingError, match="NS_ATTRIBUTE_DEFAULT"):
        SlicingEnv(settings=settings)
    with SlicingEnv() as env, pytest.raises(SlicingError, match="NS_ATTRIBUTE_DEFAULT"):
        env.reset(options={"settings": settings})


def test_each_member_has_its_own_report_delay() -> None:
    settings = [{"Controller.ReportDelay": delay} for delay in ("9ms", "10ms", "35ms")]
    with closing(SlicingVectorEnv(3, processes=2, scenario="default", info="all")) as envs:
        measured = [envs.reset(seed=1, options={"settings": settings})[1]]
        for frame in range(1, 7):
            infos = envs.step(np.tile(EQUAL, (3, 1)))[4]
            measured.append(envs.frame_info())
            assert measured[-1]["offered_bytes"].any(axis=1).all()
            for member, late in enumerate([0, 1, 3]):
                for name in measured[-1]:
                    expected = measured[max(0, frame - late)][name][member]
                    np.testing.assert_array_equal(infos[name][member], expected, name)


def test_an_episode_that_ends_in_the_warm_up_has_no_mean() -> None:
    env = SlicingEnv(agent="static", settings={"Run.WarmUpFrames": 4})
    with TimeLimit(env, 4) as short, pytest.raises(SlicingError, match="4 WarmUpFrames"):
        run_episode(short, seed=1)


class Twice(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Holds each action for two frames, and sums their rewards."""

    def step(self, action: Any) -> Any:
        first = self.env.step(action)[1]
        observation, second, *rest = self.env.step(action)
        return observation, float(first) + float(second), *rest


@pytest.mark.parametrize("wrap", [Twice, lambda env: TransformReward(env, lambda r: 100 * r)])
def test_wrappers_do_not_change_the_mean_reward(wrap: Any, tmp_path: Path) -> None:
    frames = iter(range(16))
    options = {"settings": {"Run.WarmUpFrames": 3}, "reward": lambda _: next(frames) % 8}
    with wrap(SlicingEnv(frames=8, agent="static", **options)) as env:
        means = [run_episode(env, seed=1), run_episode(env, seed=1, out=tmp_path)]
    assert means == [(3 + 7) / 2] * 2
    assert json.loads((tmp_path / "summary.json").read_text())["mean_reward"] == pytest.approx(5)


def test_an_episode_that_a_wrapper_cuts_short_says_that_it_has_no_files(tmp_path: Path) -> None:
    with TimeLimit(SlicingEnv(frames=8, agent="static", reward=lambda _: 2), 4) as env:
        assert run_episode(env, seed=1) == 2
        with pytest.raises(SlicingError, match="after 4 of its 8 frames"):
            run_episode(env, seed=1, out=tmp_path)


def test_a_data_set_goes_inside_a_wrapper_that_repeats_actions() -> None:
    with RecordDataset(SlicingEnv(frames=8)) as env:
        run_episode(Twice(env), lambda *_: EQUAL, seed=1)
        assert env.arrays()["rewards"].shape == (8,)
    with RecordDataset(Twice(SlicingEnv())) as env, pytest.raises(SlicingError, match="inside"):
        run_episode(env, lambda *_: EQUAL, seed=1)


def test_an_autoreset_keeps_the_settings_but_not_the_folders(tmp_path: Path) -> None:
    with closing(SlicingVectorEnv(2, processes=1, **DEMANDS)) as envs:

        def demands() -> list[float]:
            return envs.step([EQUAL] * 2)[4]["demand_rb"][:, 0].tolist()

        settings = [{"Slice.eMBB.Load": 3}, None]
        envs.reset(seed=1, options={"settings": settings, "out": [tmp_path / "a", tmp_path / "b"]})
        settings[0]["Slice.eMBB.Load"] = 2
        for _ in range(3):
            assert [demands(), demands()] == [[30, 10]] * 2
            demands()
        envs.reset()
        assert demands() == [10, 10]


def test_an_autoreset_of_stable_baselines_keeps_the_settings() -> None:
    sb3 = pytest.importorskip("ns3_slicing.sb3", reason="Stable-Baselines3 is missing")
    with closing(sb3.SlicingVecEnv(2, processes=1, info=["demand_rb"], **DEMANDS)) as envs:

        def demands() -> list[float]:
            return [info["demand_rb"][0] for info in envs.step(np.zeros((2, 3)))[3]]

        envs.set_options({"settings": {"Slice.eMBB.Load": 3}})
        envs.reset()
        assert [demands() for _ in range(5)] == [[30, 30]] * 5
        envs.set_options([{}, {"settings": {"Slice.eMBB.Load": 2}}])
        assert [demands() for _ in range(5)] == [[30, 30]] + [[30, 20]] * 4
        envs.reset()
        assert demands() == [10, 10]


@pytest.mark.parametrize(("by", "count"), [("cell", 2), ("slice", 6)])
def test_every_agent_gets_a_team_reward(by: Any, count: int) -> None:
    settings = {"Layout.Cells": 2, "Slice.eMBB.Cells": [0]}
    env = ParallelSlicingEnv(by, scenario="thesis-2", settings=settings, reward=lambda _: 10)
    with closing(env):
        env.reset(seed=1)
        rewards = env.step({agent: env.action_space(agent).sample() for agent in env.agents})[1]
    assert list(rewards.values()) == [10] * count
