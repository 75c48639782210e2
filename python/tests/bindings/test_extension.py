# SPDX-License-Identifier: GPL-2.0-only
"""The extension's environment, which needs no Gymnasium."""

import os
import signal
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pytest
from native import native_frames

pytest.importorskip("ns3_slicing._core", reason="built without -DSLICING_PYTHON=ON")

from ns3_slicing import SlicingError
from ns3_slicing.batch import Batch
from ns3_slicing.extension import core
from ns3_slicing.options import Options

MODELS = ["frame", "slot", "ip"]
EQUAL = [1 / 3] * 3
COLUMNS = list(core.DEFAULT_FIELDS[1:])


def batch(scenario: Any = "thesis-2", **options: Any) -> closing[Batch]:
    return closing(Batch(Options(scenario, **options)))


def step(env: Batch, action: Any) -> pd.DataFrame:
    """Return a step's rows of frames.csv."""
    env.buffers.actions[0] = np.ravel(action)
    env.step(True)
    rows = pd.DataFrame({name: values.ravel() for name, values in env.info(0).items()})
    return rows.loc[rows["active"] == 1, COLUMNS]


@pytest.fixture
def environment() -> Iterator[Batch]:
    with batch(frames=5) as opened:
        yield opened


def test_links_no_libtorch() -> None:
    listing = subprocess.run(["ldd", core.__file__], capture_output=True, text=True, check=True)
    assert "libns3-slicing" in listing.stdout
    assert "libtorch" not in listing.stdout


@pytest.mark.parametrize(
    ("scenario", "settings", "band"),
    [
        *(("thesis-2", {"Run.Model": model}, 40) for model in MODELS),
        ("default", {"Slice.control.Start": "50ms", "Slice.video.Stop": "200ms"}, 40),
        ("multi-cell", {"Layout.Cells": 2}, 51),
        ("multi-cell", {"Layout.Cells": 2, "Run.Model": "ip"}, 51),
    ],
)
def test_steps_equal_slicing_sim(scenario: str, settings: dict[str, Any], band: int) -> None:
    flags = [f"--scenario={scenario}", *(f"--set={key}={v}" for key, v in settings.items())]
    expected = native_frames(*flags, "--agent=random", "--frames=30", "--RngRun=7")
    with batch(scenario, settings=settings, resources=2) as env:
        layout = env.layout
        # An episode that is left half way has no effect on the next.
        env.reset([3])
        step(env, np.full((layout.cells, 2, layout.rows), 0.2))
        env.reset([7])
        for _, frame in expected.groupby("frame"):
            shares = np.zeros((layout.cells, 2, layout.rows))
            rbs = frame[["allocated_rb", "uplink_allocated_rb"]]
            shares[frame["cell"], :, frame["slice"].map(layout.slice_names.index)] = rbs / band
            np.testing.assert_array_equal(step(env, shares), frame[COLUMNS])
            assert env.buffers.rewards[0] == pytest.approx(frame["reward"].sum(), abs=1e-12)


def test_discrete_actions_are_those_of_the_thesis() -> None:
    thesis = [[a, b, c] for a in range(8, 25) for b in range(8, 25) for c in range(8, 41 - a - b)]
    with batch(actions="discrete") as env:
        assert env.layout.parts[0].high + 1 == len(thesis) == 969
        env.reset([1])
        for action, rbs in enumerate(thesis):
            env.buffers.actions[0] = action
            env.step(True)
            assert env.info(0)["allocated_rb"].tolist() == rbs
        for action in (-1, 969, 2**32):
            with pytest.raises(SlicingError, match="whole numbers from 0 to 968"):
                step(env, action)


@pytest.mark.parametrize("share", [float("nan"), float("inf"), -0.1, 14])
def test_a_bad_share_changes_nothing(environment: Batch, share: float) -> None:
    environment.reset([1])
    expected = step(environment, EQUAL)
    environment.reset([1])
    with pytest.raises(SlicingError, match="entry 1 of the action"):
        step(environment, [0.3, share, 0.3])
    assert step(environment, EQUAL).equals(expected)


def test_steps_only_within_an_episode(environment: Batch) -> None:
    with pytest.raises(SlicingError, match="call reset"):
        step(environment, EQUAL)
    environment.reset([1])
    with ThreadPoolExecutor() as pool, pytest.raises(SlicingError, match="one thread"):
        pool.submit(step, environment, EQUAL).result()
    for _ in range(5):
        step(environment, EQUAL)
    with pytest.raises(SlicingError, match="call reset"):
        step(environment, EQUAL)


def test_a_refused_scenario_leaves_the_simulator_free(tmp_path: Path) -> None:
    latin = tmp_path / "latin.toml"
    latin.write_bytes(b"[Run]\nDescription = 'caf\xe9'\n")
    for bad, message in [
        ({"scenario": "thesis2"}, "did you mean 'thesis-2'"),
        ({"scenario": latin}, "latin.toml"),
        ({"settings": {"Slice.eMBB.MinRb": 39}}, "the cell has 40"),
        ({"settings": {"Slice.eMBB.Stop": "1s"}, "actions": "discrete"}, "'eMBB' comes or goes"),
    ]:
        with pytest.raises(SlicingError, match=message):
            batch(**bad)
    with batch() as env:
        assert env.in_process
        assert env.layout.slice_names == ["eMBB", "mMTC", "URLLC"]


@pytest.mark.parametrize("model", MODELS)
def test_a_thousand_resets_leave_memory_flat(model: str) -> None:
    with batch(model=model, frames=3) as env:
        env.buffers.actions[0] = EQUAL

        def memory_after(resets: int) -> int:
            for run in range(resets):
                env.reset([run])
                for _ in range(run % 4):
                    env.step(True)
            return int(psutil.Process().memory_info().rss)

        before = memory_after(100)
        assert memory_after(1000) - before < 256 * 1024


def test_a_subprocess_gives_the_same_and_survives_a_kill(environment: Batch) -> None:
    others = psutil.Process().children()
    with batch(frames=5) as remote:
        assert (remote.layout, remote.in_process) == (environment.layout, False)
        with pytest.raises(SlicingError, match="call reset"):
            step(remote, EQUAL)
        for env in remote, environment:
            env.reset([4])
        with pytest.raises(SlicingError, match="entry 0 of the action"):
            step(remote, [2, 0, 0])
        first = step(remote, EQUAL)
        assert first.equals(step(environment, EQUAL))
        np.testing.assert_array_equal(remote.observations(), environment.observations())

        (child,) = set(psutil.Process().children()) - set(others)
        os.kill(child.pid, signal.SIGKILL)
        with pytest.raises(SlicingError, match="ended with status -9"):
            step(remote, EQUAL)
        remote.reset([4])
        assert step(remote, EQUAL).equals(first)
    with pytest.raises(SlicingError, match="neither a file nor"):
        batch("none")
    assert psutil.Process().children() == others
