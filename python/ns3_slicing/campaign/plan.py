# SPDX-License-Identifier: GPL-2.0-only
"""From a campaign file to the list of its runs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from ..errors import suggest
from ..labels import Labels, in_effect, qualified, scenario_name, split_parameters
from ..names import slug
from .schema import Entry

SEED_OFFSET = 1000


@dataclass(frozen=True, eq=False)
class Job:
    """One run of slicing-sim. An empty model and 0 frames leave the choice to the scenario."""

    labels: Labels
    scenario: str
    agent: str
    seed: int
    model: str
    frames: int
    data: Path | None
    settings: Mapping[str, str]
    saves: bool = False
    trained_by: "Job | None" = None

    @property
    def name(self) -> str:
        return f"{self.labels.setting}, {self.labels.agent}, seed {self.seed}"

    @property
    def folder(self) -> Path:
        return Path("runs", slug(self.labels.setting), slug(self.labels.agent), f"seed-{self.seed}")


@dataclass(frozen=True)
class Campaign:
    title: str
    jobs: list[Job]  # an evaluation comes after its training
    baselines: list[str]
    keep_frames: bool


def _merged(*tables: Mapping[str, str]) -> dict[str, str]:
    return in_effect(change for table in tables for change in table.items())


class _Planner:
    def __init__(self, path: Path, data: Path | None) -> None:
        self.top = Entry.read(path)
        self.home = path.absolute().parent
        self.data = data.absolute() if data else None
        self.evaluations = self.top.entries("Evaluation")
        if isinstance(self.top.values.get("Seeds"), list):
            self.seeds = self.top.items("Seeds", int)
        else:
            self.seeds = list(range(1, self.top.get("Seeds", 5) + 1))
        if not self.seeds:
            self.top.fail("Seeds needs to be at least 1")

    def _scenario(self, entry: Entry, name: str) -> str:
        if not name.endswith(".toml"):
            return name
        if not (self.home / name).is_file():
            entry.fail(f"there is no scenario file {self.home / name}")
        return str(self.home / name)

    def _data(self, layers: Sequence[Entry]) -> Path | None:
        entry = next((entry for entry in reversed(layers) if "Data" in entry), None)
        if entry is None:
            return self.data
        name = entry.get("Data", "")
        if self.data is None:
            entry.fail(f"Data names the sub-folder '{name}' of --data, which was not given")
        if not (self.data / name).is_dir():
            entry.fail(f"there is no data folder {self.data / name}")
        return self.data / name

    def _job(
        self,
        labels: Labels,
        scenario: str,
        agent: Entry,
        layers: Sequence[Entry],
        last: Entry | None,
    ) -> Job:
        """Return a job with seed 0. Later layers win, then the agent, the grids, and `last`."""
        model, frames = "", 0
        tables = [layer.settings() for layer in [*layers, agent]]
        settings = _merged(*tables, labels.parameters, last.settings() if last else {})
        layers = [*layers, last] if last else layers
        fixed = [change for layer in layers for change in split_parameters(layer.settings())[1]]
        data = self._data(layers)
        labels = replace(labels, inputs=repr([fixed, data and data.name]))
        for layer in layers:
            model, frames = layer.get("Model", model), layer.get("Frames", frames)
            if "Frames" in layer and not frames:
                layer.fail("Frames needs to be at least 1")
        return Job(labels, scenario, agent.name, 0, model, frames, data, settings)

    def _evaluation(self, entry: Entry, scenario: Entry, agent: Entry, training: Job) -> Job:
        seed = training.seed + entry.get("SeedOffset", SEED_OFFSET)
        setting = f"{training.labels.setting}: {entry.name}"
        labels = replace(training.labels, setting=setting, stage=entry.name)
        # What a scenario's entry sets need not exist in another scenario.
        layers, name = [self.top, scenario], training.scenario
        if other := entry.get("Scenario", ""):
            layers, name = [self.top], self._scenario(entry, other)
            labels = replace(labels, scenario=scenario_name(other))
        return replace(
            self._job(labels, name, agent, layers, entry), seed=seed, trained_by=training
        )

    def _variants(self, scenario: Entry, agent: Entry) -> Iterator[Labels]:
        name = scenario.get("Label", scenario_name(scenario.name))
        for shared, local, own in product(self.top.grid(), scenario.grid(), agent.grid()):
            of_agent, of_world = split_parameters(_merged(shared, local))
            # An agent's own grid may vary anything, and still competes in the same setting.
            for part in split_parameters(own):
                of_agent += part
            label = qualified(agent.get("Label", agent.name), of_agent)
            yield Labels(name, qualified(name, of_world), label, "", _merged(shared, local, own))

    def _agent_jobs(self, scenario: Entry, agent: Entry) -> Iterator[Job]:
        label = agent.get("Label", agent.name)
        stages = [e for e in self.evaluations if label in (e.items("Agents", str) or [label])]
        name = self._scenario(scenario, scenario.name)
        for labels in self._variants(scenario, agent):
            job = self._job(labels, name, agent, [self.top, scenario], None)
            for seed in self.seeds:
                training = replace(job, seed=seed, saves=bool(stages))
                yield training
                yield from (self._evaluation(entry, scenario, agent, training) for entry in stages)

    def campaign(self, default_title: str) -> Campaign:
        top = self.top
        jobs: list[Job] = []
        agents: list[str] = []
        for scenario in top.entries("Scenarios") or top.fail("Scenarios is missing"):
            own = scenario.entries("Agents") or top.entries("Agents")
            for agent in own or top.fail("Agents is missing"):
                agents.append(agent.get("Label", agent.name))
                jobs += self._agent_jobs(scenario, agent)
        if twice := [name for name, count in Counter(j.name for j in jobs).items() if count > 1]:
            top.fail(f"two runs are both '{twice[0]}'. Give one scenario or agent a Label.")
        for entry in self.evaluations:
            _known(entry, "Agents", agents)
        baselines = _known(top, "Baselines", [job.labels.agent for job in jobs])
        return Campaign(
            top.get("Title", default_title), jobs, baselines, top.get("KeepFrames", True)
        )


def _known(entry: Entry, key: str, choices: list[str]) -> list[str]:
    names = entry.items(key, str)
    for name in names:
        if name not in choices:
            entry.fail(
                f"{key} has '{name}', which is not in the campaign. {suggest(name, choices)}"
            )
    return names


def read_campaign(path: Path, data: Path | None = None) -> Campaign:
    return _Planner(path, data).campaign(path.stem)
