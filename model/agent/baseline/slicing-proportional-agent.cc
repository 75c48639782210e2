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
        if (state.capacity.rb[direction] == 0)
        {
            continue;
        }
        std::vector<double> demands;
        demands.reserve(state.slices.size());
        for (const auto& s : state.slices)
        {
            demands.push_back(s.report.link[direction].estimatedRb);
        }
        SplitByWeight(state,
                      direction,
                      state.capacity.rb[direction],
                      std::move(demands),
                      allocation);
    }
    return allocation;
}

} // namespace ns3::slicing
