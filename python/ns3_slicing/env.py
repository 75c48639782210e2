# SPDX-License-Identifier: GPL-2.0-only
"""The Gymnasium environment ns3_slicing/Slicing-v0."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from .batch import Batch
from .extension import LAST_RUN, core, whole
from .options import File, Options, Settings
from .spaces import action_coder, observation_space

OBSERVATION_COLUMNS = core.OBSERVATION_COLUMNS
FIELDS = core.FIELDS
Observation = NDArray[np.float32]


def draw_run(random: np.random.Generator) -> int:
    """Return the RngRun of an episode that was given no seed."""
    return int(random.integers(2**48))


class Scenario:
    """What all kinds of environment tell of their scenario, and let change."""

    batch: Batch

    @property
    def slice_names(self) -> list[str]:
        return self.batch.layout.slice_names

    @property
    def frames(self) -> int:
        return self.batch.layout.frames

    @property
    def frame_s(self) -> float:
        return self.batch.layout.frame_s

    @property
    def ue_slices(self) -> NDArray[np.int64]:
        """Each UE's slice, as an index into slice_names."""
        return np.array(self.batch.layout.ue_slices, np.int64)

    @property
    def in_process(self) -> bool:
        """False if all runs in subprocesses, because another environment was open."""
        return self.batch.in_process

    def change(self, settings: Settings, cells: Sequence[int] | None = None) -> None:
        """Change SLAs, prices or loads from the next frame to the end of the episode."""
        self.batch.change(settings, cells)


class SlicingEnv(gymnasium.Env[Observation, Any], Scenario, EzPickle):
    """A scenario in which the caller allocates. A step is a frame; doc/python.md has the rest."""

    def __init__(
        self,
        scenario: File = "default",
        model: str | None = None,
        *,
        flat_actions: bool = False,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        """The options are the fields of ns3_slicing.options.Options."""
        EzPickle.__init__(self, scenario, model, flat_actions=flat_actions, **options)
        self.batch = Batch(Options.from_keywords(scenario=scenario, model=model, **options))
        self.earned = 0.0  # the sum of the episode's rewards after its warm-up
        try:
            self._actions = action_coder(self.batch.layout.parts, self.batch, flat_actions)
            self.action_space = self._actions.space
            self.observation_space = observation_space(self.batch)
        except BaseException:
            self.close()
            raise

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begin an episode whose RngRun is `seed`, or else is drawn from the last seed."""
        if seed is not None:
            seed = whole("seed", seed, 0, LAST_RUN)
        super().reset(seed=seed)
        run = draw_run(self.np_random) if seed is None else seed
        self.batch.reset([run], options)
        self.earned = 0.0
        return self.batch.observations()[0], {**self.batch.info(0), "rng_run": run}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Run a frame. With None for an action, the built-in agent decides."""
        batch = self.batch
        if action is not None:
            self._actions.write(action, batch.buffers.actions[0])
        batch.step(action is not None)
        truncated = batch.frame == batch.layout.frames
        reward = batch.buffers.rewards.item()
        if batch.frame > batch.warm_up_frames[0]:
            self.earned += reward
        return batch.observations()[0], reward, False, truncated, batch.info(0)

    def frame_info(self) -> dict[str, Any]:
        """Return the info of the frame that has just run, which no ReportDelay holds back."""
        return self.batch.info(0, delayed=False)

    def act(self) -> Any:
        """Return what the built-in agent will do in step(None), as an action of this space."""
        self.batch.act()
        return self._actions.read(self.batch.buffers.actions[0])

    def save(self, file: File) -> None:
        """Write the built-in agent as slicing-sim's --save would, replacing what is there."""
        self.batch.save(file)

    def close(self) -> None:
        """Free the simulator or the subprocess. A later reset begins with a new built-in agent."""
        self.batch.close()
