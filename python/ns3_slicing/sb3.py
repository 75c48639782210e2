# SPDX-License-Identifier: GPL-2.0-only
"""The vector environment for Stable-Baselines3."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from .env import Observation
from .vector import SlicingVectorEnv


class SlicingVecEnv(VecEnv):
    """Takes the arguments of SlicingVectorEnv. Its actions are flat, as that library needs."""

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        if not (options.get("reward") or options.get("observation")):
            options.setdefault("info", ())
        self.env = SlicingVectorEnv(num_envs, **{"flat_actions": True, **options})
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Observation:
        keys = {key for options in self._options for key in options}
        options = {key: [own.get(key) for own in self._options] for key in keys}
        observations, infos = self.env.reset(seed=self._seeds, options=options)
        self.reset_infos = [{"rng_run": int(run)} for run in infos["rng_run"]]
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, _, ended, _ = self.env.step(self._actions)
        infos = [self.env.batch.info(member) for member in range(self.num_envs)]
        if ended[0]:
            for info, last in zip(infos, observations, strict=True):
                info.update({"terminal_observation": last, "TimeLimit.truncated": True})
            # What set_options has given since goes before the settings of the last episode.
            last_and_next = zip(self.env.batch.settings, self._options, strict=True)
            self._options = [{"settings": settings, **own} for settings, own in last_and_next]
            observations = self.reset()
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def _check_all(self, indices: VecEnvIndices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise ValueError("the members are one object, so this must be done to all of them")

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._check_all(indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        self._check_all(indices)
        return [getattr(self.env, method_name)(*method_args, **kwargs)] * self.num_envs

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
