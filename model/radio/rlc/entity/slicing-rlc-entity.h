// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RLC_ENTITY_H
#define SLICING_RLC_ENTITY_H

#include "slicing-ring.h"
#include "slicing-slice-queues.h"

#include "ns3/assert.h"
#include "ns3/slicing-packet-port.h"

#include <vector>

namespace ns3::slicing
{

/// What one transport block carries.
struct RlcPdu
{
    uint64_t begin; //!< of its new data, among the bytes that its entity has sent
    uint32_t bytes;
    uint32_t batch; //!< if not 0, by this the entity finds the ranges that it retransmits as well

    bool IsEmpty() const
    {
        return bytes == 0 && batch == 0;
    }
};

/**
 * Both ends of the RLC of one bearer. It queues SDUs, cuts PDUs from them, and delivers them in
 * order when the fate of all their bytes is known. Each packet that it is given reaches the meters.
 * Byte counts include headers, unless they are said to be of packets.
 */
class RlcEntity
{
  public:
    /// \param port null on the slot model
    void Bind(SliceQueues& queues, uint32_t ue, PacketPort* port);

    const Headers& GetHeaders() const
    {
        return m_queues->GetHeaders();
    }

    // From above.

    /// Queues or drops an SDU that the meters have been offered. \return whether it was queued
    bool Enqueue(const Sdu& sdu, Nanos now)
    {
        const QueueRules& rules = m_queues->GetRules();
        const bool admitted = rules.Admits(m_packetBytes, sdu.bytes);
        if (!admitted || !m_queues->Hold(sdu.bytes))
        {
            Drop(sdu, sdu.bytes, now, admitted ? BUFFER_FULL : QUEUE_FULL);
            return false;
        }
        const uint32_t size = GetHeaders().Add(sdu.bytes);
        m_sdus.Append().Fill(sdu, size);
        m_arrived += size;
        m_packetBytes += sdu.bytes;
        if (const Nanos expiry = rules.GetExpiry(sdu.arrival); expiry != NEVER)
        {
            m_queues->StartDiscardTimer(*this, std::max(expiry, now));
        }
        return true;
    }

    /// Drops an SDU that is not queued. \param unsentBytes of the packet, which were never on air
    void Drop(const Sdu& sdu, uint32_t unsentBytes, Nanos now, DropReason reason) const;

    /// Drops the SDUs that have expired, but for one of which a segment has been sent.
    void Discard(Nanos now);

    /// Drops the SDUs that are not wholly sent.
    void DropQueue(Nanos now, DropReason reason);

    /// Forgets all. \return the SDUs that were not delivered, each with its packet's unsent bytes
    std::vector<std::pair<Sdu, uint32_t>> Recall();

    // For the MAC.

    /// \return the bytes that wait for a PDU
    uint64_t GetQueuedBytes() const
    {
        return m_arrived - m_removed;
    }

    /// \return the bytes that have been queued since the start, retransmissions included
    uint64_t GetArrivedBytes() const
    {
        return m_arrived;
    }

    /// \return of those, the ones that have been sent or dropped
    uint64_t GetRemovedBytes() const
    {
        return m_removed;
    }

    /// \return the bytes of packets that have never been on air
    uint64_t GetPacketBytes() const
    {
        return m_packetBytes;
    }

    /// \return the age of the oldest SDU that waits for a PDU, or 0
    Nanos GetHeadOfLineDelay(Nanos now) const
    {
        const uint32_t oldest = m_nacked > 0 ? 0 : m_head;
        return oldest < m_sdus.GetSize() ? now - m_sdus[oldest].sdu.arrival : 0;
    }

    /// \return the room that the next PDU takes, if it holds so many of the queued bytes
    uint64_t GetRoomFor(uint64_t bytes) const
    {
        return bytes + (m_nacked + (m_headSent > 0)) * GetHeaders().segment;
    }

    /// \return a PDU that fits the room: the retransmissions that are due, and then new data
    RlcPdu Pull(uint32_t room, Nanos now)
    {
        const uint32_t batch = m_nacked > 0 ? PullRetransmissions(room) : 0;
        room -= std::min(room, m_headSent > 0 ? GetHeaders().segment : 0);
        if (m_aqm)
        {
            ManageQueue(room, now);
        }
        const RlcPdu pdu{m_sent,
                         static_cast<uint32_t>(std::min<uint64_t>(room, GetQueuedBytes())),
                         batch};
        m_removed += pdu.bytes;
        uint32_t packetBytes = 0;
        for (uint32_t left = pdu.bytes; left > 0;)
        {
            Entry& entry = m_sdus[m_head];
            const uint32_t part = std::min(left, entry.size - m_headSent);
            packetBytes += entry.GetUnsent(m_headSent) - entry.GetUnsent(m_headSent + part);
            left -= part;
            entry.end = m_sent += part;
            if ((m_headSent += part) == entry.size)
            {
                m_headSent = 0;
                ++m_head;
            }
        }
        m_packetBytes -= packetBytes;
        m_queues->Free(packetBytes);
        return pdu;
    }

    /// Takes a PDU that was decoded. \param time when the receiver has it
    void Receive(const RlcPdu& pdu, Nanos now, Nanos time)
    {
        if (pdu.batch != 0)
        {
            ReceiveBatch(pdu.batch, now, time);
        }
        if (pdu.bytes > 0)
        {
            Settle({pdu.begin, pdu.bytes, time, false}, now);
        }
    }

    /**
     * Takes a PDU that HARQ has given up.
     * \return true if it is to be retransmitted: call ReceiveStatus when the sender learns of that
     */
    bool Lose(const RlcPdu& pdu, Nanos now, Nanos time);

    /// Queues the oldest lost PDU for retransmission.
    void ReceiveStatus();

    /// \return the lost PDUs of which the sender has yet to learn
    std::size_t CountAwaitedStatus() const
    {
        return m_awaited.size();
    }

    /// \return the SDUs that are queued, on air or held for those before them
    std::size_t CountSdus() const
    {
        return m_sdus.GetSize();
    }

    PacketFate Describe(const Sdu& sdu, Nanos time) const
    {
        return {sdu.arrival, time, m_queues->GetSlice(), m_queues->GetDirection(), m_ue, sdu.bytes};
    }

  private:
    struct Entry
    {
        Sdu sdu;
        uint32_t size; //!< with the headers, which go first
        uint64_t end;  //!< the place among the bytes sent up to which it has been sent

        void Fill(const Sdu& given, uint32_t withHeaders)
        {
            sdu.arrival = given.arrival;
            sdu.bytes = given.bytes;
            sdu.id = given.id;
            size = withHeaders;
            if (given.packet || given.source)
            {
                sdu = given;
            }
        }

        /// \return the bytes of the packet that are left
        uint32_t GetUnsent(uint32_t sent) const
        {
            return std::min(sdu.bytes, size - sent);
        }
    };

    /// Bytes that are to be sent again, or are on air again.
    struct Range
    {
        uint64_t begin;
        uint32_t bytes;
        uint32_t attempt; //!< from 2
        uint32_t batch;
    };

    struct Fate
    {
        uint64_t begin;
        uint32_t bytes;
        Nanos time;
        bool lost;
    };

    void Settle(const Fate& fate, Nanos now)
    {
        NS_ASSERT_MSG(fate.bytes > 0 && fate.begin >= m_received &&
                          fate.begin + fate.bytes <= m_sent,
                      "each byte has one fate");
        fate.begin == m_received&& m_early.empty() ? Reassemble(fate, now) : Reorder(fate, now);
    }

    void Remove(uint32_t place)
    {
        if (Sdu& sdu = m_sdus[place].sdu; sdu.packet || sdu.source)
        {
            sdu = {};
        }
        m_sdus.Remove(place);
    }

    /// \param room falls by what they take, and to 0 unless all fit \return their batch, or 0
    uint32_t PullRetransmissions(uint32_t& room);
    /// \return the ranges of a batch, which it forgets
    std::vector<Range> TakeBatch(uint32_t batch);
    void ReceiveBatch(uint32_t batch, Nanos now, Nanos time);
    /// Lets the AQM mark or drop each SDU that would begin in this room.
    void ManageQueue(uint32_t room, Nanos now);
    void DropQueued(uint32_t place, Nanos now, DropReason reason);
    /// Holds a PDU until those before it have their fate.
    void Reorder(const Fate& fate, Nanos now);
    /// Takes the next PDU in order, and hands on the SDUs that end in it.
    void Reassemble(const Fate& fate, Nanos now);

    uint64_t m_removed{0};
    uint64_t m_arrived{0};
    SliceQueues* m_queues{nullptr};
    uint32_t m_head{0}; //!< the SDUs before this one are wholly sent
    uint32_t m_headSent{0};
    uint32_t m_nacked{0}; //!< how many of m_failed the sender knows of
    uint32_t m_ue{0};
    Ring<Entry> m_sdus; //!< those not in use hold no packet and no source
    uint64_t m_packetBytes{0};
    uint64_t m_sent{0};
    Ptr<Aqm> m_aqm;

    uint64_t m_received{0}; //!< the bytes up to here have their fate
    uint64_t m_lostUntil{0};
    Nanos m_lastDelivery{0};
    std::vector<Fate> m_early; //!< in order of their bytes
    std::vector<Range> m_failed;
    std::vector<uint32_t> m_awaited; //!< the ranges of each lost PDU beyond m_nacked
    std::vector<Range> m_resent;
    uint32_t m_batch{0};
    PacketPort* m_port{nullptr};
};

} // namespace ns3::slicing

#endif // SLICING_RLC_ENTITY_H
