# SPDX-License-Identifier: GPL-2.0-only
"""The process of one run in the Gymnasium environment, as `task` starts it."""

import importlib
import inspect
import json
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from ..env import SlicingEnv
from ..episode import run_episode
from ..errors import SlicingError, suggest
from .fingerprint import Sources
from .schema import FUNCTION_OPTIONS, function_file

_training_environments: list[SlicingEnv] = []


def _function(reference: str) -> Callable[..., Any]:
    """Import by name, so that a saved policy and a subprocess find the module again."""
    file, name = function_file(reference), reference.rpartition(":")[2]
    sys.path.insert(0, str(file.parent))
    module = importlib.import_module(file.stem)
    if getattr(module, "__file__", None) != str(file):
        raise SlicingError(f"{file}: rename it, since another module is called {file.stem}")
    functions = dict(inspect.getmembers(module, callable))
    if name not in functions:
        raise SlicingError(f"{file} has no function '{name}'. {suggest(name, functions)}")
    return functions[name]


def _value(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _with_parameters(function: Callable[..., Any], settings: dict[str, str]) -> Callable[..., Any]:
    """Move each setting Agent.NAME to the function's parameter NAME, if it has one."""
    names = [name for name in inspect.signature(function).parameters if f"Agent.{name}" in settings]
    return partial(function, **{name: _value(settings.pop(f"Agent.{name}")) for name in names})


def _seed_libraries(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _training_environment(**options: Any) -> SlicingEnv:
    env = SlicingEnv(**options)
    env.np_random = np.random.default_rng(random.getrandbits(64))
    env.action_space.seed(random.getrandbits(64))
    _training_environments.append(env)
    return env


def _train(function: Callable[..., Any], options: dict[str, Any], seed: int) -> Callable[..., Any]:
    _seed_libraries(seed)
    policy: object = function(partial(_training_environment, **options), seed)
    for env in _training_environments:
        env.close()  # which frees this process's simulator for the run itself
    if not callable(policy):
        raise SlicingError(f"Train returned {policy!r}, but must return policy(observation, info)")
    return policy


def run(job: dict[str, Any], out: Path, save: Path | None) -> None:
    # Far from any RngRun of the campaign, so that no policy trains on the traffic it is judged on.
    words = np.random.SeedSequence(job["seed"]).generate_state(2)
    training_seed, policy_seed = (int(word) >> 2 | 1 << 30 for word in words)
    _seed_libraries(training_seed)
    options, load = job["options"], job["load"]
    options |= {key: _function(options[key]) for key in FUNCTION_OPTIONS if key in options}
    policy = None
    if reference := job["train"] or job["policy"]:
        policy = _with_parameters(_function(reference), options["settings"])
        if job["train"] and load:
            policy = cloudpickle.loads(Path(load).read_bytes())
        elif job["train"]:
            policy = _train(policy, options, training_seed)
    else:
        options |= {"agent": job["agent"], "load": load}
        options["settings"] |= {"Agent.Learn": False} if load else {}

    _seed_libraries(policy_seed)
    with SlicingEnv(**options) as env:
        run_episode(env, policy, seed=job["seed"], out=out, name=job["agent"] if policy else None)
        if save and policy:
            save.write_bytes(cloudpickle.dumps(policy))
        elif save:
            env.save(save)


def main(job: str, out: str, save: str, sources_file: str) -> None:
    sources = Sources()
    try:
        run(json.loads(job), Path(out), Path(save) if save else None)
        Path(sources_file).write_text(json.dumps(sources.checksums()))
    except SlicingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
