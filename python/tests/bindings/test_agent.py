# SPDX-License-Identifier: GPL-2.0-only
"""The module's agents, driven by another simulator."""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from native import EXAMPLES, native_frames, python

pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

from ns3_slicing import SlicingError
from ns3_slicing.agent import Agent, Cell, Link, Report

FRAME_MODEL = Cell(40, queues=False, processing=1, tie_processing=True)
SERVICES = ["eMBB", "mMTC", "URLLC"]


def thesis_agent(name: str) -> Agent:
    agent = Agent(name, FRAME_MODEL, seed=5)
    for service in SERVICES:
        agent.add_slice(service, Service=service, MinRb=8, DelayBound="800ms")
    return agent


def replay(agent: Agent, frames: pd.DataFrame) -> list[int]:
    """Report a run of the frame model to the agent, and return its allocations."""
    allocations = []
    for _, frame in frames.groupby("frame"):
        allocations += [quota.downlink_rb for quota in agent.decide().values()]
        reports = {}
        for row in frame.to_dict("records"):
            demand, used, delay = row["demand_rb"], row["used_rb"], row["delay"]
            link = Link(demand, used, delay=delay, delay_missed=delay > 0.8)
            link.rate_missed, link.rate_ratio = used < demand, used / demand
            parts = {key: row[key] for key in ("rb_penalty", "delay_penalty")}
            reports[row["slice"]] = Report(
                row["reward"], link, used_processing=row["processing"], **parts
            )
        agent.observe(reports)
    return allocations


@pytest.mark.parametrize("name", ["factored", "double-dqn", "q-learning", "proportional"])
def test_acts_saves_and_loads_as_in_slicing_sim(name: str, tmp_path: Path) -> None:
    flags = ["--scenario=thesis-2", f"--agent={name}", "--frames=200", "--RngRun=5"]
    training = native_frames(*flags, f"--save={tmp_path / 'native'}")
    agent = thesis_agent(name)
    assert replay(agent, training) == training["allocated_rb"].tolist()

    agent.save(tmp_path / "python")
    frozen = native_frames(*flags, f"--load={tmp_path / 'python'}", "--learn=false")
    loaded = thesis_agent(name)
    loaded.load(tmp_path / "native")
    agent.reset()
    for each in (agent, loaded):
        each.freeze()
        assert replay(each, frozen) == frozen["allocated_rb"].tolist()


def test_slices_come_and_go() -> None:
    agent = Agent("static", Cell(30, 60))

    def frame() -> dict[str, tuple[int, int]]:
        quotas = agent.decide()
        agent.observe({name: Report(0) for name in quotas})
        return {name: (quota.downlink_rb, quota.uplink_rb) for name, quota in quotas.items()}

    assert frame() == {}
    agent.add_slice("a", Weight=2)
    agent.add_slice("b")
    assert frame() == {"a": (20, 40), "b": (10, 20)}
    agent.leave("a")
    assert frame() == {"b": (30, 60)}
    agent.arrive("a")
    agent.add_slice("greedy", MinRb=29)
    with pytest.raises(SlicingError, match="'greedy' is refused"):
        agent.decide()
    assert frame() == {"a": (20, 40), "b": (10, 20)}


def test_bad_reports_are_refused_and_can_be_given_again(tmp_path: Path) -> None:
    agent = Agent("proportional", Cell(30))
    agent.add_slice("a")
    agent.add_slice("b")
    good = {"a": Report(1, Link(20, 15)), "b": Report(1, Link(10, 10))}
    with pytest.raises(SlicingError, match="call decide"):
        agent.observe(good)
    agent.decide()
    for bad, message in [
        ({"a": good["a"]}, "no report for slice 'b'"),
        (good | {"c": Report(0)}, "no slice named 'c'"),
        (good | {"b": Report(float("nan"))}, "slice 'b': reward is nan"),
        (good | {"b": Report(0, uplink=Link(-1, 0))}, "slice 'b': uplink.demand_rb is -1"),
    ]:
        with pytest.raises(SlicingError, match=message):
            agent.observe(bad)
    with pytest.raises(SlicingError, match="call observe"):
        agent.decide()
    with pytest.raises(SlicingError, match="call observe"):
        agent.save(tmp_path / "agent")
    agent.observe(good)
    assert [quota.downlink_rb for quota in agent.decide().values()] == [20, 10]


def test_bad_arguments_are_named(tmp_path: Path) -> None:
    with pytest.raises(SlicingError, match="did you mean"):
        Agent("q-lerning", FRAME_MODEL)
    with pytest.raises(SlicingError, match="did you mean 'Discount'"):
        Agent("q-learning", FRAME_MODEL, Discont=0.5)
    with pytest.raises(SlicingError, match="downlink_rb is 0"):
        Agent("static", replace(FRAME_MODEL, downlink_rb=0))
    with pytest.raises(SlicingError, match="must be a whole number"):
        Agent("static", Cell(40, 10.5))  # type: ignore[arg-type]
    with pytest.raises(SlicingError, match="seed is -1"):
        Agent("static", FRAME_MODEL, seed=-1)
    with pytest.raises(SlicingError, match="MinRb"):
        thesis_agent("static").add_slice("x", MinRb=-1)
    with pytest.raises(SlicingError, match="in place of Start"):
        thesis_agent("static").add_slice("x", Start="1s")
    with pytest.raises(SlicingError, match="cannot load"):
        thesis_agent("static").load(tmp_path / "none")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("forecast", "reward's formula"),
        ("optimal", "law of each demand"),
        ("best-static", "search"),
        ("best-margin", "search"),
    ],
)
def test_yardsticks_are_refused(name: str, message: str) -> None:
    frames = native_frames("--scenario=thesis-2", "--agent=static", "--frames=3")
    with pytest.raises(SlicingError, match=message):
        replay(thesis_agent(name), frames)


def test_another_pytorch_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "torch.py").write_text("")
    (tmp_path / "torch-9.9.dist-info").mkdir()
    (tmp_path / "torch-9.9.dist-info/METADATA").write_text("Name: torch\nVersion: 9.9\n")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    script = """
from ns3_slicing import SlicingError
from ns3_slicing.agent import Agent, Cell
for name in ("Dense", "Recurrent"):
    agent = Agent("dqn", Cell(10), Network=name)
    agent.add_slice("a")
    try:
        print(name, len(agent.decide()))
    except SlicingError as error:
        print(error)
"""
    dense, recurrent = python("-c", script).splitlines()
    assert dense == "Dense 1"
    assert "cannot share a process with the PyTorch 9.9" in recurrent


def test_factored_beats_static_in_the_example() -> None:
    lines = python(EXAMPLES / "other_simulator.py").splitlines()
    static, factored = (float(line.split()[2]) for line in lines)
    assert factored > static + 0.5
