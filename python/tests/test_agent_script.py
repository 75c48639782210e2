# SPDX-License-Identifier: GPL-2.0-only
"""utils/validation/agent.py, on rewards that are made by hand."""

import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "utils/validation/agent.py"
# All three have SlaReward, and only the last lends.
REWARDS = {
    "random-1002": {"factored": -1.01, "forecast": -1, "best-margin": -2, "no-slicing": 0},
    "random-1006": {"factored": -0.99, "forecast": -3, "best-margin": -2},
    "random-1004": {"factored": -1, "forecast": -3, "best-margin": -2, "no-slicing": -0.5},
}


def judge(simulator: Path, folder: Path, *flags: str, without: str = "") -> str:
    others = dict.fromkeys(["static", "proportional", "strict-priority"], -9)
    rows = [
        f"{cell},{agent},1,{reward}\n"
        for cell, rewards in REWARDS.items()
        for agent, reward in (others | rewards).items()
        if agent != without
    ]
    (folder / "runs.csv").write_text("".join(["setting,agent,seed,mean_reward\n", *rows]))
    command = [sys.executable, SCRIPT, simulator, folder / "runs.csv", *flags]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    return process.stdout + process.stderr


def test_rivals_that_lend_count_only_where_the_cell_does(simulator: Path, tmp_path: Path) -> None:
    text = judge(simulator, tmp_path)
    assert "2 of 3 cells, 66.7% (9.4% to 99.2%)" in text
    # The deviation of the penalties is 0.01, and t is 4.303 with two degrees of freedom.
    assert "1.000 against best-margin's 2.000, -50.0% ± 1.2%" in text
    assert text.splitlines()[-1].split()[:4] == ["random-1004", "-1.000", "no-slicing", "-0.500"]


def test_a_missing_rival_is_refused(simulator: Path, tmp_path: Path) -> None:
    assert judge(simulator, tmp_path, without="no-slicing") == "runs are missing in random-1004\n"


def test_flags_run_the_agent_anew(simulator: Path, tmp_path: Path) -> None:
    free = "--set=Controller.Reward={Type='Quadratic', Fee=0, RbPenalty=0, DelayPenalty=0}"
    text = judge(simulator, tmp_path, "--agent=static", "--", "--frames=2", free)
    assert "3 of 3 cells" in text
    assert "median +1.000, least +0.500" in text
