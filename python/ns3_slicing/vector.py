# SPDX-License-Identifier: GPL-2.0-only
"""What gymnasium.make_vec gives for ns3_slicing/Slicing-v0."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from .batch import Batch
from .env import Observation, Scenario, draw_run
from .errors import SlicingError
from .extension import LAST_RUN, whole
from .options import Options
from .spaces import action_coder, observation_space

MAX_ENVS = 100_000


class SlicingVectorEnv(VectorEnv[Observation, Any, NDArray[Any]], Scenario):
    """Members that step together, on all cores. Each equals a SlicingEnv with its seed."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        processes: int | None = None,
        flat_actions: bool = False,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        """The options are those of SlicingEnv."""
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.closed = True  # until there is something to close
        self.num_envs = whole("num_envs", num_envs, 1, MAX_ENVS)
        if processes is None:
            processes = len(os.sched_getaffinity(0))
        processes = whole("processes", processes, 1, MAX_ENVS)
        self.batch = Batch(Options.from_keywords(**options), self.num_envs, processes)
        self.closed = False
        try:
            self._actions = action_coder(self.batch.layout.parts, self.batch, flat_actions)
            self.single_observation_space = observation_space(self.batch)
        except BaseException:
            self.close()
            raise
        self.single_action_space = self._actions.space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._randoms = [np_random()[0] for _ in range(self.num_envs)]
        # Gymnasium marks which members have each key of the info. Here all have.
        self._everyone = np.broadcast_to(True, self.num_envs)
        self._masks = {f"_{key}": self._everyone for key in self.batch.infos()}
        self._nobody = np.zeros(self.num_envs, bool)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode in all members. With one seed, member k has seed + k."""
        if seed is not None and not isinstance(seed, Iterable):
            lowest = whole("seed", seed, 0, LAST_RUN)
            seed = range(lowest, lowest + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else list(seed)
        if len(seeds) != self.num_envs:
            raise SlicingError(f"there are {len(seeds)} seeds for {self.num_envs} members")
        runs = []
        for member, own in enumerate(seeds):
            if own is None:
                runs.append(draw_run(self._randoms[member]))
            else:
                runs.append(whole("seed", own, 0, LAST_RUN))
                self._randoms[member] = np_random(runs[-1])[0]
        self.batch.reset(runs, options)
        self.closed = False
        first = {"rng_run": np.array(runs, np.uint64), "_rng_run": self._everyone}
        return self.batch.observations(), self.batch.infos() | self._masks | first

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        """Run a frame. The step after the last only resets, with the same settings."""
        batch, nobody = self.batch, self._nobody
        if batch.frame == batch.layout.frames:
            batch.check_not_interrupted()
            observations, infos = self.reset(options={"settings": batch.settings})
            return observations, np.zeros(self.num_envs), nobody.copy(), nobody.copy(), infos
        if actions is not None:
            self._actions.write(actions, batch.buffers.actions)
        batch.step(actions is not None)
        infos = batch.infos()
        infos.update(self._masks)
        truncated = ~nobody if batch.frame == batch.layout.frames else nobody.copy()
        return batch.observations(), batch.buffers.rewards.copy(), nobody.copy(), truncated, infos

    def frame_info(self) -> dict[str, Any]:
        """Return the infos of the frame that has just run, which no ReportDelay holds back."""
        return self.batch.infos(delayed=False)

    def act(self) -> Any:
        """Return what the members' built-in agents will do in step(None)."""
        self.batch.act()
        return self._actions.read(self.batch.buffers.actions)

    def close_extras(self, **_: Any) -> None:
        self.batch.close()
