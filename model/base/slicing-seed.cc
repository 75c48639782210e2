// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-seed.h"

#include "ns3/random-variable-stream.h"

namespace ns3::slicing
{

uint64_t
DrawSeed(int64_t stream)
{
    auto uniform = CreateObject<UniformRandomVariable>();
    if (stream >= 0)
    {
        uniform->SetStream(stream);
    }
    auto high = static_cast<uint64_t>(uniform->GetValue(0, 0x1p32));
    return high << 32 | static_cast<uint64_t>(uniform->GetValue(0, 0x1p32));
}

} // namespace ns3::slicing
