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
_SUMMARY_KEYS = (
    "scenario",
    "model",
    "agent",
    "rng_run",
    "frames",
    "frame_s",
    "mean_reward",
    "mean_reward_last_fifth",
    "simulated_s",
    "wall_s",
    "slices",
)


@dataclass(frozen=True)
class Labels:
    """What a run is called. Runs of one `setting` are compared; those of one `agent`, averaged."""

    scenario: str
    setting: str
    agent: str
    stage: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)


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
    if missing := [key for key in _SUMMARY_KEYS if key not in summary]:
        raise SlicingError(f"{path}: not written by slicing-sim: it has no '{missing[0]}'")
    if summary["frames"] < 1:
        raise SlicingError(f"{path}: the run has no frames")
    return summary


def _slice_names(summary: Mapping[str, Any]) -> list[str]:
    return [entry["name"] for entry in summary["slices"]]


def _reduce_frames(folder: Path, summary: Mapping[str, Any]) -> pd.DataFrame:
    path, frames = folder / FRAMES, summary["frames"]
    rows = read_csv(path, {"frame": "int64", **_SLICE, **_SUMS}, _slice_names(summary))
    rows = rows[rows["frame"] < frames]
    # The tolerance allows for the few digits that the file holds.
    error = abs(rows["reward"].sum() - summary["mean_reward"] * frames)
    if error > 1e-4 * rows["reward"].abs().sum() + 1e-6 * len(rows):
        raise SlicingError(f"{path}: cut short or edited: its rewards disagree with {SUMMARY}")
    rows = rows.assign(bin=rows["frame"] * min(BINS, frames) // frames, frames=1)
    groups = rows.groupby(["cell", "slice", "bin"], observed=True)
    return groups[["frames", *QUANTITIES]].sum().reset_index()


def write_curves(folder: Path) -> None:
    """Store all that a report needs of frames.csv, so that it need not be read or kept."""
    write_csv(_reduce_frames(folder, read_summary(folder)), folder / CURVES)


def _own_labels(summary: Mapping[str, Any]) -> Labels:
    """Name a run that belongs to no campaign, so that unlike runs are never averaged."""
    parameters = dict(change.split("=", 1) for change in summary.get("set", []))
    name = Path(summary["scenario"]).name.removesuffix(".toml")
    agent, world = split_parameters(parameters)
    if summary.get("learn") is False:
        agent.append("frozen")
    if summary.get("load"):
        agent.append(f"from {Path(summary['load']).name}")
    if summary.get("interrupted"):
        world.append("interrupted")
    return Labels(
        scenario=name,
        setting=qualified(name, world),
        agent=qualified(summary["agent"], agent),
        parameters=parameters,
    )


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
    names = _slice_names(summary)
    # slicing-sim --overwrite leaves a campaign's files behind, and they describe another run.
    record = folder / LABELS
    stored = json.loads(record.read_bytes()) if record.exists() else {}
    if stored.get("summary") == summary:
        labels = Labels(**stored["labels"])
        columns = {**_SLICE, "bin": "int64", "frames": "int64", **_SUMS}
        curves = read_csv(folder / CURVES, columns, names)
    else:
        labels = _own_labels(summary)
        curves = _reduce_frames(folder, summary)
    delays = pd.DataFrame({"slice": [], "delay_ms": [], "packets": []})
    if any(entry.get("delivered_packets") for entry in summary["slices"]):
        columns = {"slice": "category", "delay_ms": "float64", "packets": "int64"}
        delays = read_csv(folder / DELAYS, columns, names)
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
