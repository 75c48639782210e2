// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HOSTED_QUEUE_H
#define SLICING_HOSTED_QUEUE_H

#include "ns3/mobility-model.h"
#include "ns3/packet.h"
#include "ns3/slicing-packet-cell.h"
#include "ns3/slicing-queue-rules.h"

#include <deque>
#include <functional>
#include <map>
#include <memory>

namespace ns3::slicing
{

class HostedQueue;

/// A UE of a HostedCell. It is in one slice.
struct HostedUe
{
    uint32_t id;
    SliceId slice;
    SliceStatistics* statistics;
    bool present{true};
    std::vector<std::shared_ptr<HostedQueue>> queues{}; //!< two for each of its bearers

    /// By HARQ process: what the processing stage adds to the delay of its latest block.
    PerDirection<std::map<uint8_t, Nanos>> processingDelays{};
    PerDirection<double> unbookedRbs{}; //!< what rounding its grants to whole RBs has left over

    // Set by the host.
    Ptr<const MobilityModel> mobility{};
    std::function<double(Direction)> bytesPerRb{}; //!< at the UE's present MCS
    std::function<uint64_t()> reportedBytes{};     //!< its uplink backlog, as the gNB knows it
    std::function<void(Ptr<const Packet>)> dropped{};
};

/**
 * One direction of a bearer in another module's radio. Packets wait here, under their slice's
 * limits, and go to the host's link layer only when it is about to send them. That layer must send
 * each byte once, and deliver in order.
 */
class HostedQueue
{
  public:
    /// \param overhead the bytes that the host has put in front of each IP packet
    HostedQueue(PacketCell& cell, HostedUe& ue, Direction direction, uint32_t overhead);

    /// Offers a packet. \param key by which the receiver will know it
    void Push(Ptr<Packet> packet, uint32_t key);

    /// \return the packets that the link layer must be given to hold this many bytes
    std::vector<Ptr<Packet>> Release(uint32_t bytes);

    /// Notes that the link layer has sent this many of its bytes in a block.
    void Send(uint32_t bytes, uint8_t harqProcess);

    /**
     * Ends a packet's way, and drops those that were sent before it and are still missing.
     * \return how long the processing stage holds it, or nothing if it was dropped meanwhile
     */
    std::optional<Nanos> Receive(uint32_t key);

    /// Drops the packets that have waited for the slice's DiscardTime, unless they are half sent.
    void Expire();

    /// Drops all packets, because the UE or its slice has left.
    void Empty();

    /// What has yet to be sent, overhead included.
    struct Backlog
    {
        uint64_t bytes;
        std::size_t packets;
        Nanos age; //!< of the oldest
    };

    Backlog GetBacklog() const;

    /// \return the bytes of IP packets that have yet to be sent
    uint64_t GetQueuedBytes() const;

    Direction GetDirection() const
    {
        return m_direction;
    }

    std::function<void()> changed; //!< called when packets have come or were dropped
    bool closed{false};            //!< the host's bearer is gone

  private:
    struct Item
    {
        Ptr<Packet> packet; //!< null once it is dropped
        uint32_t key;
        Nanos arrival;
        uint32_t bytes;  //!< of the IP packet
        uint32_t unsent; //!< with the overhead, which goes first
        Nanos processing{0};

        uint32_t UnsentIpBytes() const
        {
            return std::min(bytes, unsent);
        }
    };

    PacketFate FateOf(const Item& item, Nanos time) const;
    void Drop(Item& item, DropReason reason);
    void DropWaiting(DropReason reason);
    void Announce() const;

    PacketCell& m_cell;
    SliceStatistics& m_statistics;
    QueueRules m_rules;
    HostedUe& m_ue;
    Direction m_direction;
    uint32_t m_overhead;

    std::deque<Item> m_waiting;
    std::deque<Item> m_released; //!< held by the link layer
    std::deque<Item> m_sent;
    uint64_t m_waitingBytes{0};
    uint64_t m_releasedBytes{0};
    Nanos m_lastDelivery{0};
};

} // namespace ns3::slicing

#endif // SLICING_HOSTED_QUEUE_H
