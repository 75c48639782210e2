// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-proportional-agent.h"

#include "ns3/slicing-split.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(ProportionalAgent);

TypeId
ProportionalAgent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::ProportionalAgent")
                            .SetParent<Agent>()
                            .SetGroupName("Slicing")
                            .AddConstructor<ProportionalAgent>();
    return tid;
}

Allocation
ProportionalAgent::Decide(const CellState& state)
{
    Allocation allocation;
    for (auto direction : DIRECTIONS)
    {
        auto demand = [=](const SliceState& s) { return s.report.link[direction].estimatedRb; };
        if (const uint32_t band = state.capacity.rb[direction]; band > 0)
        {
            SplitByWeight(state, direction, band, demand, allocation);
        }
    }
    return allocation;
}

} // namespace ns3::slicing
