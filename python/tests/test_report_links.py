# SPDX-License-Identifier: GPL-2.0-only
"""The comparison of agents on each slice and direction, from figures worked out by hand."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from handmade import make_run, report
from ns3_slicing.report import style
from ns3_slicing.report.comparison import Comparison, group_runs
from ns3_slicing.report.comparison_figures import agent_pens, tails_figure, ues_figure
from ns3_slicing.report.links import Link
from ns3_slicing.report.style import PENS, YARDSTICKS
from ns3_slicing.report.tabulate import MINUS, estimate_text
from ns3_slicing.results import find_runs, load_run

T = 4.302653  # Student's t at 97.5% with 2 degrees of freedom
LINKS = [Link("a", "downlink")]


def add_ues(folder: Path, rates: Sequence[object]) -> None:
    """One more UE sends in the uplink only."""
    header = "slice,throughput_mbps,offered_packets,uplink_throughput_mbps,uplink_offered_packets"
    rows = "".join(f"a,{rate},9,0,0\n" for rate in rates)
    (folder / "ues.csv").write_text(f"{header}\n{rows}a,0,0,1,9\n")


@pytest.fixture(scope="module")
def study(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """`static` is fair and loses nothing. `dqn` is faster, unfair, and loses more on each seed."""
    root = tmp_path_factory.mktemp("study")
    for seed in (1, 2, 3):
        fields = {"throughput_mbps": 10 * seed}
        folder = make_run(root / f"s{seed}", delays={4: 2000}, slice_fields=fields, rng_run=seed)
        add_ues(folder, [2, 2, "", 2])
        fields = {"throughput_mbps": 11 * seed, "dropped_packets": 10 * seed}
        delays = {seed: 2000 - 10 * seed}
        folder = make_run(
            root / f"d{seed}", delays=delays, slice_fields=fields, rng_run=seed, agent="dqn"
        )
        add_ues(folder, range(40, 0, -1))
    report(root, "--details=0")
    return root


@pytest.fixture(scope="module")
def comparison(study: Path) -> Comparison:
    return group_runs(map(load_run, find_runs([study])))[0]


@pytest.mark.parametrize(
    ("agent", "baseline", "metric", "mean", "deviation"),
    [
        ("static", "", "throughput_mbps", 20, 10),
        ("dqn", "static", "throughput_mbps", 2, 1),
        ("dqn", "static", "delay_p50_ms", -2, 1),
        ("dqn", "", "delay_p99_ms", math.nan, math.nan),
        ("dqn", "", "loss_ratio", 0.01, 0.005),
        ("dqn", "", "ue_throughput_p5_mbps", 2, 0),
        ("static", "", "ue_jain_index", 1, 0),
        # Of the rates 1 to n, the index is 3 (n + 1) / (2 (2 n + 1)).
        ("dqn", "", "ue_jain_index", 123 / 162, 0),
    ],
)
def test_means_and_intervals(
    study: Path, agent: str, baseline: str, metric: str, mean: float, deviation: float
) -> None:
    table = pd.read_csv(study / "out/link_statistics.csv").fillna({"baseline": ""})
    (row,) = table.query("agent == @agent and baseline == @baseline and metric == @metric").iloc
    expected = [mean, T * deviation / 3**0.5]
    assert [row["mean"], row["ci95"]] == pytest.approx(expected, nan_ok=True, abs=1e-5)


def test_the_tables_say_what_a_mean_cannot(study: Path) -> None:
    assert "<td>lost in 1 of 3</td>" in (study / "out/report.html").read_text()
    row = r"a & downlink & static & 3 & 20 $\pm$ 25 & 4.00 $\pm$ 0 & 4.00 $\pm$ 0 & 0 $\pm$ 0 & "
    assert row + r"2.00 $\pm$ 0$^\dagger$" in (study / "out/tables.tex").read_text()


def test_delays_of_all_seeds_are_one_distribution(comparison: Comparison) -> None:
    pens = agent_pens(comparison, ["dqn"], ["dqn"])
    curve, mark = tails_figure(comparison, LINKS, pens).axes[0].lines
    later = dict(curve.get_xydata())
    assert [later[ms] for ms in (1, 2, 3)] == pytest.approx(np.array([4010, 2030, 60]) / 6000)
    assert list(mark.get_xydata()[0]) == pytest.approx([5, 0.01])


def test_the_distribution_over_ues(comparison: Comparison) -> None:
    pens = agent_pens(comparison, ["dqn"], ["dqn"])
    shares = dict(ues_figure(comparison, LINKS, pens).axes[0].lines[0].get_xydata())
    assert [shares[rate] for rate in (0, 2, 30, 40)] == pytest.approx([0, 0.05, 0.75, 1])


def test_figures_are_one_column_wide_or_two(study: Path) -> None:
    widths = {
        pdf.stem.rpartition("-")[2]: float(
            re.findall(rb"MediaBox \[ 0 0 (\S+)", pdf.read_bytes())[0]
        )
        for pdf in study.glob("out/figures/*.pdf")
    }
    inches = {"learning": 7, "slices": 3.3, "delays": 3.3, "ues": 3.3}
    assert widths == pytest.approx({name: 72 * width for name, width in inches.items()})


def test_quality_of_experience_has_a_table_where_it_is_measured(
    study: Path, tmp_path: Path
) -> None:
    assert "Quality of experience" not in (study / "out/report.html").read_text()
    for seed in (1, 2, 3):
        qoe = {"on_time_ratio": 0.9 + seed / 100, "pending_files": 0, "file_time_s": None}
        make_run(tmp_path / str(seed), delays={1: 9}, slice_fields={"qoe": qoe}, rng_run=seed)
    report(tmp_path, "--details=0")
    tables = (tmp_path / "out/tables.tex").read_text()
    assert r"a & downlink & static & 3 & 92.0 $\pm$ 2.5 \\" in tables


def test_pens_differ_without_colour() -> None:
    pens = [*PENS, *YARDSTICKS.values()]
    assert len({pen["marker"] for pen in pens}) == len(pens)


def test_a_slice_that_an_agent_never_admits(tmp_path: Path) -> None:
    make_run(tmp_path / "open", delays={1: 9}, active={"a": range(100), "b": range(50)})
    fields = {"offered_packets": 0, "throughput_mbps": 0}
    active = {"a": range(100), "b": range(0)}
    make_run(tmp_path / "shut", delays={}, active=active, slice_fields=fields, agent="shut")
    report(tmp_path, "--details=0")
    links = pd.read_csv(tmp_path / "out/links.csv")
    assert list(links["presence"]) == [1, 1, 0.5, 0]
    assert list(links["throughput_mbps"]) == pytest.approx([1, 0, 2, math.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("mean", "width", "texts"),
    [
        (2.71828, 0.0432, ("2.72", "0.04")),
        (2.71828, 0.0123, ("2.718", "0.012")),
        (-2.71828, 0.7, (f"{MINUS}2.7", "0.7")),
        (12345, 678, ("12,300", "700")),
        (2.71828, 1e-7, ("2.7183", "0.0001")),
        (2.71828, 1e-16, ("2.72", "0")),
        (2.71828, math.nan, ("2.72", "")),
        (0.00123456, math.nan, ("0.0012", "")),
    ],
)
def test_a_mean_ends_where_its_interval_does(
    mean: float, width: float, texts: tuple[str, str]
) -> None:
    assert estimate_text(mean, width, 4) == texts


def test_a_bare_marker_in_a_legend_stands_by_its_own_label() -> None:
    with style.paper_style():
        pens = [(name, {"marker": "o", "linestyle": ""}) for name in ("first", "second")]
        figure = style.blank_figure(pens, style.PAGE_INCHES, 1)
        figure.draw_without_rendering()
        (legend,) = figure.legends
        first, second = (text.get_window_extent() for text in legend.get_texts())
        marker = legend.get_lines()[1].get_window_extent().intervalx.mean()
    assert marker - first.x1 > 2 * (second.x0 - marker)
