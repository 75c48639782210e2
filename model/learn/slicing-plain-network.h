// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PLAIN_NETWORK_H
#define SLICING_PLAIN_NETWORK_H

#include "slicing-learn.h"

namespace ns3::slicing::learn
{

/**
 * Makes a dense network, for a shape without steps. It needs no LibTorch, is several times as fast
 * as autograd at these sizes, and gives the same bits on every x86-64 processor. Its weights are
 * drawn from the seed, with PyTorch's default distribution.
 */
std::unique_ptr<Network> MakePlainNetwork(const Shape& shape, uint64_t seed);

} // namespace ns3::slicing::learn

#endif // SLICING_PLAIN_NETWORK_H
