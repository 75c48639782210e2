// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rlc-entity.h"

#include "ns3/log.h"

#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingRlc");

void
RlcEntity::Bind(SliceQueues& queues, uint32_t ue, PacketPort* port)
{
    NS_ASSERT_MSG(m_sdus.GetSize() == 0, "an entity changes its cell only when it is empty");
    m_queues = &queues;
    m_ue = ue;
    m_port = port;
    const auto aqm = queues.GetStatistics().slice->aqm;
    m_aqm = aqm ? aqm->Copy() : nullptr;
}

void
RlcEntity::Drop(const Sdu& sdu, uint32_t unsentBytes, Nanos now, DropReason reason) const
{
    NS_LOG_INFO("at " << now << " ns, UE " << m_ue << " drops a "
                      << DIRECTION_NAMES[m_queues->GetDirection()] << " packet of slice "
                      << m_queues->GetSlice() << ": " << DROP_REASON_NAMES[reason]);
    m_queues->GetMeters().Drop(m_queues->GetStatistics(), Describe(sdu, now), unsentBytes, reason);
    if (sdu.packet)
    {
        m_port->Drop(sdu.packet, m_queues->GetDirection());
    }
}

void
RlcEntity::DropQueued(uint32_t place, Nanos now, DropReason reason)
{
    const Entry& entry = m_sdus[place];
    const uint32_t sent = place == m_head ? std::exchange(m_headSent, 0) : 0;
    const uint32_t unsent = entry.GetUnsent(sent);
    m_removed += entry.size - sent;
    m_packetBytes -= unsent;
    m_queues->Free(unsent);
    Drop(entry.sdu, unsent, now, reason);
    Remove(place);
}

void
RlcEntity::ManageQueue(uint32_t room, Nanos now)
{
    uint32_t place = m_head;
    uint64_t filled = 0;
    uint64_t behind = m_packetBytes;
    if (m_headSent > 0)
    {
        filled = m_sdus[place].size - m_headSent;
        behind -= m_sdus[place++].GetUnsent(m_headSent);
    }
    while (filled < room && place < m_sdus.GetSize())
    {
        const Sdu& sdu = m_sdus[place].sdu;
        const Nanos sojourn = now - sdu.arrival;
        const bool signals = m_aqm->Signals(now, sojourn, behind -= sdu.bytes);
        const bool marks = (signals && m_aqm->UsesEcn()) || m_aqm->ExceedsCeThreshold(sojourn);
        const bool marked = marks && sdu.packet && m_port->MarkCongestion(sdu.packet);
        // The last packet stays, since the grant has been made for it.
        if (signals && !(marked && m_aqm->UsesEcn()) && behind > 0)
        {
            DropQueued(place, now, CONGESTION);
        }
        else
        {
            filled += m_sdus[place++].size;
        }
    }
}

void
RlcEntity::Discard(Nanos now)
{
    const uint32_t first = m_head + (m_headSent > 0);
    while (first < m_sdus.GetSize() &&
           m_queues->GetRules().GetExpiry(m_sdus[first].sdu.arrival) <= now)
    {
        DropQueued(first, now, EXPIRED);
    }
}

void
RlcEntity::DropQueue(Nanos now, DropReason reason)
{
    while (m_head < m_sdus.GetSize())
    {
        DropQueued(m_head, now, reason);
    }
}

std::vector<std::pair<Sdu, uint32_t>>
RlcEntity::Recall()
{
    std::vector<std::pair<Sdu, uint32_t>> sdus;
    for (uint32_t i = 0; i < m_sdus.GetSize(); ++i)
    {
        const Entry& entry = m_sdus[i];
        sdus.emplace_back(entry.sdu,
                          i < m_head ? 0 : entry.GetUnsent(std::exchange(m_headSent, 0)));
        m_queues->Free(sdus.back().second);
    }
    m_queues->StopDiscardTimers(*this);
    m_sdus = {};
    m_early.clear();
    m_failed.clear();
    m_awaited.clear();
    m_resent.clear();
    m_head = m_nacked = 0;
    m_packetBytes = 0;
    m_removed = m_arrived;
    m_received = m_sent;
    return sdus;
}

std::vector<RlcEntity::Range>
RlcEntity::TakeBatch(uint32_t batch)
{
    const auto own =
        std::stable_partition(m_resent.begin(), m_resent.end(), [batch](const Range& range) {
            return range.batch != batch;
        });
    std::vector<Range> ranges(own, m_resent.end());
    m_resent.erase(own, m_resent.end());
    return ranges;
}

void
RlcEntity::ReceiveBatch(uint32_t batch, Nanos now, Nanos time)
{
    for (const Range& range : TakeBatch(batch))
    {
        Settle({range.begin, range.bytes, time, false}, now);
    }
}

bool
RlcEntity::Lose(const RlcPdu& pdu, Nanos now, Nanos time)
{
    auto ranges = TakeBatch(pdu.batch);
    if (pdu.bytes > 0)
    {
        ranges.push_back({pdu.begin, pdu.bytes, 1, 0});
    }
    uint32_t kept = 0;
    for (const Range& range : ranges)
    {
        if (range.attempt >= m_queues->GetAttempts())
        {
            Settle({range.begin, range.bytes, time, true}, now);
            continue;
        }
        NS_LOG_DEBUG("at " << now << " ns, UE " << m_ue << " has " << range.bytes
                           << " B to retransmit");
        m_failed.push_back({range.begin, range.bytes, range.attempt + 1, 0});
        ++kept;
    }
    if (kept > 0)
    {
        m_awaited.push_back(kept);
    }
    return kept > 0;
}

void
RlcEntity::ReceiveStatus()
{
    NS_ASSERT_MSG(!m_awaited.empty(), "each status report is of one lost PDU");
    for (const uint32_t end = m_nacked + m_awaited.front(); m_nacked < end; ++m_nacked)
    {
        m_arrived += m_failed[m_nacked].bytes;
    }
    m_awaited.erase(m_awaited.begin());
}

uint32_t
RlcEntity::PullRetransmissions(uint32_t& room)
{
    const std::size_t before = m_resent.size();
    m_batch = m_batch % UINT32_MAX + 1;
    while (m_nacked > 0 && room > GetHeaders().segment)
    {
        Range& lost = m_failed.front();
        const uint32_t bytes = std::min(room - GetHeaders().segment, lost.bytes);
        m_resent.push_back({lost.begin, bytes, lost.attempt, m_batch});
        room -= bytes + GetHeaders().segment;
        m_removed += bytes;
        lost.begin += bytes;
        if ((lost.bytes -= bytes) == 0)
        {
            m_failed.erase(m_failed.begin());
            --m_nacked;
        }
    }
    room = m_nacked > 0 ? 0 : room;
    return m_resent.size() > before ? m_batch : 0;
}

void
RlcEntity::Reorder(const Fate& fate, Nanos now)
{
    auto place = m_early.end();
    for (; place != m_early.begin() && place[-1].begin > fate.begin; --place)
    {
    }
    m_early.insert(place, fate);
    auto next = m_early.begin();
    for (; next != m_early.end() && next->begin == m_received; ++next)
    {
        Reassemble(*next, now);
    }
    m_early.erase(m_early.begin(), next);
}

void
RlcEntity::Reassemble(const Fate& fate, Nanos now)
{
    m_received += fate.bytes;
    m_lostUntil = fate.lost ? m_received : m_lostUntil;
    // What waited behind a PDU is delivered no sooner than the fate of that is known.
    m_lastDelivery = std::max(m_lastDelivery, fate.time);
    for (; m_head > 0; --m_head, Remove(0))
    {
        const auto& [sdu, size, end] = m_sdus[0];
        if (end > m_received)
        {
            return;
        }
        if (end - size < m_lostUntil)
        {
            Drop(sdu, 0, now, BLOCK_ERROR);
            continue;
        }
        m_queues->GetMeters().Deliver(m_queues->GetStatistics(), Describe(sdu, m_lastDelivery));
        if (sdu.packet)
        {
            m_port->Deliver(sdu.packet, m_queues->GetDirection(), m_lastDelivery);
        }
        if (sdu.source)
        {
            const auto& meter = m_queues->GetStatistics().meters[m_queues->GetDirection()];
            const Nanos core = meter.GetBudget(sdu.arrival).core;
            sdu.source->NotifyDelivery(sdu.id, m_lastDelivery - sdu.arrival + core);
        }
    }
}

} // namespace ns3::slicing
