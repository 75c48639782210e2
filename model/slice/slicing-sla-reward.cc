// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sla-reward.h"

#include "ns3/double.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(SlaReward);

TypeId
SlaReward::GetTypeId()
{
    static TypeId tid = [] {
        TypeId t = TypeId("ns3::slicing::SlaReward")
                       .SetParent<RewardFunction>()
                       .SetGroupName("Slicing")
                       .AddConstructor<SlaReward>();
        auto add =
            [&t](const char* name, const char* help, double value, double SlaReward::*field) {
                t.AddAttribute(name,
                               help,
                               DoubleValue(value),
                               MakeDoubleAccessor(field),
                               MakeDoubleChecker<double>(0, 1e9));
            };
        add("DelayPenalty",
            "Paid in each frame that misses the delay percentile.",
            1,
            &SlaReward::m_delayPenalty);
        add("RatePenalty",
            "Paid in each frame that misses the rate.",
            1,
            &SlaReward::m_ratePenalty);
        add("LossPenalty",
            "Paid in each frame that misses the loss ratio.",
            1,
            &SlaReward::m_lossPenalty);
        add("DownlinkPrice",
            "The price of all downlink RBs for a frame.",
            0.5,
            &SlaReward::m_downlinkPrice);
        add("UplinkPrice",
            "The price of all uplink RBs for a frame.",
            0.25,
            &SlaReward::m_uplinkPrice);
        add("ProcessingPrice",
            "The price of all processing for a frame.",
            0.1,
            &SlaReward::m_processingPrice);
        add("BufferPrice",
            "The price of all buffer memory for a frame, if it is limited.",
            0.05,
            &SlaReward::m_bufferPrice);
        add("BackhaulPrice",
            "The price of the whole backhaul for a frame, if it is limited.",
            0.1,
            &SlaReward::m_backhaulPrice);
        return t;
    }();
    return tid;
}

Reward
SlaReward::Evaluate(const Slice& slice,
                    const Capacity& capacity,
                    const Quota& quota,
                    const SliceReport& report) const
{
    auto penalty = [&report](bool SlaStatus::*part, double amount) {
        return report.Missed(part) ? amount : 0;
    };
    Reward reward;
    reward.delayPenalty =
        slice.delayPenaltyPrice * penalty(&SlaStatus::delayMissed, m_delayPenalty);
    reward.rbPenalty = slice.rbPenaltyPrice * (penalty(&SlaStatus::rateMissed, m_ratePenalty) +
                                               penalty(&SlaStatus::lossMissed, m_lossPenalty));

    const PerResource<double> prices{m_downlinkPrice,
                                     m_uplinkPrice,
                                     m_processingPrice,
                                     m_bufferPrice,
                                     m_backhaulPrice};
    for (auto resource : RESOURCES)
    {
        if (capacity.Limits(resource))
        {
            reward.cost += prices[resource] * quota.amount[resource] / capacity.Total(resource);
        }
    }
    return reward;
}

} // namespace ns3::slicing
