# SPDX-License-Identifier: GPL-2.0-only
"""Each part of an action has its effect on packets."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from native import EXAMPLES

pytest.importorskip("gymnasium", reason="Gymnasium is missing; utils/test-rl.sh has it")
pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

from ns3_slicing import SlicingError
from ns3_slicing.env import SlicingEnv

OVERLOADED = """
[Cell]
ResourceBlocks = 50
Bler = 0
[[Slice]]
Name = "a"
Ues = [{ Sinr = 25 }, { Sinr = 10 }]
Traffic = { Direction = "Both", DataRate = "100Mbps" }
[[Slice]]
Name = "b"
Ues = { Sinr = 25 }
Traffic = { DataRate = "100Mbps" }
"""

Means = Callable[..., dict[str, Any]]


@pytest.fixture
def means(tmp_path: Path) -> Means:
    """Return the mean of each field under one action."""
    (file := tmp_path / "overloaded.toml").write_text(OVERLOADED)

    def run(action: dict[str, Any], settings: Any = None, **options: Any) -> dict[str, Any]:
        with SlicingEnv(file, actions=[*action], info="all", settings=settings, **options) as env:
            env.reset(seed=1)
            infos = [env.step(action)[4] for _ in range(30)][10:]
        return {name: np.mean([info[name] for info in infos], axis=0) for name in infos[0]}

    return run


def test_rbgs_are_whole_and_the_last_is_short(means: Means) -> None:
    assert means({"rbgs": [12, 5]}, {"Controller.QuotaStep": 3})["used_rb"].tolist() == [36, 14]


def test_a_scheduler_decides_between_ues(means: Means) -> None:
    options = {"schedulers": ["RoundRobin", "MaxRate"]}
    fair = means({"scheduler": [0, 0]}, **options)["ue_used_rb"]
    greedy = means({"scheduler": [1, 0]}, **options)["ue_used_rb"]
    assert fair == pytest.approx([12.5, 12.5, 25], abs=0.5)
    assert greedy.tolist() == [25, 0, 25]


def test_weights_divide_a_slice(means: Means) -> None:
    assert means({"ue_weights": [0.2, 0.8, 1]})["ue_used_rb"] == pytest.approx([5, 20, 25], abs=0.5)


@pytest.mark.parametrize(("priority", "used"), [([0, 1], [45, 5]), ([1, 0], [5, 45])])
def test_priority_decides_who_borrows(means: Means, priority: list[int], used: list[int]) -> None:
    action = {"shares": [0.1, 0.1], "priority": priority}
    assert means(action, {"Cell.Sharing": "Lending"})["used_rb"].tolist() == used


def test_the_mcs_follows_its_limit_and_offset(means: Means) -> None:
    free = means({"mcs_offset": [0, 0]})
    held = means({"max_mcs": [5, 28], "uplink_max_mcs": [3, 28], "mcs_offset": [0, -4]})
    assert (held["mcs"][0], held["uplink_mcs"][0]) == (5, 3)
    assert held["mcs"][1] == free["mcs"][1] - 4


@pytest.mark.parametrize("victim", [0, 3])
def test_the_most_vulnerable_ue_is_punctured(victim: int) -> None:
    # At this SINR a block hardly ever fails unless it is punctured.
    settings = {"Slice.broadband.Ues.Sinr": 9, "Slice.urgent.Ues.Count": 1}
    file = EXAMPLES / "mini-slots.toml"
    with SlicingEnv(file, actions="ue_puncture", info="all", settings=settings) as env:
        env.reset(seed=1)
        repeats = sum(env.step(np.eye(5)[victim])[4]["ue_retransmissions"] for _ in range(400))
    assert repeats[victim] > 0.8 * repeats.sum() > 0


def test_an_action_that_is_late_by_part_of_a_frame_holds_for_the_rest(tmp_path: Path) -> None:
    (file := tmp_path / "overloaded.toml").write_text(OVERLOADED)
    with SlicingEnv(file, actions="rbgs", settings={"Controller.ActionDelay": "3ms"}) as env:
        env.reset(seed=1)
        used = [env.step([25, rbs])[4]["used_rb"][1] for rbs in (10, 10, 20, 20)]
    assert used[1:] == pytest.approx([10, 0.3 * 10 + 0.7 * 20, 20])


@pytest.mark.parametrize("admit", [0, 1])
def test_a_slice_that_asks_is_admitted_or_refused(admit: int) -> None:
    settings = {"Slice.URLLC.Start": "10ms"}
    with SlicingEnv("thesis-2", actions="admit", settings=settings, info="all") as env:
        env.reset(seed=1)
        infos = [env.step([0, 0, admit])[4] for _ in range(3)]
    assert [info["asking"][2] for info in infos] == [1, 0, 0]
    assert [info["active"].tolist() for info in infos] == [[1, 1, 0], [1, 1, 0], [1, 1, admit]]


def test_flat_actions_cover_each_part() -> None:
    with SlicingEnv(actions=["rbgs", "ue_weights"], flat_actions=True) as env:
        env.reset(seed=1)
        allocated = env.step([-1, -1, 1] + [0] * 10)[4]["allocated_rb"]
        assert allocated.tolist() == [10, 8, 22]
        for bad in [[1.5] * 13, [np.nan] * 13, [0] * 12]:
            with pytest.raises(SlicingError, match="is not in"):
                env.step(bad)


def test_a_dict_needs_all_its_parts() -> None:
    with SlicingEnv(actions=["rbgs", "scheduler"]) as env:
        env.reset(seed=1)
        for bad in [{"rbgs": [1, 1, 1]}, [1, 1, 1], {"rbgs": [1, 1, 1], "scheduler": [0, 0, 3]}]:
            with pytest.raises(SlicingError, match="action"):
                env.step(bad)
