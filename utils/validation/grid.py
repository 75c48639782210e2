# SPDX-License-Identifier: GPL-2.0-only
"""The points at which the fast cell is compared with 5G-LENA, and their scenarios."""

import itertools
from dataclasses import dataclass, replace

from runs import table

RBS = 60
PAYLOAD = 500
HEADERS = 28
UES = 2  # in each slice
START_S = 0.1  # when 5G-LENA's UEs have connected
FRAMES = 210
DIRECTIONS = ("Downlink", "Uplink")

# Bits per resource element, from table 5.1.3.1-1 of TS 38.214.
EFFICIENCY = {5: 0.7402, 10: 1.3281, 16: 2.5703, 22: 3.9023, 28: 5.5547}
ELEMENTS = 132


@dataclass(frozen=True)
class Point:
    """Two slices under isolation, each offering `load` times what its RBs carry at the MCS."""

    direction: str = "Downlink"
    load: float = 1
    mcs: int = 16
    numerology: int = 1
    quota: int = RBS // 2  # of the first slice
    pattern: str = "FDD"
    distance: int = 0  # if set, the MCS adapts and blocks fail, and `mcs` only sets the traffic
    calibration: bool = False

    @property
    def name(self) -> str:
        link = f"{self.distance}m" if self.distance else f"mcs{self.mcs}"
        return (
            f"{self.direction}-{link}-mu{self.numerology}-{self.pattern}-{self.quota}-{self.load}"
        )

    @property
    def quotas(self) -> tuple[int, int]:
        return self.quota, RBS - self.quota

    def rate(self, quota: int) -> int:
        """Return the payload of one UE in bit/s."""
        letters = "DS" if self.direction == "Downlink" else "U"
        carrying = sum(slot in letters for slot in self.pattern) / len(self.pattern)
        slots = 1000 * (1 << self.numerology) * (1 if self.pattern == "FDD" else carrying)
        capacity = EFFICIENCY[self.mcs] * ELEMENTS * quota * slots
        return round(self.load * capacity / UES * PAYLOAD / (PAYLOAD + HEADERS))

    def scenario(self, matched: dict[str, object]) -> str:
        """Return the TOML text, with the matched settings in its [Cell] table."""
        cell = matched | {
            "ResourceBlocks": RBS,
            "Numerology": self.numerology,
            "Pattern": self.pattern,
            "ProcessingCapacity": 0,
            "TxPower": 23,
        }
        if not self.distance:
            cell |= {"Mcs": self.mcs, "Bler": 0}
        if self.pattern != "FDD":
            cell |= {"ControlSymbols": 1, "SpecialSlot": "13:0:1"}
        text = table("Run", {"Frames": FRAMES}) + table("Agent", {"Type": "static"})
        text += table("Cell", cell)
        for name, quota in zip("ab", self.quotas, strict=True):
            text += f"""[[Slice]]
Name = "{name}"
MinRb = {quota}
QueueLimit = 20000
Ues = {{ Count = {UES}, Distance = {self.distance or 100}, Start = "{START_S}s" }}
[Slice.Traffic]
Direction = "{self.direction}"
PacketSize = {PAYLOAD}
DataRate = "{self.rate(quota)}bps"
Arrivals = "Poisson"
"""
        return text


def points() -> list[Point]:
    fixed = [
        Point(calibration=True),
        Point(mcs=5, quota=20),
        Point(mcs=28, quota=20),
        Point(mcs=22, numerology=0, quota=20),
        Point(mcs=10, numerology=2),
        Point(mcs=22, quota=10),
        Point(pattern="DDDSU"),
    ]
    adaptive = [
        Point(distance=1000, mcs=16, calibration=True),
        Point(distance=500, mcs=22),
        Point(distance=1500, mcs=16),
        Point(distance=3000, mcs=10),
    ]
    return [
        replace(point, direction=direction, load=load)
        for bases, loads in ((fixed, (0.3, 0.8, 1.3)), (adaptive, (0.2, 2)))
        for point, direction, load in itertools.product(bases, DIRECTIONS, loads)
    ]
