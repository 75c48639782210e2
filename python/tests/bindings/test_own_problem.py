# SPDX-License-Identifier: GPL-2.0-only
"""A user's reward and observation, built-in agents on them, result files and data sets."""

import json
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from native import native_frames

pytest.importorskip("gymnasium", reason="Gymnasium is missing; utils/test-rl.sh has it")
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

from ns3_slicing import SlicingError
from ns3_slicing.env import SlicingEnv
from ns3_slicing.episode import RecordDataset, run_episode
from ns3_slicing.report.comparison import group_runs
from ns3_slicing.results import find_runs, load_run

EQUAL = np.full(3, 1 / 3)


def equal(*_: Any) -> Any:
    return EQUAL


def test_the_values_of_ues_add_up_to_their_slices_through_handovers() -> None:
    settings = {"Layout.Cells": 3, "Slice.video.Ues.1.Speed": 300, "Slice.video.Ues.1.Radius": 500}
    with SlicingEnv("multi-cell", settings=settings, info="all", agent="static") as env:
        env.reset(seed=2)
        infos = [env.step(None)[4] for _ in range(200)]
        assert len({tuple(info["ue_cell"]) for info in infos}) > 1
        for name in "delivered_bytes", "uplink_offered_bytes":
            by_ue = sum(info[f"ue_{name}"] for info in infos)
            by_slice = sum(info[name] for info in infos).sum(axis=0)
            assert by_slice.sum() > 0
            assert np.bincount(env.ue_slices, by_ue).tolist() == by_slice.tolist()


def test_own_functions_see_the_raw_values() -> None:
    with SlicingEnv(
        info=["delivered_bytes", "ue_backlog_bytes", "reward"],
        reward=lambda info: info["delivered_bytes"].min(),
        observation=lambda info: info["ue_backlog_bytes"] / 4,
    ) as env:
        assert env.observation_space.shape == (10,)
        env.reset(seed=1)
        for _ in range(5):
            observation, reward, _, _, info = env.step(EQUAL)
        assert list(info) == ["delivered_bytes", "reward", "ue_backlog_bytes"]
        assert reward == info["delivered_bytes"].min() == pytest.approx(info["reward"].sum())
        assert reward > 0
        assert observation.any()
        np.testing.assert_array_equal(observation, info["ue_backlog_bytes"] / 4)


def test_a_report_delay_holds_back_the_observation_and_the_info() -> None:
    def observe(delay: str) -> tuple[list[Any], list[Any]]:
        settings = {"Controller.ReportDelay": delay}
        with SlicingEnv("thesis-2", settings=settings, observation=lambda i: i["demand_rb"]) as env:
            env.reset(seed=1)
            steps = [env.step(EQUAL) for _ in range(6)]
        return [s[0].tolist() for s in steps], [s[4]["demand_rb"].tolist() for s in steps]

    (prompt, demands), (late, told) = observe("0"), observe("20ms")
    assert prompt == demands
    assert late == told == [[0, 0, 0]] * 2 + prompt[:-2]


def test_a_report_delay_holds_back_neither_rewards_nor_what_a_data_set_keeps() -> None:
    settings = {"Controller.ReportDelay": "20ms"}
    plain = SlicingEnv("thesis-2", settings=settings, reward=lambda info: info["demand_rb"])
    with RecordDataset(plain) as env:
        env.reset(seed=1)
        for _ in range(4):
            assert env.step(EQUAL)[1] == plain.frame_info()["demand_rb"].sum() > 0
        kept = env.arrays()
    np.testing.assert_array_equal(kept["infos/demand_rb"].sum(axis=1), kept["rewards"])


@pytest.mark.parametrize("failure", [ZeroDivisionError, np.nan, np.ones(2)])
def test_a_failing_reward_leaves_the_episode_running(failure: Any, tmp_path: Path) -> None:
    results = iter([1, failure, 1])

    def reward(_: Any) -> Any:
        if (result := next(results)) is ZeroDivisionError:
            raise result
        return result

    with SlicingEnv("thesis-2", frames=3, reward=reward) as env:
        env.reset(seed=1, options={"out": tmp_path})
        env.step(EQUAL)
        with pytest.raises((ZeroDivisionError, SlicingError)):
            env.step(EQUAL)
        assert env.step(EQUAL)[1:4] == (1, False, True)
    assert "failed in 1 frames" in (tmp_path / "summary.json").read_text()


def seeds_by_setting(folder: Path) -> list[list[int]]:
    comparisons = group_runs(map(load_run, find_runs([folder])))
    return sorted([run.seed for _, run in comparison.runs()] for comparison in comparisons)


def test_a_report_keeps_unlike_rewards_apart(tmp_path: Path) -> None:
    log = []

    def weighted(weight: float) -> Any:
        def reward(info: Any) -> Any:
            log.append(info)
            return weight * info["used_rb"]

        return reward

    def scaled(info: Any, factor: float) -> Any:
        return factor * info["used_rb"]

    rewards = [weighted(1), weighted(1), weighted(2), None, None]
    rewards += [partial(scaled, factor=1), partial(scaled, factor=2)]
    rewards += [lambda info: info["used_rb"], lambda info: info["demand_rb"]]
    for seed, reward in enumerate(rewards):
        with SlicingEnv("thesis-2", frames=2, reward=reward) as env:
            run_episode(env, equal, seed=seed, out=tmp_path / str(seed))
    assert seeds_by_setting(tmp_path) == [[0, 1], [2], [3, 4], [5], [6], [7], [8]]


def test_a_report_keeps_unlike_changes_apart(tmp_path: Path) -> None:
    with SlicingEnv("thesis-2", frames=2) as env:
        for seed, load in enumerate([2, 2, 3, None]):
            env.reset(seed=seed, options={"out": tmp_path / str(seed)})
            env.step(EQUAL)
            if load:
                env.change({"Slice.eMBB.Load": load})
            env.step(EQUAL)
    assert seeds_by_setting(tmp_path) == [[0, 1], [2], [3]]
    changes = json.loads((tmp_path / "2/summary.json").read_text())["changes"]
    assert changes == [{"frame": 1, "cells": [], "overrides": ["Slice.eMBB.Load=3"]}]


def test_floats_in_a_whole_action_are_named_as_the_cause() -> None:
    with SlicingEnv("thesis-2", actions="rbgs") as env:
        env.reset(seed=1)
        with pytest.raises(SlicingError, match="takes no floats"):
            env.step(np.round([9.6, 10.2, 20.1]))


def test_an_observation_keeps_its_shape() -> None:
    sizes = iter([2, 2, 3])
    with SlicingEnv(observation=lambda _: np.zeros(next(sizes))) as env:
        env.reset()
        with pytest.raises(SlicingError, match=r"\(3,\), but at first \(2,\)"):
            env.step(EQUAL)


def test_changes_reach_only_their_cells() -> None:
    settings = {"Layout.Cells": 2, "Slice.*.Demand": 10}
    change = {"Cells": [1], "Time": "10ms", "Slice": {"URLLC": {"Load": 3}}}
    with SlicingEnv("thesis-2", settings=settings) as env:
        env.reset(seed=1, options={"settings": {"Change": [change]}})
        env.change({"Slice.eMBB.Load": 2}, np.array([0]))
        for bad in [], 0, [2]:
            with pytest.raises(SlicingError, match="cell"):
                env.change({"Slice.mMTC.Load": 2}, bad)
        demands = [env.step([EQUAL] * 2)[4]["demand_rb"].tolist() for _ in range(2)]
    assert demands == [[[20, 10, 10], [10, 10, 10]], [[20, 10, 10], [10, 10, 30]]]


def test_a_field_that_was_not_asked_for_says_how_to_ask() -> None:
    with pytest.raises(KeyError, match="list it in info"):
        SlicingEnv(observation=lambda info: info["ue_cqi"])


@pytest.mark.parametrize("agent", ["factored", "q-learning", "no-slicing", "best-static"])
def test_a_built_in_agent_acts_as_in_slicing_sim(agent: str, tmp_path: Path) -> None:
    delay = {"Controller.ReportDelay": "10ms", "Controller.ActionDelay": "13ms"}
    flags = [f"--set={key}={value}" for key, value in delay.items()]
    expected = native_frames(f"--agent={agent}", "--frames=15", "--RngRun=5", *flags)
    with SlicingEnv(frames=15, agent=agent, settings=delay) as env:
        mean = run_episode(env, seed=5, out=tmp_path)
    written = pd.read_csv(tmp_path / "frames.csv", float_precision="round_trip")
    pd.testing.assert_frame_equal(written, expected)
    assert mean == pytest.approx(expected["reward"].sum() / 15)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert json.dumps(summary).count(f'"agent": "{agent}"') == 1


def test_a_built_in_agent_learns_from_an_own_reward(tmp_path: Path) -> None:
    def rbs_learnt(row: int) -> float:
        options: dict[str, Any] = {
            "frames": 1500,
            "agent": "q-learning",
            "settings": {"Agent.ActionStep": 8, "Slice.*.Demand": 10},
            "reward": lambda info: info["allocated_rb"][row] / 40,
        }
        with SlicingEnv("thesis-2", **options) as env:
            run_episode(env, seed=1)
            env.save(tmp_path / "agent.bin")
        options["settings"]["Agent.Learn"] = False
        with SlicingEnv("thesis-2", **options, load=tmp_path / "agent.bin") as env:
            return 40 * run_episode(env, seed=2)

    # The minimums of the other two leave 24 RBs.
    assert [rbs_learnt(0), rbs_learnt(2)] == pytest.approx([24, 24], abs=0.1)


def test_best_static_searches_by_an_own_reward() -> None:
    def reward(info: Any) -> Any:
        return -abs(info["allocated_rb"] - [9, 17, 12])

    options: dict[str, Any] = {"frames": 3, "agent": "best-static", "reward": reward}
    with SlicingEnv("thesis-2", **options) as here, SlicingEnv("thesis-2", **options) as apart:
        assert [run_episode(env, seed=1) for env in (here, apart)] == [0, 0]


def test_best_margin_searches_a_random_cell_by_an_own_reward() -> None:
    def reward(info: Any) -> Any:
        return info["allocated_rb"].astype(float)

    # Whoever is paid for RBs takes all 24 of this cell, which margin's defaults do not.
    with SlicingEnv("random-1003", frames=5, agent="best-margin", reward=reward) as env:
        assert run_episode(env, seed=1) == 24


def test_a_data_set_has_no_transition_across_a_failure() -> None:
    results = iter([1, 2, np.nan, 4, 5])
    with RecordDataset(SlicingEnv("thesis-2", reward=lambda _: next(results))) as env:
        env.reset(seed=1)
        for _ in range(5):
            with suppress(SlicingError):
                env.step(EQUAL)
        assert env.arrays()["rewards"].tolist() == [1, 2, 5]
        assert env.arrays()["timeouts"].tolist() == [False, True, False]


def test_result_files_leave_out_the_warm_up_and_are_not_overwritten(tmp_path: Path) -> None:
    expected = native_frames("--agent=static", "--frames=9", "--set=Run.WarmUpFrames=4")
    assert expected["frame"].unique().tolist() == [4, 5, 6, 7, 8]
    with SlicingEnv(frames=9, settings={"Run.WarmUpFrames": 4}) as env:
        run_episode(env, equal, seed=1, out=tmp_path, name="mine")
        with pytest.raises(SlicingError, match="overwrite=True"):
            run_episode(env, equal, seed=2, out=tmp_path)
        # An episode that is left half way replaces nothing.
        env.reset(seed=2, options={"out": tmp_path, "overwrite": True})
        env.step(EQUAL)
    written = pd.read_csv(tmp_path / "frames.csv", float_precision="round_trip")
    pd.testing.assert_frame_equal(written, expected)
    assert '"mine"' in (tmp_path / "summary.json").read_text()


def test_loads_change_by_a_call_and_at_reset() -> None:
    with SlicingEnv("thesis-2", settings={"Slice.*.Demand": 10}) as env:
        env.reset(seed=1, options={"settings": {"Slice.eMBB.Load": 2}})
        assert env.step(EQUAL)[4]["demand_rb"].tolist() == [20, 10, 10]
        with pytest.raises(SlicingError, match="no slice 'video'"):
            env.change({"Slice.eMBB.Load": 3, "Slice.video.Load": 3})
        env.change({"Slice.URLLC.Load": 0.5})
        assert env.step(EQUAL)[4]["demand_rb"].tolist() == [20, 10, 5]
        with pytest.raises(SlicingError, match="must keep"):
            env.reset(options={"settings": {"Layout.Cells": 2}})
        env.reset()
        assert env.step(EQUAL)[4]["demand_rb"].tolist() == [10, 10, 10]


@pytest.mark.parametrize("actions", ["shares", "discrete", ["rbgs", "admit"]])
def test_a_data_set_of_a_built_in_agent_can_be_replayed(actions: Any, tmp_path: Path) -> None:
    options: dict[str, Any] = {"frames": 6, "actions": actions}
    file = tmp_path / "data.npz"
    with RecordDataset(SlicingEnv("thesis-2", agent="random", **options)) as env:
        for seed in 1, 2:
            run_episode(env, seed=seed)
        env.save(file)
        with pytest.raises(SlicingError, match="exists"):
            env.save(file)
    data = np.load(file)
    assert np.flatnonzero(data["timeouts"]).tolist() == [5, 11]
    np.testing.assert_array_equal(data["costs"], data["infos/sla_shortfall"].sum(axis=1))
    assert data["costs"].any()
    with SlicingEnv("thesis-2", **options) as env:
        np.testing.assert_array_equal(env.reset(seed=2)[0], data["observations"][6])
        for k in range(6, 12):
            named = isinstance(actions, list)
            action = {p: data[f"actions/{p}"][k] for p in actions} if named else data["actions"][k]
            observation, reward, *_ = env.step(action)
            assert reward == data["rewards"][k]
            np.testing.assert_array_equal(observation, data["next_observations"][k])


@pytest.mark.parametrize("settings", [{"Agent.Learn": False}, {"Agent": {"Learn": False}}])
def test_a_reset_refuses_keys_of_the_agent(settings: Any) -> None:
    with SlicingEnv("thesis-2", agent="factored") as env:
        with pytest.raises(SlicingError, match="outlives a reset"):
            env.reset(seed=1, options={"settings": settings})
        env.reset(seed=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"actions": "scheduler", "settings": {"Agent.Type": "factored"}}, "name it as agent="),
        ({"settings": {"Agent": {"Type": "factored"}}}, "name it as agent="),
        ({"rewards": equal}, "no argument 'rewards'. Did you mean 'reward'"),
        ({"observation": lambda info: info}, "numbers in an array"),
    ],
)
def test_a_mistaken_problem_is_refused(options: Any, message: str) -> None:
    with pytest.raises(SlicingError, match=message):
        SlicingEnv(**options)


def test_the_agent_of_a_closed_environment_cannot_be_saved(tmp_path: Path) -> None:
    with SlicingEnv("thesis-2", frames=2, agent="factored") as env:
        run_episode(env, seed=1)
    with pytest.raises(SlicingError, match="discarded its agent"):
        env.save(tmp_path / "agent.bin")


def test_an_own_reward_is_all_fee() -> None:
    costs = []

    def reward(info: Any) -> Any:
        costs.append(info["cost"])
        return [1, 2, 3]

    with SlicingEnv(reward=reward, settings={"Controller.Reward": "Sla"}) as env:
        env.reset(seed=1)
        info = env.step(EQUAL)[4]
    assert costs[0].all()
    assert info["fee"].tolist() == info["reward"].tolist() == [1, 2, 3]
    assert not np.any([info[name] for name in ("cost", "rb_penalty", "delay_penalty")])
