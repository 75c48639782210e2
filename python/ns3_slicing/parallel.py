# SPDX-License-Identifier: GPL-2.0-only
"""Several agents, one for each cell or each slice, through PettingZoo's parallel interface."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .batch import RESET_OPTIONS
from .buffers import Layout, Part
from .env import Observation, Scenario, SlicingEnv
from .errors import SlicingError
from .spaces import Actions, action_coder

Infos = dict[str, dict[str, Any]]


class _Seat:
    """An agent's share of the arrays: its cell, and its slice or all of them."""

    def __init__(self, layout: Layout, cell: int, row: int | None) -> None:
        self.index = ((cell,) if layout.by_cell else ()) + (() if row is None else (row,))
        own = zip(layout.ue_cells, layout.ue_slices, strict=True)
        self.ues = np.flatnonzero([c == cell and row in (None, r) for c, r in own])
        self.parts: list[Part] = []
        places = []
        start = 0
        for part in layout.parts:
            place: NDArray[np.int64] = np.arange(start, start + part.size)
            start += part.size
            if part.per == "ue":
                place = place[self.ues]
            elif part.per == "cell":
                if row is not None:
                    raise SlicingError("discrete actions are those of a whole cell; use 'rbgs'")
                place = place[cell : cell + 1].reshape(())
            else:
                place = place.reshape(layout.cells, -1)[cell]
                if row is not None:
                    place = place[row :: layout.rows]
                    place = place.reshape(()) if part.whole and place.size == 1 else place
            self.parts.append(part._replace(shape=place.shape))
            places.append(place.ravel())
        self.places = np.concatenate(places)


class ParallelSlicingEnv(Scenario):
    """All agents stay for the whole episode. That of an absent slice sees zeros, and is ignored."""

    def __init__(
        self, by: Literal["cell", "slice"] = "slice", *, flat_actions: bool = False, **options: Any
    ) -> None:
        """The options are those of SlicingEnv."""
        if by not in ("cell", "slice"):
            raise SlicingError(f"by is {by!r}, but must be 'cell' or 'slice'")
        self.metadata = {"name": "ns3_slicing_v0", "render_modes": [], "is_parallelizable": True}
        self.render_mode = None
        self.env = SlicingEnv(**options)
        self.batch = self.env.batch
        try:
            self._seat_agents(by, flat_actions)
        except BaseException:
            self.close()
            raise
        self.agents: list[str] = []

    def _seat_agents(self, by: str, flat_actions: bool) -> None:
        batch = self.batch
        layout = batch.layout
        self._seats = {}
        for cell in range(layout.cells):
            if by == "cell":
                self._seats[f"cell{cell}"] = _Seat(layout, cell, None)
                continue
            for row, name in enumerate(layout.slice_names):
                prefix = f"cell{cell}/" if layout.by_cell else ""
                self._seats[prefix + name] = _Seat(layout, cell, row)
        self.possible_agents = list(self._seats)
        self._joint = Actions(layout.parts, not isinstance(batch.options.actions, str))
        self._coders = {
            agent: action_coder(seat.parts, batch, flat_actions)
            for agent, seat in self._seats.items()
        }
        self.action_spaces = {agent: coder.space for agent, coder in self._coders.items()}

        self.state_space = self.env.observation_space
        self._state: Observation = batch.observations()[0]
        self._shape = self._state.shape
        axes = layout.by_cell + ((layout.rows,) if by == "slice" else ())
        if batch.options.observation is None and by == "slice":
            self._shape = (*axes, -1)
        elif self._shape[: len(axes)] != axes or len(self._shape) == len(axes):
            raise SlicingError(
                f"the observation has the shape {self._shape}, but needs a row for each {by}: "
                f"{(*axes, 'values')}"
            )
        low, high = (0, 1) if batch.options.observation is None else (-np.inf, np.inf)
        self.observation_spaces = {
            agent: spaces.Box(low, high, own.shape, np.float32)
            for agent, own in self._divide(self._state).items()
        }

    def _divide(self, observation: Observation) -> dict[str, Observation]:
        self._state = observation
        rows = observation.reshape(self._shape)
        return {agent: rows[seat.index].copy() for agent, seat in self._seats.items()}

    def _infos(self, info: dict[str, Any]) -> Infos:
        layout = self.batch.layout
        return {
            agent: {name: info[name][seat.index] for name in layout.slice_fields}
            | {name: info[name][seat.ues] for name in layout.ue_fields}
            for agent, seat in self._seats.items()
        }

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        # The interface has an environment ignore the options that it does not know.
        known = {key: value for key, value in (options or {}).items() if key in RESET_OPTIONS}
        observation, info = self.env.reset(seed=seed, options=known)
        self.agents = list(self.possible_agents)
        return self._divide(observation), self._infos(info)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        if not self.agents:
            raise SlicingError("no episode is under way; call reset() first")
        if not isinstance(actions, Mapping) or actions.keys() != self._seats.keys():
            raise SlicingError(f"the actions must be a dict with the keys {self.agents}")
        # The rows that max_slices adds have no agent, and keep their zeros.
        numbers = np.zeros_like(self.batch.buffers.actions[0])
        for agent, seat in self._seats.items():
            own = np.empty(seat.places.size)
            try:
                self._coders[agent].write(actions[agent], own)
            except SlicingError as error:
                raise SlicingError(f"agent '{agent}': {error}") from None
            numbers[seat.places] = own
        observation, reward, _, truncated, info = self.env.step(self._joint.read(numbers))
        if self.batch.paid_team:
            rewards = dict.fromkeys(self._seats, reward)
        else:
            earned = self.batch.buffers.slice_rewards[0]
            rewards = {agent: float(earned[s.index].sum()) for agent, s in self._seats.items()}
        if truncated:
            self.agents = []
        return (
            self._divide(observation),
            rewards,
            dict.fromkeys(self._seats, False),
            dict.fromkeys(self._seats, truncated),
            self._infos(info),
        )

    def state(self) -> Observation:
        """Return the observation of all agents, for a central critic."""
        return self._state

    def observation_space(self, agent: str) -> spaces.Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    @property
    def unwrapped(self) -> Self:
        return self

    def render(self) -> None:
        """There is nothing to draw."""

    def close(self) -> None:
        self.env.close()
