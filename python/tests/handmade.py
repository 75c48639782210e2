# SPDX-License-Identifier: GPL-2.0-only
"""Result folders whose figures can be worked out by hand."""

import csv
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ns3_slicing.cli import main


def _write(path: Path, header: str, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def _guarded(name: str) -> str:
    return f"'{name}" if name[0] in "=+-@'" else name


def make_run(
    folder: Path,
    reward: Callable[[int], float] = lambda frame: 1.0,
    frames: int = 100,
    active: Mapping[str, range] | None = None,
    delays: Mapping[float, int] | None = None,
    slice_fields: Mapping[str, Any] | None = None,
    **fields: Any,
) -> Path:
    """In each cell, each active slice asks for 10 RBs, gets 8, uses 6 and earns `reward`."""
    active = active or {"a": range(frames)}
    cells = fields.get("cells", 1)
    rows = [
        (frame, cell, _guarded(name), 10, 8, 6, reward(frame))
        for frame in range(frames)
        for cell in range(cells)
        for name, span in active.items()
        if frame in span
    ]
    folder.mkdir(parents=True)
    _write(folder / "frames.csv", "frame,cell,slice,demand_rb,allocated_rb,used_rb,reward", rows)
    entry: dict[str, Any] = {"mean_demand_rb": 10, "mean_allocated_rb": 8, "mean_used_rb": 6}
    if delays is not None:
        counts = [(_guarded(n), "downlink", *pair) for n in active for pair in delays.items()]
        _write(folder / "delays.csv", "slice,direction,delay_ms,packets", counts)
        entry |= {"offered_packets": 1, "delivered_packets": sum(delays.values())}
        entry |= {"dropped_packets": 0, "queued_packets": 0, "drops": {"departed": 0}}
        entry |= {"offered_mbps": 2, "throughput_mbps": 1} | dict(slice_fields or {})
        entry |= {"downlink": dict(entry), "delay_bound_ms": 5, "delay_percentile": 99}
    last = frames * 4 // 5
    summary = {
        "format_version": 1,
        "scenario": "demo",
        "model": "frame",
        "agent": "static",
        "rng_seed": 1,
        "rng_run": 1,
        "frames": frames,
        "frame_s": 0.01,
        "wall_s": 1,
        "cells": 1,
        "resource_blocks": 40,
        "interrupted": False,
        "scenario_text": "",
        "notes": [],
        "flags": [],
        "overrides": [],
        "agent_attributes": {},
        "data_files": [],
        "versions": {"slicing": "0.2.0", "ns-3": "3.37", "compiler": "12"},
        "mean_reward": sum(row[-1] for row in rows) / frames,
        "mean_reward_last_fifth": sum(row[-1] for row in rows if row[0] >= last) / (frames - last),
        "slices": [
            {"name": name, "active_frames": len(span) * cells, "sla_violation_rate": i % 2}
            | {"mean_reward": sum(map(reward, span)) / len(span) if span else None}
            | entry
            for i, (name, span) in enumerate(active.items())
        ],
    }
    (folder / "summary.json").write_text(json.dumps(summary | fields))
    return folder


def report(root: Path, *options: str) -> pd.DataFrame:
    """Report on the runs below `root` into root/out, and return runs.csv."""
    assert main(["report", str(root), "--out", str(root / "out"), *options]) == 0
    return pd.read_csv(root / "out/runs.csv")
