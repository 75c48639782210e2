# SPDX-License-Identifier: GPL-2.0-only
"""The extension's environment, which needs no Gymnasium."""

import os
import signal
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from native import native_frames

pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

from ns3_slicing import SlicingError
from ns3_slicing.extension import core
from ns3_slicing.remote import Arguments, RemoteEnvironment

MODELS = ["frame", "slot", "ip"]
EQUAL = [1 / 3] * 3
COLUMNS = list(core.FRAME_COLUMNS[1:])


def arguments(*overrides: str, scenario: str = "thesis-2", resources: int = 1) -> Arguments:
    return scenario.encode(), list(overrides), b"", 0, resources, 0


def table(frame: bytearray) -> pd.DataFrame:
    """Return a step's rows of frames.csv."""
    values = np.frombuffer(frame).reshape(len(core.FRAME_COLUMNS), -1).T
    return pd.DataFrame(values[values[:, 0] == 1, 1:], columns=COLUMNS)


@pytest.fixture
def environment() -> Iterator[core.Environment]:
    with closing(core.Environment(*arguments("Run.Frames=5"))) as opened:
        yield opened


def test_links_no_libtorch() -> None:
    listing = subprocess.run(["ldd", core.__file__], capture_output=True, text=True, check=True)
    assert "libns3-slicing" in listing.stdout
    assert "libtorch" not in listing.stdout


@pytest.mark.parametrize(
    ("scenario", "overrides", "band"),
    [
        *(("thesis-2", [f"Run.Model={model}"], 40) for model in MODELS),
        ("default", ["Slice.control.Start=50ms", "Slice.video.Stop=200ms"], 40),
        ("multi-cell", ["Layout.Cells=2"], 51),
        ("multi-cell", ["Layout.Cells=2", "Run.Model=ip"], 51),
    ],
)
def test_steps_equal_slicing_sim(scenario: str, overrides: list[str], band: int) -> None:
    flags = [f"--scenario={scenario}", *(f"--set={text}" for text in overrides)]
    expected = native_frames(*flags, "--agent=random", "--frames=30", "--RngRun=7")
    with closing(core.Environment(*arguments(*overrides, scenario=scenario, resources=2))) as env:
        names, cells, rows, _, _ = env.describe()
        # An episode that is left half way has no effect on the next.
        env.reset(3)
        env.step([0.2] * (cells * 2 * rows))
        env.reset(7)
        for _, frame in expected.groupby("frame"):
            shares = np.zeros((cells, 2, rows))
            rbs = frame[["allocated_rb", "uplink_allocated_rb"]]
            shares[frame["cell"], :, frame["slice"].map(names.index)] = rbs / band
            _, reward, got = env.step(shares.ravel().tolist())
            np.testing.assert_array_equal(table(got), frame[COLUMNS])
            assert reward == pytest.approx(frame["reward"].sum(), abs=1e-12)


def test_discrete_actions_are_those_of_the_thesis() -> None:
    thesis = [[a, b, c] for a in range(8, 25) for b in range(8, 25) for c in range(8, 41 - a - b)]
    with closing(core.Environment(*arguments(resources=0))) as env:
        assert env.describe()[3] == len(thesis) == 969
        env.reset(1)
        assert [table(env.step([k])[2])["allocated_rb"].tolist() for k in range(969)] == thesis
        for action in (-1, 969, 2**32):
            with pytest.raises(SlicingError, match="they run from 0 to 968"):
                env.step([action])


@pytest.mark.parametrize("share", [float("nan"), float("inf"), -0.1, 14])
def test_a_bad_share_changes_nothing(environment: core.Environment, share: float) -> None:
    environment.reset(1)
    expected = environment.step(EQUAL)
    environment.reset(1)
    with pytest.raises(SlicingError, match="entry 1 of the action"):
        environment.step([0.3, share, 0.3])
    assert environment.step(EQUAL) == expected


def test_steps_only_within_an_episode(environment: core.Environment) -> None:
    with pytest.raises(SlicingError, match="call reset"):
        environment.step(EQUAL)
    environment.reset(1)
    with ThreadPoolExecutor() as pool, pytest.raises(SlicingError, match="one thread"):
        pool.submit(environment.step, EQUAL).result()
    for _ in range(5):
        environment.step(EQUAL)
    with pytest.raises(SlicingError, match="call reset"):
        environment.step(EQUAL)


def test_a_refused_scenario_leaves_the_simulator_free(tmp_path: Path) -> None:
    latin = tmp_path / "latin.toml"
    latin.write_bytes(b"[Run]\nDescription = 'caf\xe9'\n")
    for bad, message in [
        (arguments(scenario="thesis2"), "did you mean 'thesis-2'"),
        (arguments(scenario=str(latin)), "latin.toml"),
        (arguments("Slice.eMBB.MinRb=39"), "the cell has 40"),
        (arguments("Slice.eMBB.Stop=1s", resources=0), "'eMBB' comes or goes"),
    ]:
        with pytest.raises(SlicingError, match=message):
            core.Environment(*bad)
    assert core.Environment(*arguments()).describe() == (["eMBB", "mMTC", "URLLC"], 1, 3, 0, 50000)


@pytest.mark.parametrize("model", MODELS)
def test_a_thousand_resets_leave_memory_flat(model: str) -> None:
    with closing(core.Environment(*arguments(f"Run.Model={model}", "Run.Frames=3"))) as env:

        def memory_after(resets: int) -> int:
            for run in range(resets):
                env.reset(run)
                for _ in range(run % 4):
                    env.step(EQUAL)
            return int(psutil.Process().memory_info().rss)

        before = memory_after(100)
        assert memory_after(1000) - before < 256 * 1024


def test_a_subprocess_gives_the_same_and_survives_a_kill(environment: core.Environment) -> None:
    others = psutil.Process().children()
    with closing(RemoteEnvironment(arguments("Run.Frames=5"))) as remote:
        assert remote.describe() == environment.describe()
        assert remote.reset(4) == environment.reset(4)
        with pytest.raises(SlicingError, match="entry 0 of the action"):
            remote.step([2, 0, 0])
        first = remote.step(EQUAL)
        assert first == environment.step(EQUAL)

        (child,) = set(psutil.Process().children()) - set(others)
        os.kill(child.pid, signal.SIGKILL)
        with pytest.raises(SlicingError, match="ended with status -9"):
            remote.step(EQUAL)
        remote.reset(4)
        assert remote.step(EQUAL) == first
    with pytest.raises(SlicingError, match="neither a file nor"):
        RemoteEnvironment(arguments(scenario="none"))
    assert psutil.Process().children() == others
