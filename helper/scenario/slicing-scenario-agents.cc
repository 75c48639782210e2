// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-scenario-agents.h"

#include "slicing-best-margin-agent.h"
#include "slicing-streams.h"

namespace ns3::slicing
{

bool
IsFoundByReplays(TypeId agent)
{
    return agent == BestStaticAgent::GetTypeId() || agent == BestMarginAgent::GetTypeId();
}

std::size_t
CountAgents(const Scenario& scenario)
{
    const bool shared = scenario.run->sharedAgent || IsFoundByReplays(scenario.agent.type);
    return shared ? 1 : scenario.layout->cells;
}

std::vector<std::string>
ListCheckpoints(const Scenario& scenario, const std::string& name)
{
    return AgentSaver::ListFiles(name, CountAgents(scenario));
}

std::vector<std::string>
FindCheckpoints(const Scenario& scenario, const std::string& name)
{
    return FindCheckpoints(name, CountAgents(scenario));
}

std::vector<Ptr<Agent>>
CreateAgents(const Scenario& scenario,
             const std::string& load,
             const SearchProgress& progress,
             const ReplayReward& reward)
{
    std::vector<Ptr<Agent>> agents;
    for (std::size_t cell = 0; cell < CountAgents(scenario); ++cell)
    {
        auto agent = agents.emplace_back(scenario.agent.Create<Agent>());
        agent->AssignStreams(GetStream(StreamUse::AGENT, static_cast<int64_t>(cell)));
    }
    if (!load.empty())
    {
        LoadAgents(agents, load, scenario.agent.GetNames());
    }
    else if (auto best = DynamicCast<BestStaticAgent>(agents.front()))
    {
        best->Search(scenario, progress, reward);
    }
    else if (auto margin = DynamicCast<BestMarginAgent>(agents.front()))
    {
        margin->Search(scenario, progress, reward);
    }
    return agents;
}

} // namespace ns3::slicing
