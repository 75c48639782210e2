// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SPLIT_H
#define SLICING_SPLIT_H

#include "ns3/slicing-state.h"

#include <functional>

namespace ns3::slicing
{

/**
 * Divides RBs in proportion to weights, as far as the minimums allow: a slice whose part would be
 * below its minimum gets that, and the others divide the rest.
 * \param weightOf never negative; weights that are all 0 count as equal
 */
void SplitByWeight(const CellState& state,
                   Direction direction,
                   double rbs,
                   const std::function<double(const SliceState&)>& weightOf,
                   Allocation& allocation);

/// \return the RBs that the minimums leave to be divided
uint32_t SpareRbs(const CellState& state, Direction direction);

/// \return the RBs beyond the slices' LeastRbs, which take in their MinRatio too
uint32_t UnreservedRbs(const CellState& state, Direction direction);

} // namespace ns3::slicing

#endif // SLICING_SPLIT_H
