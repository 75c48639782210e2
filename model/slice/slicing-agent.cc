// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-agent.h"

#include "slicing-checkpoint.h"

#include "ns3/boolean.h"
#include "ns3/slicing-seed.h"

#include <boost/core/demangle.hpp>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Agent);

namespace
{

/// \return the agent's TypeId, which outlasts a renaming of its class; without one, the class
std::string
GetSavedName(const Agent& agent)
{
    const TypeId type = agent.GetInstanceTypeId();
    return type.HasConstructor() ? type.GetName() : agent.GetName();
}

} // namespace

TypeId
Agent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::Agent")
                            .SetParent<Object>()
                            .SetGroupName("Slicing")
                            .AddAttribute("Learn",
                                          "If false, the agent neither learns nor explores.",
                                          BooleanValue(true),
                                          MakeBooleanAccessor(&Agent::m_learning),
                                          MakeBooleanChecker());
    return tid;
}

Agent::Agent()
    : m_random(DrawSeed())
{
}

void
Agent::Observe(const CellState& /* state */)
{
}

void
Agent::Validate(const CellState& /* state */)
{
}

void
Agent::Serialize(Archive& /* archive */)
{
}

std::vector<std::string>
Agent::GetShapingAttributes() const
{
    return {};
}

void
Agent::Save(const std::string& file)
{
    OutputFiles files(file, {file}, true);
    Save(files.Open(file));
    files.Commit();
}

void
Agent::Save(OutputFile& file)
{
    std::string name = GetSavedName(*this);
    auto attributes = GetAttributeTexts(*this);
    attributes.erase("Learn");
    WriteCheckpoint(file, [&](Archive& archive) {
        archive(name, attributes, m_random);
        Serialize(archive);
    });
}

void
Agent::Load(const std::string& file, const std::set<std::string>& chosen)
{
    try
    {
        const std::string content = ReadCheckpoint(file);
        Archive archive(content);
        std::string name;
        AttributeTexts attributes;
        archive(name, attributes);
        if (name != GetSavedName(*this) && name != GetName())
        {
            Fail("it holds a ", name, ", not a ", GetSavedName(*this));
        }
        // The networks are built anew, so their sizes may change.
        while (GetSealMoment())
        {
            Unseal();
        }
        RestoreAttributes(*this, attributes, chosen, GetShapingAttributes());
        archive(m_random);
        Serialize(archive);
        if (archive.HasUnread())
        {
            Fail("it holds more than is expected of it");
        }
    }
    catch (const Error& error)
    {
        Fail("cannot load ", file, ": ", error.what());
    }
    m_loadedFrom = file;
}

std::string
Agent::Describe() const
{
    return "agent " + GetName() +
           (m_loadedFrom.empty() ? "" : ", loaded from " + m_loadedFrom + ",");
}

std::string
Agent::GetName() const
{
    return boost::core::demangle(typeid(*this).name());
}

int64_t
Agent::AssignStreams(int64_t stream)
{
    if (m_loadedFrom.empty())
    {
        m_random = Random(DrawSeed(stream));
    }
    return 1;
}

} // namespace ns3::slicing
