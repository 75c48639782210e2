// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-reward.h"

#include "ns3/double.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(RewardFunction);
NS_OBJECT_ENSURE_REGISTERED(QuadraticReward);
NS_OBJECT_ENSURE_REGISTERED(SigmoidReward);

namespace
{

/// \return the report as if the bytes that were turned away were still waiting
LinkReport
WithRefused(LinkReport link)
{
    const auto served = static_cast<double>(link.servedBytes);
    const double waiting =
        served + static_cast<double>(link.discardedBytes) + link.backlogBytes + link.refusedBytes;
    link.satisfaction = waiting > 0 ? served / waiting : 1;
    link.delay = std::max(link.delay, link.refusedDelay);
    return link;
}

} // namespace

TypeId
RewardFunction::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::RewardFunction").SetParent<Object>().SetGroupName("Slicing");
    return tid;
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
    auto judge = [&](Direction direction) {
        const auto& link = report.link[direction];
        const double rbs = std::max(quota.amount[direction], link.usedRb);
        const Reward terms = link.refusedDelay > 0
                                 ? Terms(WithRefused(link), rbs, report.delayBound, true)
                                 : Terms(link, rbs, report.delayBound, capacity.hasPackets);
        return Reward{m_fee * slice.feePrice * terms.fee,
                      m_rbPenalty * slice.rbPenaltyPrice * terms.rbPenalty,
                      m_delayPenalty * slice.delayPenaltyPrice * terms.delayPenalty};
    };
    if (report.link[UPLINK].idle)
    {
        return judge(DOWNLINK);
    }
    if (report.link[DOWNLINK].idle && report.link[DOWNLINK].refusedDelay == 0)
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
QuadraticReward::Terms(const LinkReport& link, double rbs, double delayBound, bool measured) const
{
    double shortfall = std::max(0.0, link.demandRb - rbs);
    double excess = std::max(0.0, link.delay - delayBound) / (measured ? delayBound : 1);
    return {std::min(rbs, link.demandRb), shortfall * shortfall, excess * excess};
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
SigmoidReward::Terms(const LinkReport& link,
                     double /* rbs */,
                     double delayBound,
                     bool /* measured */) const
{
    auto utility = [this](double x) { return 1 / (1 + std::exp(-m_steepness * x)); };
    Reward terms{utility(link.satisfaction - m_rbMidpoint)};
    if (link.satisfaction < 1)
    {
        terms.rbPenalty = utility(1 - m_rbMidpoint) - terms.fee;
    }
    if (link.delay > delayBound)
    {
        terms.delayPenalty =
            utility(m_delayMidpoint - 1) - utility(m_delayMidpoint - link.delay / delayBound);
    }
    return terms;
}

} // namespace ns3::slicing
