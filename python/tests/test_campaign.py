# SPDX-License-Identifier: GPL-2.0-only
"""Campaigns on the real slicing-sim and real Dask processes."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import psutil
import pytest
from distributed import Client

from handmade import report
from ns3_slicing import SlicingError
from ns3_slicing.campaign.cluster import local_cluster
from ns3_slicing.campaign.fingerprint import build_checksums, checksum
from ns3_slicing.campaign.runner import Outcome, run_campaign
from ns3_slicing.cli import main

SMALL = """
Scenarios = ["thesis-2"]
Agents = ["optimal", "random"]
Seeds = 2
Frames = 1000
"""
TINY = """
Scenarios = ["default"]
Agents = ["static"]
Seeds = 1
Frames = 20
"""


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """A scheduler and two workers, started as on a cluster but on loopback."""
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    options = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]

    def start(role: str, *more: str) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, *more]
        return subprocess.Popen(
            [*command, f"--scheduler-file={file}"], cwd=Path(__file__).parents[1]
        )

    worker = ["--nthreads=1", "--no-nanny", f"--local-directory={folder}"]
    processes = [start("scheduler", "--port=0"), start("worker", *worker), start("worker", *worker)]
    try:
        with Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def run(folder: Path, text: str, simulator: Path | None, scheduler: str | None = None) -> Outcome:
    folder.mkdir(exist_ok=True)
    (folder / "c.toml").write_text(text)
    program = simulator and str(simulator)
    return run_campaign(
        folder / "c.toml", folder / "out", simulator=program, scheduler=scheduler, workers=1
    )


def results(folder: Path) -> pd.DataFrame:
    return pd.read_csv(folder / "out/runs.csv").drop(columns=["wall_s", "folder"])


def wrapped(folder: Path, simulator: Path, once: str) -> Path:
    """Return a simulator whose first run does `once` beforehand."""
    script = folder / "wrapper"
    script.write_text(
        f"#!{sys.executable}\nimport os, signal, sys\n"
        f"try:\n    os.mkdir({str(folder / 'done')!r})\n    {once}\n"
        f"except FileExistsError:\n    pass\nos.execv({str(simulator)!r}, sys.argv)\n"
    )
    script.chmod(0o755)
    return script


def test_results_match_the_program_wherever_they_run(
    tmp_path: Path, simulator: Path, scheduler: str
) -> None:
    run(tmp_path / "local", SMALL, simulator)
    run(tmp_path / "remote", SMALL + "KeepFrames = false", simulator, scheduler)
    assert not list(tmp_path.glob("remote/**/frames.csv"))
    pd.testing.assert_frame_equal(results(tmp_path / "local"), results(tmp_path / "remote"))

    flags = ["--scenario=thesis-2", "--agent=random", "--RngRun=2", "--frames=1000"]
    subprocess.run([simulator, *flags, f"--out={tmp_path / 'alone'}"], check=True)
    alone = report(tmp_path / "alone").iloc[0]
    ours = results(tmp_path / "remote").set_index(["agent", "seed"]).loc["random", 2]
    frames = pd.read_csv(tmp_path / "alone/frames.csv")
    assert (
        ours["mean_reward"] == alone["mean_reward"] == pytest.approx(frames["reward"].sum() / 1000)
    )
    assert ours["reward_first_fifth"] == pytest.approx(frames["reward"][:600].sum() / 200)
    assert ours["reserved_rb"] == pytest.approx(frames["allocated_rb"].sum() / 1000)
    assert ours["sla_violation_rate"] == pytest.approx(frames["sla_violated"].mean())
    assert ours["regret"] > 0


def test_only_missing_or_changed_runs_are_repeated(
    tmp_path: Path, simulator: Path, scheduler: str
) -> None:
    def counts(text: str) -> tuple[int, int]:
        outcome = run(tmp_path, text, simulator, scheduler)
        return outcome.ran, outcome.skipped

    assert counts(SMALL) == (4, 0)
    summary = tmp_path / "out/runs/thesis-2/random/seed-1/summary.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"interrupted": True}))
    assert counts(SMALL.replace("Seeds = 2", "Seeds = 3")) == (3, 3)
    assert counts(SMALL + "Set = { Cell.ResourceBlocks = 30 }") == (4, 0)
    assert results(tmp_path)["reserved_rb"].max() <= 30


def test_a_changed_file_repeats_training_and_evaluation(
    tmp_path: Path, simulator: Path, scheduler: str
) -> None:
    scenario = """
    Run = { Model = "frame" }
    [[Slice]]
    Name = "a"
    MinRb = 1
    Demand = { Type = "Trace", File = "load.csv", Column = "rb" }
    """
    text = """
    Scenarios = ["s.txt"]
    Agents = ["q-learning"]
    Seeds = 1
    Frames = 20
    Evaluation = [{ Name = "frozen" }]
    """
    program = wrapped(tmp_path, simulator, "pass")
    (tmp_path / "s.txt").write_text(scenario)
    (tmp_path / "load.csv").write_text("rb\n3\n")
    assert [run(tmp_path, text, program, scheduler).ran for _ in range(2)] == [2, 0]
    for file, line in [(tmp_path / "load.csv", "5"), (tmp_path / "s.txt", "#"), (program, "#")]:
        file.write_text(f"{file.read_text()}{line}\n")
        assert run(tmp_path, text, program, scheduler).ran == 2
    assert list(pd.read_csv(tmp_path / "out/slices.csv")["mean_demand_rb"]) == [4, 4]


def test_the_library_of_the_networks_is_part_of_the_build(
    tmp_path: Path, simulator: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.delenv("SLICING_LEARN_LIBRARY", raising=False)
    beside = simulator.parents[1] / "lib/libslicing-learn.so"
    if not beside.exists():
        pytest.skip("built without LibTorch")
    assert checksum(beside) in build_checksums(simulator).values()
    named = tmp_path / "other.so"
    named.write_text("123456789")
    monkeypatch.setenv("SLICING_LEARN_LIBRARY", str(named))
    assert "cbf43926" in build_checksums(simulator).values()  # the check value of CRC-32


def test_notes_are_shown_once_even_if_nothing_is_left_to_run(
    tmp_path: Path, simulator: Path, scheduler: str, capsys: pytest.CaptureFixture[str]
) -> None:
    for _ in range(2):
        run(tmp_path, SMALL + "Set = { Agent.StateStep = 2 }", simulator, scheduler)
        assert capsys.readouterr().err.count("is not used by random") == 1
    assert (tmp_path / "out/report.html").read_text().count("is not used by random") == 1


def test_a_failed_run_is_reported_and_the_rest_go_on(
    tmp_path: Path, simulator: Path, scheduler: str, capsys: pytest.CaptureFixture[str]
) -> None:
    text = SMALL.replace('"optimal"', '"<x>; touch made"') + "Evaluation = [{ Name = 'frozen' }]"
    (tmp_path / "c.toml").write_text(text)
    options = [f"--out={tmp_path / 'out'}", f"--scheduler={scheduler}", f"--simulator={simulator}"]
    assert main(["campaign", str(tmp_path / "c.toml"), *options]) == 1
    assert "4 run, 0 already finished, 4 failed" in capsys.readouterr().out
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;x&gt;; touch made" in page
    assert "its training failed" in page
    assert not (tmp_path / "made").exists()
    assert list(results(tmp_path)["seed"]) == [1, 2, 1001, 1002]
    frozen = next(tmp_path.glob("out/runs/*frozen*/random/seed-1001/summary.json"))
    assert "--learn=false" in json.loads(frozen.read_text())["flags"]


def test_a_killed_worker_loses_no_run(tmp_path: Path, simulator: Path) -> None:
    killer = wrapped(tmp_path, simulator, "os.kill(os.getppid(), signal.SIGKILL)")
    outcome = run(tmp_path, SMALL, killer)
    assert (tmp_path / "done").exists()
    assert (outcome.ran, outcome.failed, len(results(tmp_path))) == (4, {}, 4)


def test_a_campaign_stays_with_the_program_that_it_was_given(
    tmp_path: Path, simulator: Path, scheduler: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    own = wrapped(tmp_path, simulator, "pass")
    assert run(tmp_path, TINY, own, scheduler).ran == 1
    monkeypatch.setenv("SLICING_SIM", str(simulator))
    with pytest.raises(SlicingError, match=r"was run with .*wrapper, but SLICING_SIM"):
        run(tmp_path, TINY, None, scheduler)
    monkeypatch.delenv("SLICING_SIM")
    (tmp_path / "done").rmdir()
    outcome = run(tmp_path, TINY.replace("Seeds = 1", "Seeds = 2"), None, scheduler)
    assert (outcome.ran, outcome.skipped, (tmp_path / "done").exists()) == (1, 1, True)
    own.unlink()
    with pytest.raises(SlicingError, match="which is gone"):
        run(tmp_path, TINY, None, scheduler)
    assert run(tmp_path, TINY, simulator, scheduler).ran == 1


def test_a_program_that_is_rebuilt_meanwhile_gives_no_run(
    tmp_path: Path, simulator: Path, scheduler: str
) -> None:
    program = wrapped(tmp_path, simulator, "open(sys.argv[0], 'a').write('#')")
    (cause,) = run(tmp_path, TINY, program, scheduler).failed.values()
    assert "wrapper changed during the campaign" in cause


def test_a_damaged_run_is_repeated(tmp_path: Path, simulator: Path, scheduler: str) -> None:
    run(tmp_path, TINY, simulator, scheduler)
    for name in ("curves.csv", "delays.csv", "labels.json"):
        file = next(tmp_path.glob(f"out/runs/**/{name}"))
        file.write_bytes(file.read_bytes()[:100])
        assert run(tmp_path, TINY, simulator, scheduler).ran == 1


def test_campaigns_under_other_defaults_are_no_seeds_of_each_other(
    tmp_path: Path, simulator: Path, scheduler: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    for seed, loss in [(1, 0.1), (2, 0.1), (3, 0.2)]:
        monkeypatch.setenv("NS_ATTRIBUTE_DEFAULT", f"ns3::slicing::Slice::MaxLoss={loss}")
        text = TINY.replace("Seeds = 1", f"Seeds = [{seed}]")
        run(tmp_path / str(seed), text, simulator, scheduler)
    runs = report(tmp_path, "--details=0")
    assert list(runs.groupby("setting")["seed"].agg(list)) == [[1, 2], [3]]


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_second_campaign_is_refused_and_a_signal_leaves_nothing(
    tmp_path: Path, simulator: Path, ending: int
) -> None:
    program = wrapped(tmp_path, simulator, "signal.pause()")
    (tmp_path / "c.toml").write_text(TINY)
    flags = [tmp_path / "c.toml", f"--out={tmp_path / 'out'}", f"--simulator={program}"]
    command = [sys.executable, "-m", "ns3_slicing", "campaign", *flags]
    with subprocess.Popen(
        command,
        cwd=Path(__file__).parents[1],
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as first:
        try:
            while not (tmp_path / "done").exists():
                assert first.poll() is None
                time.sleep(0.1)
            children = psutil.Process(first.pid).children(recursive=True)
            with pytest.raises(SlicingError, match="another campaign is running"):
                run(tmp_path, TINY, simulator)
        finally:
            first.send_signal(ending)
    assert first.returncode == 128 + ending
    _, alive = psutil.wait_procs(children, timeout=3)
    assert children
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert {path.name for path in (tmp_path / "out").iterdir()} == {".lock", ".simulator"}


def test_a_local_cluster_listens_on_loopback_only() -> None:
    me = psutil.Process()
    with local_cluster(1):
        pids = {process.pid for process in [me, *me.children(recursive=True)]}
        listening = [c for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"]
    assert {connection.laddr[0] for connection in listening} == {"127.0.0.1"}
