// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-agent.h"

#include "ns3/boolean.h"
#include "ns3/slicing-seed.h"

#include <boost/core/demangle.hpp>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Agent);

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

std::string
Agent::GetName() const
{
    return boost::core::demangle(typeid(*this).name());
}

int64_t
Agent::AssignStreams(int64_t stream)
{
    m_random = Random(DrawSeed(stream));
    return 1;
}

} // namespace ns3::slicing
