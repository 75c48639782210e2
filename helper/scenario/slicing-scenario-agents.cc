// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-scenario-agents.h"

#include "slicing-streams.h"

namespace ns3::slicing
{

std::size_t
CountAgents(const Scenario& scenario)
{
    const bool shared =
        scenario.run->sharedAgent || scenario.agent.type == BestStaticAgent::GetTypeId();
    return shared ? 1 : scenario.layout->cells;
}

std::vector<std::string>
ListCheckpoints(const Scenario& scenario, const std::string& file)
{
    if (CountAgents(scenario) == 1)
    {
        return {file};
    }
    const std::string extension = std::filesystem::path(file).extension();
    std::vector<std::string> files;
    for (std::size_t cell = 0; cell < CountAgents(scenario); ++cell)
    {
        files.push_back(std::string(file).insert(file.size() - extension.size(),
                                                 "-cell" + std::to_string(cell)));
    }
    return files;
}

std::vector<std::string>
FindCheckpoints(const Scenario& scenario, const std::string& file)
{
    auto files = ListCheckpoints(scenario, file);
    std::error_code absent;
    const bool single = std::filesystem::exists(file, absent);
    const bool several = files.size() > 1 && std::filesystem::exists(files.front(), absent);
    if (single && several)
    {
        Fail("both ",
             file,
             " and ",
             files.front(),
             " exist, so it is unclear what to load; rename one");
    }
    return several ? files : std::vector{file};
}

std::vector<Ptr<Agent>>
CreateAgents(const Scenario& scenario, const std::string& load, const SearchProgress& progress)
{
    std::vector<Ptr<Agent>> agents;
    for (std::size_t cell = 0; cell < CountAgents(scenario); ++cell)
    {
        auto agent = agents.emplace_back(scenario.agent.Create<Agent>());
        agent->AssignStreams(GetStream(StreamUse::AGENT, static_cast<int64_t>(cell)));
        if (!load.empty())
        {
            const auto files = FindCheckpoints(scenario, load);
            agent->Load(files[cell % files.size()]);
        }
        else if (auto best = DynamicCast<BestStaticAgent>(agent))
        {
            best->Search(scenario, progress);
        }
    }
    return agents;
}

} // namespace ns3::slicing
