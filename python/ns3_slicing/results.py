# SPDX-License-Identifier: GPL-2.0-only
"""A result folder of slicing-sim, reduced to what reports need."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from .errors import SlicingError
from .labels import Labels, label_run
from .tables import read_chunks, read_csv, write_csv

Floats = npt.NDArray[np.float64]

SUMMARY = "summary.json"
FRAMES = "frames.csv"
DELAYS = "delays.csv"
CURVES = "curves.csv"  # frames.csv summed over bins; written by campaigns
LABELS = "labels.json"  # a run's place in its campaign

BINS = 500
QUANTITIES = ["demand_rb", "allocated_rb", "used_rb", "reward"]

_SLICE = {"cell": "int64", "slice": "category"}
_SUMS = dict.fromkeys(QUANTITIES, "float64")
FORMAT_VERSION = 1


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
    def final_reward(self) -> float:
        return float(self.summary["mean_reward_last_fifth"])

    @property
    def inputs(self) -> str:
        return repr([self.summary["scenario_text"], self.summary["rng_seed"], self.labels.inputs])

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
    path, frames, first = folder / FRAMES, summary["frames"], summary.get("first_frame", 0)
    parts = []
    for rows in read_chunks(path, {"frame": "int64", **_SLICE, **_SUMS}):
        _expect(rows["frame"].between(first, first + frames - 1).sum(), len(rows), path)
        rows["bin"] = (rows.pop("frame") - first) * min(BINS, frames) // frames
        rows.insert(0, "frames", 1)
        parts.append(rows.groupby([*_SLICE, "bin"], observed=True).sum())
    # A bin may span chunks.
    sums = pd.concat(parts).groupby(level=[*_SLICE, "bin"], observed=True, sort=False).sum()
    _expect(sums["frames"].sum(), _rows(summary), path)
    return sums.reset_index()


def write_curves(folder: Path) -> None:
    """Store all that a report needs of frames.csv, so that it need not be read or kept."""
    write_csv(_reduce_frames(folder, read_summary(folder)), folder / CURVES)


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
        labels = label_run(summary)
        curves = _reduce_frames(folder, summary)
    delays = pd.DataFrame({"slice": [], "delay_ms": [], "packets": []})
    if delivered := sum(entry.get("delivered_packets", 0) for entry in summary["slices"]):
        columns = {"slice": "category", "delay_ms": "float64", "packets": "int64"}
        delays = read_csv(folder / DELAYS, columns)
        _expect(delays["packets"].sum(), delivered, folder / DELAYS)
    return Run(folder, labels, summary, curves.astype({"slice": object}), delays)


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
