# SPDX-License-Identifier: GPL-2.0-only
"""What the report says of each slice's packets, on runs of the real slicing-sim."""

import subprocess
from pathlib import Path

import pandas as pd
import pytest

from handmade import report
from ns3_slicing.report.delays import slice_delays
from ns3_slicing.report.figures import allocation_figure
from ns3_slicing.results import Run, load_run

MIXED = """
Run = { Frames = 1000, Model = "slot" }
Agent = { Type = "static" }
Cell = { ResourceBlocks = 40 }

[[Slice]]
Name = "churn"
Service = "mMTC"
Ues = { Count = 10, Churn = { MeanOn = "300ms", MeanOff = "300ms" } }
Traffic = { Interval = "20ms", Arrivals = "Poisson" }

[[Slice]]
Name = "overload"
DiscardTime = "20ms"
Traffic = { DataRate = "18Mbps", Arrivals = "Poisson" }

[[Slice]]
Name = "late"
Start = "9s"
Traffic = { DataRate = "1Mbps" }

[[Slice]]
Name = "up"
Traffic = { DataRate = "1Mbps", Direction = "Uplink" }
"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory: pytest.TempPathFactory, simulator: Path) -> Run:
    folder = tmp_path_factory.mktemp("mixed")
    (folder / "mixed.toml").write_text(MIXED)
    subprocess.run([simulator, "--scenario=mixed.toml", "--out=run"], cwd=folder, check=True)
    report(folder)
    return load_run(folder / "run")


def test_packets_of_departed_ues_are_not_lost(mixed: Run) -> None:
    entry, delays = mixed.summary["slices"][0], slice_delays(mixed)[0]
    assert entry["drops"]["departed"] > 0.01 * entry["offered_packets"]
    assert delays.lost == 0


def test_an_uplink_slice_shows_its_uplink(mixed: Run) -> None:
    frames = pd.read_csv(mixed.folder / "frames.csv")
    demand = frames[frames["slice"] == "up"]["uplink_demand_rb"].mean()
    assert demand > 0.5
    out = mixed.folder.parent / "out"
    assert f"<td>up, uplink</td><td>1,000</td><td>{demand:.2f}" in (out / "report.html").read_text()
    used = pd.read_csv(out / "runs.csv")["uplink_used_rb"][0]
    assert used == pytest.approx(frames["uplink_used_rb"].sum() / 1000)
    drawn = allocation_figure(mixed, 0, "uplink").axes[0].lines[-2].get_ydata()
    assert drawn.mean() == pytest.approx(demand)
