// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-reward.h"

#include "slicing-state.h"

#include "ns3/double.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(RewardFunction);
NS_OBJECT_ENSURE_REGISTERED(QuadraticReward);
NS_OBJECT_ENSURE_REGISTERED(SigmoidReward);

TypeId
RewardFunction::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::RewardFunction").SetParent<Object>().SetGroupName("Slicing");
    return tid;
}

void
RewardFunction::EvaluateCell(CellState& state)
{
    for (auto& s : state.slices)
    {
        s.reward = Evaluate(*s.slice, state.capacity, s.quota, s.report);
    }
}

TypeId
ThesisReward::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::ThesisReward").SetParent<RewardFunction>().SetGroupName("Slicing");
    return tid;
}

TypeId
ThesisReward::AddFactors(TypeId tid, const Reward& defaults)
{
    return tid.SetParent<ThesisReward>()
        .SetGroupName("Slicing")
        .AddAttribute("Fee",
                      "The factor of the fee.",
                      DoubleValue(defaults.fee),
                      MakeDoubleAccessor(&ThesisReward::m_fee),
                      MakeDoubleChecker<double>(0, 1e9))
        .AddAttribute("RbPenalty",
                      "The factor of the RB penalty.",
                      DoubleValue(defaults.rbPenalty),
                      MakeDoubleAccessor(&ThesisReward::m_rbPenalty),
                      MakeDoubleChecker<double>(0, 1e9))
        .AddAttribute("DelayPenalty",
                      "The factor of the delay penalty.",
                      DoubleValue(defaults.delayPenalty),
                      MakeDoubleAccessor(&ThesisReward::m_delayPenalty),
                      MakeDoubleChecker<double>(0, 1e9));
}

Reward
ThesisReward::Evaluate(const Slice& slice,
                       const Capacity& capacity,
                       const Quota& quota,
                       const SliceReport& report) const
{
    const double bound = report.delayBound;
    auto describe = [&](Direction direction) -> Served {
        const auto& link = report.link[direction];
        if (!capacity.hasPackets)
        {
            const double rbs = std::max(quota.amount[direction], link.usedRb);
            return {link.demandRb,
                    std::min(rbs, link.demandRb),
                    link.satisfaction,
                    link.delay,
                    bound,
                    1};
        }
        // Only what became of the packets counts, not the RBs that they took or would have taken.
        const double demand = link.referenceDemandRb.value_or(link.demandRb);
        const double delay = link.cappedDelay.value_or(std::min(link.delay, 2 * bound));
        return {demand, demand * link.satisfaction, link.satisfaction, delay, bound, bound};
    };
    auto isBusy = [&](Direction direction) {
        const auto& link = report.link[direction];
        return link.demandRb > 0 || link.satisfaction < 1;
    };
    auto judge = [&](Direction direction) {
        const Reward terms = Terms(describe(direction));
        return Reward{m_fee * slice.feePrice * terms.fee,
                      m_rbPenalty * slice.rbPenaltyPrice * terms.rbPenalty,
                      m_delayPenalty * slice.delayPenaltyPrice * terms.delayPenalty};
    };
    if (!isBusy(UPLINK))
    {
        return judge(DOWNLINK);
    }
    if (!isBusy(DOWNLINK))
    {
        return judge(UPLINK);
    }
    return std::min(judge(DOWNLINK), judge(UPLINK), [](const Reward& a, const Reward& b) {
        return a.Total() < b.Total();
    });
}

TypeId
QuadraticReward::GetTypeId()
{
    static TypeId tid = AddFactors(TypeId("ns3::slicing::QuadraticReward"), {0.01, 0.01, 0.5})
                            .AddConstructor<QuadraticReward>();
    return tid;
}

Reward
QuadraticReward::Terms(const Served& served) const
{
    double shortfall = served.demandRb - served.servedRb;
    double excess = std::max(0.0, served.delay - served.delayBound) / served.delayUnit;
    return {served.servedRb, shortfall * shortfall, excess * excess};
}

TypeId
SigmoidReward::GetTypeId()
{
    static TypeId tid =
        AddFactors(TypeId("ns3::slicing::SigmoidReward"), {1, 1, 1})
            .AddConstructor<SigmoidReward>()
            .AddAttribute("Steepness",
                          "The slope of both utilities.",
                          DoubleValue(10),
                          MakeDoubleAccessor(&SigmoidReward::m_steepness),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("RbMidpoint",
                          "The share of demand served at which the RB utility is one half.",
                          DoubleValue(0.5),
                          MakeDoubleAccessor(&SigmoidReward::m_rbMidpoint),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "DelayMidpoint",
                "The delay, in units of the bound, at which the delay utility is one half.",
                DoubleValue(1.5),
                MakeDoubleAccessor(&SigmoidReward::m_delayMidpoint),
                MakeDoubleChecker<double>(0, 1e9));
    return tid;
}

Reward
SigmoidReward::Terms(const Served& served) const
{
    auto utility = [this](double x) { return 1 / (1 + std::exp(-m_steepness * x)); };
    Reward terms{utility(served.satisfaction - m_rbMidpoint)};
    if (served.satisfaction < 1)
    {
        terms.rbPenalty = utility(1 - m_rbMidpoint) - terms.fee;
    }
    if (served.delay > served.delayBound)
    {
        terms.delayPenalty = utility(m_delayMidpoint - 1) -
                             utility(m_delayMidpoint - served.delay / served.delayBound);
    }
    return terms;
}

} // namespace ns3::slicing
