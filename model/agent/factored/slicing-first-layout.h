// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FIRST_LAYOUT_H
#define SLICING_FIRST_LAYOUT_H

#include "slicing-frame-planner.h"

namespace ns3::slicing::factored
{

/**
 * Loads what follows the reward's fit in an agent that release 0.1.0 saved: each link's forecast,
 * and the part of its network that weighs the experts.
 * \param hidden the sizes of that network's hidden layers
 * \param planner one of those sizes; null if the agent had not yet decided
 */
void LoadFirstLayout(Archive& archive, const std::vector<uint32_t>& hidden, FramePlanner* planner);

} // namespace ns3::slicing::factored

#endif // SLICING_FIRST_LAYOUT_H
