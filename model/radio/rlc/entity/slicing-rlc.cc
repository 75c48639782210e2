// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rlc.h"

namespace ns3::slicing
{

Rlc::Rlc(CellMeters& meters, uint64_t bufferBytes)
    : m_meters(meters),
      m_buffer{bufferBytes}
{
}

void
Rlc::AddSlice(SliceId id)
{
    for (auto direction : DIRECTIONS)
    {
        m_queues[direction].emplace_back(id, direction, m_meters, m_buffer);
    }
}

void
Rlc::Allocate(const CellState& state)
{
    for (const auto& s : state.slices)
    {
        GetQueues(s.id, DOWNLINK).SetBufferShare(s.quota.amount[BUFFER]);
    }
}

void
Rlc::EndFrame(CellState& state)
{
    for (auto& s : state.slices)
    {
        s.report.usedBuffer = GetQueues(s.id, DOWNLINK).GetPeak();
        GetQueues(s.id, DOWNLINK).ResetPeak();
    }
}

} // namespace ns3::slicing
