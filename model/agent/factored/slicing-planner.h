// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PLANNER_H
#define SLICING_PLANNER_H

#include "slicing-reward-model.h"

#include "ns3/slicing-state.h"

#include <functional>

namespace ns3::slicing::factored
{

/// Values each amount for each link, which is a slice in one direction, and packs the amounts.
class Planner
{
  public:
    using GetModel = std::function<RewardModel(const Slice& slice)>;
    /// Takes a link's values, net of prices, for 0, 1, 2... RBs.
    using Trace = std::function<void(SliceId, Direction, const std::vector<double>& values)>;

    struct Learning
    {
        double rate;                          //!< Adam's step size
        std::function<void(double)> takeLoss; //!< called at each step of Adam
    };

    virtual ~Planner() = default;

    virtual Allocation Plan(const CellState& state,
                            const GetModel& getModel,
                            const Trace& trace) = 0;

    /// Takes the reports of a frame. \param learning null if the agent is frozen
    virtual void Observe(const CellState& state, const Learning* learning) = 0;
};

/// A slice's claim on what is left of a resource.
struct Claimant
{
    SliceId slice;
    double weight;
};

/// Divides what an allocation leaves of a resource, which it must set for all slices.
void HandOut(const Capacity& capacity,
             Resource resource,
             const std::vector<Claimant>& claimants,
             Allocation& allocation);

} // namespace ns3::slicing::factored

#endif // SLICING_PLANNER_H
