// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TIME_SHARING_H
#define SLICING_TIME_SHARING_H

#include "slicing-option-cell.h"

namespace ns3::slicing::factored
{

/**
 * The control channel announces only so many grants in a slot. Where more links have a backlog than
 * that, narrow quotas for all leave most RBs unused, and the queues grow. Once it has seen that
 * happen in a direction, this gives those links wide quotas in turn, the earliest deadline first.
 * \param rbs each link's request, which it may replace
 */
void ShareInTime(const CellState& state,
                 Direction direction,
                 OptionCell& cell,
                 std::vector<double>& rbs);

} // namespace ns3::slicing::factored

#endif // SLICING_TIME_SHARING_H
