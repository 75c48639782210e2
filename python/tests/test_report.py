# SPDX-License-Identifier: GPL-2.0-only
import base64
import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd
import pytest

import ns3_slicing
from handmade import make_run, report
from ns3_slicing.cli import main
from ns3_slicing.report.delays import slice_delays
from ns3_slicing.report.figures import allocation_figure
from ns3_slicing.results import load_run

NO_DETAILS = ("--details", "0")


def constant(folder: Path, reward: float, agent: str, seed: int = 1, **fields: Any) -> None:
    make_run(folder / f"{agent}-{seed}", lambda _: reward, agent=agent, rng_run=seed, **fields)


def test_importing_the_package_is_light() -> None:
    code = "import sys, ns3_slicing.cli; print({'pandas', 'numpy', 'dask'} & set(sys.modules))"
    home = Path(ns3_slicing.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=home, text=True) == "set()\n"


def test_intervals_and_paired_differences(tmp_path: Path) -> None:
    for seed, (base, lead) in enumerate([(10, 1), (20, 2), (30, 3)]):
        constant(tmp_path, base, "static", seed)
        constant(tmp_path, base + lead, "dqn", seed)
    constant(tmp_path, 1000, "dqn", seed=9)
    report(tmp_path, *NO_DETAILS)
    table = pd.read_csv(tmp_path / "out/statistics.csv").fillna({"baseline": ""})
    table = table[table["metric"] == "mean_reward"].set_index(["agent", "baseline"])
    t = 4.302653  # Student's t at 97.5% with 2 degrees of freedom
    columns = ["seeds", "mean", "ci95"]
    assert list(table.loc[("static", ""), columns]) == pytest.approx([3, 20, t * 10 / 3**0.5])
    assert list(table.loc[("dqn", "static"), columns]) == pytest.approx([3, 2, t / 3**0.5])


def test_a_run_may_begin_after_a_warm_up(tmp_path: Path) -> None:
    path = make_run(tmp_path / "run", lambda frame: 3 if frame < 20 else 1) / "frames.csv"
    rows = pd.read_csv(path)
    rows.assign(frame=rows["frame"] + 500).to_csv(path, index=False)
    summary = path.with_name("summary.json")
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"first_frame": 500}))
    assert report(tmp_path, *NO_DETAILS)["reward_first_fifth"][0] == pytest.approx(3)


def test_regret_needs_optimal_on_the_same_seed_and_inputs(tmp_path: Path) -> None:
    constant(tmp_path, 5, "optimal")
    make_run(tmp_path / "dqn", lambda frame: 1 if frame < 80 else 4, agent="dqn")
    constant(tmp_path, 1, "other-seed", seed=2)
    constant(tmp_path, 1, "other-cell", overrides=["Cell.ResourceBlocks=20"])
    constant(tmp_path, 1, "other-default", overrides=["ns3::slicing::Cell::ResourceBlocks=20"])
    constant(tmp_path, 1, "tuned", overrides=["ns3::slicing::DqnAgent::History=2"])
    constant(tmp_path, 1, "other-script", resource_blocks=20)
    constant(tmp_path, 1, "other-text", scenario_text="edited")
    constant(tmp_path, 1, "other-data", data_files=[{"path": "/d/load.csv", "crc32": "1"}])
    saved = [{"path": "/d/saved.bin", "crc32": "2"}]
    constant(tmp_path, 1, "loaded", flags=["--load=saved.bin"], data_files=saved)
    alike = [*saved, {"path": "/d/saved-load.csv", "crc32": "1"}]
    constant(tmp_path, 1, "loaded-on-other-data", flags=["--load=saved.bin"], data_files=alike)
    constant(tmp_path, 1, "other-length", frames=50)
    runs = report(tmp_path, *NO_DETAILS).set_index("agent")
    assert list(runs.loc["dqn", ["regret", "regret_last_fifth"]]) == pytest.approx([3.4, 1])
    compared = {"dqn", "optimal", "loaded (from saved.bin)", "tuned (DqnAgent::History=2)"}
    assert set(runs["regret"].dropna().index) == compared


def test_unlike_or_repeated_runs_are_not_averaged(tmp_path: Path) -> None:
    constant(tmp_path, 1, "dqn", 1, overrides=["Agent.Gamma=0.5"])
    constant(tmp_path, 1, "dqn", 2)
    constant(tmp_path, 1, "dqn", 3, overrides=["Agent.Learn=false"])
    constant(tmp_path / "first", 1, "static")
    constant(tmp_path / "second", 1, "static")
    for seed in (1, 2):
        constant(tmp_path, 1, "factored", seed, agent_attributes={"Layers": str(seed)})
    assert report(tmp_path, *NO_DETAILS)["agent"].nunique() == 7


def test_frames_to_learn_has_one_target_for_all_agents(tmp_path: Path) -> None:
    for seed in (1, 2):
        for agent, reward in [("random", -1), ("optimal", 9), ("stuck", 5)]:
            constant(tmp_path, reward, agent, seed)
        make_run(
            tmp_path / f"step{seed}", lambda f: 9 if f >= 40 else -1, agent="step", rng_run=seed
        )
        make_run(
            tmp_path / f"early{seed}", lambda f: 9 if f < 40 else 0, agent="early", rng_run=seed
        )
        constant(tmp_path, 9 if seed == 1 else 0, "lucky", seed)
    runs = report(tmp_path, *NO_DETAILS).query("seed == 1").set_index("agent")
    assert list(runs["frames_to_learn"][["optimal", "step", "stuck"]]) == [0, 40, math.inf]
    assert runs["frames_to_learn"]["early"] == math.inf
    assert runs["reward_first_fifth"]["step"] == -1
    assert "in 1 of 2" in (tmp_path / "out/report.html").read_text()


def test_without_optimal_the_target_is_where_the_best_agent_ends(tmp_path: Path) -> None:
    constant(tmp_path, 0, "random")
    constant(tmp_path, 40, "halfway")
    make_run(tmp_path / "slow", lambda frame: min(frame, 75), agent="slow")
    frames = report(tmp_path, *NO_DETAILS).set_index("agent")["frames_to_learn"]
    # Frames 66 to 70 are the first five whose mean reaches 90% of 75.
    assert list(frames[["slow", "halfway"]]) == [66, math.inf]


def test_a_long_file_is_read_in_chunks(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("ns3_slicing.tables.CHUNK_ROWS", 101)
    active = {"b": range(1000), "a": range(600, 1000)}
    run = load_run(make_run(tmp_path / "run", float, frames=1000, active=active))
    assert run.curves["slice"].value_counts().to_dict() == {"b": 500, "a": 200}
    assert set(run.curves["frames"]) == {2}
    assert run.cumulative_reward[-1] == sum(range(1000)) + sum(range(600, 1000))


def test_slices_that_come_and_go_in_several_cells(tmp_path: Path) -> None:
    active = {"always": range(1000), "brief": range(200, 450)}
    folder = make_run(tmp_path / "run", frames=1000, active=active, cells=2)
    run = report(tmp_path).iloc[0]
    assert (run["reserved_rb"], run["sla_violation_rate"]) == (10, 0.2)
    assert len(list(tmp_path.glob("out/figures/*.pdf"))) == 2
    figure = allocation_figure(load_run(folder), 1, "downlink")
    x, y = figure.axes[0].lines[-1].get_xydata().T
    assert set(y[(x > 200) & (x < 450)]) == {8}
    assert pd.isna(y[(x < 200) | (x > 452)]).all()


def test_tail_delays_count_lost_packets(tmp_path: Path) -> None:
    lost = {"dropped_packets": 20}
    folder = make_run(tmp_path / "run", delays={1: 499, 2: 1, 3: 480}, slice_fields=lost)
    (delays,) = slice_delays(load_run(folder))
    assert [delays.percentile(p) for p in (50, 98, 99)] == [2, 3, math.inf]
    assert delays.later_than()[-1] == 0.02
    assert delays.doubt(99) == ""
    assert "1,000 of the 10,000 needed" in delays.doubt(99.9)


@pytest.mark.parametrize(
    ("delays", "fields", "words"),
    [
        ({1: 50}, {}, "too few packets for p99"),
        ({1: 5000}, {"queued_packets": 900}, "900 packets still queued"),
        ({}, {"dropped_packets": 5000}, "<td>lost"),
        ({}, {"queued_packets": 5}, "too few packets for p50"),
    ],
)
def test_the_page_doubts_a_weak_percentile(
    tmp_path: Path, delays: dict[float, int], fields: dict[str, int], words: str
) -> None:
    make_run(tmp_path / "run", frames=3, delays=delays, slice_fields=fields)
    report(tmp_path)
    assert words in (tmp_path / "out/report.html").read_text()


def test_names_stay_text(tmp_path: Path) -> None:
    names = ["NA", "007", "$x$", "=1+1", "'=q", "<b>&amp;", "_hidden", 'a,"b"']
    agent = r"[<i>\input{x}_100%&#$^~"
    make_run(tmp_path / "run", active=dict.fromkeys(names, range(100)), delays={1: 9}, agent=agent)
    report(tmp_path, "--title", "<script>")
    out = tmp_path / "out"
    page = (out / "report.html").read_text()
    assert not re.search("<script>|<b>&amp;|<i>", page)
    pictures = re.findall('base64,([^"]+)', page)
    assert len(pictures) == 2
    for picture in pictures:
        assert set(names) <= set(ElementTree.fromstring(base64.b64decode(picture)).itertext())
    written = pd.read_csv(out / "slices.csv", dtype=str, na_filter=False)["slice"]
    assert list(written) == [f"'{name}" if name[0] in "='" else name for name in names]
    assert r"\textbackslash{}input\{x\}\_100\%\&\#\$" in (out / "tables.tex").read_text()
    if shutil.which("pdflatex"):
        source = r"\documentclass{article}\usepackage{booktabs,graphicx}"
        source += r"\begin{document}\input{tables}\end{document}"
        subprocess.run(["pdflatex", "-halt-on-error", source], cwd=out, check=True)


def test_a_name_from_slicing_sim_keeps_its_apostrophe(tmp_path: Path, simulator: Path) -> None:
    names = ["'90s", "=a", "'=a"]
    scenario = tmp_path / "scenario.toml"
    scenario.write_text("".join(f'[[Slice]]\nName = "{name}"\nDemand = 5\n' for name in names))
    flags = [f"--scenario={scenario}", "--model=slot", "--frames=20", f"--out={tmp_path / 'run'}"]
    subprocess.run([simulator, *flags], check=True)
    run = load_run(tmp_path / "run")
    assert set(run.curves["slice"]) == set(names)
    delivered = [entry["delivered_packets"] for entry in run.summary["slices"]]
    assert [delays.total for delays in slice_delays(run)] == delivered


def test_the_page_is_self_contained(tmp_path: Path) -> None:
    make_run(tmp_path / "run")
    assert main(["report", str(tmp_path / "run"), "--out", str(tmp_path / "my page.html")]) == 0
    page = (tmp_path / "my page.html").read_text()
    assert set(re.findall('src="(.{5})', page)) == {"data:"}
    (link,) = re.findall(r'href="my%20page-files/(.*?\.pdf)"', page)
    assert b"/Type3" not in (tmp_path / "my page-files" / link).read_bytes()


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("summary.json", "{", "summary.json: damaged"),
        ("summary.json", "{}", "not a summary"),
        ("frames.csv", "", "frames.csv: damaged"),
        ("frames.csv", "frame,cell,slice,demand_rb,allocated_rb,used_rb,reward\n", "cut short"),
        ("delays.csv", "slice,direction,delay_ms,packets\n", "cut short"),
    ],
)
def test_a_damaged_file_is_named(
    tmp_path: Path, capsys: pytest.CaptureFixture[str], file: str, content: str, words: str
) -> None:
    (make_run(tmp_path / "run", delays={1: 9}) / file).write_text(content)
    assert main(["report", str(tmp_path), "--out", str(tmp_path / "out")]) == 2
    assert words in capsys.readouterr().err
