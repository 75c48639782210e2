// SPDX-License-Identifier: GPL-2.0-only

// Includes every installed header, and runs a learning agent in a cell with an IP stack.

#include "ns3/slicing-module.h"

#include <iostream>

using namespace ns3::slicing;

int
main()
{
    const Scenario scenario = LoadScenario("default", {"Run.Model=ip", "Agent.Type=double-dqn"});
    Simulation simulation(scenario, CreateAgents(scenario));
    double reward = 0;
    while (simulation.GetFrames() < 100)
    {
        reward += simulation.Step();
    }
    std::cout << "The reward of 100 frames: " << reward << "\n";
    return std::isfinite(reward) && reward != 0 ? 0 : 1;
}
