// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ITERATIVE_KNAPSACK_H
#define SLICING_ITERATIVE_KNAPSACK_H

#include "ns3/slicing-packing.h"
#include "ns3/slicing-state.h"

namespace ns3::slicing::factored
{

/// A link's wish for RBs, each of which takes shares of other resources with it.
struct Bid
{
    Direction direction;
    uint32_t minRb;             //!< reserved whatever the level
    PerResource<double> perRb;  //!< the shares that an RB needs; 0 for one that is not allocated
    std::vector<double> values; //!< net of prices, for 0, 1, 2... RBs in use
    uint32_t level;             //!< the answer: the RBs in use
};

/**
 * Sets each bid's level. All start at their best; then the resource that is most overdrawn is
 * packed exactly, with no bid rising, until all fit. With one scarce resource this is the optimum.
 */
void SolveIterativeKnapsack(const CellState& state, std::vector<Bid>& bids, Packing& packing);

} // namespace ns3::slicing::factored

#endif // SLICING_ITERATIVE_KNAPSACK_H
