// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-planner.h"

namespace ns3::slicing::factored
{

void
HandOut(const Capacity& capacity,
        Resource resource,
        const std::vector<Claimant>& claimants,
        Allocation& allocation)
{
    if (claimants.empty())
    {
        return;
    }
    double left = capacity.Total(resource);
    for (const auto& [id, request] : allocation)
    {
        left -= *request[resource];
    }
    double weights = 0;
    for (const auto& claimant : claimants)
    {
        weights += claimant.weight;
    }
    for (const auto& [slice, weight] : claimants)
    {
        *allocation[slice][resource] += std::max(0.0, left) * weight / weights;
    }
}

} // namespace ns3::slicing::factored
