// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-forecast-agent.h"

#include "ns3/slicing-split.h"
#include "ns3/uinteger.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(ForecastAgent);

namespace
{

constexpr std::size_t MAX_CACHED_DEMANDS = 4096;

/// Too small to outweigh a real gain or price: it only hands out RBs that the forecast has no use
/// for.
constexpr double TIE_BREAK = 1e-9;

/// \return the nearest whole number, but at least 1 for any demand
uint32_t
WholeRbs(double demand)
{
    return demand > 0 ? static_cast<uint32_t>(std::clamp(std::round(demand), 1.0, 1e9)) : 0;
}

} // namespace

TypeId
ForecastAgent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::ForecastAgent")
                            .SetParent<Agent>()
                            .SetGroupName("Slicing")
                            .AddConstructor<ForecastAgent>()
                            .AddAttribute("Window",
                                          "The number of frames in the histogram.",
                                          UintegerValue(100),
                                          MakeUintegerAccessor(&ForecastAgent::m_window),
                                          MakeUintegerChecker<uint32_t>(1, 10000000));
    return tid;
}

Allocation
ForecastAgent::Decide(const CellState& state)
{
    for (const auto& s : state.slices)
    {
        if (s.age == 0)
        {
            m_links.erase({state.cell, s.id});
        }
        const RewardSample sample = SampleReward(state, s);
        for (Link& link : m_links[{state.cell, s.id}])
        {
            if (std::exchange(link.sample, sample) != sample)
            {
                link.rewards.clear();
            }
        }
    }
    Allocation allocation;
    for (auto direction : DIRECTIONS)
    {
        if (state.capacity.rb[direction] == 0)
        {
            continue;
        }
        const uint32_t spare = UnreservedRbs(state, direction);
        Packing& packing = m_packings[direction];
        packing.Reset(state.slices.size(), {spare});
        for (std::size_t i = 0; i < state.slices.size(); ++i)
        {
            Value(state, state.slices[i], direction, spare, packing.Values(i));
        }
        auto amount = packing.Solve().begin();
        for (const auto& s : state.slices)
        {
            allocation[s.id][direction] =
                s.LeastRbs(state.capacity.rb[direction]) + (amount++)->first;
        }
    }
    return allocation;
}

void
ForecastAgent::Value(const CellState& state,
                     const SliceState& slice,
                     Direction direction,
                     uint32_t spare,
                     double* values)
{
    Link& link = m_links[{state.cell, slice.id}][direction];
    if (link.rewards.size() > MAX_CACHED_DEMANDS)
    {
        link.rewards.clear();
    }
    // A long backlog counts as an equal share of the band, or the slice would look beyond help.
    const double backlogRb = slice.report.link[direction].backlogRb;
    const double equalShare =
        state.capacity.rb[direction] / static_cast<double>(state.slices.size());
    const uint32_t backlog = WholeRbs(std::min(backlogRb, equalShare));

    const double least = slice.LeastRbs(state.capacity.rb[direction]);
    const double most = slice.slice->GetMostRbs(state.capacity.rb[direction]);
    auto sums = Eigen::ArrayXd::Map(values, spare + 1);
    double load = backlogRb;
    for (const auto& [demand, count] : link.counts)
    {
        auto& rewards = link.rewards[demand + backlog];
        while (rewards.size() <= spare)
        {
            rewards.push_back(
                PredictReward(state,
                              slice,
                              direction,
                              demand + backlog,
                              std::min(most, least + static_cast<double>(rewards.size()))));
        }
        const double probability = count / static_cast<double>(link.recent.size());
        sums += probability * Eigen::ArrayXd::Map(rewards.data(), spare + 1);
        load += probability * demand;
    }
    // This is highest when RBs are in proportion to the loads.
    const double weight = 1 + std::min<double>(load, MAX_RBS);
    sums -= TIE_BREAK * weight * weight /
            (Eigen::ArrayXd::LinSpaced(spare + 1, 1, spare + 1) + least).min(most + 1);
}

void
ForecastAgent::Observe(const CellState& state)
{
    for (const auto& s : state.slices)
    {
        auto& links = m_links[{state.cell, s.id}];
        for (auto direction : DIRECTIONS)
        {
            Link& link = links[direction];
            ++link.counts[link.recent.emplace_back(WholeRbs(s.report.link[direction].demandRb))];
            for (; link.recent.size() > m_window; link.recent.pop_front())
            {
                if (--link.counts[link.recent.front()] == 0)
                {
                    link.counts.erase(link.recent.front());
                }
            }
        }
    }
}

void
ForecastAgent::Link::Serialize(Archive& archive)
{
    archive(recent, counts);
}

void
ForecastAgent::Serialize(Archive& archive)
{
    archive(m_links);
}

} // namespace ns3::slicing
