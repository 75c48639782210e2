// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_STREAMS_H
#define SLICING_STREAMS_H

#include <cstdint>

namespace ns3::slicing
{

/// What a Simulation draws.
enum class StreamUse
{
    AGENT,
    RADIO,
    CHANNEL_TRACE,
    DEMAND,
    SLICE_CHURN,
    UE_CHURN,
    PLACEMENT,
    TRAFFIC
};

/**
 * \return the first of at least 1,024 ns-3 streams. It follows from the arguments alone, so the
 * agent, the model and the size of other slices have no effect on what is drawn from it.
 */
constexpr int64_t
GetStream(StreamUse use, int64_t cell = 0, int64_t slice = 0, int64_t ue = 0, int64_t source = 0)
{
    return static_cast<int64_t>(use) << 52 | cell << 42 | slice << 32 | ue << 16 | source << 10;
}

} // namespace ns3::slicing

#endif // SLICING_STREAMS_H
