# SPDX-License-Identifier: GPL-2.0-only
"""Delay distributions in which a lost packet is later than any that arrived."""

import math
from dataclasses import dataclass

import numpy as np

from ..results import Floats, Run, links_of

TAIL_PACKETS = 10  # how many must rank beyond a percentile for it to be more than chance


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
        # As a float, 99.9 is slightly too large, which would move a whole rank up by one.
        rank = math.ceil(percent * self.total / 100 * (1 - 1e-15))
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


def slice_delays(run: Run) -> list[Delays]:
    """Return the delays of each slice, in each direction in which it was offered packets."""
    bins = dict(iter(run.delays.groupby(["slice", "direction"], observed=True)))
    result = []
    for entry in run.summary["slices"]:
        for direction, link in links_of(entry):
            rows = bins.get((entry["name"], direction), run.delays[:0]).sort_values("delay_ms")
            result.append(
                Delays(
                    entry["name"],
                    direction,
                    bound_ms=entry["delay_bound_ms"],
                    sla_percentile=entry["delay_percentile"],
                    delay_ms=rows["delay_ms"].to_numpy(dtype=float),
                    packets=rows["packets"].to_numpy(dtype=float),
                    # The packets of a UE or a slice that has left are excused, as in the SLA.
                    lost=link["dropped_packets"] - link["drops"]["departed"],
                    queued=link["queued_packets"],
                )
            )
    return result
