# SPDX-License-Identifier: GPL-2.0-only
"""A report's folder holds one whole report, whatever happens to the command."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

from handmade import make_run
from ns3_slicing.cli import main


def start(root: Path, run: str, **options: Any) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "ns3_slicing", "report", root / run, f"--out={root / 'out'}"]
    return subprocess.Popen(command, cwd=Path(__file__).parents[1], **options)


def content(root: Path) -> dict[str, bytes]:
    files = (root / "out").glob("[!.]*/*"), (root / "out").glob("[!.]*")
    return {path.name: path.read_bytes() for part in files for path in part if path.is_file()}


@pytest.fixture
def old(tmp_path: Path) -> dict[str, bytes]:
    """A report on the run `first`, beside a figure of the user's; `second` is still to come."""
    for agent in ("first", "second"):
        make_run(tmp_path / agent, agent=agent, delays={1: 9}, cells=2)
    assert main(["report", str(tmp_path / "first"), f"--out={tmp_path / 'out'}"]) == 0
    (tmp_path / "out/figures/mine.pdf").write_text("mine")
    return content(tmp_path)


def wait_for_a_draft(root: Path, process: subprocess.Popen[bytes]) -> None:
    while not (root / "out/.report/runs.csv").exists():
        assert process.poll() is None
        time.sleep(0.01)


def test_a_full_disk_leaves_the_old_report(tmp_path: Path, old: dict[str, bytes]) -> None:
    most = len(old["report.html"]) // 2  # enough for every file but the page

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    assert start(tmp_path, "second", preexec_fn=limit).wait() == 2
    assert content(tmp_path) == old
    assert not (tmp_path / "out/.report").exists()


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_the_old_report(tmp_path: Path, old: dict[str, bytes], ending: int) -> None:
    def hear() -> None:
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with start(tmp_path, "second", preexec_fn=hear) as process:
        wait_for_a_draft(tmp_path, process)
        process.send_signal(ending)
    assert content(tmp_path) == old
    assert (tmp_path / "out/.report").exists() == (ending == signal.SIGKILL)


def test_of_two_reports_at_once_the_later_stays_whole(
    tmp_path: Path, old: dict[str, bytes]
) -> None:
    with start(tmp_path, "second") as process:
        wait_for_a_draft(tmp_path, process)
        assert main(["report", str(tmp_path / "first"), f"--out={tmp_path / 'out'}"]) == 0
    assert process.returncode == 0
    assert set(content(tmp_path)) == set(old)
    assert list(pd.read_csv(tmp_path / "out/runs.csv")["agent"]) == ["first"]
    assert b"second" not in content(tmp_path)["report.html"]


def test_the_files_of_two_runs_are_not_read_as_one(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    shutil.copy(make_run(tmp_path / "new", float) / "frames.csv", make_run(tmp_path / "old"))
    assert main(["report", str(tmp_path / "old"), f"--out={tmp_path / 'out'}"]) == 2
    assert "of another run" in capsys.readouterr().err
