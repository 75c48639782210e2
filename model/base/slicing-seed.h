// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SEED_H
#define SLICING_SEED_H

#include <cstdint>

namespace ns3::slicing
{

/**
 * Draws a seed for a Random from an ns-3 stream, so that it follows RngSeed and RngRun.
 * \param stream the stream's number, or -1 for the next one that ns-3 assigns by itself
 */
uint64_t DrawSeed(int64_t stream = -1);

} // namespace ns3::slicing

#endif // SLICING_SEED_H
