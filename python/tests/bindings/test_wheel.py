# SPDX-License-Identifier: GPL-2.0-only
"""The package as a wheel installs it."""

import subprocess
import sys
from pathlib import Path

import pytest

import ns3_slicing

pytestmark = pytest.mark.skipif(
    not Path(ns3_slicing.__file__).with_name("bin").is_dir(),
    reason="the package is not installed from a wheel; utils/test-rl.sh does that",
)


def command(name: str, *arguments: str, folder: Path) -> str:
    program = Path(sys.executable).with_name(name)
    return subprocess.check_output([program, *arguments], cwd=folder, env={}, text=True)


def test_runs_a_scenario_with_a_network(tmp_path: Path) -> None:
    flags = ["--scenario=default", "--model=ip", "--agent=double-dqn", "--frames=50"]
    flags.append("--set=Agent.Network=Recurrent")  # which loads LibTorch
    assert "agent double-dqn, RngRun 1: 50 frames" in command(
        "slicing-sim", *flags, folder=tmp_path
    )


def test_runs_a_campaign(tmp_path: Path) -> None:
    campaign = 'Scenarios = ["thesis-1"]\nAgents = ["static"]\nSeeds = 2\nFrames = 100\n'
    (tmp_path / "study.toml").write_text(campaign)
    out = command(
        "ns3-slicing", "campaign", "study.toml", "--out=out", "--workers=1", folder=tmp_path
    )
    assert "2 run, 0 already finished, 0 failed" in out
    assert Path(tmp_path, out.splitlines()[-1]).is_file()
