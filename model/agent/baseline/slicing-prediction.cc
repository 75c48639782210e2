// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-prediction.h"

#include "ns3/slicing-error.h"
#include "ns3/slicing-frame-cell.h"

#include <algorithm>

namespace ns3::slicing
{

double
PredictReward(const CellState& state,
              const SliceState& slice,
              Direction direction,
              double demandRb,
              double rbs,
              const std::optional<double>& processing)
{
    if (!state.rewardFunction)
    {
        Fail("this agent needs the reward's formula, and cell ", state.cell, " gives none");
    }
    const Capacity& capacity = state.capacity;
    Quota quota;
    quota.amount[direction] = rbs;
    quota.amount[PROCESSING] =
        processing.value_or(rbs / (capacity.rb[DOWNLINK] + capacity.rb[UPLINK]));
    quota.amount[BACKHAUL] = quota.amount[DOWNLINK_RB] / capacity.rb[DOWNLINK];

    SliceReport report =
        FrameReport(demandRb, rbs, quota.amount[PROCESSING], slice.report.delayBound);
    if (capacity.hasPackets)
    {
        LinkReport& link = report.link[DOWNLINK];
        const double drain = state.frameDuration.GetSeconds() * demandRb;
        link.delay = rbs > 0 || link.idle ? drain / std::max(rbs, 1.0) / 2
                                          : std::max(drain, 2 * report.delayBound);
        link.sla.delayMissed = link.sla.rateMissed || 2 * link.delay > report.delayBound;
        std::swap(link, report.link[direction]);
    }
    return state.rewardFunction->Evaluate(*slice.slice, capacity, quota, report).Total();
}

RewardSample
SampleReward(const CellState& state, const SliceState& slice)
{
    // Unlike shares in each frame, so that no change of one price hides that of another.
    return {PredictReward(state, slice, DOWNLINK, 7, 11),
            PredictReward(state, slice, DOWNLINK, 13, 8, 0.01),
            PredictReward(state, slice, state.capacity.rb[UPLINK] > 0 ? UPLINK : DOWNLINK, 61, 1)};
}

} // namespace ns3::slicing
