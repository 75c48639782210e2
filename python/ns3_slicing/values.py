# SPDX-License-Identifier: GPL-2.0-only
"""The raw values as dicts of arrays, and the user's functions of them."""

import pickle
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .buffers import Buffers, Layout
from .errors import SlicingError, suggest
from .extension import core
from .options import Function, Info

Array = NDArray[np.float64]
Search = tuple[bytes, bool] | None


class _Argument(Info):
    def __missing__(self, name: str) -> NoReturn:
        if name in core.FIELDS:
            raise KeyError(f"{name!r} is not measured; list it in info=[...], or give info='all'")
        raise KeyError(f"there is no field {name!r}. {suggest(str(name), core.FIELDS)}")


def _numbers(role: str, result: ArrayLike) -> Array:
    try:
        array = np.asarray(result)
    except ValueError as error:
        raise SlicingError(f"the {role} function returned no array: {error}") from None
    if array.dtype.kind not in "biuf":
        raise SlicingError(
            f"the {role} function returned {result!r}, but must give finite numbers in an array"
        )
    if not np.isfinite(array).all():
        raise SlicingError(
            f"the {role} function returned {result!r}, but must give finite numbers; a value that "
            "was not measured is NaN"
        )
    return array.astype(np.float64, copy=False)


class Values:
    """Reads the `values` or the `seen` of some Buffers, which it calls a table."""

    def __init__(self, layout: Layout, buffers: Buffers, batched: bool) -> None:
        self._layout = layout
        self._buffers = buffers
        self._batched = batched
        self.paid_team = False  # whether the last reward was one number for all slices

    def of_member(self, table: list[Array], member: int) -> dict[str, Any]:
        info = dict(zip(self._layout.slice_fields, table[0][member].copy(), strict=False))
        if self._layout.ue_fields:
            info.update(zip(self._layout.ue_fields, table[1][member].copy(), strict=False))
        return info

    def of_members(self, table: list[Array], members: range) -> dict[str, Any]:
        """The members have the first axis."""
        rows = slice(members.start, members.stop)
        slices, ues = self._layout.slice_fields, self._layout.ue_fields
        info = dict(zip(slices, table[0][rows].copy().swapaxes(0, 1), strict=False))
        if ues:
            info.update(zip(ues, table[1][rows].copy().swapaxes(0, 1), strict=False))
        return info

    def apply(self, role: str, function: Function, table: list[Array], members: range) -> Array:
        """Return the function's results, with a first axis for the member."""
        if self._batched:
            result = _numbers(role, function(_Argument(self.of_members(table, members))))
            if result.shape[:1] != (len(members),):
                raise SlicingError(f"a batched {role} function must keep the member's first axis")
            return result
        results = [function(_Argument(self.of_member(table, member))) for member in members]
        arrays = [_numbers(role, result) for result in results]
        try:
            return np.stack(arrays)
        except ValueError:
            shapes = sorted({array.shape for array in arrays})
            raise SlicingError(
                f"the {role} function returned the shapes {shapes}, but all members need the same"
            ) from None

    def pay(self, reward: Function, members: range) -> None:
        """Write the rewards of the frame that has just run into the buffers."""
        earned = self.apply("reward", reward, self._buffers.values, members)
        rows = slice(members.start, members.stop)
        by_slice = self._buffers.slice_rewards[rows]
        self.paid_team = earned.ndim == 1
        if earned.shape == by_slice.shape:
            by_slice[...] = earned
            self._buffers.rewards[rows] = np.nan  # for the extension to add up
        elif self.paid_team:
            self._buffers.rewards[rows] = earned
        else:
            raise SlicingError(
                f"the reward function returned the shape {earned.shape[1:]}, but must give one "
                f"number, or one for each slice in the shape {by_slice.shape[1:]}"
            )


def bind(
    environment: core.Environment,
    buffers: Buffers,
    members: range,
    search: Search,
) -> None:
    """Give an Environment its members' rows, and the reward by which a search in hindsight goes.

    `search` is the pickled function, since it is called in that process, and whether it is batched.
    """
    if search is None:
        environment.bind(buffers.rows(members), None)
        return
    values = Values(Layout(**environment.describe()), buffers, search[1])
    reward = pickle.loads(search[0])
    environment.bind(buffers.rows(members), lambda k: values.pay(reward, members[k : k + 1]))
