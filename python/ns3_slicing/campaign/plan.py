# SPDX-License-Identifier: GPL-2.0-only
"""From a campaign file to the list of its runs."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from pathlib import Path
from typing import Any

from ..errors import suggest
from ..labels import Labels, in_effect, qualified, scenario_name, split_parameters
from ..names import slug
from .fingerprint import checksum
from .schema import FUNCTION_OPTIONS, Entry, function_file

SEED_OFFSET = 1000
MOST_IN_RANGE = 100_000


@dataclass(frozen=True, eq=False)
class Job:
    """One run. An empty model and 0 frames leave the choice to the scenario."""

    labels: Labels
    scenario: str
    agent: str
    seed: int
    model: str
    frames: int
    data: Path | None
    settings: Mapping[str, str]
    options: Mapping[str, Any] = field(default_factory=dict)  # of the environment, if it runs there
    policy: str = ""  # these two name a function, as FILE:NAME
    train: str = ""
    saves: bool = False
    trained_by: "Job | None" = None

    @property
    def name(self) -> str:
        return f"{self.labels.setting}, {self.labels.agent}, seed {self.seed}"

    @property
    def python_files(self) -> list[Path]:
        """The files of the user's functions. A run that has none is slicing-sim's."""
        functions = [self.policy, self.train, *map(self.options.get, FUNCTION_OPTIONS)]
        return [function_file(function) for function in functions if function]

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


def _expanded(scenario: Entry) -> list[Entry]:
    """Return an entry for each cell of a range such as random-1..200, and else the entry itself."""
    match = re.fullmatch(r"random-([0-9]{1,19})\.\.([0-9]{1,19})", scenario.name)
    if not match:
        return [scenario]
    first, last = map(int, match.groups())
    if not 1 <= first <= last < first + MOST_IN_RANGE:
        scenario.fail(f"a range of random cells rises from 1 or more, by less than {MOST_IN_RANGE}")
    entries = []
    for number in range(first, last + 1):
        own = {"Name": f"random-{number}"}
        if "Label" in scenario:
            own["Label"] = f"{scenario.get('Label', '')}-{number}"
        entries.append(Entry({**scenario.values, **own}, scenario.place, "Scenarios"))
    return entries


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

    def _options(self, agent: Entry, layers: Sequence[Entry], in_python: bool) -> dict[str, Any]:
        """Return the environment's arguments. Only those of a reward reach a built-in agent."""
        if "Policy" in agent and "Train" in agent:
            agent.fail("give Policy or Train, not both: Train returns the policy")
        own = agent.environment(self.home)
        if own and not in_python:
            agent.fail("an agent's Environment is for its Policy or Train")
        if "reward" in own:
            agent.fail(
                "all agents are judged by one reward, so give it in the campaign's or the "
                "scenario's Environment. To train on another, call make_env(reward=...)"
            )
        options = {k: v for layer in layers for k, v in layer.environment(self.home).items()}
        if in_python:
            return options | own
        shared = ("reward", "info", "batched", "max_slices") if "reward" in options else ()
        return {name: options[name] for name in shared if name in options}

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
        policy, train = agent.function("Policy", self.home), agent.function("Train", self.home)
        options = self._options(agent, layers, in_python=bool(policy or train))
        inputs = [fixed, data and data.name]
        if reward := options.get("reward"):
            inputs += [reward.rpartition(":")[2], checksum(function_file(reward))]
        labels = replace(labels, inputs=repr(inputs))
        for layer in layers:
            model, frames = layer.get("Model", model), layer.get("Frames", frames)
            if "Frames" in layer and not frames:
                layer.fail("Frames needs to be at least 1")
        return Job(
            labels, scenario, agent.name, 0, model, frames, data, settings, options, policy, train
        )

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
                training = replace(job, seed=seed, saves=bool(stages) and not job.policy)
                yield training
                yield from (self._evaluation(entry, scenario, agent, training) for entry in stages)

    def campaign(self, default_title: str) -> Campaign:
        top = self.top
        jobs: list[Job] = []
        agents: list[str] = []
        listed = top.entries("Scenarios") or top.fail("Scenarios is missing")
        for scenario in chain.from_iterable(map(_expanded, listed)):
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
