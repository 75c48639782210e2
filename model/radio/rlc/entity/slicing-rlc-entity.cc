// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rlc-entity.h"

#include "ns3/log.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingRlc");

void
RlcEntity::Bind(SliceQueues& queues, uint32_t ue, PacketPort* port)
{
    NS_ASSERT_MSG(m_sdus.empty(), "an entity changes its cell only when it is empty");
    m_queues = &queues;
    m_ue = ue;
    m_port = port;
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
RlcEntity::DropHead(Nanos now, DropReason reason)
{
    const auto head = m_sdus.begin() + m_head;
    const uint32_t unsent = head->sdu.bytes - std::exchange(m_headSent, 0);
    m_removed += unsent;
    m_queues->Free(unsent);
    Drop(head->sdu, unsent, now, reason);
    m_sdus.rerase(head);
}

void
RlcEntity::DropQueue(Nanos now, DropReason reason)
{
    while (HasQueue())
    {
        DropHead(now, reason);
    }
}

std::vector<std::pair<Sdu, uint32_t>>
RlcEntity::Recall()
{
    std::vector<std::pair<Sdu, uint32_t>> sdus;
    for (std::size_t i = 0; i < m_sdus.size(); ++i)
    {
        const Sdu& sdu = m_sdus[i].sdu;
        sdus.emplace_back(sdu, i < m_head ? 0 : sdu.bytes - std::exchange(m_headSent, 0));
        m_queues->Free(sdus.back().second);
    }
    m_sdus.clear();
    m_early.clear();
    m_head = 0;
    m_removed = m_arrived;
    m_received = m_sent;
    return sdus;
}

void
RlcEntity::Reorder(const Fate& fate, Nanos now)
{
    auto place = m_early.end();
    for (; place != m_early.begin() && place[-1].pdu.begin > fate.pdu.begin; --place)
    {
    }
    m_early.insert(place, fate);
    auto next = m_early.begin();
    for (; next != m_early.end() && next->pdu.begin == m_received; ++next)
    {
        Reassemble(*next, now);
    }
    m_early.erase(m_early.begin(), next);
}

void
RlcEntity::Reassemble(const Fate& fate, Nanos now)
{
    m_received += fate.pdu.bytes;
    m_lostUntil = fate.lost ? m_received : m_lostUntil;
    // What waited behind a PDU is delivered no sooner than the fate of that is known.
    m_lastDelivery = std::max(m_lastDelivery, fate.time);
    for (; m_head > 0 && m_sdus.front().end <= m_received; --m_head, m_sdus.pop_front())
    {
        const auto& [sdu, end] = m_sdus.front();
        if (end - sdu.bytes < m_lostUntil)
        {
            Drop(sdu, 0, now, BLOCK_ERROR);
            continue;
        }
        m_queues->GetMeters().Deliver(m_queues->GetStatistics(), Describe(sdu, m_lastDelivery));
        if (sdu.packet)
        {
            m_port->Deliver(sdu.packet, m_queues->GetDirection(), m_lastDelivery);
        }
    }
}

} // namespace ns3::slicing
