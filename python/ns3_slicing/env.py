# SPDX-License-Identifier: GPL-2.0-only
"""The Gymnasium environment ns3_slicing/Slicing-v0."""

import os
import threading
import weakref
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

from .errors import SlicingError
from .extension import LAST_RUN, core, whole
from .names import Value, value_text
from .remote import Arguments, RemoteEnvironment

OBSERVATION_COLUMNS = core.OBSERVATION_COLUMNS
Observation = NDArray[np.float32]

# ns-3 has one simulator in a process. The environment that holds this lock uses it.
_SIMULATOR = threading.Lock()


def _release(environment: core.Environment) -> None:
    environment.close()
    _SIMULATOR.release()


def _locate(scenario: str | os.PathLike[str]) -> bytes:
    """Data files are read at each reset, by when the working folder may be another."""
    built_in_or_missing = scenario in core.SCENARIOS or not Path(scenario).is_file()
    return os.fsencode(scenario if built_in_or_missing else Path(scenario).absolute())


class SlicingEnv(gymnasium.Env[Observation, ArrayLike], EzPickle):
    """A scenario in which the caller allocates. A step is a frame; doc/python.md has the rest."""

    def __init__(
        self,
        scenario: str | os.PathLike[str] = "default",
        model: str | None = None,
        *,
        frames: int | None = None,
        settings: Mapping[str, Value] | None = None,
        data: str | os.PathLike[str] | None = None,
        actions: Literal["shares", "discrete"] = "shares",
        resources: int = 1,
        action_step: int = 0,
        max_slices: int = 0,
        render_mode: None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if key != "self"}
        EzPickle.__init__(self, **given)
        if actions not in ("shares", "discrete"):
            raise SlicingError(f"actions is {actions!r}, but must be 'shares' or 'discrete'")
        self._discrete = actions == "discrete"
        resources = whole("resources", resources, 1, core.RESOURCES)
        if resources > 1 if self._discrete else action_step:
            raise SlicingError("resources is for shares, and action_step for discrete actions")
        if not isinstance(settings, Mapping | None):
            raise SlicingError("settings is a dict, such as {'Cell.ResourceBlocks': 100}")
        # A scenario's agent may be a baseline that acts in every slot, and so ignores quotas.
        flags = {"Run.Model": model, "Run.Frames": frames, "Agent.Type": "static"}
        overrides = [
            *(settings or {}).items(),
            *((k, v) for k, v in flags.items() if v is not None),
        ]
        self._arguments: Arguments = (
            _locate(scenario),
            [f"{path}={value_text(value)}" for path, value in overrides],
            os.fsencode(Path(data).absolute()) if data else b"",
            whole("max_slices", max_slices, 0, core.MAX_SLICES),
            0 if self._discrete else resources,
            whole("action_step", action_step, 0, core.MAX_RBS),
        )
        self._open()
        self.slice_names, cells, rows, joint_actions, self.frames = self._core.describe()
        self._frame = 0

        by_cell = (cells,) if cells > 1 else ()
        self._observation_shape = (*by_cell, rows * len(OBSERVATION_COLUMNS))
        self._info_shape = (len(core.FRAME_COLUMNS), *by_cell, rows)
        self.observation_space = spaces.Box(0, 1, self._observation_shape, np.float32)
        space: spaces.Space[Any]
        if not self._discrete:
            space = spaces.Box(0, 1, (*by_cell, resources * rows), np.float32)
        elif by_cell:
            space = spaces.MultiDiscrete([joint_actions] * cells)
        else:
            space = spaces.Discrete(joint_actions)
        self.action_space = space

    def _open(self) -> None:
        self._core: core.Environment | RemoteEnvironment
        if not _SIMULATOR.acquire(blocking=False):
            self._core = RemoteEnvironment(self._arguments)
            self._close = weakref.finalize(self, self._core.close)
            return
        try:
            self._core = core.Environment(*self._arguments)
        except BaseException:
            _SIMULATOR.release()
            raise
        self._close = weakref.finalize(self, partial(_release, self._core))

    @property
    def in_process(self) -> bool:
        """False if the simulation runs in a subprocess, because another environment was open."""
        return isinstance(self._core, core.Environment)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode whose RngRun is `seed`, or else is drawn from the last seed."""
        if options:
            raise SlicingError(f"reset() takes no options, but was given {options!r}")
        if seed is not None:
            seed = whole("seed", seed, 0, LAST_RUN)
        super().reset(seed=seed)
        run = int(self.np_random.integers(2**48)) if seed is None else seed
        if not self._close.alive:
            self._open()
        self._frame = 0
        observation = self._core.reset(run)
        return np.ndarray(self._observation_shape, np.float32, observation), {"rng_run": run}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observation, reward, frame = self._core.step(self._numbers(action))
        self._frame += 1
        columns: NDArray[np.float64] = np.ndarray(self._info_shape, np.float64, frame)
        return (
            np.ndarray(self._observation_shape, np.float32, observation),
            reward,
            False,
            self._frame == self.frames,
            dict(zip(core.FRAME_COLUMNS, columns, strict=False)),
        )

    def _numbers(self, action: ArrayLike) -> list[float]:
        try:
            array = np.asarray(action)
        except ValueError as error:
            raise SlicingError(f"the action {action!r} is not an array: {error}") from None
        kinds = "iu" if self._discrete else "iuf"
        if array.shape != self.action_space.shape or array.dtype.kind not in kinds:
            raise SlicingError(f"the action {action!r} is not in {self.action_space}")
        numbers: list[float] = array.ravel().tolist()
        return numbers

    def close(self) -> None:
        """Free the simulator or the subprocess. A later reset opens the environment again."""
        self._close()
