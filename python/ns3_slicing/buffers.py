# SPDX-License-Identifier: GPL-2.0-only
"""The arrays through which environments take actions and give results, in any process."""

import math
import mmap
import os
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .extension import core


class Part(NamedTuple):
    """A part of an action, such as the shares or the schedulers."""

    name: str
    per: str  # "cell", "slice" or "ue"
    shape: tuple[int, ...]
    low: float
    high: float
    whole: bool

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Layout:
    """What core.Environment.describe says of a scenario."""

    slice_names: list[str]
    cells: int
    rows: int
    frames: int
    frame_s: float
    ue_cells: list[int]
    ue_slices: list[int]
    part_list: list[tuple[str, str, int, float, float, bool]]
    slice_fields: list[str]
    ue_fields: list[str]
    shares_process: bool

    @property
    def by_cell(self) -> tuple[int, ...]:
        return (self.cells,) if self.cells > 1 else ()

    @property
    def parts(self) -> list[Part]:
        def shape(per: str, width: int) -> tuple[int, ...]:
            by_slice = (*self.by_cell, width * self.rows)
            return {"cell": self.by_cell, "slice": by_slice, "ue": (len(self.ue_cells),)}[per]

        return [
            Part(name, per, shape(per, width), low, high, whole)
            for name, per, width, low, high, whole in self.part_list
        ]


class Buffers:
    """Each array has a first axis for the member."""

    def __init__(self, layout: Layout, members: int, file: int | None) -> None:
        """`file` is the descriptor of memory that other processes share, if there are any."""
        slices = (*layout.by_cell, layout.rows)
        slice_values = ((len(layout.slice_fields), *slices), np.float64)
        ue_values = ((len(layout.ue_fields), len(layout.ue_cells)), np.float64)
        forms: list[tuple[tuple[int, ...], DTypeLike]] = [
            ((sum(part.size for part in layout.parts),), np.float64),
            ((*layout.by_cell, layout.rows * len(core.OBSERVATION_COLUMNS)), np.float32),
            ((), np.float64),
            (slices, np.float64),
            *(slice_values, ue_values) * 2,
        ]
        starts = [0]
        for shape, kind in forms:
            size = members * math.prod(shape) * np.dtype(kind).itemsize
            starts.append(starts[-1] + size - size % -64)
        if file is not None:
            os.ftruncate(file, starts[-1])
        memory = bytearray(starts[-1]) if file is None else mmap.mmap(file, starts[-1])
        self._arrays: list[NDArray[Any]] = [
            np.ndarray((members, *shape), kind, memory, start)
            for (shape, kind), start in zip(forms, starts, strict=False)
        ]
        self.actions, self.observations, self.rewards, self.slice_rewards = self._arrays[:4]
        # For slices and for UEs: the frame that has ended, and the reports that have arrived.
        self.values, self.seen = self._arrays[4:6], self._arrays[6:]

    def rows(self, members: range) -> list[NDArray[Any]]:
        return [array[members.start : members.stop] for array in self._arrays]
