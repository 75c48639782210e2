# SPDX-License-Identifier: GPL-2.0-only
"""Which runs may be compared with each other, and which averaged."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import SlicingError
from ..results import Run


@dataclass(frozen=True)
class Comparison:
    """The runs of one setting, model and length."""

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


def _by_agent(runs: list[Run]) -> dict[str, dict[int, Run]]:
    # One seed twice is no second sample, nor is an agent with other attributes under the same
    # label, as when a campaign has changed. Such runs are shown apart.
    repeated = Counter((run.labels.agent, run.seed) for run in runs)
    attributes = {run.labels.agent: run.summary["agent_attributes"] for run in runs}
    ambiguous = {
        run.labels.agent
        for run in runs
        if repeated[run.labels.agent, run.seed] > 1
        or run.summary["agent_attributes"] != attributes[run.labels.agent]
    }
    agents: dict[str, dict[int, Run]] = defaultdict(dict)
    for run in runs:
        agent = run.labels.agent
        agents[f"{agent} [{run.folder}]" if agent in ambiguous else agent][run.seed] = run
    return {agent: dict(sorted(by_seed.items())) for agent, by_seed in agents.items()}


def group_runs(runs: Iterable[Run]) -> list[Comparison]:
    groups: dict[tuple[str, str, int, str], list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.labels.setting, run.summary["model"], run.frames, run.inputs].append(run)
    if not groups:
        raise SlicingError("there are no runs to report on")

    def title(key: tuple[str, str, int, str]) -> str:
        alike = [other for other in groups if other[:3] == key[:3]]
        setting, model, frames, _ = key
        if sum(other[0] == setting for other in groups) > len(alike):
            setting += f", {model} model, {frames:,} frames"
        return f"{setting}, variant {alike.index(key) + 1}" if len(alike) > 1 else setting

    return [Comparison(title(key), _by_agent(members)) for key, members in groups.items()]
