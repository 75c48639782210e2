# SPDX-License-Identifier: GPL-2.0-only
"""The module's agents, for a cell that another simulator plays."""

import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from .errors import SlicingError
from .extension import LAST_RUN, core, whole
from .names import Value, value_text


@dataclass(frozen=True, slots=True)
class Cell:
    """What there is to allocate. A resource of which there is 0 is not allocated."""

    downlink_rb: int  # per slot
    uplink_rb: int = 0
    _: KW_ONLY
    frame_s: float = 0.01  # the time between decisions
    sla_frames: int = 1  # the window over which SLAs are judged
    downlink_slots: float = 1  # the share of slots that carry the direction, under TDD
    uplink_slots: float = 1
    queues: bool = True  # demand that is not served waits for later frames
    lends: bool = False  # a slice may be served beyond its quota
    processing: float = 0  # in multiples of what the full band needs
    tie_processing: bool = False  # processing follows the share of RBs
    buffer_bytes: int = 0
    backhaul_bps: int = 0


@dataclass(slots=True)
class Link:
    """A slice's frame in one direction. RB figures are per slot."""

    demand_rb: float  # needed for the frame's arrivals
    used_rb: float
    _: KW_ONLY
    backlog_rb: float = 0  # would clear the backlog in one frame
    backlog_bytes: float = 0
    bytes_per_rb: float = 0  # the channel's quality
    satisfaction: float | None = None  # served over waiting; by default from the RB figures
    delay: float = 0  # the mean, in seconds
    offered_bytes: int | None = None  # give both or neither; by default from the RB figures
    served_bytes: int | None = None
    offered_packets: int = 0
    delivered_packets: int = 0
    dropped_packets: int = 0
    due_packets: int = 0  # their delay bound ran out in this frame
    late_packets: int = 0  # of those, the ones that were not delivered in time
    # The standing against the SLA, over its window.
    late_ratio: float = 0
    loss_ratio: float = 0
    rate_ratio: float = 1
    delay_missed: bool = False
    rate_missed: bool = False
    loss_missed: bool = False


@dataclass(slots=True)
class Report:
    """A slice's frame. A direction that is left out was idle."""

    reward: float
    downlink: Link | None = None
    uplink: Link | None = None
    _: KW_ONLY
    # What `reward` has had taken off, if it has such parts. The rest counts as the fee.
    rb_penalty: float = 0
    delay_penalty: float = 0
    cost: float = 0  # the price of the resources reserved
    used_processing: float = 0  # shares of the cell's capacity
    used_buffer: float = 0
    used_backhaul: float = 0
    ues: int = 0


class Quota(NamedTuple):
    """What a slice holds for a frame: RBs per slot, and shares from 0 to 1."""

    downlink_rb: int
    uplink_rb: int
    processing: float
    buffer: float
    backhaul: float


def _texts(attributes: Mapping[str, Value]) -> dict[str, str]:
    return {name: value_text(value) for name, value in attributes.items()}


class Agent:
    """An agent with its controller. Call decide and observe by turns, once a frame."""

    def __init__(self, name: str, cell: Cell, *, seed: int = 1, **attributes: Value) -> None:
        """`name` is as for --agent, `seed` as RngRun, and `attributes` are the agent's."""
        run = whole("seed", seed, 0, LAST_RUN)
        self._driver = core.Driver(name, _texts(attributes), run, cell)

    def add_slice(self, name: str, **attributes: Value) -> None:
        """Add a slice with attributes such as Service, MinRb and DelayBound. It arrives at once."""
        self._driver.add_slice(_texts({**attributes, "Name": name}))

    def leave(self, name: str) -> None:
        """Take a slice out from the next decision on."""
        self._driver.set_present(name, False)

    def arrive(self, name: str) -> None:
        """Bring a slice back from the next decision on."""
        self._driver.set_present(name, True)

    def decide(self) -> dict[str, Quota]:
        """Begin a frame. Return feasible quotas for the slices that are present."""
        return {name: Quota(*quota) for name, quota in self._driver.decide().items()}

    def observe(self, reports: Mapping[str, Report]) -> None:
        """End the frame, and learn. Reports that are refused change nothing."""
        for name, report in reports.items():
            if not isinstance(report, Report):
                raise SlicingError(f"slice '{name}': {report!r} is not a Report")
        self._driver.observe(dict(reports))

    def reset(self) -> None:
        """Begin a new episode with all slices present. What has been learnt stays."""
        self._driver.reset()

    def freeze(self, frozen: bool = True) -> None:
        """A frozen agent neither learns nor explores."""
        self._driver.set("Learn", value_text(not frozen))

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the file that slicing-sim's --save would, replacing any that is there."""
        self._driver.save(os.fsencode(file))

    def load(self, file: str | os.PathLike[str]) -> None:
        self._driver.load(os.fsencode(file))
