// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-static-agent.h"

#include "ns3/slicing-split.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(StaticAgent);

TypeId
StaticAgent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::StaticAgent")
                            .SetParent<Agent>()
                            .SetGroupName("Slicing")
                            .AddConstructor<StaticAgent>()
                            .AddAttribute("TotalRb",
                                          "The downlink RBs to divide, the uplink taking the same "
                                          "share of its band; 0 means all.",
                                          UintegerValue(0),
                                          MakeUintegerAccessor(&StaticAgent::m_totalRb),
                                          MakeUintegerChecker<uint32_t>(0, MAX_RBS));
    return tid;
}

Allocation
StaticAgent::Decide(const CellState& state)
{
    const uint32_t band = state.capacity.rb[DOWNLINK];
    const uint32_t rbs = m_totalRb > 0 ? std::min(m_totalRb, band) : band;
    auto weight = [](const SliceState& s) { return s.slice->weight; };
    Allocation allocation;
    SplitByWeight(state, DOWNLINK, rbs, weight, allocation);
    return allocation;
}

} // namespace ns3::slicing
