// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rlc.h"

namespace ns3::slicing
{

Rlc::Rlc(const CellQueues& cell)
    : m_cell(cell)
{
}

void
Rlc::AddSlice(SliceId id)
{
    for (auto direction : DIRECTIONS)
    {
        auto& queues = m_queues[direction].emplace_back(id, direction, m_cell);
        if (queues.GetRules().GetExpiry(0) != NEVER)
        {
            m_discarding.push_back(&queues);
        }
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
        s.report.usedBuffer = GetQueues(s.id, DOWNLINK).TakePeak();
    }
}

void
Rlc::RunTimers(Nanos until)
{
    m_cell.nextExpiry = NEVER;
    for (SliceQueues* queues : m_discarding)
    {
        m_cell.nextExpiry = std::min(m_cell.nextExpiry, queues->Discard(until));
    }
}

} // namespace ns3::slicing
