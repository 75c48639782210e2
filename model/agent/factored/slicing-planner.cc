// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-planner.h"

#include "ns3/slicing-split.h"

#include <cmath>
#include <functional>

namespace ns3::slicing::factored
{

namespace
{

/// A resource counts as free if all of it costs less than this part of a cell's reward.
constexpr double FREE = 0.02;

/// A link counts on borrowing what the others leave but for this chance of each needing more.
constexpr float LENDER_RISK = 0.02F;

/// In triage a link that keeps up counts so many times, since a change of loser costs a window.
constexpr double INCUMBENCY = 1.5;

/// \return the share of a resource that follows one RB when the agent leaves it unset
double
Following(const Capacity& capacity, Resource resource, Direction direction)
{
    if (!capacity.Limits(resource) || (resource == BACKHAUL && direction == UPLINK))
    {
        return 0;
    }
    return 1.0 / (capacity.rb[DOWNLINK] + (resource == PROCESSING ? capacity.rb[UPLINK] : 0));
}

/// \return the RBs that a link is unlikely to use more than
float
HighUse(const Link& link)
{
    float tail = 0;
    for (const auto& [demand, chance] : link.outcomes)
    {
        if ((tail += chance) > LENDER_RISK)
        {
            return static_cast<float>((link.queue.backlog + demand) / link.queue.GetEfficiency());
        }
    }
    return 0;
}

} // namespace

Allocation
Planner::Plan(const CellState& state, const std::vector<Member>& members)
{
    m_bids.resize(members.size());
    m_values.clear();
    for (const auto& [slice, direction, link, tariff, curiosity] : members)
    {
        m_values.emplace_back(state, *slice, direction, *link, *tariff);
    }
    FindNeeds(state, members);
    if (std::any_of(m_values.begin(), m_values.end(), std::mem_fn(&LinkValue::IsBehind)))
    {
        Triage(state);
    }
    Value(state, members);
    SolveIterativeKnapsack(state, m_bids, m_packing);

    Allocation allocation;
    for (std::size_t i = 0; i < members.size(); ++i)
    {
        const Bid& bid = m_bids[i];
        Request& request = allocation[members[i].slice->id];
        request[bid.direction] = std::max(bid.level, bid.minRb);
        for (auto resource : {PROCESSING, BACKHAUL})
        {
            if (m_set[resource])
            {
                request[resource] = request[resource].value_or(0) + bid.level * bid.perRb[resource];
            }
        }
        const bool capped = m_set[PROCESSING] || bid.perRb[BACKHAUL] > 0;
        members[i].link->level = capped ? bid.level : MAX_RBS;
    }
    if (state.capacity.Limits(BUFFER) && state.slices.size() < MAX_KNOTS / 2)
    {
        PlanBuffer(state, members, allocation);
    }
    for (auto resource : RESOURCES)
    {
        HandOut(state, members, resource, allocation);
    }
    return allocation;
}

void
Planner::FindNeeds(const CellState& state, const std::vector<Member>& members)
{
    const Capacity& capacity = state.capacity;
    m_set = {};
    m_set[PROCESSING] = capacity.hasPackets && capacity.Limits(PROCESSING) &&
                        !capacity.processingTied && capacity.processing < 1;
    for (std::size_t i = 0; i < members.size(); ++i)
    {
        const auto& [slice, direction, link, tariff, curiosity] = members[i];
        Bid& bid = m_bids[i];
        bid.direction = direction;
        bid.minRb = slice->LeastRbs(capacity.rb[direction]);
        bid.perRb = {};
        if (m_set[PROCESSING])
        {
            const double most = Following(capacity, PROCESSING, direction) / capacity.processing;
            bid.perRb[PROCESSING] = link->rbs.value > 0
                                        ? std::min(most, 1.02 * link->work.value / link->rbs.value)
                                        : most;
        }
        if (capacity.Limits(BACKHAUL) && direction == DOWNLINK)
        {
            bid.perRb[BACKHAUL] = 8 * link->queue.GetBytesPerWork() * link->queue.GetEfficiency() /
                                  state.frameDuration.GetSeconds() /
                                  static_cast<double>(capacity.backhaulBps);
            m_set[BACKHAUL] |= bid.perRb[BACKHAUL] > Following(capacity, BACKHAUL, direction);
        }
    }
    for (auto& bid : m_bids)
    {
        bid.perRb[BACKHAUL] *= m_set[BACKHAUL];
    }
}

void
Planner::Triage(const CellState& state)
{
    // Frame by frame, the others' slack looks free to a link that is behind, and it would drag them
    // down with it. So it is helped only if it belongs to the best set that can keep up for good.
    for (std::size_t i = 0; i < m_bids.size(); ++i)
    {
        const LinkValue& value = m_values[i];
        const double upkeep = std::min<double>(std::round(value.GetUpkeep()), MAX_RBS + 1);
        m_bids[i].values.assign(static_cast<std::size_t>(upkeep), 0);
        m_bids[i].values.push_back(value.GetPenalty() * (value.IsBehind() ? 1 : INCUMBENCY));
    }
    SolveIterativeKnapsack(state, m_bids, m_packing);
    for (std::size_t i = 0; i < m_bids.size(); ++i)
    {
        if (m_values[i].IsBehind() && m_bids[i].level + 1 < m_bids[i].values.size())
        {
            m_values[i].Shed();
        }
    }
}

void
Planner::Value(const CellState& state, const std::vector<Member>& members)
{
    const Capacity& capacity = state.capacity;
    // A share that the agent sets is not lent, and without it a borrowed RB is of no use.
    const bool borrows = capacity.lends && !m_set[PROCESSING] && !m_set[BACKHAUL];
    PerDirection<float> taken{};
    for (const auto& member : members)
    {
        taken[member.direction] += borrows ? HighUse(*member.link) : 0;
    }
    const PerDirection<uint32_t> spare{UnreservedRbs(state, DOWNLINK),
                                       UnreservedRbs(state, UPLINK)};
    for (std::size_t i = 0; i < members.size(); ++i)
    {
        const auto& [slice, direction, link, tariff, curiosity] = members[i];
        Bid& bid = m_bids[i];
        if (link->dormant)
        {
            bid.values.assign(1, 0);
            continue;
        }
        const auto band = static_cast<float>(capacity.rb[direction]);
        double reservedPrice = tariff->prices[direction] / band;
        double usedPrice = 0;
        for (auto resource : {PROCESSING, BACKHAUL})
        {
            usedPrice += tariff->prices[resource] * bid.perRb[resource];
            reservedPrice += m_set[resource] ? 0
                                             : tariff->prices[resource] *
                                                   Following(capacity, resource, direction);
        }
        const float borrowed =
            borrows ? std::min(band - taken[direction] + HighUse(*link),
                               band * static_cast<float>(slice->slice->maxRatio) / 100)
                    : 0;
        m_values[i].OfRbs(std::min(bid.minRb + spare[direction],
                                   slice->slice->GetMostRbs(capacity.rb[direction])),
                          borrowed,
                          static_cast<float>(reservedPrice + usedPrice),
                          bid.values);
        for (uint32_t level = 0; level < bid.values.size(); ++level)
        {
            bid.values[level] -= reservedPrice * std::max(level, bid.minRb) +
                                 (usedPrice - curiosity * tariff->scale / band) * level;
        }
    }
}

void
Planner::PlanBuffer(const CellState& state,
                    const std::vector<Member>& members,
                    Allocation& allocation)
{
    // Each slice has one unit beyond those that are packed.
    const auto units =
        static_cast<uint32_t>(std::min<std::size_t>(60 + 4 * state.slices.size(), MAX_KNOTS));
    const auto packed = static_cast<uint32_t>(units - state.slices.size());
    const Row shares =
        Row::LinSpaced(packed + 1, 1, static_cast<float>(packed + 1)) / static_cast<float>(units);
    m_packing.Reset(state.slices.size(), {packed});
    for (std::size_t i = 0, place = 0; i < members.size(); ++i)
    {
        const auto& [slice, direction, link, tariff, curiosity] = members[i];
        if (direction == DOWNLINK)
        {
            // A backhaul share that matches the RBs lets little more in than they take out.
            const double inflow =
                m_set[BACKHAUL] ? m_bids[i].level * link->queue.GetBytesPerWork() / 2 : INFINITY;
            const Row values =
                m_values[i].OfBuffer(shares * static_cast<float>(state.capacity.bufferBytes),
                                     static_cast<float>(inflow)) -
                static_cast<float>(tariff->prices[BUFFER]) * shares;
            std::copy_n(values.data(), values.size(), m_packing.Values(place++));
        }
    }
    auto amount = m_packing.Solve().begin();
    for (const auto& slice : state.slices)
    {
        allocation[slice.id][BUFFER] = shares[(amount++)->first];
    }
}

void
Planner::HandOut(const CellState& state,
                 const std::vector<Member>& members,
                 Resource resource,
                 Allocation& allocation) const
{
    if (!allocation.begin()->second[resource])
    {
        return;
    }
    auto weight = [resource](const Member& member) {
        const bool free = member.tariff->prices[resource] < FREE * member.tariff->scale;
        const bool takes =
            resource == PROCESSING || (member.direction == UPLINK) == (resource == UPLINK_RB);
        return free && takes ? member.link->forecast.GetMean() + HighUse(*member.link) / 4 + 0.1
                             : 0;
    };
    double weights = 0;
    for (const auto& member : members)
    {
        weights += weight(member);
    }
    if (weights == 0)
    {
        return;
    }
    double left = state.capacity.Total(resource);
    for (const auto& [id, request] : allocation)
    {
        left -= *request[resource];
    }
    for (const auto& member : members)
    {
        *allocation[member.slice->id][resource] += std::max(0.0, left) * weight(member) / weights;
    }
}

} // namespace ns3::slicing::factored
