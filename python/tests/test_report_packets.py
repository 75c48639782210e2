# SPDX-License-Identifier: GPL-2.0-only
"""What the report says of each slice's packets, on runs of the real slicing-sim."""

import json
import math
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from handmade import report
from ns3_slicing.report.delays import slice_delays
from ns3_slicing.report.figures import allocation_figure
from ns3_slicing.results import Run, load_run, write_curves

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


def test_percentiles_are_those_of_slicing_sim(mixed: Run) -> None:
    entries = {entry["name"]: entry for entry in mixed.summary["slices"]}
    lost = set()
    for delays in slice_delays(mixed):
        link = entries[delays.name][delays.direction]
        for percent in (50, 99):
            ours = delays.percentile(percent)
            if math.isinf(ours):
                lost.add((delays.name, percent))
                ours = max(2 * delays.bound_ms, delays.delay_ms[-1])
            assert ours == pytest.approx(link[f"delay_p{percent}_ms"]), (delays.name, percent)
    assert lost == {("overload", 99)}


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


def test_a_released_campaign_kept_curves_of_the_downlink_only(mixed: Run, tmp_path: Path) -> None:
    folder = shutil.copytree(mixed.folder, tmp_path / "run")
    write_curves(folder)
    (folder / "frames.csv").unlink()
    curves = pd.read_csv(folder / "curves.csv").filter(regex="^(?!uplink_)")
    curves.to_csv(folder / "curves.csv", index=False)
    record = {
        "labels": {"scenario": "s", "setting": "s", "agent": "kept"},
        "fingerprint": [["cbf43926"], "", "/study", {}, []],
        "summary": mixed.summary,
    }
    (folder / "labels.json").write_text(json.dumps(record))
    ours, whole = report(tmp_path), pd.read_csv(mixed.folder.parent / "out/runs.csv")
    assert ours["agent"][0] == "kept"
    for key in ("reward_first_fifth", "used_rb", "uplink_used_rb"):
        assert ours[key][0] == pytest.approx(whole[key][0])


def test_throughput_is_over_the_time_that_a_slice_is_present(mixed: Run) -> None:
    links = pd.read_csv(mixed.folder.parent / "out/links.csv").set_index(["slice", "direction"])
    assert list(links.index[-2:]) == [("late", "downlink"), ("up", "uplink")]
    late = links.loc["late", "downlink"]
    # 1 Mbit/s of payload in packets of 1,400 B, each with 28 B of headers, for the last tenth.
    assert list(late[["presence", "throughput_mbps"]]) == pytest.approx([0.1, 1.02], rel=0.02)
    for (name, direction), row in links.iterrows():
        link = mixed.slices[name][direction]
        assert row["throughput_mbps"] == pytest.approx(link["present_throughput_mbps"])
        ended = link["delivered_packets"] + link["lost_packets"]
        assert row["loss_ratio"] == pytest.approx(link["lost_packets"] / ended)
    assert links["loss_ratio"].max() > 0.01


def test_ues_are_read_from_slicing_sim(mixed: Run) -> None:
    links = pd.read_csv(mixed.folder.parent / "out/links.csv").set_index("slice")
    assert list(links["ues"]) == [10, 1, 1, 1]
    alone = links.loc[["overload", "late", "up"]]
    assert list(alone["ue_throughput_p5_mbps"]) == pytest.approx(list(alone["throughput_mbps"]))
