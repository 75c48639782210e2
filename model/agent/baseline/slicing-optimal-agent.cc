// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-optimal-agent.h"

#include "ns3/log.h"
#include "ns3/slicing-split.h"

#include <algorithm>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingOptimalAgent");
NS_OBJECT_ENSURE_REGISTERED(OptimalAgent);

namespace
{

/// \return the steps into which processing is cut: a multiple of the band, so that every tied share
/// is among them
uint32_t
ProcessingSteps(const Capacity& capacity)
{
    const uint32_t band = capacity.rb[DOWNLINK];
    return capacity.processingTied ? 0 : (100 + band - 1) / band * band;
}

} // namespace

TypeId
OptimalAgent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::OptimalAgent")
                            .SetParent<Agent>()
                            .SetGroupName("Slicing")
                            .AddConstructor<OptimalAgent>();
    return tid;
}

void
OptimalAgent::Validate(const CellState& state)
{
    for (const auto& s : state.slices)
    {
        GetChances(state, *s.slice);
    }
}

std::vector<double>
OptimalAgent::GetChances(const CellState& state, const Slice& slice) const
{
    if (state.capacity.hasPackets)
    {
        Fail("the optimal agent applies only to the frame model: with queues, the reward has no "
             "known law. The forecast agent runs on every model");
    }
    auto chances =
        slice.demand ? slice.demand->GetProbabilities(state.frame) : std::vector<double>();
    if (chances.empty())
    {
        Fail("the optimal agent needs the law of each demand, and that of slice '",
             slice.name,
             "' is a trace or has no known probabilities. The forecast agent takes any demand");
    }
    return chances;
}

Allocation
OptimalAgent::Decide(const CellState& state)
{
    m_epochs.clear();
    for (const auto& s : state.slices)
    {
        m_epochs.emplace_back(s.id,
                              s.slice->demand ? s.slice->demand->GetEpoch(state.frame) : 0,
                              SampleReward(state, s),
                              state.capacity.processingTied);
    }
    Plan& plan = m_plans[state.cell];
    if (state.frame == 0 || m_epochs != plan.epochs)
    {
        NS_LOG_INFO("cell " << state.cell << " is planned anew in frame " << state.frame);
        plan = {m_epochs, Solve(state)};
    }
    return plan.allocation;
}

Allocation
OptimalAgent::Solve(const CellState& state)
{
    const Amount capacity{UnreservedRbs(state, DOWNLINK), ProcessingSteps(state.capacity)};
    auto share = [&](uint32_t steps) {
        return capacity.second > 0 ? std::optional(static_cast<double>(steps) / capacity.second)
                                   : std::nullopt;
    };
    m_packing.Reset(state.slices.size(), capacity);
    for (std::size_t i = 0; i < state.slices.size(); ++i)
    {
        const SliceState& s = state.slices[i];
        const auto chances = GetChances(state, *s.slice);
        const uint32_t least = s.LeastRbs(state.capacity.rb[DOWNLINK]);
        const uint32_t most = s.slice->GetMostRbs(state.capacity.rb[DOWNLINK]);
        for (std::size_t demand = 0; demand < chances.size(); ++demand)
        {
            for (uint32_t y = 0; chances[demand] > 0 && y <= capacity.second; ++y)
            {
                double* values = m_packing.Values(i, y);
                const auto processing = share(y);
                for (uint32_t x = 0; x <= capacity.first; ++x)
                {
                    values[x] += chances[demand] * PredictReward(state,
                                                                 s,
                                                                 DOWNLINK,
                                                                 static_cast<double>(demand),
                                                                 std::min(most, least + x),
                                                                 processing);
                }
            }
        }
    }

    Allocation allocation;
    const auto& amounts = m_packing.Solve();
    for (std::size_t i = 0; i < state.slices.size(); ++i)
    {
        const SliceState& s = state.slices[i];
        allocation.SetRb(s.id, s.LeastRbs(state.capacity.rb[DOWNLINK]) + amounts[i].first);
        allocation[s.id][PROCESSING] = share(amounts[i].second);
    }
    return allocation;
}

} // namespace ns3::slicing
