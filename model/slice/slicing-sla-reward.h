// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLA_REWARD_H
#define SLICING_SLA_REWARD_H

#include "slicing-reward.h"

namespace ns3::slicing
{

/**
 * A penalty for each part of the SLA that is missed, and a price for each resource reserved. The
 * rate and loss penalties are reported as the RB penalty. There is no fee.
 */
class SlaReward : public RewardFunction
{
  public:
    static TypeId GetTypeId();

    Reward Evaluate(const Slice& slice,
                    const Capacity& capacity,
                    const Quota& quota,
                    const SliceReport& report) const override;

  private:
    double m_delayPenalty{};
    double m_ratePenalty{};
    double m_lossPenalty{};
    double m_downlinkPrice{};
    double m_uplinkPrice{};
    double m_processingPrice{};
    double m_bufferPrice{};
    double m_backhaulPrice{};
};

} // namespace ns3::slicing

#endif // SLICING_SLA_REWARD_H
