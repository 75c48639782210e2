// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-slice-queues.h"

#include "slicing-rlc-entity.h"

#include <utility>

namespace ns3::slicing
{

SliceQueues::SliceQueues(SliceId id, Direction direction, CellQueues& cell)
    : m_id(id),
      m_direction(direction),
      m_sharesBuffer(direction == DOWNLINK && cell.bufferSize > 0),
      m_cell(cell),
      m_statistics(cell.meters.Get(id)),
      m_rules(*m_statistics.slice)
{
    const bool acknowledged = m_statistics.slice->GetRlcMode() == ACKNOWLEDGED_MODE;
    m_attempts = acknowledged ? cell.attempts : 1;
    if (cell.hasHeaders)
    {
        // MAC, RLC and PDCP, with sequence numbers of 18 bits in acknowledged mode and else of 12
        // (TS 38.321 clause 6.1.2, TS 38.322 and TS 38.323 clause 6.2.2).
        m_headers = acknowledged ? Headers{2 + 3 + 3, 3 + 5, 255 - 3 - 3}
                                 : Headers{2 + 1 + 2, 3 + 4, 255 - 1 - 2};
    }
}

void
SliceQueues::SetBufferShare(double share)
{
    m_limit = static_cast<uint64_t>(share * static_cast<double>(m_cell.bufferSize));
}

double
SliceQueues::TakePeak()
{
    const auto peak = static_cast<double>(std::exchange(m_peak, m_held));
    return m_sharesBuffer ? peak / static_cast<double>(m_cell.bufferSize) : 0;
}

void
SliceQueues::StartDiscardTimer(RlcEntity& entity, Nanos expiry)
{
    // Only a packet that has waited in another cell is not the youngest.
    const bool isLast = m_timers.empty() || m_timers.back().expiry <= expiry;
    auto isLater = [](Nanos time, const DiscardTimer& timer) { return time < timer.expiry; };
    DiscardTimer& timer =
        isLast ? m_timers.emplace_back()
               : *m_timers.emplace(
                     std::upper_bound(m_timers.begin(), m_timers.end(), expiry, isLater));
    timer.expiry = expiry;
    timer.entity = &entity;
    m_cell.nextExpiry = std::min(m_cell.nextExpiry, expiry);
}

void
SliceQueues::StopDiscardTimers(const RlcEntity& entity)
{
    m_timers.erase(std::remove_if(m_timers.begin(),
                                  m_timers.end(),
                                  [&entity](const auto& timer) { return timer.entity == &entity; }),
                   m_timers.end());
}

Nanos
SliceQueues::Discard(Nanos until)
{
    for (; !m_timers.empty() && m_timers.front().expiry <= until; m_timers.pop_front())
    {
        m_timers.front().entity->Discard(m_timers.front().expiry);
    }
    return m_timers.empty() ? NEVER : m_timers.front().expiry;
}

} // namespace ns3::slicing
