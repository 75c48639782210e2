# SPDX-License-Identifier: GPL-2.0-only
from pathlib import Path

import pytest

from ns3_slicing import SlicingError
from ns3_slicing.campaign.plan import Job, read_campaign

BASE = 'Scenarios = ["s"]\nAgents = ["dqn"]\n'
ONE = "Scenarios = ['s']\nAgents = [{ Name = 'mine', "


def plan(folder: Path, text: str, data: Path | None = None) -> list[Job]:
    (folder / "c.toml").write_text(text, encoding="utf-8")
    return read_campaign(folder / "c.toml", data).jobs


def test_the_examples(tmp_path: Path) -> None:
    examples = Path(__file__).parents[2] / "examples/campaigns"
    assert len(read_campaign(examples / "thesis.toml").jobs) == 9 * 3 * 5
    assert len(read_campaign(examples / "random-cells.toml").jobs) == 200 * 8
    folders = {tmp_path / "tractor-kpi", tmp_path / "korea-5g"}
    for folder in folders:
        folder.mkdir()
    assert {j.data for j in read_campaign(examples / "real-demand.toml", tmp_path).jobs} == folders
    (tmp_path / "tractor-packets").mkdir()
    counts = {"sla-isolation": 8 * 9 + 5, "sla-lending": 9 * 5, "regret": 3 * 3, "transfer": 3 * 4}
    for name, count in counts.items():
        assert len(read_campaign(examples / f"{name}.toml", tmp_path).jobs) == count * 5


def test_a_range_stands_for_each_random_cell(tmp_path: Path) -> None:
    rest = "\nAgents = ['static']\nSeeds = 1"
    labelled = "{ Name = 'random-9..10', Label = 'short', Frames = 7 }"
    jobs = plan(tmp_path, f"Scenarios = ['random-9..11', {labelled}]{rest}")
    assert [(job.scenario, job.labels.setting, job.frames) for job in jobs] == [
        *((f"random-{n}", f"random-{n}", 0) for n in (9, 10, 11)),
        *((f"random-{n}", f"short-{n}", 7) for n in (9, 10)),
    ]
    for cells in ("0..3", "5..4", "1..999999999"):
        with pytest.raises(SlicingError, match="range of random cells"):
            plan(tmp_path, f"Scenarios = ['random-{cells}']{rest}")


def test_grids_multiply_and_name_the_setting_or_the_agent(tmp_path: Path) -> None:
    jobs = plan(
        tmp_path,
        """\ufeff
        Scenarios = ["s", { Name = "t", Agents = ["random"], Frames = 7 }]
        Agents = ["static", { Name = "dqn", Grid = { Agent.Gamma = [0.5, 0.9] } }]
        Seeds = [3, 4]
        Set = { Cell.Lend = true }
        [Grid]
        "Cell.ResourceBlocks" = [40, 50]
        """,
    )
    assert len({job.folder for job in jobs}) == len(jobs) == (3 + 1) * 2 * 2
    job = {j.name: j for j in jobs}["s (Cell.ResourceBlocks=50), dqn (Gamma=0.9), seed 4"]
    assert job.settings == {"Cell.Lend": "true", "Cell.ResourceBlocks": "50", "Agent.Gamma": "0.9"}
    assert {(j.agent, j.frames) for j in jobs if j.scenario == "t"} == {("random", 7)}


def test_the_setting_that_should_win_is_given_last(tmp_path: Path) -> None:
    (job,) = plan(
        tmp_path,
        """
        Scenarios = [{ Name = "s", Set = { Slice.b.Y = 4, Slice."*".X = 2, Slice.b.X = 5 } }]
        Agents = ["dqn"]
        Seeds = 1
        Set = { Slice.a.X = 1 }
        Grid = { Slice.a.X = [3] }
        """,
    )
    assert list(job.settings) == ["Slice.*.X", "Slice.b.Y", "Slice.b.X", "Slice.a.X"]
    assert job.settings["Slice.a.X"] == "3"


def test_an_evaluation_follows_its_training_on_another_seed(tmp_path: Path) -> None:
    static, training, evaluation = plan(
        tmp_path,
        """
        Scenarios = [{ Name = "s", Set = { Cell.X = 1 } }]
        Agents = ["static", "dqn"]
        Seeds = 1
        Evaluation = [{ Name = "big", Scenario = "t", Model = "ip", Agents = ["dqn"] }]
        """,
    )
    assert (static.saves, training.saves, evaluation.trained_by) == (False, True, training)
    assert (evaluation.scenario, evaluation.model, evaluation.seed) == ("t", "ip", 1001)
    assert evaluation.settings == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BASE + "Sedes = 3", "unknown key 'Sedes'. Did you mean 'Seeds'"),
        (BASE + "[[Evaluation]]\nName = 'e'\nmodle = 'ip'", "Evaluation, item 1.*mean 'Model'"),
        (BASE + "Seeds = 0", "at least 1"),
        (BASE + "Seeds = [1, 1]", "twice"),
        (BASE + "Seeds = true", "whole number"),
        (BASE + "Frames = 0", "at least 1"),
        (BASE + "Frames = 1e3", "whole number"),
        (BASE + "Baselines = ['dqm']", "Did you mean 'dqn'"),
        (BASE + "[Grid]\nCell.X = 3", "needs a list"),
        (BASE + "[Set]\nSeeds = 3", r"go above \[Set\]"),
        (BASE + "[Grid]\nAgent.Type = ['static']", r"such as Agents.* go above \[Grid\]"),
        (BASE + "Data = 'x'", "--data, which was not given"),
        (ONE + "Policy = 'c.toml'}]", "a file and a function"),
        (ONE + "Train = 'b.py:f'}]", "there is no file .*b.py"),
        (ONE + "Train = 'a.py:f', Policy = 'a.py:f'}]", "not both"),
        (ONE + "Environment.actions = 'discrete'}]", "for its Policy or Train"),
        (ONE + "Policy = 'a.py:f', Environment.reward = 'a.py:f'}]", "judged by one reward"),
        (BASE + "Environment.frames = 5", "a campaign has Frames"),
        (BASE + "Seeds =", "line 3|end of document"),
        ("Agents = ['dqn']", "Scenarios is missing"),
        ("Scenarios = ['no.toml']\nAgents = ['dqn']", "no scenario file"),
        ("Scenarios = ['s']\nAgents = ['dqn', { Name = 'dqn', Set = { Agent.X = 1 } }]", "a Label"),
    ],
)
def test_mistakes_are_named(tmp_path: Path, text: str, words: str) -> None:
    (tmp_path / "a.py").touch()
    with pytest.raises(SlicingError, match=words):
        plan(tmp_path, text)


def test_labels_cannot_leave_the_output_folder(tmp_path: Path) -> None:
    agents = ", ".join(f"{{ Name = 'dqn', Label = '{x}' }}" for x in ("..", "/x", "x", "X"))
    jobs = plan(tmp_path, f"Scenarios = ['s']\nSeeds = 1\nAgents = [{agents}]")
    assert len({str(job.folder).lower() for job in jobs}) == 4
    assert all(len(job.folder.parts) == 4 and ".." not in job.folder.parts for job in jobs)
