// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PRETRAIN_ACTOR_H
#define SLICING_PRETRAIN_ACTOR_H

#include "ns3/slicing-value-network.h"

namespace ns3::slicing::factored
{

/**
 * Runs a random cell with an agent that explores around the best options of a network.
 * \param network null to choose all options at random
 * \return what its links went through
 */
std::vector<Trajectory> Act(uint64_t cell, uint64_t seed, ValueNetwork* network);

} // namespace ns3::slicing::factored

#endif // SLICING_PRETRAIN_ACTOR_H
