// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-fairness-reward.h"

#include "slicing-state.h"

#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-error.h"
#include "ns3/string.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(FairnessReward);

TypeId
FairnessReward::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::FairnessReward")
            .SetParent<RewardFunction>()
            .SetGroupName("Slicing")
            .AddConstructor<FairnessReward>()
            .AddAttribute("Base",
                          "The reward from which the penalty is taken.",
                          StringValue(SigmoidReward::GetTypeId().GetName()),
                          MakePointerAccessor(&FairnessReward::m_base),
                          MakePointerChecker<RewardFunction>())
            .AddAttribute("Penalty",
                          "Each slice pays this times one less Jain's index.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&FairnessReward::m_penalty),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("TimeConstant",
                          "That of the exponential mean of each slice's satisfaction.",
                          TimeValue(Seconds(1)),
                          MakeTimeAccessor(&FairnessReward::m_timeConstant),
                          MakeTimeChecker(NanoSeconds(1)));
    return tid;
}

RewardFunction&
FairnessReward::GetBase() const
{
    if (!m_base)
    {
        Fail("the fairness reward has no Base");
    }
    return *m_base;
}

Reward
FairnessReward::Evaluate(const Slice& slice,
                         const Capacity& capacity,
                         const Quota& quota,
                         const SliceReport& report) const
{
    return GetBase().Evaluate(slice, capacity, quota, report);
}

void
FairnessReward::EvaluateCell(CellState& state)
{
    GetBase().EvaluateCell(state);
    const double weight =
        -std::expm1(-state.frameDuration.GetSeconds() / m_timeConstant.GetSeconds());
    double sum = 0;
    double squares = 0;
    for (const auto& s : state.slices)
    {
        const auto& [downlink, uplink] = s.report.link;
        const double latest = std::min(downlink.satisfaction, uplink.satisfaction);
        double& mean = m_satisfaction[{state.cell, s.id}];
        mean = s.age > 1 ? mean + weight * (latest - mean) : latest;
        sum += mean;
        squares += mean * mean;
    }
    // Where nobody is served, the index is taken at its least: starving all must not look fair.
    const double index =
        (squares > 0 ? sum * sum / squares : 1) / static_cast<double>(state.slices.size());
    for (auto& s : state.slices)
    {
        s.reward.rbPenalty += m_penalty * s.slice->rbPenaltyPrice * std::max(0.0, 1 - index);
    }
}

} // namespace ns3::slicing
