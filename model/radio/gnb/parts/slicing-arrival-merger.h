// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ARRIVAL_MERGER_H
#define SLICING_ARRIVAL_MERGER_H

#include "../../mac/entity/slicing-bearer.h"

#include "ns3/slicing-source.h"

#include <list>

namespace ns3::slicing
{

/**
 * The sources of a cell on the slot model, merged in order of time with no ns-3 event. Packets of
 * one instant come by UE, and those of one UE in the order in which ns-3 would run their events.
 */
class ArrivalMerger
{
  public:
    /// Adds a source whose time 0 is `start`. It is first read at Start, when its streams are set.
    void Add(Ptr<Source> source, Bearer& bearer, Nanos start)
    {
        Add({source, &bearer, start});
    }

    void Start();

    /// Moves the sources of a UE to another cell, or discards them if that is null.
    void Move(const UeChannel& ue, ArrivalMerger* to);

    Nanos NextTime() const
    {
        return m_heap.empty() ? NEVER : m_heap.front().time;
    }

    /// Calls take(bearer, source, time, arrival) for each arrival up to and including a time.
    template <typename Take>
    void Drain(Nanos until, Take take)
    {
        while (NextTime() <= until)
        {
            Node node = m_heap.front();
            Stream& stream = *node.stream;
            take(*stream.bearer, stream.source, stream.time, stream.arrival);
            stream.Advance();
            Sink(stream.time == node.time ? node : MakeNode(stream));
        }
    }

  private:
    /// A source and its next packet.
    struct Stream
    {
        Ptr<Source> source;
        Bearer* bearer;
        Nanos start;
        bool read{false}; //!< those below are set
        Nanos time{0};
        Arrival arrival{};
        uint64_t order{0}; //!< of the streams of its UE, in which they came to their present times

        void Advance()
        {
            arrival = source->Next();
            time = arrival.time == NEVER ? NEVER : start + arrival.time;
        }
    };

    struct Node
    {
        Nanos time;
        Stream* stream;

        bool IsBefore(const Node& other) const
        {
            return __builtin_expect(time == other.time, false) ? GetTie() < other.GetTie()
                                                               : time < other.time;
        }

        std::pair<uint32_t, uint64_t> GetTie() const
        {
            return {stream->bearer->channel->GetId(), stream->order};
        }
    };

    Node MakeNode(Stream& stream)
    {
        stream.order = ++m_order;
        return {stream.time, &stream};
    }

    void Add(Stream stream);
    void Insert(Stream& stream);

    /// Gives the top of the heap a later time, in half the steps of a pop and a push.
    void Sink(Node node)
    {
        Node* heap = m_heap.data();
        const std::size_t last = m_heap.size() - 1;
        std::size_t place = 0;
        for (std::size_t child = 1; child <= last; child = 2 * place + 1)
        {
            child += child < last && heap[child + 1].IsBefore(heap[child]);
            if (!heap[child].IsBefore(node))
            {
                break;
            }
            heap[place] = heap[child];
            place = child;
        }
        heap[place] = node;
    }

    std::list<Stream> m_streams;
    std::vector<Node> m_heap;
    uint64_t m_order{0};
    bool m_started{false};
};

} // namespace ns3::slicing

#endif // SLICING_ARRIVAL_MERGER_H
