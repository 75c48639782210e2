# SPDX-License-Identifier: GPL-2.0-only
"""A result folder of slicing-sim, reduced to what reports need."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from .errors import SlicingError
from .tables import read_csv, write_csv

Floats = npt.NDArray[np.float64]

SUMMARY = "summary.json"
FRAMES = "frames.csv"
DELAYS = "delays.csv"
CURVES = "curves.csv"  # frames.csv summed over bins; written by campaigns
LABELS = "labels.json"  # a run's place in its campaign

BINS = 500
QUANTITIES = ["demand_rb", "allocated_rb", "used_rb", "reward"]

_SLICE = {"cell": "category", "slice": "category"}
_SUMS = dict.fromkeys(QUANTITIES, "float64")
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Labels:
    """What a run is called. Runs of one `setting` are compared; those of one `agent`, averaged."""

    scenario: str
    setting: str
    agent: str
    stage: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)
    inputs: str = ""  # what runs of one setting must share, though its name does not show it


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    labels: Labels
    summary: Mapping[str, Any]
    curves: pd.DataFrame  # cell, slice, bin, frames, and the sum of each of QUANTITIES
    delays: pd.DataFrame  # slice, delay_ms, packets

    @property
    def seed(self) -> int:
        return int(self.summary["rng_run"])

    @property
    def frames(self) -> int:
        return int(self.summary["frames"])

    @property
    def inputs(self) -> str:
        return repr([self.summary["scenario_text"], self.summary["rng_seed"], self.labels.inputs])

    @property
    def edges(self) -> Floats:
        """The first frame of each bin, then the number of frames."""
        bins = min(BINS, self.frames)
        return np.ceil(np.arange(bins + 1) * self.frames / bins)

    @property
    def cumulative_reward(self) -> Floats:
        """The reward of all slices before each of `edges`."""
        sums = np.bincount(self.curves["bin"], self.curves["reward"], len(self.edges) - 1)
        return np.concatenate([[0.0], np.cumsum(sums)])

    def coarse_bins(self, most: int) -> npt.NDArray[np.int64]:
        """Return indices into `edges` that split the run into at most `most` parts."""
        bins = len(self.edges) - 1
        return np.append(np.arange(0, bins, math.ceil(bins / most)), bins)


def read_summary(folder: Path) -> dict[str, Any]:
    path = folder / SUMMARY
    try:
        summary = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise SlicingError(f"{path}: damaged, or not written by slicing-sim: {error}") from error
    if summary.get("format_version") != FORMAT_VERSION or "slices" not in summary:
        raise SlicingError(f"{path}: not a summary of slicing-sim in format {FORMAT_VERSION}")
    if summary["frames"] < 1:
        raise SlicingError(f"{path}: the run has no frames")
    return summary


def _expect(found: int, expected: int, path: Path) -> None:
    if found != expected:
        raise SlicingError(f"{path}: cut short or edited: it disagrees with {SUMMARY}")


def _rows(summary: Mapping[str, Any]) -> int:
    return sum(entry["active_frames"] for entry in summary["slices"])


def _reduce_frames(folder: Path, summary: Mapping[str, Any]) -> pd.DataFrame:
    path, frames = folder / FRAMES, summary["frames"]
    rows = read_csv(path, {"frame": "int64", **_SLICE, **_SUMS})
    _expect(len(rows), _rows(summary), path)
    # A script that leaves out a warm-up records from a later frame than 0.
    first = rows["frame"].to_numpy().max(initial=frames - 1) - (frames - 1)
    rows = rows.assign(bin=(rows["frame"] - first) * min(BINS, frames) // frames, frames=1)
    groups = rows.groupby(["cell", "slice", "bin"], observed=True)
    return pd.DataFrame(groups[["frames", *QUANTITIES]].sum()).reset_index()


def write_curves(folder: Path) -> None:
    """Store all that a report needs of frames.csv, so that it need not be read or kept."""
    write_csv(_reduce_frames(folder, read_summary(folder)), folder / CURVES)


def _own_labels(summary: Mapping[str, Any]) -> Labels:
    """Name a run that belongs to no campaign, so that unlike runs are never averaged."""
    flags = {k.lstrip("-"): v for k, _, v in (flag.partition("=") for flag in summary["flags"])}
    parameters = dict(change.split("=", 1) for change in summary["overrides"])
    for flag, value in flags.items():
        if "::" in flag:  # an attribute's default, such as ns3::slicing::Dqn::Gamma
            attribute = flag.rpartition("::")[2]
            is_agents = attribute in summary["agent_attributes"]
            parameters[f"Agent.{attribute}" if is_agents else flag] = value
    # The summary has the model, the length and the agent, however they were chosen.
    parameters = {
        key: value
        for key, value in sorted(parameters.items())
        if key not in ("Run.Model", "Run.Frames", "Agent.Type")
    }
    name = scenario_name(summary["scenario"])
    agent, world = split_parameters(parameters)
    # A saved agent or a policy is listed among the data, but is no part of the world.
    own = [Path(value).name for value in summary["agent_attributes"].values()]
    data = [file for file in summary["data_files"] if Path(file["path"]).name not in own]
    if load := flags.get("load"):
        agent.append(f"from {Path(load).name}")
        data = [file for file in data if not Path(file["path"]).stem.startswith(Path(load).stem)]
    if summary["interrupted"]:
        world.append("interrupted")
    return Labels(
        scenario=name,
        setting=qualified(name, world),
        agent=qualified(summary["agent"], agent),
        parameters=parameters,
        inputs=" ".join(file["crc32"] for file in data),
    )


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


def load_run(folder: Path) -> Run:
    summary = read_summary(folder)
    # slicing-sim --overwrite leaves a campaign's files behind, and they describe another run.
    record = folder / LABELS
    stored = json.loads(record.read_bytes()) if record.exists() else {}
    if stored.get("summary") == summary:
        labels = Labels(**stored["labels"])
        columns = {**_SLICE, "bin": "int64", "frames": "int64", **_SUMS}
        curves = read_csv(folder / CURVES, columns)
        _expect(curves["frames"].sum(), _rows(summary), folder / CURVES)
    else:
        labels = _own_labels(summary)
        curves = _reduce_frames(folder, summary)
    delays = pd.DataFrame({"slice": [], "delay_ms": [], "packets": []})
    if delivered := sum(entry.get("delivered_packets", 0) for entry in summary["slices"]):
        columns = {"slice": "category", "delay_ms": "float64", "packets": "int64"}
        delays = read_csv(folder / DELAYS, columns)
        _expect(delays["packets"].sum(), delivered, folder / DELAYS)
    return Run(folder, labels, summary, curves.astype({"cell": str, "slice": str}), delays)


def find_runs(folders: Iterable[Path]) -> list[Path]:
    """Return each run at or below `folders` once. Hidden folders hold unfinished work."""
    found: dict[Path, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise SlicingError(f"{folder}: no such folder")
        runs = [
            path.parent
            for path in sorted(folder.rglob(SUMMARY))
            if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        ]
        if not runs:
            raise SlicingError(f"{folder}: no finished run: there is no {SUMMARY} in or below it")
        found |= {run.resolve(): run for run in runs}
    return list(found.values())
