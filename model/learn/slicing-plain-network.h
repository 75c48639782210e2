// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PLAIN_NETWORK_H
#define SLICING_PLAIN_NETWORK_H

#include "slicing-learn.h"

namespace ns3::slicing::learn
{

/**
 * Makes the same network as Library::MakeNetwork, with Eigen in place of LibTorch. It is part of
 * the module, so it is there in every build, and is the faster of the two for a few dozen units.
 */
std::unique_ptr<Network> MakePlainNetwork(const Shape& shape, uint64_t seed);

} // namespace ns3::slicing::learn

#endif // SLICING_PLAIN_NETWORK_H
