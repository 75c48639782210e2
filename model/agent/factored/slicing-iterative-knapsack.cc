// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-iterative-knapsack.h"

#include "ns3/slicing-split.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// One resource, in the whole units in which it is packed.
struct Pool
{
    uint32_t GetUnits(const Bid& bid, uint32_t level) const
    {
        if (resource > UPLINK_RB)
        {
            return static_cast<uint32_t>(
                std::min(std::ceil(level * bid.perRb[resource] * size), 1e6));
        }
        return static_cast<Resource>(bid.direction) == resource ? level - std::min(level, bid.minRb)
                                                                : 0;
    }

    Resource resource;
    uint32_t size;
};

/// Lowers a bid to its best level within so many units.
void
Settle(Bid& bid, const Pool& pool, uint32_t units)
{
    while (pool.GetUnits(bid, bid.level) > units)
    {
        --bid.level;
    }
    const auto first = bid.values.begin();
    bid.level = static_cast<uint32_t>(std::max_element(first, first + bid.level + 1) - first);
}

void
Pack(const Pool& pool, std::vector<Bid>& bids, Packing& packing)
{
    packing.Reset(bids.size(), {pool.size});
    for (std::size_t i = 0; i < bids.size(); ++i)
    {
        // Packing passes over an amount that is worth no more than a smaller one.
        double* values = packing.Values(i);
        std::fill_n(values, pool.size + 1, bids[i].values.front());
        for (uint32_t level = 1; level <= bids[i].level; ++level)
        {
            if (const uint32_t units = pool.GetUnits(bids[i], level); units <= pool.size)
            {
                values[units] = std::max(values[units], bids[i].values[level]);
            }
        }
    }
    auto amount = packing.Solve().begin();
    for (auto& bid : bids)
    {
        Settle(bid, pool, (amount++)->first);
    }
}

} // namespace

void
SolveIterativeKnapsack(const CellState& state, std::vector<Bid>& bids, Packing& packing)
{
    const auto shareUnits = std::max<uint32_t>(2 * state.capacity.rb[DOWNLINK], 100);
    const std::array<Pool, 4> pools{{{DOWNLINK_RB, UnreservedRbs(state, DOWNLINK)},
                                     {UPLINK_RB, UnreservedRbs(state, UPLINK)},
                                     {PROCESSING, shareUnits},
                                     {BACKHAUL, shareUnits}}};
    for (auto& bid : bids)
    {
        bid.level = static_cast<uint32_t>(bid.values.size() - 1);
        Settle(bid, pools.front(), MAX_RBS);
    }
    while (true)
    {
        const Pool* scarcest = nullptr;
        double worst = 1;
        for (const auto& pool : pools)
        {
            double units = 0;
            for (const auto& bid : bids)
            {
                units += pool.GetUnits(bid, bid.level);
            }
            if (const double draw = (units + 1) / (pool.size + 1); draw > worst)
            {
                worst = draw;
                scarcest = &pool;
            }
        }
        if (!scarcest)
        {
            return;
        }
        Pack(*scarcest, bids, packing);
    }
}

} // namespace ns3::slicing::factored
