# SPDX-License-Identifier: GPL-2.0-only
"""What a run is called, which decides the runs that it is compared and averaged with."""

import re
from collections.abc import Mapping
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


def _is_saved_agent(name: str, load: Path) -> bool:
    """Where each cell has its own agent, slicing-sim adds the cell to the name."""
    return bool(re.fullmatch(rf"{re.escape(load.stem)}(-cell\d+)?{re.escape(load.suffix)}", name))


def label_run(summary: Mapping[str, Any]) -> Labels:
    """Name a run that belongs to no campaign, so that unlike runs are never averaged."""
    changes = dict(
        _AGENT_DEFAULT.sub("Agent.", text).split("=", 1) for text in summary["overrides"]
    )
    parameters = {key: changes[key] for key in sorted(changes) if key not in NAMED_KEYS}
    agent, world = split_parameters(parameters)
    if summary["interrupted"]:
        world.append("interrupted")

    # A saved agent or a policy is listed among the data, but is no part of the world.
    own = [Path(value).name for value in summary["agent_attributes"].values()]
    data = [file for file in summary["data_files"] if Path(file["path"]).name not in own]
    flags = {k.lstrip("-"): v for k, _, v in (flag.partition("=") for flag in summary["flags"])}
    if "load" in flags:
        load = Path(flags["load"])
        agent.append(f"from {load.name}")
        data = [file for file in data if not _is_saved_agent(Path(file["path"]).name, load)]

    # A script has no scenario text that would show these.
    shape = [summary[key] for key in ("cells", "resource_blocks", "frame_s")]
    name = scenario_name(summary["scenario"])
    return Labels(
        scenario=name,
        setting=qualified(name, world),
        agent=qualified(summary["agent"], agent),
        parameters=parameters,
        inputs=repr([shape, [file["crc32"] for file in data]]),
    )
