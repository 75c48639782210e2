# SPDX-License-Identifier: GPL-2.0-only
"""The factored agent in another simulator: three fluid queues, of which one comes and goes."""

import numpy as np

from ns3_slicing.agent import Agent, Cell, Link, Report

FRAMES = 3000
CELL = Cell(downlink_rb=50)
LOADS = {"video": 24, "control": 6, "meters": 12}  # RBs per slot
BOUND_S = 0.02


def simulate(agent_name: str) -> float:
    """Return the mean reward of a frame."""
    random = np.random.default_rng(1)
    agent = Agent(agent_name, CELL, seed=1)
    for name, service in zip(LOADS, ["eMBB", "URLLC", "mMTC"], strict=True):
        agent.add_slice(name, Service=service, MinRb=2, DelayBound=f"{BOUND_S}s")
    backlog = dict.fromkeys(LOADS, 0.0)
    earned = 0.0
    for frame in range(FRAMES):
        if frame == 1000:
            agent.leave("meters")
        elif frame == 2000:
            agent.arrive("meters")

        reports = {}
        for name, quota in agent.decide().items():
            demand = random.poisson(LOADS[name])
            waiting = backlog[name] + demand
            served = min(waiting, quota.downlink_rb)
            backlog[name] = min(waiting - served, CELL.downlink_rb)
            delay = CELL.frame_s * waiting / quota.downlink_rb
            link = Link(
                demand, served, backlog_rb=backlog[name], delay=delay, delay_missed=delay > BOUND_S
            )
            reports[name] = Report(served / max(waiting, 1) - link.delay_missed, link)
            earned += reports[name].reward
        agent.observe(reports)
    return earned / FRAMES


if __name__ == "__main__":
    for agent_name in ("static", "factored"):
        print(f"{agent_name} earns {simulate(agent_name):.3f} a frame")
