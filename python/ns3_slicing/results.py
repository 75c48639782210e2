# SPDX-License-Identifier: GPL-2.0-only
"""A result folder of slicing-sim, reduced to what reports need."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from .errors import SlicingError
from .labels import Labels, label_run, world_of
from .tables import column_names, read_chunks, read_csv, write_csv

Floats = npt.NDArray[np.float64]

SUMMARY = "summary.json"
FRAMES = "frames.csv"
DELAYS = "delays.csv"
UES = "ues.csv"
CURVES = "curves.csv"  # frames.csv summed over bins; written by campaigns
LABELS = "labels.json"  # a run's place in its campaign

BINS = 500
PREFIXES = {"downlink": "", "uplink": "uplink_"}  # of each direction's columns
RB_COLUMNS = ["demand_rb", "allocated_rb", "used_rb"]

_SLICE = {"cell": "int64", "slice": "category"}
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    labels: Labels
    summary: Mapping[str, Any]
    curves: pd.DataFrame  # cell, slice, bin, frames, and the sums of the reward and of RB_COLUMNS
    # These two are by slice and direction.
    delays: Mapping[tuple[str, str], Floats]  # a row of rising delays in ms, and one of packets
    ues: Mapping[tuple[str, str], Floats]  # the throughput of each UE, in Mbit/s
    build: str = ""  # the code that ran, which only a campaign records

    @property
    def seed(self) -> int:
        return int(self.summary["rng_run"])

    @property
    def frames(self) -> int:
        return int(self.summary["frames"])

    @property
    def final_reward(self) -> float:
        return float(self.summary["mean_reward_last_fifth"])

    @property
    def inputs(self) -> str:
        return world_of(self.summary) + self.labels.inputs

    @property
    def version(self) -> str:
        versions = sorted(self.summary["versions"].items(), reverse=True)
        return ", ".join(f"{name} {number}" for name, number in versions if name != "compiler")

    @cached_property
    def slices(self) -> dict[str, Mapping[str, Any]]:
        return {entry["name"]: entry for entry in self.summary["slices"]}

    def ue_throughputs(self, name: str, direction: str) -> Floats:
        return self.ues.get((name, direction), np.empty(0))

    @cached_property
    def edges(self) -> Floats:
        """The first frame of each bin, then the number of frames."""
        bins = min(BINS, self.frames)
        return np.ceil(np.arange(bins + 1) * self.frames / bins)

    @cached_property
    def cumulative_reward(self) -> Floats:
        """The reward of all slices before each of `edges`."""
        sums = np.bincount(self.curves["bin"], self.curves["reward"], len(self.edges) - 1)
        return np.concatenate([[0.0], np.cumsum(sums)])

    def coarse_bins(self, most: int) -> npt.NDArray[np.int64]:
        """Return indices into `edges` that split the run into at most `most` parts."""
        bins = len(self.edges) - 1
        return np.append(np.arange(0, bins, math.ceil(bins / most)), bins)


def links_of(entry: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Yield each direction in which a slice of a summary was offered packets, with its figures."""
    for direction in PREFIXES:
        if entry.get(direction, {}).get("offered_packets"):
            yield direction, entry[direction]


def directions_of(summary: Mapping[str, Any]) -> list[str]:
    """Return the directions that carry packets, or else the downlink."""
    used = {direction for entry in summary["slices"] for direction, _ in links_of(entry)}
    return [direction for direction in PREFIXES if direction in used] or ["downlink"]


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


def _expect(found: float, expected: float, path: Path, tolerance: float = 0) -> None:
    if abs(found - expected) > tolerance:
        raise SlicingError(
            f"{path}: cut short, edited or of another run: it disagrees with {SUMMARY}"
        )


def _sums(summary: Mapping[str, Any]) -> dict[str, str]:
    """Return the columns of frames.csv that are worth reading, with their type."""
    directions = dict.fromkeys(["downlink", *directions_of(summary)])
    blocks = [PREFIXES[direction] + name for direction in directions for name in RB_COLUMNS]
    return dict.fromkeys([*blocks, "reward"], "float64")


def _rows(summary: Mapping[str, Any]) -> int:
    return sum(entry["active_frames"] for entry in summary["slices"])


def _reduce_frames(folder: Path, summary: Mapping[str, Any]) -> pd.DataFrame:
    path, frames, first = folder / FRAMES, summary["frames"], summary.get("first_frame", 0)
    parts = []
    for rows in read_chunks(path, {"frame": "int64", **_SLICE, **_sums(summary)}):
        _expect(rows["frame"].between(first, first + frames - 1).sum(), len(rows), path)
        rows["bin"] = (rows.pop("frame") - first) * min(BINS, frames) // frames
        rows.insert(0, "frames", 1)
        parts.append(rows.groupby([*_SLICE, "bin"], observed=True).sum())
    # A bin may span chunks.
    sums = pd.concat(parts).groupby(level=[*_SLICE, "bin"], observed=True, sort=False).sum()
    _expect(sums["frames"].sum(), _rows(summary), path)
    # Two runs of one scenario have as many rows, but not the same rewards.
    reward = sum(e["active_frames"] * (e["mean_reward"] or 0) for e in summary["slices"])
    _expect(sums["reward"].sum(), reward, path, 1e-6 * (1 + sums["reward"].abs().sum()))
    return sums.reset_index()


def write_curves(folder: Path) -> None:
    """Store all that a report needs of frames.csv, so that it need not be read or kept."""
    write_csv(_reduce_frames(folder, read_summary(folder)), folder / CURVES)


def _read_curves(folder: Path, summary: Mapping[str, Any]) -> pd.DataFrame:
    path = folder / CURVES
    # Release 0.1.0 kept the downlink only.
    lacking = {PREFIXES["uplink"] + name for name in RB_COLUMNS} - set(column_names(path))
    sums = {name: kind for name, kind in _sums(summary).items() if name not in lacking}
    curves = read_csv(path, {**_SLICE, "bin": "int64", "frames": "int64", **sums})
    _expect(curves["frames"].sum(), _rows(summary), path)
    return curves


def _read_delays(folder: Path, summary: Mapping[str, Any]) -> dict[tuple[str, str], Floats]:
    columns = {"slice": "category", "direction": "str", "delay_ms": "float64", "packets": "int64"}
    delivered = sum(entry.get("delivered_packets", 0) for entry in summary["slices"])
    if not delivered:
        return {}
    delays = read_csv(folder / DELAYS, columns).sort_values("delay_ms")
    _expect(delays["packets"].sum(), delivered, folder / DELAYS)
    return {
        (str(name), str(direction)): rows[["delay_ms", "packets"]].to_numpy(dtype=float).T
        for (name, direction), rows in delays.groupby(["slice", "direction"], observed=True)
    }


def _read_ues(folder: Path) -> dict[tuple[str, str], Floats]:
    if not (folder / UES).exists():  # as on the frame model, and in release 0.1.0
        return {}
    names = [p + name for p in PREFIXES.values() for name in ("throughput_mbps", "offered_packets")]
    ues = read_csv(folder / UES, {"slice": "category"} | dict.fromkeys(names, "float64"), names)
    # A UE that has no traffic in a direction is not starved there.
    return {
        (str(name), direction): rows[f"{prefix}throughput_mbps"].dropna().to_numpy()
        for direction, prefix in PREFIXES.items()
        for name, rows in ues[ues[f"{prefix}offered_packets"] != 0].groupby("slice", observed=True)
    }


def read_record(folder: Path) -> dict[str, Any]:
    """Return what a campaign noted of the run, if one made it."""
    path = folder / LABELS
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise SlicingError(f"{path}: damaged, or not written by a campaign: {error}") from error


def load_run(folder: Path) -> Run:
    summary, record = read_summary(folder), read_record(folder)
    # slicing-sim --overwrite leaves a campaign's files behind, and they describe another run.
    if record.get("summary") == summary:
        build, _, _, environment, _ = record["fingerprint"]
        labels = Labels(**record["labels"])
        if "defaults" not in summary:  # release 0.1.0
            labels = replace(labels, inputs=labels.inputs + repr(environment))
        curves = _read_curves(folder, summary)
    else:
        build, labels, curves = [], label_run(summary), _reduce_frames(folder, summary)
    delays, ues = _read_delays(folder, summary), _read_ues(folder)
    curves = curves.astype({"slice": object})
    return Run(folder, labels, summary, curves, delays, ues, " ".join(build))


def notes_of(runs: Iterable[Run]) -> list[str]:
    """Return what slicing-sim remarked on, such as a key that an agent did not use, each once."""
    return list(dict.fromkeys(note for run in runs for note in run.summary["notes"]))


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
