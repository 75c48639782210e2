# SPDX-License-Identifier: GPL-2.0-only
"""Delay distributions in which a lost packet is later than any that arrived."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..results import Floats, Run, links_of

TAIL_PACKETS = 10  # how many must rank beyond a percentile for it to be more than chance


def nearest_rank(percent: float, count: int) -> int:
    # As a float, 99.9 is slightly too large, which would move a whole rank up by one.
    return math.ceil(percent * count / 100 * (1 - 1e-15))


@dataclass(frozen=True, eq=False)
class Delays:
    """The packets of one slice, in one direction, in all cells."""

    name: str
    direction: str
    bound_ms: float
    sla_percentile: float
    delay_ms: Floats  # rising
    packets: Floats
    lost: int
    queued: int

    @property
    def total(self) -> int:
        return int(self.packets.sum()) + self.lost

    def later_than(self) -> Floats:
        """Return the share of packets that took longer than each of `delay_ms`, or were lost."""
        return (self.total - np.cumsum(self.packets)) / self.total

    def percentile(self, percent: float) -> float:
        """Return the nearest-rank percentile, as in summary.json; inf if it is a lost packet."""
        if not self.total:
            return math.nan
        rank = nearest_rank(percent, self.total)
        index = int(np.searchsorted(np.cumsum(self.packets), rank))
        return float(self.delay_ms[index]) if index < len(self.delay_ms) else math.inf

    def doubt(self, percent: float) -> str:
        """Return why the packets do not support a percentile; nothing if they do."""
        tail = 1 - percent / 100
        needed = math.ceil(round(TAIL_PACKETS / tail, 3)) if tail > 0 else 1
        if self.total < needed:
            return f"too few packets for p{percent:g}: {self.total:,} of the {needed:,} needed"
        if self.queued > tail * (self.total + self.queued):
            return f"{self.queued:,} packets still queued could change p{percent:g}"
        return ""


def link_delays(run: Run, name: str, direction: str) -> Delays:
    entry = run.slices[name]
    delay_ms, packets = run.delays.get((name, direction), np.empty((2, 0)))
    return Delays(
        name,
        direction,
        bound_ms=entry["delay_bound_ms"],
        sla_percentile=entry["delay_percentile"],
        delay_ms=delay_ms,
        packets=packets,
        # The packets of a UE or a slice that has left are excused, as in the SLA.
        lost=entry[direction]["dropped_packets"] - entry[direction]["drops"]["departed"],
        queued=entry[direction]["queued_packets"],
    )


def slice_delays(run: Run) -> list[Delays]:
    """Return the delays of each slice, in each direction in which it was offered packets."""
    return [
        link_delays(run, name, direction)
        for name, entry in run.slices.items()
        for direction, _ in links_of(entry)
    ]


def pool(runs: Sequence[Delays]) -> Delays:
    """Return the packets of several runs as one distribution."""
    delay_ms, bins = np.unique(np.concatenate([d.delay_ms for d in runs]), return_inverse=True)
    packets = np.bincount(bins, np.concatenate([d.packets for d in runs])).astype(float)
    lost, queued = sum(d.lost for d in runs), sum(d.queued for d in runs)
    return replace(runs[0], delay_ms=delay_ms, packets=packets, lost=lost, queued=queued)
