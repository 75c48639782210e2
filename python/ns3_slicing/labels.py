# SPDX-License-Identifier: GPL-2.0-only
"""What a run is called, which decides the runs that it is compared and averaged with."""

import re
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The summary has these under names of their own, however they were chosen.
NAMED_KEYS = ("Run.Model", "Run.Frames", "Agent.Type")

_AGENT_DEFAULT = re.compile(r"^ns3::(?:\w+::)*(?=\w*Agent::)")


@dataclass(frozen=True)
class Labels:
    """Runs of one `setting` are compared; those of one `agent`, averaged."""

    scenario: str
    setting: str
    agent: str
    stage: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)
    inputs: str = ""  # what runs of one setting must share, though its name does not show it


def scenario_name(scenario: str) -> str:
    return Path(scenario).name.removesuffix(".toml")


def split_parameters(parameters: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """Return as `key=value` the parameters of the agent, then those of the world it faces."""
    changes = [f"{key}={value}" for key, value in parameters.items()]
    return (
        [change.removeprefix("Agent.") for change in changes if change.startswith("Agent.")],
        [change for change in changes if not change.startswith("Agent.")],
    )


def qualified(name: str, qualifiers: list[str]) -> str:
    return f"{name} ({', '.join(qualifiers)})" if qualifiers else name


def in_effect(changes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return each path's last value, at that value's place: a later override wins."""
    result: dict[str, str] = {}
    for path, value in changes:
        result.pop(path, None)
        result[path] = value
    return result


def _overlap(first: str, second: str) -> bool:
    """Whether two paths may reach one key, as Slice.*.MinRb and Slice.video.MinRb do."""
    for keys in zip(first.split("."), second.split("."), strict=False):
        if keys[0] != keys[1]:
            return any(key == "*" or key.isdigit() for key in keys)
    return True


def _sorted_where_order_is_free(changes: Mapping[str, str]) -> dict[str, str]:
    left, result = list(changes), {}
    while left:
        path = min(p for i, p in enumerate(left) if not any(_overlap(p, q) for q in left[:i]))
        left.remove(path)
        result[path] = changes[path]
    return result


def _is_saved_agent(name: str, load: Path) -> bool:
    """Where each cell has its own agent, slicing-sim adds the cell to the name."""
    return bool(re.fullmatch(rf"{re.escape(load.stem)}(-cell\d+)?{re.escape(load.suffix)}", name))


def _loaded(summary: Mapping[str, Any]) -> Path | None:
    flags = {k.lstrip("-"): v for k, _, v in (flag.partition("=") for flag in summary["flags"])}
    return Path(flags["load"]) if "load" in flags else None


def _world_defaults(summary: Mapping[str, Any]) -> dict[str, str]:
    """Those that reach the run's agent show in its attributes."""
    defaults = sorted(summary.get("defaults", {}).items())
    return {name: value for name, value in defaults if not _AGENT_DEFAULT.match(name)}


def world_of(summary: Mapping[str, Any]) -> str:
    """Return what decides a run's world besides its overrides, its version and its RngRun."""
    # A saved agent or a policy is listed among the data, but is no part of the world.
    own = [Path(value).name for value in summary["agent_attributes"].values()]
    load = _loaded(summary)
    data = [
        file["crc32"]
        for file in summary["data_files"]
        if (name := Path(file["path"]).name) not in own
        and not (load and _is_saved_agent(name, load))
    ]
    start = [summary["rng_seed"], summary.get("first_frame", 0)]
    return repr([summary["scenario_text"], start, _world_defaults(summary), sorted(data)])


def label_run(summary: Mapping[str, Any]) -> Labels:
    """Name a run that belongs to no campaign, so that unlike runs are never averaged."""
    texts = (_AGENT_DEFAULT.sub("Agent.", text).partition("=") for text in summary["overrides"])
    changes = in_effect((k.strip(), v) for k, _, v in texts if k.strip() not in NAMED_KEYS)
    parameters = _sorted_where_order_is_free(changes)
    agent, world = split_parameters(parameters)
    # Unlike a flag, these yield to the scenario's own keys.
    world += [f"default {k}={v}" for k, v in _world_defaults(summary).items() if k not in changes]
    if reward := summary.get("python_reward"):
        world.append(f"reward={reward}")
    if calls := summary.get("changes"):
        world.append(f"changes={zlib.crc32(repr(calls).encode()):08x}")
    if summary["interrupted"]:
        world.append("interrupted")
    if load := _loaded(summary):
        agent.append(f"from {load.name}")

    name = scenario_name(summary["scenario"])
    return Labels(
        scenario=name,
        setting=qualified(name, world),
        agent=qualified(summary["agent"], agent),
        parameters=parameters,
        # A script has no scenario text that would show these.
        inputs=repr([summary[key] for key in ("cells", "resource_blocks", "frame_s")]),
    )
