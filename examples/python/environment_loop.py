# SPDX-License-Identifier: GPL-2.0-only
"""One episode of the Gymnasium environment, with shares in proportion to the last demand."""

import gymnasium
import numpy as np

import ns3_slicing  # noqa: F401 (registers the environment)

with gymnasium.make("ns3_slicing/Slicing-v0", scenario="default", model="slot", frames=1000) as env:
    names = env.get_wrapper_attr("slice_names")
    observation, info = env.reset(seed=1)
    demand = np.ones(len(names))
    earned = np.zeros(len(names))
    truncated = False
    while not truncated:
        observation, reward, terminated, truncated, info = env.step(demand / demand.sum())
        demand = info["demand_rb"] + 1
        earned += info["reward"]

for name, total in zip(names, earned, strict=True):
    print(f"{name} earned {total:.1f}")
