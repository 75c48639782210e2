// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-margin-agent.h"

#include "ns3/double.h"
#include "ns3/slicing-split.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(MarginAgent);

namespace
{

/// The RBs that a slice wants: its floor, then with its demand, then with its backlog too.
using MarginClaims = std::array<double, 3>;

/// Meets each claim of all slices before the next; the one that does not fit shrinks by a factor.
void
MeetClaims(const CellState& state,
           Direction direction,
           const std::vector<MarginClaims>& claims,
           Allocation& allocation)
{
    const uint32_t band = state.capacity.rb[direction];
    double spare = UnreservedRbs(state, direction);
    std::vector<double> rbs;
    rbs.reserve(claims.size());
    for (const auto& s : state.slices)
    {
        rbs.push_back(s.LeastRbs(band));
    }
    for (std::size_t claim = 0; claim < MarginClaims().size(); ++claim)
    {
        auto lacking = [&](std::size_t i) {
            const double most = state.slices[i].slice->GetMostRbs(band);
            return std::max(0.0, std::min(std::ceil(claims[i][claim]), most) - rbs[i]);
        };
        double sum = 0;
        for (std::size_t i = 0; i < rbs.size(); ++i)
        {
            sum += lacking(i);
        }
        const double part = sum > spare ? spare / sum : 1;
        for (std::size_t i = 0; i < rbs.size(); ++i)
        {
            rbs[i] += part * lacking(i);
        }
        spare -= std::min(sum, spare);
    }
    for (std::size_t i = 0; i < rbs.size(); ++i)
    {
        allocation[state.slices[i].id][direction] = rbs[i];
    }
}

} // namespace

TypeId
MarginAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::MarginAgent")
            .SetParent<Agent>()
            .SetGroupName("Slicing")
            .AddConstructor<MarginAgent>()
            .AddAttribute("Factor",
                          "Multiplies the recent demand.",
                          DoubleValue(1.4),
                          MakeDoubleAccessor(&MarginAgent::m_factor),
                          MakeDoubleChecker<double>(0, 1000))
            .AddAttribute("BacklogShare",
                          "The part of the backlog that a frame is to clear.",
                          DoubleValue(0.5),
                          MakeDoubleAccessor(&MarginAgent::m_backlogShare),
                          MakeDoubleChecker<double>(0, 1000))
            .AddAttribute("Floor",
                          "The fewest RBs of a direction that has had traffic.",
                          UintegerValue(2),
                          MakeUintegerAccessor(&MarginAgent::m_floor),
                          MakeUintegerChecker<uint32_t>(0, MAX_RBS))
            .AddAttribute("TimeConstant",
                          "That of the exponential mean of demand. Up to a frame, only the last "
                          "frame counts.",
                          TimeValue(MilliSeconds(500)),
                          MakeTimeAccessor(&MarginAgent::m_timeConstant),
                          MakeTimeChecker(Time(0)));
    return tid;
}

Allocation
MarginAgent::Decide(const CellState& state)
{
    Allocation allocation;
    for (auto direction : DIRECTIONS)
    {
        const double band = state.capacity.rb[direction];
        if (band == 0)
        {
            continue;
        }
        std::vector<MarginClaims> claims;
        for (const auto& s : state.slices)
        {
            Link& link = m_links[{state.cell, s.id}][direction];
            if (s.age == 0)
            {
                // Nothing is known of a new slice, so it claims an equal share.
                link = {};
                const double equal = std::floor(band / static_cast<double>(state.slices.size()));
                claims.push_back({0, equal, equal});
                continue;
            }
            const double floor = link.frames > 0 ? m_floor : 0;
            const double demand = m_factor * link.demand;
            const double backlog = m_backlogShare * s.report.link[direction].backlogRb;
            claims.push_back({floor, demand, demand + backlog});
        }
        MeetClaims(state, direction, claims, allocation);
    }
    if (state.capacity.hasPackets)
    {
        ReserveScarceShares(state, allocation);
    }
    return allocation;
}

void
MarginAgent::ReserveScarceShares(const CellState& state, Allocation& allocation) const
{
    const Capacity& capacity = state.capacity;
    for (const auto& s : state.slices)
    {
        Request& request = allocation[s.id];
        const double downlink = request[DOWNLINK_RB].value_or(0);
        if (capacity.processing > 0 && capacity.processing < 1)
        {
            request[PROCESSING] = (downlink + request[UPLINK_RB].value_or(0)) /
                                  (capacity.rb[DOWNLINK] + capacity.rb[UPLINK]) /
                                  capacity.processing;
        }
        const Link& link = m_links.at({state.cell, s.id})[DOWNLINK];
        // Left unset, the backhaul follows the RBs, and is lent with them.
        if (!capacity.lends && capacity.backhaulBps > 0 && link.demand > 0)
        {
            const double bitsPerRb = 8 * link.bytes / link.demand;
            request[BACKHAUL] = downlink * bitsPerRb / state.frameDuration.GetSeconds() /
                                static_cast<double>(capacity.backhaulBps);
        }
    }
}

void
MarginAgent::Observe(const CellState& state)
{
    const double span = m_timeConstant.GetDouble() / state.frameDuration.GetDouble();
    for (const auto& s : state.slices)
    {
        for (auto direction : DIRECTIONS)
        {
            Link& link = m_links[{state.cell, s.id}][direction];
            const double demand = s.report.link[direction].demandRb;
            if (link.frames > 0 || demand > 0)
            {
                // Until the span is full, this is the plain mean.
                const auto frames = static_cast<double>(++link.frames);
                const double step = 1 / std::clamp(span, 1.0, frames);
                const auto bytes = static_cast<double>(s.report.link[direction].offeredBytes);
                link.demand += step * (demand - link.demand);
                link.bytes += step * (bytes - link.bytes);
            }
        }
    }
}

void
MarginAgent::Link::Serialize(Archive& archive)
{
    archive(demand, bytes, frames);
}

void
MarginAgent::Serialize(Archive& archive)
{
    archive(m_links);
}

} // namespace ns3::slicing
