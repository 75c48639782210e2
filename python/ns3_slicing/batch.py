# SPDX-License-Identifier: GPL-2.0-only
"""Episodes that run in lockstep, with the user's reward and observation. It needs no Gymnasium."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .addendum import Addendum
from .errors import SlicingError, suggest
from .extension import core, whole
from .options import File, Options, Settings, absolute, agent_keys, assignments
from .pool import Pool
from .report_delay import DelayedValues
from .values import Array, Search, Values

RESET_OPTIONS = ("settings", "out", "name", "overwrite")


class Batch:
    """Write the actions into `buffers`, call `step`, and read the results from there."""

    def __init__(self, options: Options, members: int = 1, processes: int = 1) -> None:
        self.options = options
        self.members = members
        self._all = range(members)
        self._observed: tuple[int, ...] = ()  # the shape of the user's observations
        self._arguments = options.for_extension()
        self._processes = processes
        self._open()
        self.frame = 0
        self.settings: list[Settings | None] = [None] * members  # of the last reset
        self.warm_up_frames = [0] * members
        self._delayed: DelayedValues | None = None
        self._in_step = False
        self._addendum: Addendum | None = None

    def _open(self) -> None:
        search: Search = None
        if self.options.reward and self.options.agent in ("best-static", "best-margin"):
            import cloudpickle  # comes with Gymnasium

            search = cloudpickle.dumps(self.options.reward), self.options.batched
        self._pool = Pool(self._arguments, self.members, self._processes, search)
        self.layout, self.buffers = self._pool.layout, self._pool.buffers
        self._values = Values(self.layout, self.buffers, self.options.batched)

    @property
    def in_process(self) -> bool:
        return self._pool.in_process

    def close(self) -> None:
        self._pool.close()

    def reset(self, runs: Sequence[int], options: Mapping[str, Any] | None = None) -> None:
        """Begin the episodes. An option is one value for all members, or a list."""
        given = dict(options or {})
        for key in given.keys() - RESET_OPTIONS:
            raise SlicingError(f"reset() has no option {key!r}. {suggest(str(key), RESET_OPTIONS)}")

        def each(key: str) -> list[Any]:
            value = given.get(key)
            values = list(value) if isinstance(value, list | tuple) else [value] * self.members
            if len(values) != self.members:
                raise SlicingError(f"{key} has {len(values)} entries, but needs {self.members}")
            return values

        folders = [absolute(out) for out in each("out")]
        if len({folder for folder in folders if folder}) < sum(map(bool, folders)):
            raise SlicingError("each member needs a folder of its own, so out must list them")
        names = [str(name or "") for name in each("name")]
        settings = list(map(assignments, each("settings")))
        if any(map(agent_keys, each("settings"))):
            raise SlicingError(
                "the agent outlives a reset, so give its keys in the environment's own settings"
            )
        starts = list(
            zip(runs, settings, folders, names, map(bool, each("overwrite")), strict=True)
        )
        if not self._pool.is_open():
            self._pool.close()
            self._open()
        self.frame = 0
        self._addendum = Addendum(folders, self.options.reward) if any(folders) else None
        answers = self._pool.call("reset", lambda own: (starts[own.start : own.stop],))
        self.warm_up_frames = [frames for answer in answers for frames, _ in answer]
        delays = [frames for answer in answers for _, frames in answer]
        values, fields = self.buffers.values, self.layout.slice_fields
        self._delayed = DelayedValues(values, fields, delays) if any(delays) else None
        self.settings = [deepcopy(dict(own)) if own else None for own in each("settings")]
        self._in_step = False

    def step(self, with_actions: bool) -> None:
        """Run a frame. Without actions, the built-in agent decides alone."""
        self.check_not_interrupted()
        begin = core.BEGIN | (core.WITH_ACTIONS if with_actions else 0)
        reward = self.options.reward
        # Ctrl-C can strike between any two lines, so only a step that ends in order clears this.
        self._in_step = True
        try:
            self._pool.run(begin | core.CONCLUDE if reward is None else begin)
        except SlicingError:
            self._in_step = False  # the step was refused, or the extension has ended the episode
            raise
        self.frame += 1
        if reward is not None:
            try:
                self._values.pay(reward, self._all)
            except Exception:
                self._end_step(core.CONCLUDE | core.UNPAID)
                raise
        self._end_step(None if reward is None else core.CONCLUDE)

    def _end_step(self, command: int | None) -> None:
        if command is not None:
            self._pool.run(command)
        if self._delayed:
            self._delayed.advance()
        if self._addendum and self.frame == self.layout.frames:
            self._addendum.write()
        self._in_step = False

    def check_not_interrupted(self) -> None:
        if self._in_step:
            raise SlicingError("a step was interrupted, which ended the episode; call reset()")

    @property
    def paid_team(self) -> bool:
        """Whether the user's reward of the last frame was one number."""
        return self._values.paid_team

    def _table(self, delayed: bool) -> list[Array]:
        return self._delayed.table if delayed and self._delayed else self.buffers.values

    def info(self, member: int, delayed: bool = True) -> dict[str, Any]:
        return self._values.of_member(self._table(delayed), member)

    def infos(self, delayed: bool = True) -> dict[str, Any]:
        """Return the info of all members, who have the first axis."""
        return self._values.of_members(self._table(delayed), self._all)

    def observations(self) -> NDArray[np.float32]:
        if self.options.observation is None:
            return self.buffers.observations.copy()
        function, seen = self.options.observation, self.buffers.seen
        own = self._values.apply("observation", function, seen, self._all)
        self._observed = self._observed or own.shape
        if own.shape != self._observed:
            raise SlicingError(
                f"the observation function returned the shape {own.shape[1:]}, but at first "
                f"{self._observed[1:]}"
            )
        return own.astype(np.float32)

    def act(self) -> None:
        """Write the actions that the built-in agents will take into the buffer."""
        self.check_not_interrupted()
        self._pool.call("act")

    def change(self, settings: Settings, cells: Sequence[int] | None) -> None:
        self.check_not_interrupted()
        if cells is not None and (np.ndim(cells) != 1 or len(cells) == 0):
            raise SlicingError(f"cells is {cells!r}, but must list cells, or be None for all")
        last = self.layout.cells - 1
        numbers = [] if cells is None else [whole("a cell", cell, 0, last) for cell in cells]
        texts = assignments(settings)
        self._pool.call("change", lambda _: (texts, numbers))
        if self._addendum:
            self._addendum.add_change(self.frame, texts, numbers)

    def save(self, file: File) -> None:
        """Save the built-in agents of the only member."""
        if not self._pool.is_open():
            raise SlicingError("closing the environment discarded its agent; save before that")
        self._pool.call("save", lambda _: (absolute(file),))
