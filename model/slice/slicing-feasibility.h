// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FEASIBILITY_H
#define SLICING_FEASIBILITY_H

#include "slicing-state.h"

namespace ns3::slicing
{

/**
 * Sets each slice's `asked` and `control`. A number that is not finite, a negative weight, and
 * anything for an absent slice are an Error.
 */
void TakeRequests(const Allocation& allocation, CellState& state);

/**
 * Turns each slice's `asked` into a `quota` that the cell can honour.
 *
 * RBs: a request is raised to the slice's minimum, which is also what a slice gets if nothing was
 * asked. If the sum exceeds the cell, the parts above the minimums shrink by one factor. The sum is
 * rounded to the nearest whole number, and divided by largest remainder, ties going to the lower
 * id. An unset uplink takes the downlink's share of the band.
 *
 * The minimum is MinRb, or what MinRatio and DedicatedRatio guarantee. A request is cut to
 * MaxRatio. A slice with a fixedShare is taken to ask for that, and for an equal part of the
 * buffer.
 *
 * With a quotaStep above 1, the same rule divides groups of RBs, with minimums rounded up. The last
 * slice that can bear it gets the band's short last group. Where the minimums do not fit in whole
 * groups, single RBs are divided.
 *
 * Shares: a negative one becomes 0, and those that are set shrink by one factor if they sum to more
 * than 1. An unset one is derived: processing and backhaul follow the slice's share of the RBs (of
 * both directions, and of the downlink), and buffer is half that downlink share and half an equal
 * split. Derived shares shrink by one factor to fit in what the set ones leave.
 *
 * The requests must be finite.
 */
void MakeFeasible(const Capacity& capacity, std::vector<SliceState>& slices);

} // namespace ns3::slicing

#endif // SLICING_FEASIBILITY_H
