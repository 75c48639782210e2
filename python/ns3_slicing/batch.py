# SPDX-License-Identifier: GPL-2.0-only
"""Episodes that run in lockstep, with the user's reward and observation. It needs no Gymnasium."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import SlicingError, suggest
from .extension import core, whole
from .options import File, Function, Info, Options, Settings, absolute, assignments
from .pool import Pool

RESET_OPTIONS = ("settings", "out", "name", "overwrite")


class _Values(Info):
    """The argument of a user's function."""

    def __missing__(self, name: str) -> NoReturn:
        if name in core.FIELDS:
            raise KeyError(f"{name!r} is not measured; list it in info=[...], or give info='all'")
        raise KeyError(f"there is no field {name!r}. {suggest(str(name), core.FIELDS)}")


def _numbers(role: str, result: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(result)
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise SlicingError(f"the {role} function returned {result!r}, but must give finite numbers")
    return array.astype(np.float64, copy=False)


class Batch:
    """Write the actions into `buffers`, call `step`, and read the results from there."""

    def __init__(self, options: Options, members: int = 1, processes: int = 1) -> None:
        self.options = options
        self.members = members
        self._arguments = options.for_extension()
        self._processes = processes
        self._open()
        self.frame = 0

    def _open(self) -> None:
        self._pool = Pool(self._arguments, self.members, self._processes)
        self.layout, self.buffers = self._pool.layout, self._pool.buffers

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
        settings = map(assignments, each("settings"))
        starts = list(
            zip(runs, settings, folders, names, map(bool, each("overwrite")), strict=True)
        )
        if not self._pool.is_open():
            self._pool.close()
            self._open()
        self.frame = 0
        self._pool.call("reset", lambda own: (starts[own.start : own.stop],))

    def step(self, with_actions: bool) -> None:
        """Run a frame. Without actions, the built-in agent decides alone."""
        begin = core.BEGIN | (core.WITH_ACTIONS if with_actions else 0)
        if self.options.reward is None:
            self._pool.run(begin | core.CONCLUDE)
            self.frame += 1
            return
        self._pool.run(begin)
        self.frame += 1
        try:
            self._pay(self._apply("reward", self.options.reward, self.buffers.values))
        except BaseException:
            self._pool.run(core.CONCLUDE | core.UNPAID)
            raise
        self._pool.run(core.CONCLUDE)

    def _pay(self, rewards: NDArray[np.float64]) -> None:
        by_slice = self.buffers.slice_rewards
        if rewards.shape == by_slice.shape:
            by_slice[...] = rewards
            self.buffers.rewards[...] = np.nan  # for the extension to add up
        elif rewards.shape == (self.members,):
            self.buffers.rewards[...] = rewards
        else:
            raise SlicingError(
                f"the reward function returned the shape {rewards.shape[1:]}, but must give one "
                f"number, or one for each slice in the shape {by_slice.shape[1:]}"
            )

    def _apply(
        self, role: str, function: Function, values: list[NDArray[np.float64]]
    ) -> NDArray[np.float64]:
        """Return the function's results, with a first axis for the member."""
        if self.options.batched:
            result = _numbers(role, function(_Values(self._all(values))))
            if result.shape[:1] != (self.members,):
                raise SlicingError(f"a batched {role} function must keep the member's first axis")
            return result
        results = [function(_Values(self._one(values, k))) for k in range(self.members)]
        return np.stack([_numbers(role, result) for result in results])

    def _one(self, values: list[NDArray[np.float64]], member: int) -> dict[str, Any]:
        info = dict(zip(self.layout.slice_fields, values[0][member].copy(), strict=False))
        if self.layout.ue_fields:
            info.update(zip(self.layout.ue_fields, values[1][member].copy(), strict=False))
        return info

    def _all(self, values: list[NDArray[np.float64]]) -> dict[str, Any]:
        info = dict(zip(self.layout.slice_fields, values[0].copy().swapaxes(0, 1), strict=False))
        if self.layout.ue_fields:
            info.update(zip(self.layout.ue_fields, values[1].copy().swapaxes(0, 1), strict=False))
        return info

    def info(self, member: int) -> dict[str, Any]:
        return self._one(self.buffers.values, member)

    def infos(self) -> dict[str, Any]:
        """Return the info of all members, who have the first axis."""
        return self._all(self.buffers.values)

    def observations(self) -> NDArray[np.float32]:
        if self.options.observation is None:
            return self.buffers.observations.copy()
        own = self._apply("observation", self.options.observation, self.buffers.seen)
        return own.astype(np.float32)

    def act(self) -> None:
        """Write the actions that the built-in agents will take into the buffer."""
        self._pool.call("act")

    def change(self, settings: Settings, cells: Sequence[int] | None) -> None:
        numbers = [whole("a cell", cell, 0, self.layout.cells - 1) for cell in cells or []]
        texts = assignments(settings)
        self._pool.call("change", lambda _: (texts, numbers))

    def save(self, file: File) -> None:
        """Save the built-in agents of the only member."""
        self._pool.call("save", lambda _: (absolute(file),))
