// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_AGENT_CHOICE_H
#define SLICING_AGENT_CHOICE_H

#include "slicing-scenario.h"

namespace ns3::slicing
{

/// \return the names that --agent takes: the agents, and the baselines that act in every slot
std::vector<std::string> ListAgentNames();

/**
 * Fills in a scenario's agent, for LoadScenario. Keys that were written for another agent are
 * checked, left out and noted.
 * \param table [Agent], with its overrides
 * \param written [Agent] as it stands in the file
 * \param cell [Cell], whose Sharing is replaced for a baseline that acts in every slot
 */
void ChooseAgent(ObjectSpecReader& reader,
                 Setting table,
                 const Setting& written,
                 TypeId cellType,
                 Setting& cell,
                 Scenario& scenario);

} // namespace ns3::slicing

#endif // SLICING_AGENT_CHOICE_H
