# SPDX-License-Identifier: GPL-2.0-only
"""Which runs may be compared with each other, and which averaged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import SlicingError
from ..labels import qualified
from ..results import Run


@dataclass(frozen=True)
class Comparison:
    """The runs of one setting, model, length and version."""

    title: str
    agents: dict[str, dict[int, Run]]  # by label, then by seed

    def runs(self) -> Iterator[tuple[str, Run]]:
        for agent, by_seed in self.agents.items():
            for run in by_seed.values():
                yield agent, run

    @property
    def first(self) -> Run:
        return next(self.runs())[1]

    def label_of(self, agent_type: str) -> str | None:
        """Return the label of the first agent of a built-in type, such as `optimal`."""
        return next((a for a, run in self.runs() if run.summary["agent"] == agent_type), None)


def _variants(label: str, runs: list[Run]) -> Iterator[tuple[str, list[Run]]]:
    """Split the runs of one label by the agent's attributes and by the code that ran."""
    groups: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        groups[repr([sorted(run.summary["agent_attributes"].items()), run.build])].append(run)
    attributes = [members[0].summary["agent_attributes"] for members in groups.values()]
    for number, (own, members) in enumerate(zip(attributes, groups.values(), strict=True), 1):
        marks = [f"{k}={v}" for k, v in own.items() if any(o.get(k) != v for o in attributes)]
        if attributes.count(own) > 1:
            marks.append(f"build {number}")
        yield qualified(label, marks), members


def _by_agent(runs: list[Run]) -> dict[str, dict[int, Run]]:
    by_label: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        by_label[run.labels.agent].append(run)
    variants = [variant for entry in by_label.items() for variant in _variants(*entry)]
    names = Counter(name for name, _ in variants)
    agents: dict[str, dict[int, Run]] = {}
    for name, members in variants:
        by_seed = {run.seed: run for run in sorted(members, key=lambda run: run.seed)}
        if len(by_seed) == len(members) and names[name] == 1:
            agents[name] = by_seed
        else:  # One seed twice is no second sample.
            agents |= {f"{name} [{run.folder}]": {run.seed: run} for run in members}
    return agents


class _Key(NamedTuple):
    setting: str
    size: str
    version: str
    inputs: str


def _title(key: _Key, keys: Iterable[_Key]) -> str:
    """Add to the setting's name whatever tells it from the others of that name."""
    namesakes = [other for other in keys if other.setting == key.setting]
    parts = [key.setting]
    if any(other.size != key.size for other in namesakes):
        parts.append(key.size)
    if any(other.version != key.version for other in namesakes):
        parts.append(key.version)
    if len(alike := [other for other in namesakes if other[:3] == key[:3]]) > 1:
        parts.append(f"variant {alike.index(key) + 1}")
    return ", ".join(parts)


def group_runs(runs: Iterable[Run]) -> list[Comparison]:
    groups: dict[_Key, list[Run]] = defaultdict(list)
    for run in runs:
        size = f"{run.summary['model']} model, {run.frames:,} frames"
        groups[_Key(run.labels.setting, size, run.version, run.inputs)].append(run)
    if not groups:
        raise SlicingError("there are no runs to report on")
    return [Comparison(_title(key, groups), _by_agent(members)) for key, members in groups.items()]
