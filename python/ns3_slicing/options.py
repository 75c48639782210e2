# SPDX-License-Identifier: GPL-2.0-only
"""The arguments that all environments share, and their checks. doc/python.md describes them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import SlicingError, suggest
from .extension import core, whole
from .names import Value, value_text

Info = dict[str, NDArray[np.float64]]
Function = Callable[[Info], ArrayLike]
Settings = Mapping[str, Value]
File = str | os.PathLike[str]

QUOTA_PARTS = frozenset({"shares", "discrete", "rbgs"})


def assignments(settings: Settings | None) -> list[str]:
    """Return settings as --set takes them."""
    if not isinstance(settings, Mapping | None):
        raise SlicingError("settings is a dict, such as {'Cell.ResourceBlocks': 100}")
    for path in settings or {}:
        if str(path).startswith("ns3::"):
            raise SlicingError(
                f"settings takes keys of the scenario, such as 'Slice.*.MinRb', but {path!r} is a "
                "default of ns-3; set that in NS_ATTRIBUTE_DEFAULT before Python starts"
            )
    return [f"{path}={value_text(value)}" for path, value in (settings or {}).items()]


def agent_keys(settings: Settings | None) -> set[str]:
    """Return the keys of [Agent] that settings give, by their paths or as a table."""
    keys: set[str] = set()
    for path, value in (settings or {}).items():
        table, _, key = str(path).strip().partition(".")
        if table == "Agent":
            keys.update(value if isinstance(value, Mapping) and not key else [key])
    return keys


def absolute(file: File | None) -> bytes:
    """Files are opened later, by when the working folder may be another."""
    return os.fsencode(Path(file).absolute()) if file else b""


def _names(argument: str, value: object) -> list[str]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise SlicingError(f"{argument} is {value!r}, but must be a name or a list of names")
    return list(dict.fromkeys(names))


@dataclass(frozen=True)
class Options:
    scenario: File = "default"
    model: str | None = None
    _: KW_ONLY
    frames: int | None = None
    settings: Settings | None = None
    data: File | None = None
    actions: str | Sequence[str] = "shares"
    resources: int = 1
    action_step: int = 0
    schedulers: Sequence[str] = ("RoundRobin", "WaterFilling", "ProportionalFair")
    max_slices: int = 0
    info: str | Sequence[str] = core.DEFAULT_FIELDS
    reward: Function | None = None
    observation: Function | None = None
    batched: bool = False
    agent: str | None = None
    load: File | None = None

    @classmethod
    def from_keywords(cls, **given: Any) -> Self:
        names = [field.name for field in fields(cls)]
        for name in given.keys() - names:
            raise SlicingError(f"the environment has no argument {name!r}. {suggest(name, names)}")
        return cls(**given)

    def for_extension(self) -> dict[str, Any]:
        """Return the argument of core.Environment."""
        parts = _names("actions", self.actions)
        if len(QUOTA_PARTS.intersection(parts)) > 1:
            raise SlicingError("actions can have only one of 'shares', 'discrete' and 'rbgs'")
        resources = whole("resources", self.resources, 1, core.RESOURCES)
        if (resources > 1 and {"shares", "rbgs"}.isdisjoint(parts)) or (
            self.action_step and "discrete" not in parts
        ):
            raise SlicingError("resources is for shares or rbgs, and action_step for discrete ones")
        for name, function in ("reward", self.reward), ("observation", self.observation):
            if function is not None and not callable(function):
                raise SlicingError(f"{name} is {function!r}, but must be a function of info")
        if self.load and not self.agent:
            raise SlicingError("load needs the name of the agent that was saved, as agent")
        overrides = assignments(self.settings)
        if not self.agent and "Type" in agent_keys(self.settings):
            raise SlicingError("settings cannot choose a built-in agent; name it as agent=")
        # A scenario's agent may be a baseline that acts in every slot, and so ignores quotas.
        flags = {
            "Run.Model": self.model,
            "Run.Frames": self.frames,
            "Agent.Type": self.agent or "static",
            "Controller.AgentAdmits": True if "admit" in parts else None,
        }
        is_built_in = isinstance(self.scenario, str) and core.is_built_in(
            os.fsencode(self.scenario)
        )
        is_file = not is_built_in and Path(self.scenario).is_file()
        return {
            "scenario": absolute(self.scenario) if is_file else os.fsencode(self.scenario),
            "overrides": overrides
            + assignments({key: value for key, value in flags.items() if value is not None}),
            "data": absolute(self.data),
            "parts": parts,
            "resources": resources,
            "action_step": whole("action_step", self.action_step, 0, core.MAX_RBS),
            "schedulers": _names("schedulers", self.schedulers),
            "max_slices": whole("max_slices", self.max_slices, 0, core.MAX_SLICES),
            "fields": list(core.FIELDS) if self.info == "all" else _names("info", self.info),
            "has_agent": bool(self.agent) or QUOTA_PARTS.isdisjoint(parts),
            "load": absolute(self.load),
            "own_reward": self.reward is not None,
            "own_observation": self.observation is not None,
        }
