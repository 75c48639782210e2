// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RLC_ENTITY_H
#define SLICING_RLC_ENTITY_H

#include "slicing-slice-queues.h"

#include "ns3/assert.h"
#include "ns3/slicing-packet-port.h"

#include <boost/circular_buffer.hpp>

#include <vector>

namespace ns3::slicing
{

/// What one transport block carries: a range of the bytes that its entity has sent.
struct RlcPdu
{
    uint64_t begin;
    uint32_t bytes;
};

/**
 * Both ends of the RLC of one bearer. It queues SDUs, cuts PDUs from them, and delivers them in
 * order when the fate of all their bytes is known. Each packet that it is given reaches the meters.
 */
class RlcEntity
{
  public:
    /// \param port null on the slot model
    void Bind(SliceQueues& queues, uint32_t ue, PacketPort* port);

    SliceQueues& GetQueues() const
    {
        return *m_queues;
    }

    // From above.

    /// Queues or drops an SDU that the meters have been offered. \return whether it was queued
    bool Enqueue(const Sdu& sdu, Nanos now)
    {
        const bool admitted = m_queues->GetRules().Admits(GetQueuedBytes(), sdu.bytes);
        if (!admitted || !m_queues->Hold(sdu.bytes))
        {
            Drop(sdu, sdu.bytes, now, admitted ? BUFFER_FULL : QUEUE_FULL);
            return false;
        }
        if (m_sdus.full())
        {
            m_sdus.set_capacity(2 * m_sdus.size() + 2);
        }
        m_sdus.push_back({sdu, 0});
        m_arrived += sdu.bytes;
        return true;
    }

    /// Drops an SDU that is not queued. \param unsentBytes the part that was never on air
    void Drop(const Sdu& sdu, uint32_t unsentBytes, Nanos now, DropReason reason) const;

    /// Drops the SDUs that have expired.
    void Discard(Nanos now)
    {
        while (HasQueue() && m_queues->GetRules().GetExpiry(GetHeadArrival()) <= now)
        {
            DropHead(now, EXPIRED);
        }
    }

    /// Drops the SDUs that are not wholly sent.
    void DropQueue(Nanos now, DropReason reason);

    /// Forgets all. \return the SDUs that were not delivered, each with its unsent bytes
    std::vector<std::pair<Sdu, uint32_t>> Recall();

    // For the MAC.

    /// \return the bytes that wait for a PDU
    uint64_t GetQueuedBytes() const
    {
        return m_arrived - m_removed;
    }

    /// \return the bytes that have been queued since the start
    uint64_t GetArrivedBytes() const
    {
        return m_arrived;
    }

    /// \return of those, the ones that have been sent or dropped
    uint64_t GetRemovedBytes() const
    {
        return m_removed;
    }

    /// \return whether an SDU is not wholly sent
    bool HasQueue() const
    {
        return m_head < m_sdus.size();
    }

    /// \return the arrival of the first such SDU
    Nanos GetHeadArrival() const
    {
        return m_sdus[m_head].sdu.arrival;
    }

    /// \return a PDU of at most so many bytes
    RlcPdu Pull(uint32_t room)
    {
        const RlcPdu pdu{m_sent, static_cast<uint32_t>(std::min<uint64_t>(room, GetQueuedBytes()))};
        m_sent += pdu.bytes;
        m_removed += pdu.bytes;
        m_queues->Free(pdu.bytes);
        for (m_headSent += pdu.bytes; m_headSent > 0 && m_sdus[m_head].sdu.bytes <= m_headSent;)
        {
            Entry& entry = m_sdus[m_head++];
            m_headSent -= entry.sdu.bytes;
            entry.end = m_sent - m_headSent;
        }
        return pdu;
    }

    /**
     * Tells the fate of a PDU.
     * \param time when the receiver has it, or has given it up
     */
    void Receive(const RlcPdu& pdu, bool lost, Nanos now, Nanos time)
    {
        NS_ASSERT_MSG(pdu.bytes > 0 && pdu.begin >= m_received && pdu.begin + pdu.bytes <= m_sent,
                      "a PDU has one fate");
        if (pdu.begin == m_received && m_early.empty())
        {
            Reassemble({pdu, time, lost}, now);
        }
        else
        {
            Reorder({pdu, time, lost}, now);
        }
    }

    /// \return the SDUs that are queued, on air or held for those before them
    std::size_t CountSdus() const
    {
        return m_sdus.size();
    }

    PacketFate Describe(const Sdu& sdu, Nanos time) const
    {
        return {sdu.arrival, time, m_queues->GetSlice(), m_queues->GetDirection(), m_ue, sdu.bytes};
    }

  private:
    struct Entry
    {
        Sdu sdu;
        uint64_t end; //!< once it is wholly sent: the place of its end among the bytes sent
    };

    struct Fate
    {
        RlcPdu pdu;
        Nanos time;
        bool lost;
    };

    void DropHead(Nanos now, DropReason reason);
    /// Holds a PDU until those before it have their fate.
    void Reorder(const Fate& fate, Nanos now);
    /// Takes the next PDU in order, and hands on the SDUs that end in it.
    void Reassemble(const Fate& fate, Nanos now);

    uint64_t m_removed{0};
    uint64_t m_arrived{0};
    SliceQueues* m_queues{nullptr};
    boost::circular_buffer<Entry> m_sdus; //!< a deque would allocate as it moves along
    uint32_t m_head{0};                   //!< the SDUs before this one are wholly sent
    uint32_t m_headSent{0};
    uint64_t m_sent{0};

    uint64_t m_received{0}; //!< the bytes up to here have their fate
    uint64_t m_lostUntil{0};
    Nanos m_lastDelivery{0};
    std::vector<Fate> m_early; //!< in order of their bytes
    PacketPort* m_port{nullptr};
    uint32_t m_ue{0};
};

} // namespace ns3::slicing

#endif // SLICING_RLC_ENTITY_H
