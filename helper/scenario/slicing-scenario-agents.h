// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SCENARIO_AGENTS_H
#define SLICING_SCENARIO_AGENTS_H

#include "slicing-agent-files.h"
#include "slicing-best-static-agent.h"

namespace ns3::slicing
{

/// \return whether CreateAgents searches for such an agent in hindsight
bool IsFoundByReplays(TypeId agent);

/// \return 1 if the cells share an agent, and else the number of cells
std::size_t CountAgents(const Scenario& scenario);

/// \return the files that a scenario's agents are saved in under this name
std::vector<std::string> ListCheckpoints(const Scenario& scenario, const std::string& name);

/// \return the files that a scenario's agents are loaded from under this name
std::vector<std::string> FindCheckpoints(const Scenario& scenario, const std::string& name);

/**
 * Makes a scenario's agents, seeded from RngRun. Any search in hindsight happens here, so no
 * Simulation may be alive.
 * \param load the checkpoint to start from, if any
 */
std::vector<Ptr<Agent>> CreateAgents(const Scenario& scenario,
                                     const std::string& load = "",
                                     const SearchProgress& progress = {},
                                     const ReplayReward& reward = {});

} // namespace ns3::slicing

#endif // SLICING_SCENARIO_AGENTS_H
