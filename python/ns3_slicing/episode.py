# SPDX-License-Identifier: GPL-2.0-only
"""Runs a policy through an episode, and keeps episodes as offline data sets."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, SupportsFloat, cast

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .env import SlicingEnv
from .errors import SlicingError
from .options import File

Policy = Callable[[Any, dict[str, Any]], Any]


def run_episode(
    env: gymnasium.Env[Any, Any], policy: Policy | None = None, *, seed: int, **options: Any
) -> float:
    """Return the mean reward of a frame after the warm-up, as summary.json has it.

    A policy maps the observation and the info to an action. Without one, the built-in agent acts.
    The options are those of reset. What wrappers make of the reward does not count.
    """
    observation, info = env.reset(seed=seed, options=options)
    ended = False
    while not ended:
        action = policy(observation, info) if policy else None
        observation, _, terminated, truncated, info = env.step(action)
        ended = terminated or truncated
    inner = cast(SlicingEnv, env.unwrapped)
    frames, warm_up = inner.batch.frame, inner.batch.warm_up_frames[0]
    if frames <= warm_up:
        raise SlicingError(f"the episode ended within its {warm_up} WarmUpFrames")
    if options.get("out") and frames < inner.frames:
        raise SlicingError(
            f"a wrapper ended the episode after {frames} of its {inner.frames} frames, so no "
            "results were written; set its length with frames="
        )
    return inner.earned / (frames - warm_up)


class RecordDataset(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Keeps every transition in memory, under the names of D4RL and, for the costs, of DSRL."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        super().__init__(env)
        self._batch = env.get_wrapper_attr("batch")
        if "sla_shortfall" not in self._batch.layout.slice_fields:
            raise SlicingError("a data set has costs, so info must include 'sla_shortfall'")
        self._columns: dict[str, list[Any]] = defaultdict(list)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self._cut()
        observation, info = self.env.reset(seed=seed, options=options)
        self._observation, self._frame = np.array(observation), 0
        return observation, info

    def _cut(self) -> None:
        """Make the last transition the end of its episode."""
        if self._columns:
            self._columns["timeouts"][-1] = np.array(True)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        taken = self.env.get_wrapper_attr("act")() if action is None else action
        first = self._batch.frame
        observation, reward, terminated, truncated, info = self.env.step(action)
        if self._batch.frame > first + 1:
            raise SlicingError(
                "a transition of a data set is one frame, so put RecordDataset inside the wrapper "
                "that repeats actions"
            )
        before, self._observation = self._observation, np.array(observation)
        missed, self._frame = first > self._frame, self._batch.frame
        if missed:
            # A user's function failed in the frame between, so what was observed then is unknown.
            self._cut()
            return observation, reward, terminated, truncated, info
        # Costs belong with the reward, to the frame that has just run.
        measured = info | self._batch.info(0, delayed=False)
        row = {
            "observations": before,
            "next_observations": observation,
            "rewards": reward,
            "costs": measured["sla_shortfall"].sum(),
            "terminals": terminated,
            "timeouts": truncated,
            **(_under("actions", taken) if isinstance(taken, Mapping) else {"actions": taken}),
            **_under("infos", {k: v for k, v in measured.items() if isinstance(v, np.ndarray)}),
        }
        for name, value in row.items():
            self._columns[name].append(np.array(value))
        return observation, reward, terminated, truncated, info

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return the data set, with a first axis for the transition."""
        return {name: np.stack(values) for name, values in self._columns.items()}

    def save(self, file: File, *, overwrite: bool = False) -> None:
        """Write a file for numpy.load, whole or not at all."""
        path = Path(file)
        if path.exists() and not overwrite:
            raise SlicingError(f"{path} exists; give overwrite=True to replace it")
        path.parent.mkdir(parents=True, exist_ok=True)
        arrays: dict[str, Any] = self.arrays()
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft.npz")
            np.savez_compressed(draft, **arrays)
            draft.replace(path)


def _under(group: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{group}/{name}": value for name, value in values.items()}
