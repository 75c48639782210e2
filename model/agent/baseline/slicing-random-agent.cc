// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-random-agent.h"

#include "ns3/slicing-split.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(RandomAgent);

TypeId
RandomAgent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::RandomAgent")
                            .SetParent<Agent>()
                            .SetGroupName("Slicing")
                            .AddConstructor<RandomAgent>();
    return tid;
}

Allocation
RandomAgent::Decide(const CellState& state)
{
    // The spare RBs and a divider per slice are laid out in random order. Each slice takes the RBs
    // before its divider.
    uint32_t spare = SpareRbs(state, DOWNLINK);
    auto dividers = static_cast<uint32_t>(state.slices.size());
    Allocation allocation;
    for (const auto& s : state.slices)
    {
        uint32_t rbs = s.slice->minRb;
        for (; m_random.Below(spare + dividers) < spare; --spare)
        {
            ++rbs;
        }
        --dividers;
        allocation.SetRb(s.id, rbs);
    }
    return allocation;
}

} // namespace ns3::slicing
