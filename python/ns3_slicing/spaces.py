# SPDX-License-Identifier: GPL-2.0-only
"""Gymnasium's spaces for an environment, and the way from its actions to a row of numbers."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .batch import Batch
from .buffers import Part
from .errors import SlicingError

Numbers = NDArray[np.float64]


def observation_space(batch: Batch) -> spaces.Box:
    """The shape of a user's observation is that of its value before the first frame."""
    shape = batch.observations().shape[1:]
    if batch.options.observation is None:
        return spaces.Box(0, 1, shape, np.float32)
    return spaces.Box(-np.inf, np.inf, shape, np.float32)


def _space(part: Part) -> spaces.Space[Any]:
    if not part.whole:
        return spaces.Box(part.low, part.high, part.shape, np.float32)
    count, start = int(part.high - part.low) + 1, int(part.low)
    if not part.shape:
        return spaces.Discrete(count, start=start)
    return spaces.MultiDiscrete(np.full(part.shape, count), start=np.full(part.shape, start))


def _array(action: object, shape: tuple[int, ...], kinds: str, space: object) -> NDArray[Any]:
    try:
        array = np.asarray(action)
    except ValueError as error:
        raise SlicingError(f"the action {action!r} is not an array: {error}") from None
    if array.shape == shape and array.dtype.kind == "f" and "f" not in kinds:
        raise SlicingError(f"the action {action!r} is not in {space}, which takes no floats")
    if array.shape != shape or array.dtype.kind not in kinds:
        each = "" if shape == getattr(space, "shape", shape) else f" for each of {shape[0]} members"
        raise SlicingError(f"the action {action!r} is not in {space}{each}")
    return array


class Actions:
    """The parts of an action lie one after another in its numbers, which may have a first axis."""

    def __init__(self, parts: Sequence[Part], named: bool) -> None:
        """If `named`, an action is a dict of its parts, and otherwise the only part."""
        ends = list(accumulate(part.size for part in parts))
        self._parts = [
            (part, slice(end - part.size, end), _space(part))
            for part, end in zip(parts, ends, strict=True)
        ]
        self._named = named
        by_name = [(part.name, space) for part, _, space in self._parts]
        self.space: spaces.Space[Any] = spaces.Dict(by_name) if named else by_name[0][1]

    def write(self, action: Any, numbers: Numbers) -> None:
        if self._named and not (
            isinstance(action, Mapping) and action.keys() == {p.name for p, _, _ in self._parts}
        ):
            raise SlicingError(f"the action {action!r} is not in {self.space}")
        lead = numbers.shape[:-1]
        for part, place, space in self._parts:
            kinds = "biu" if part.name == "admit" else "iu" if part.whole else "iuf"
            given = action[part.name] if self._named else action
            numbers[..., place] = _array(given, lead + part.shape, kinds, space).reshape(*lead, -1)

    def read(self, numbers: Numbers) -> Any:
        parts = {
            part.name: numbers[..., place]
            .reshape(numbers.shape[:-1] + part.shape)
            .astype(space.dtype)[()]
            for part, place, space in self._parts
        }
        return parts if self._named else parts.popitem()[1]


class FlatActions:
    """One flat array for all parts: whole numbers from 0 if all are whole, or else from -1 to 1."""

    def __init__(self, parts: Sequence[Part]) -> None:
        sizes = [part.size for part in parts]
        self._low = np.repeat([part.low for part in parts], sizes)
        self._high = np.repeat([part.high for part in parts], sizes)
        self._whole = np.repeat([part.whole for part in parts], sizes)
        self._span = self._high - self._low + self._whole
        self._discrete = bool(self._whole.all())
        self.space: spaces.Space[Any] = (
            spaces.MultiDiscrete(self._span.astype(np.int64))
            if self._discrete
            else spaces.Box(-1, 1, self._span.shape, np.float32)
        )

    def write(self, action: Any, numbers: Numbers) -> None:
        array = _array(action, numbers.shape, "iu" if self._discrete else "iuf", self.space)
        if self._discrete:
            numbers[...] = self._low + array
            return
        if not (np.abs(array) <= 1).all():
            raise SlicingError(f"the action {action!r} is not in {self.space}")
        scaled = self._low + (array + 1.0) / 2 * self._span
        numbers[...] = np.where(self._whole, np.minimum(np.floor(scaled), self._high), scaled)

    def read(self, numbers: Numbers) -> Any:
        if self._discrete:
            return (numbers - self._low).astype(np.int64)
        return (2 * (numbers - self._low + self._whole / 2) / self._span - 1).astype(np.float32)


def action_coder(parts: Sequence[Part], batch: Batch, flat: bool) -> Actions | FlatActions:
    return (
        FlatActions(parts) if flat else Actions(parts, not isinstance(batch.options.actions, str))
    )
