// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PREDICTION_H
#define SLICING_PREDICTION_H

#include "ns3/slicing-state.h"

namespace ns3::slicing
{

/**
 * The reward that a slice would earn in a frame with demand in one direction. On the frame model it
 * is exact. On the others the demand is taken to arrive at once and drain at an even rate, and a
 * shortfall to miss the SLA's delay and rate.
 * \param processing the slice's share; if unset, it follows the RBs
 */
double PredictReward(const CellState& state,
                     const SliceState& slice,
                     Direction direction,
                     double demandRb,
                     double rbs,
                     const std::optional<double>& processing = {});

/// What a slice would earn in a few set frames. When that changes, so has a price or the formula.
using RewardSample = std::array<double, 3>;

RewardSample SampleReward(const CellState& state, const SliceState& slice);

} // namespace ns3::slicing

#endif // SLICING_PREDICTION_H
