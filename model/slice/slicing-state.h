// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_STATE_H
#define SLICING_STATE_H

#include "slicing-allocation.h"
#include "slicing-report.h"
#include "slicing-reward.h"
#include "slicing-slice.h"

#include <memory>
#include <vector>

namespace ns3::slicing
{

/// An active slice and its latest frame.
struct SliceState
{
    SliceId id{0};
    Ptr<const Slice> slice;
    uint64_t age{0}; //!< frames since its admission; at 0 the rest is blank, but for the estimate
    Request asked;
    Quota quota;
    std::shared_ptr<const SliceControl> control; //!< null unless the agent set any for the frame
    SliceReport report;
    Reward reward;
    std::vector<UeReport> ues; //!< by rising id; empty unless the cell was asked for UeReports
    /// The share of the RBs that the cell reserves whatever is asked, if its policy ignores quotas.
    std::optional<double> fixedShare;

    /// \return the RBs of a band below which its quota never falls
    uint32_t LeastRbs(uint32_t band) const
    {
        return std::max(fixedShare ? 0 : std::min(slice->minRb, band),
                        slice->GetGuaranteedRbs(band));
    }
};

/// All that an agent is told about a cell.
struct CellState
{
    uint32_t cell{0};
    uint64_t frame{0}; //!< from 0: that to be decided or, once it has ended, that reported
    Time frameStart;
    Time frameDuration;
    Time controlDelay; //!< the controller's ReportDelay and ActionDelay together
    Capacity capacity;
    std::vector<SliceState> slices; //!< the active ones, by rising id
    std::vector<SliceState> asking; //!< those that wait for the agent to admit them, likewise

    /// The UEs' queues, channels and positions, and neighbourLoad, are those of the last frame.
    bool hasRadioReports{false};
    /// The share of their RBs that the other cells used, on average; 0 if there are none.
    PerDirection<double> neighbourLoad{UNMEASURED, UNMEASURED};

    /// For yardsticks that are defined to know the reward's formula. Learners leave it alone.
    Ptr<const RewardFunction> rewardFunction;

    /// \return MinRb summed over the slices
    uint32_t SumOfMinimums() const
    {
        uint32_t sum = 0;
        for (const auto& slice : slices)
        {
            sum += slice.slice->minRb;
        }
        return sum;
    }

    /// \return SliceState::LeastRbs summed over the slices
    uint32_t SumOfLeastRbs(Direction direction) const
    {
        uint32_t sum = 0;
        for (const auto& slice : slices)
        {
            sum += slice.LeastRbs(capacity.rb[direction]);
        }
        return sum;
    }

    /// \return the reward summed over the slices
    double TotalReward() const
    {
        double total = 0;
        for (const auto& slice : slices)
        {
            total += slice.reward.Total();
        }
        return total;
    }
};

} // namespace ns3::slicing

#endif // SLICING_STATE_H
