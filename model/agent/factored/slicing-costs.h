// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_COSTS_H
#define SLICING_COSTS_H

#include "slicing-numbers.h"

#include "ns3/slicing-report.h"

namespace ns3::slicing::factored
{

/// What a link's frame can cost, each from 0 to 1. With queues, the reward is linear in these.
enum Cost
{
    FEW_LATE,  //!< the share of packets not in time, from 0 to 0.3
    HALF_LATE, //!< from 0.3 to 0.7
    MOST_LATE, //!< from 0.7 to 1
    DELAY,     //!< the mean delay over twice the bound
    DELAY_MISSED,
    RATE_MISSED,
    LOSS_MISSED,
    COSTS
};

using Costs = Eigen::Array<float, COSTS, 1>;

/// The part of all packets that each of the first three costs spans.
constexpr std::array<float, 3> LATE_SPANS{0.3F, 0.4F, 0.3F};

/// \return the demand that a reward counts
inline double
GetPaidDemand(const LinkReport& link)
{
    return link.referenceDemandRb.value_or(link.demandRb);
}

inline Costs
GetCosts(const SliceReport& report, Direction direction)
{
    const LinkReport& link = report.link[direction];
    Costs costs;
    auto late = static_cast<float>(1 - link.satisfaction);
    for (int cost : {FEW_LATE, HALF_LATE, MOST_LATE})
    {
        costs[cost] = std::clamp(late / LATE_SPANS[cost], 0.F, 1.F);
        late -= LATE_SPANS[cost];
    }
    costs[DELAY] = static_cast<float>(
        std::min(1.0, link.cappedDelay.value_or(link.delay) / (2 * report.delayBound)));
    costs[DELAY_MISSED] = link.sla.delayMissed;
    costs[RATE_MISSED] = link.sla.rateMissed;
    costs[LOSS_MISSED] = link.sla.lossMissed;
    return costs;
}

} // namespace ns3::slicing::factored

#endif // SLICING_COSTS_H
