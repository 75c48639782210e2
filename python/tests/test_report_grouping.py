# SPDX-License-Identifier: GPL-2.0-only
"""Which runs the report takes for seeds of one another."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

from handmade import make_run, report
from ns3_slicing.report.comparison import group_runs
from ns3_slicing.results import find_runs, load_run

RELEASED = Path(__file__).parent / "released/0.1.0/results"
ALL, ONE = "Slice.*.MinRb=2", "Slice.video.MinRb=9"
TABLE, KEY = 'Controller.Reward={Type="Sla"}', "Controller.Reward.DownlinkPrice=1"


def groups(folder: Path) -> dict[str, dict[str, list[int]]]:
    comparisons = group_runs(map(load_run, find_runs([folder])))
    return {c.title: {agent: list(runs) for agent, runs in c.agents.items()} for c in comparisons}


def seeds(folder: Path) -> list[list[int]]:
    return [own for agents in groups(folder).values() for own in agents.values()]


@pytest.mark.parametrize(
    ("key", "first", "second", "alike"),
    [
        ("overrides", [ALL, ONE], [ONE, ALL], False),
        ("overrides", [ONE, ALL, ONE], [ONE, ALL], False),
        ("overrides", [ONE, ALL, ONE], [ALL, ONE], True),
        ("overrides", [TABLE, KEY], [KEY, TABLE], False),
        ("overrides", ["S.Ues.0.N=1", "S.Ues.N=2"], ["S.Ues.N=2", "S.Ues.0.N=1"], False),
        ("overrides", [ALL, "Cell.B=1", ONE, "Cell.A=1"], ["Cell.A=1", "Cell.B=1", ALL, ONE], True),
        ("defaults", {}, {"ns3::TcpSocket::SegmentSize": "1"}, False),
        ("defaults", {}, {"ns3::slicing::DqnAgent::History": "2"}, True),
        ("defaults", {}, {"ChecksumEnabled": "true"}, False),
        ("versions", {"slicing": "0.1.0"}, {"slicing": "0.2.0"}, False),
        ("versions", {"ns-3": "3.37"}, {"ns-3": "3.46"}, False),
        ("versions", {"compiler": "12"}, {"compiler": "13"}, True),
        ("rng_seed", 1, 2, False),
    ],
)
def test_only_like_runs_are_seeds(
    tmp_path: Path, key: str, first: Any, second: Any, alike: bool
) -> None:
    make_run(tmp_path / "1", rng_run=1, **{key: first})
    make_run(tmp_path / "2", rng_run=2, **{key: second})
    assert seeds(tmp_path) == ([[1, 2]] if alike else [[1], [2]])


def test_an_agent_is_named_by_the_attributes_that_differ(tmp_path: Path) -> None:
    for seed, layers in enumerate("1122"):
        make_run(tmp_path / str(seed), rng_run=seed, agent_attributes={"A": "0", "Layers": layers})
    assert groups(tmp_path) == {"demo": {"static (Layers=1)": [0, 1], "static (Layers=2)": [2, 3]}}


def test_runs_of_slicing_sim_in_another_order(tmp_path: Path, simulator: Path) -> None:
    for seed, order in enumerate([(ALL, ONE), (ALL, ONE), (ONE, ALL)], 1):
        flags = ["--frames=2", f"--RngRun={seed}", f"--out={tmp_path / str(seed)}"]
        subprocess.run([simulator, *flags, *(f"--set={text}" for text in order)], check=True)
    assert seeds(tmp_path) == [[1, 2], [3]]


def test_runs_of_slicing_sim_under_other_defaults(tmp_path: Path, simulator: Path) -> None:
    for seed, loss in enumerate([0.1, 0.1, 0.2], 1):
        variables = {
            "NS_ATTRIBUTE_DEFAULT": f"ns3::slicing::Slice::MaxLoss={loss}",
            "NS_GLOBAL_VALUE": f"RngRun={seed}",
        }
        flags = ["--frames=2", f"--out={tmp_path / str(seed)}"]
        subprocess.run([simulator, *flags], env=os.environ | variables, check=True)
    assert seeds(tmp_path) == [[1, 2], [3]]
    assert "MaxLoss=0.2" in list(groups(tmp_path))[1]


def test_released_results_alone(tmp_path: Path) -> None:
    shutil.copytree(RELEASED, tmp_path / "old")
    run = report(tmp_path).iloc[0]
    frames = pd.read_csv(RELEASED / "frames.csv")
    assert run["mean_reward"] == pytest.approx(frames["reward"].sum() / 200)
    assert run["reserved_rb"] == pytest.approx(frames["allocated_rb"].sum() / 200)
    slices = pd.read_csv(tmp_path / "out/slices.csv")
    assert list(slices["slice"]) == ["video", "control", "meters"]
    assert (
        "<td>3,169</td><td>0</td><td>7</td><td>7.87" in (tmp_path / "out/report.html").read_text()
    )


def test_released_results_are_no_seed_of_new_ones(tmp_path: Path, simulator: Path) -> None:
    shutil.copytree(RELEASED, tmp_path / "old")
    summary = json.loads((RELEASED / "summary.json").read_text())
    (tmp_path / "default.toml").write_text(summary["scenario_text"])
    flags = ["--scenario=default.toml", *summary["flags"][1:], "--RngRun=2"]
    subprocess.run([simulator, *flags], cwd=tmp_path, check=True)
    runs = report(tmp_path, "--details=0").set_index("seed")
    assert runs["mean_reward"][1] == pytest.approx(summary["mean_reward"])
    assert ["slicing 0.1.0" in setting for setting in runs["setting"][[1, 2]]] == [True, False]
