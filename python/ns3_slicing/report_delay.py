# SPDX-License-Identifier: GPL-2.0-only
"""Holds the info of a step back for as long as the controller's ReportDelay holds its report."""

from collections import deque
from collections.abc import Sequence

from .values import Array


class DelayedValues:
    """`table` has each member's values of so many steps ago, and until then those of the reset."""

    def __init__(self, values: list[Array], fields: list[str], frames: Sequence[int]) -> None:
        self._values = values
        self._frames = frames
        # The extension takes this field from the reports that have arrived already.
        self._asking = [place for place, name in enumerate(fields) if name == "asking"]
        self._past = deque([self._copy()], maxlen=max(frames) + 1)
        self.table = self._copy()

    def _copy(self) -> list[Array]:
        return [array.copy() for array in self._values]

    def advance(self) -> None:
        """Take in the frame that has just ended."""
        self._past.appendleft(self._copy())
        for member, frames in enumerate(self._frames):
            arrived = self._past[min(frames, len(self._past) - 1)]
            for array, earlier in zip(self.table, arrived, strict=True):
                array[member] = earlier[member]
        self.table[0][:, self._asking] = self._values[0][:, self._asking]
