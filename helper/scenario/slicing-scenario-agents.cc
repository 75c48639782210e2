// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-scenario-agents.h"

#include "slicing-streams.h"

#include "ns3/slicing-checkpoint.h"
#include "ns3/slicing-type-names.h"

#include <filesystem>

namespace ns3::slicing
{

namespace
{

std::string
CheckpointOfCell(std::string file, std::size_t cell)
{
    const std::string extension = std::filesystem::path(file).extension();
    return file.insert(file.size() - extension.size(), "-cell" + std::to_string(cell));
}

} // namespace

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
    std::vector<std::string> files;
    for (std::size_t cell = 0; cell < CountAgents(scenario); ++cell)
    {
        files.push_back(CheckpointOfCell(file, cell));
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

TypeId
FindSavedType(const std::string& file)
{
    std::error_code absent;
    const bool several = !std::filesystem::exists(file, absent) &&
                         std::filesystem::exists(CheckpointOfCell(file, 0), absent);
    const std::string first = several ? CheckpointOfCell(file, 0) : file;
    return At("cannot load " + first, [&first] {
        const std::string content = ReadCheckpoint(first);
        std::string name;
        Archive archive(content);
        archive(name);
        // A class need not be registered under its own namespace.
        TypeId type;
        return TypeId::LookupByNameFailSafe(name, &type)
                   ? type
                   : FindType(Agent::GetTypeId(), name.substr(name.rfind(':') + 1));
    });
}

std::vector<Ptr<Agent>>
CreateAgents(const Scenario& scenario, const std::string& load, const SearchProgress& progress)
{
    const auto files = load.empty() ? std::vector<std::string>() : FindCheckpoints(scenario, load);
    std::vector<Ptr<Agent>> agents;
    for (std::size_t cell = 0; cell < CountAgents(scenario); ++cell)
    {
        auto agent = agents.emplace_back(scenario.agent.Create<Agent>());
        agent->AssignStreams(GetStream(StreamUse::AGENT, static_cast<int64_t>(cell)));
        if (!files.empty())
        {
            agent->Load(files[cell % files.size()], scenario.agent.GetNames());
        }
        else if (auto best = DynamicCast<BestStaticAgent>(agent))
        {
            best->Search(scenario, progress);
        }
    }
    return agents;
}

} // namespace ns3::slicing
