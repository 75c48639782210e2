// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_AGENT_FILES_H
#define SLICING_AGENT_FILES_H

#include "ns3/slicing-agent.h"
#include "ns3/slicing-output-files.h"

namespace ns3::slicing
{

// The agents of a run are saved under one name: in that file if there is one agent, and in
// NAME-cellK.EXT if there are several.

/// \return the files that so many agents are loaded from. One file serves them all.
std::vector<std::string> FindCheckpoints(const std::string& name, std::size_t agents);

/// \return the type of the agent that was saved under this name
TypeId FindSavedType(const std::string& name);

/**
 * Loads agents that were saved together, never some from one save and some from the next.
 * \param chosen as for Agent::Load
 */
void LoadAgents(const std::vector<Ptr<Agent>>& agents,
                const std::string& name,
                const std::set<std::string>& chosen);

/// Holds a name from before a run, so that no other run takes it, and then saves the run's agents.
class AgentSaver
{
  public:
    /**
     * \param overwrite whether all that was saved under this name may be replaced
     * \param loaded the name that the agents are loaded from, whose files they may replace anyway
     */
    AgentSaver(const std::string& name,
               std::size_t agents,
               bool overwrite,
               const std::string& loaded = "");

    /// \return the file of each agent
    static std::vector<std::string> ListFiles(const std::string& name, std::size_t agents);

    /// Replaces all of the files, or none.
    void Save(const std::vector<Ptr<Agent>>& agents);

  private:
    std::vector<std::string> m_names;
    OutputFiles m_files;
};

} // namespace ns3::slicing

#endif // SLICING_AGENT_FILES_H
