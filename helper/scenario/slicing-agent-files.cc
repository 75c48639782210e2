// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-agent-files.h"

#include "slicing-setting.h"

#include "ns3/slicing-checkpoint.h"
#include "ns3/slicing-type-names.h"

namespace ns3::slicing
{

namespace fs = std::filesystem;

namespace
{

std::string
CheckpointOfCell(std::string name, std::size_t cell)
{
    const std::string extension = fs::path(name).extension();
    return name.insert(name.size() - extension.size(), "-cell" + std::to_string(cell));
}

bool
Exists(const std::string& file)
{
    std::error_code absent;
    return fs::exists(file, absent);
}

/// \return the agents' files, and those of an earlier save's further cells, which must not stay
std::vector<fs::path>
ListReplaced(const std::string& name, std::size_t agents, bool overwrite)
{
    OutputFiles::Recover(name);
    const auto own = AgentSaver::ListFiles(name, agents);
    std::vector<fs::path> files(own.begin(), own.end());
    while (agents > 1 && Exists(CheckpointOfCell(name, files.size())))
    {
        files.emplace_back(CheckpointOfCell(name, files.size()));
    }
    if (files.size() > agents && !overwrite)
    {
        Fail(name,
             " holds the agents of ",
             files.size(),
             " cells, and this run has ",
             agents,
             "; choose another name, or give --overwrite");
    }
    return files;
}

bool
IsSameName(const std::string& a, const std::string& b)
{
    return !b.empty() &&
           fs::weakly_canonical(fs::absolute(a)) == fs::weakly_canonical(fs::absolute(b));
}

} // namespace

std::vector<std::string>
FindCheckpoints(const std::string& name, std::size_t agents)
{
    OutputFiles::Recover(name);
    const auto files = AgentSaver::ListFiles(name, agents);
    const bool several = agents > 1 && Exists(files.front());
    if (several && Exists(name))
    {
        Fail("both ",
             name,
             " and ",
             files.front(),
             " exist, so it is unclear what to load; rename one");
    }
    return several ? files : std::vector{name};
}

TypeId
FindSavedType(const std::string& name)
{
    OutputFiles::Recover(name);
    const bool several = !Exists(name) && Exists(CheckpointOfCell(name, 0));
    const std::string first = several ? CheckpointOfCell(name, 0) : name;
    return At("cannot load " + first, [&first] {
        const std::string content = ReadCheckpoint(first);
        std::string saved;
        Archive archive(content);
        archive(saved);
        // A class need not be registered under its own namespace.
        TypeId type;
        return TypeId::LookupByNameFailSafe(saved, &type)
                   ? type
                   : FindType(Agent::GetTypeId(), saved.substr(saved.rfind(':') + 1));
    });
}

void
LoadAgents(const std::vector<Ptr<Agent>>& agents,
           const std::string& name,
           const std::set<std::string>& chosen)
{
    const auto files = FindCheckpoints(name, agents.size());
    auto readTimes = [&files] {
        std::vector<fs::file_time_type> times;
        times.reserve(files.size());
        std::error_code absent;
        for (const auto& file : files)
        {
            times.push_back(fs::last_write_time(file, absent));
        }
        return times;
    };
    const auto times = readTimes();
    for (std::size_t i = 0; i < agents.size(); ++i)
    {
        agents[i]->Load(files[i % files.size()], chosen);
    }
    OutputFiles::Recover(name);
    if (agents.size() > 1 && readTimes() != times)
    {
        Fail("cannot load ", name, ": another run replaced it meanwhile");
    }
}

AgentSaver::AgentSaver(const std::string& name,
                       std::size_t agents,
                       bool overwrite,
                       const std::string& loaded)
    : m_names(ListFiles(name, agents)),
      m_files(name, ListReplaced(name, agents, overwrite), overwrite || IsSameName(name, loaded))
{
}

std::vector<std::string>
AgentSaver::ListFiles(const std::string& name, std::size_t agents)
{
    std::vector<std::string> files;
    for (std::size_t cell = 0; cell < agents; ++cell)
    {
        files.push_back(agents == 1 ? name : CheckpointOfCell(name, cell));
    }
    return files;
}

void
AgentSaver::Save(const std::vector<Ptr<Agent>>& agents)
{
    for (std::size_t i = 0; i < m_names.size(); ++i)
    {
        agents.at(i)->Save(m_files.Open(m_names[i]));
    }
    m_files.Commit();
}

} // namespace ns3::slicing
