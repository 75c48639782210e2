// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-seed.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/rng-stream.h"

namespace ns3::slicing
{

uint64_t
DrawSeed(int64_t stream)
{
    // A UniformRandomVariable draws the same, and uses up an automatic stream in either case too.
    // But it takes several times as long to make, and every law and source needs a seed.
    const uint64_t automatic = RngSeedManager::GetNextStreamIndex();
    RngStream generator(RngSeedManager::GetSeed(),
                        stream < 0 ? automatic : (uint64_t{1} << 63) + stream,
                        RngSeedManager::GetRun());
    auto high = static_cast<uint64_t>(generator.RandU01() * 0x1p32);
    return high << 32 | static_cast<uint64_t>(generator.RandU01() * 0x1p32);
}

} // namespace ns3::slicing
