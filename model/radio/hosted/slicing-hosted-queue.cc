// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-hosted-queue.h"

#include "ns3/log.h"
#include "ns3/simulator.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingHostedQueue");

namespace
{

Nanos
Present()
{
    return Simulator::Now().GetNanoSeconds();
}

} // namespace

HostedQueue::HostedQueue(PacketCell& cell, HostedUe& ue, Direction direction, uint32_t overhead)
    : m_cell(cell),
      m_statistics(cell.GetMeters().Get(ue.slice)),
      m_rules(*m_statistics.slice),
      m_ue(ue),
      m_direction(direction),
      m_overhead(overhead)
{
}

void
HostedQueue::Push(Ptr<Packet> packet, uint32_t key)
{
    Item item{packet, key, Present(), packet->GetSize() - m_overhead, packet->GetSize()};
    CellMeters::Offer(m_statistics,
                      FateOf(item, item.arrival),
                      item.bytes / m_ue.bytesPerRb(m_direction));
    if (!m_statistics.active || !m_ue.present)
    {
        Drop(item, DEPARTED);
    }
    else if (!m_rules.Admits(GetQueuedBytes(), item.bytes))
    {
        Drop(item, QUEUE_FULL);
    }
    else
    {
        m_waiting.push_back(item);
        m_waitingBytes += item.unsent;
    }
    Announce();
}

std::vector<Ptr<Packet>>
HostedQueue::Release(uint32_t bytes)
{
    std::vector<Ptr<Packet>> packets;
    for (; m_releasedBytes < bytes && !m_waiting.empty(); m_waiting.pop_front())
    {
        const auto& item = m_released.emplace_back(m_waiting.front());
        m_waitingBytes -= item.unsent;
        m_releasedBytes += item.unsent;
        packets.push_back(item.packet);
    }
    return packets;
}

void
HostedQueue::Send(uint32_t bytes, uint8_t harqProcess)
{
    uint32_t served = 0;
    while (bytes > 0 && !m_released.empty())
    {
        auto& item = m_released.front();
        const uint32_t before = item.UnsentIpBytes();
        const uint32_t part = std::min(bytes, item.unsent);
        bytes -= part;
        item.unsent -= part;
        m_releasedBytes -= part;
        served += item.packet ? before - item.UnsentIpBytes() : 0;
        if (item.unsent == 0)
        {
            if (item.packet)
            {
                m_sent.emplace_back(item).processing =
                    m_ue.processingDelays[m_direction][harqProcess];
            }
            m_released.pop_front();
        }
    }
    if (served > 0)
    {
        m_statistics.meters[m_direction].Transmit(0, served);
        m_cell.GetLedger().Claims(m_direction)[m_statistics.claim].servedBytes += served;
    }
}

std::optional<Nanos>
HostedQueue::Receive(uint32_t key)
{
    auto hasKey = [key](const Item& item) { return item.key == key; };
    if (std::none_of(m_sent.begin(), m_sent.end(), hasKey))
    {
        return std::nullopt;
    }
    for (; !hasKey(m_sent.front()); m_sent.pop_front())
    {
        Drop(m_sent.front(), BLOCK_ERROR);
    }
    m_lastDelivery = std::max(m_lastDelivery, Present() + m_sent.front().processing);
    m_cell.GetMeters().Deliver(m_statistics, FateOf(m_sent.front(), m_lastDelivery));
    m_sent.pop_front();
    return m_lastDelivery - Present();
}

void
HostedQueue::Expire()
{
    const std::size_t before = m_waiting.size();
    while (!m_waiting.empty() && m_rules.GetExpiry(m_waiting.front().arrival) <= Present())
    {
        DropWaiting(EXPIRED);
    }
    if (m_waiting.size() < before)
    {
        Announce();
    }
}

void
HostedQueue::Empty()
{
    for (; !m_sent.empty(); m_sent.pop_front())
    {
        Drop(m_sent.front(), DEPARTED);
    }
    // The link layer keeps what it was given, and the receiver will throw that away.
    for (auto& item : m_released)
    {
        if (item.packet)
        {
            Drop(item, DEPARTED);
        }
    }
    if (!m_waiting.empty())
    {
        while (!m_waiting.empty())
        {
            DropWaiting(DEPARTED);
        }
        Announce();
    }
}

HostedQueue::Backlog
HostedQueue::GetBacklog() const
{
    const auto& oldest = m_released.empty() ? m_waiting : m_released;
    return {m_waitingBytes + m_releasedBytes,
            m_waiting.size() + m_released.size(),
            oldest.empty() ? 0 : Present() - oldest.front().arrival};
}

uint64_t
HostedQueue::GetQueuedBytes() const
{
    uint64_t bytes = m_waitingBytes - m_waiting.size() * m_overhead;
    for (const auto& item : m_released)
    {
        bytes += item.packet ? item.UnsentIpBytes() : 0;
    }
    return bytes;
}

PacketFate
HostedQueue::FateOf(const Item& item, Nanos time) const
{
    return {item.arrival, time, m_ue.slice, m_direction, m_ue.id, item.bytes};
}

void
HostedQueue::Drop(Item& item, DropReason reason)
{
    NS_ASSERT_MSG(item.packet, "a packet is dropped once");
    NS_LOG_LOGIC("UE " << m_ue.id << " drops " << item.bytes << " B in the "
                       << DIRECTION_NAMES[m_direction] << ": " << DROP_REASON_NAMES[reason]);
    m_cell.GetMeters().Drop(m_statistics, FateOf(item, Present()), item.UnsentIpBytes(), reason);
    m_ue.dropped(item.packet);
    item.packet = nullptr;
}

void
HostedQueue::DropWaiting(DropReason reason)
{
    Drop(m_waiting.front(), reason);
    m_waitingBytes -= m_waiting.front().unsent;
    m_waiting.pop_front();
}

void
HostedQueue::Announce() const
{
    if (changed)
    {
        changed();
    }
}

} // namespace ns3::slicing
