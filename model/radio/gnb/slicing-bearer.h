// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BEARER_H
#define SLICING_BEARER_H

#include "ns3/packet.h"
#include "ns3/slicing-link.h"
#include "ns3/slicing-packet-cell.h"

#include <boost/circular_buffer.hpp>

#include <deque>
#include <list>

namespace ns3::slicing
{

struct Bearer;
class Ue;

/// A packet in a queue. It is segmented by counting bytes, so the packet and its tags stay whole.
struct Entry
{
    Nanos arrival;
    uint32_t bytes;
    Ptr<Packet> packet; //!< null on the slot model
    uint64_t number{0}; //!< in its bearer, from 1
};

/// Where the packets of a UE come out of the radio. The slot model has none.
class PacketPort
{
  public:
    virtual ~PacketPort() = default;

    /// \param time of the delivery, which is after the present
    virtual void Deliver(Ptr<Packet> packet, Direction direction, Nanos time) = 0;
    virtual void Drop(Ptr<const Packet> packet, Direction direction) = 0;
};

/// A transport block that awaits a repeat, or that was received and awaits the ones before it.
struct Block
{
    enum State
    {
        PENDING,
        RECEIVED,
        LOST
    };

    State state;
    int64_t firstSlot;
    uint32_t mcs;
    uint32_t bytes;
    uint32_t uses;        //!< of the channel, in each attempt
    uint32_t usesOwed{0}; //!< of this attempt, which a small quota spreads over slots
    uint32_t attempts{0};
    double sinr{0};                //!< summed over the attempts
    Nanos time{0};                 //!< when the latest attempt is decoded
    std::vector<Entry> finished{}; //!< the packets whose last byte it carries
    uint64_t split{0};             //!< the number of the packet that goes on in a later block, or 0
};

/// The queues of one slice in one direction.
struct Lane
{
    struct Repeat
    {
        int64_t slot; //!< the earliest
        Bearer* bearer;
        Block* block;
    };

    SliceId slice;
    Direction direction;
    SliceStatistics* statistics;
    const LinkModel* link;
    UeOrder order;
    UplinkAccess access;
    uint32_t queueLimit;
    Nanos discardTime; //!< 0 means never
    uint32_t blockHeader;

    std::vector<Bearer*> backlog{}; //!< those with bytes that the gNB knows of
    std::size_t assessed{0};        //!< how many of them have their need set for this slot
    std::deque<Repeat> repeats{};
    uint64_t turns{0};
    uint64_t queuedBytes{0};
    uint64_t bufferLimit{UINT64_MAX};
    uint64_t peakBytes{0};
    uint32_t ues{0};
};

/// The queue of one UE in one slice and direction, and its state in the scheduler.
struct alignas(64) Bearer
{
    // The scheduler reads these of every backlogged UE in every slot, so they share two cache
    // lines.
    Lane* lane{nullptr}; //!< null while the UE is attached to no cell
    UeChannel* channel{nullptr};
    Link link;
    uint32_t mcs{0}; //!< in this slot
    uint32_t need{0};
    uint32_t pendingBlocks{0};
    bool listed{false};  //!< in the lane's backlog
    double meanBytes{0}; //!< proportional fair: per slot, as of lastServed
    int64_t lastServed{0};
    uint64_t turn{0}; //!< round robin: the lowest is next

    // The counters are of bytes from the start: gone <= arrived, known <= announced <= arrived.
    uint64_t known{0}; //!< to the gNB, which raw buffer reports make overestimate it
    uint64_t gone{0};  //!< transmitted or dropped
    uint64_t arrived{0};
    uint64_t announced{0}; //!< uplink: covered by a report, which may still be on its way
    uint32_t headSent{0};
    uint32_t usedInTurn{0};              //!< RBs
    boost::circular_buffer<Entry> queue; //!< a deque would allocate as it moves along

    Ue* ue{nullptr};
    std::list<Block> blocks; //!< from the oldest pending one on
    uint64_t key{0};         //!< tells its draws from those of the UE's other bearers
    uint64_t pushed{0};      //!< packets
    uint64_t damaged{0};     //!< the number of the latest packet that lost a segment
    Nanos lastDelivery{0};

    bool requesting{false}; //!< it awaits an uplink occasion
    bool reporting{false};  //!< raw reports: it has asked for grants, and not reported 0 since
    uint32_t timers{0};
    uint32_t accessAttempts{0};

    uint64_t QueuedBytes() const
    {
        return arrived - gone;
    }

    uint64_t KnownBytes() const
    {
        return known > gone ? known - gone : 0;
    }

    void Push(const Entry& entry)
    {
        if (queue.full())
        {
            queue.set_capacity(2 * queue.size() + 2);
        }
        queue.push_back({entry.arrival, entry.bytes, entry.packet, ++pushed});
        arrived += entry.bytes;
        lane->queuedBytes += entry.bytes;
        lane->peakBytes = std::max(lane->peakBytes, lane->queuedBytes);
    }

    /// Lets the gNB schedule the bytes up to this count.
    void MakeKnown(uint64_t count)
    {
        known = std::max(known, count);
        if (!listed)
        {
            listed = true;
            lane->backlog.push_back(this);
        }
    }

    /// Removes the head packet, and what is left of its bytes.
    void Pop()
    {
        const uint32_t rest = queue.front().bytes - headSent;
        gone += rest;
        lane->queuedBytes -= rest;
        headSent = 0;
        queue.pop_front();
    }

    /// Takes bytes that are in the queue, and calls finish(entry) for each packet that ends.
    template <typename Finish>
    void Take(uint32_t left, Finish finish)
    {
        while (left > 0 && queue.front().bytes - headSent <= left)
        {
            left -= queue.front().bytes - headSent;
            finish(queue.front());
            Pop();
        }
        headSent += left;
        gone += left;
        lane->queuedBytes -= left;
    }
};

} // namespace ns3::slicing

#endif // SLICING_BEARER_H
