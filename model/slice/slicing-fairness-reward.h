// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FAIRNESS_REWARD_H
#define SLICING_FAIRNESS_REWARD_H

#include "slicing-reward.h"

#include <map>

namespace ns3::slicing
{

/**
 * Another reward, less a penalty that each slice pays for unequal service in its cell: one less
 * Jain's index of the slices' recent satisfaction. It is reported as part of the RB penalty.
 */
class FairnessReward : public RewardFunction
{
  public:
    static TypeId GetTypeId();

    Reward Evaluate(const Slice& slice,
                    const Capacity& capacity,
                    const Quota& quota,
                    const SliceReport& report) const override;
    void EvaluateCell(CellState& state) override;

  private:
    RewardFunction& GetBase() const;

    Ptr<RewardFunction> m_base;
    double m_penalty{};
    Time m_timeConstant;
    std::map<std::pair<uint32_t, SliceId>, double> m_satisfaction; //!< by cell and slice
};

} // namespace ns3::slicing

#endif // SLICING_FAIRNESS_REWARD_H
