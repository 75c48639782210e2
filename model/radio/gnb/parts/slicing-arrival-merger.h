// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ARRIVAL_MERGER_H
#define SLICING_ARRIVAL_MERGER_H

#include "../../mac/entity/slicing-bearer.h"

#include "ns3/slicing-source.h"

#include <list>

namespace ns3::slicing
{

/// The sources of a cell on the slot model, merged in order of time with no ns-3 event.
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

    /// Calls take(bearer, time, payload) for each packet up to and including a time.
    template <typename Take>
    void Drain(Nanos until, Take take)
    {
        while (NextTime() <= until)
        {
            Stream& stream = *m_heap.front().stream;
            take(*stream.bearer, stream.time, stream.payload);
            stream.Advance();
            Sink(stream.time);
        }
    }

  private:
    /// A source and its next packet.
    struct Stream
    {
        Ptr<Source> source;
        Bearer* bearer;
        Nanos start;
        bool read{false}; //!< the two below are set
        Nanos time{0};
        uint32_t payload{0};

        void Advance()
        {
            Arrival arrival = source->Next();
            time = arrival.time == NEVER ? NEVER : start + arrival.time;
            payload = arrival.payload;
        }
    };

    struct Node
    {
        Nanos time;
        Stream* stream;
    };

    void Add(Stream stream);
    void Insert(Stream& stream);

    /// Gives the top of the heap a later time, in half the steps of a pop and a push.
    void Sink(Nanos time)
    {
        const Node node{time, m_heap.front().stream};
        std::size_t place = 0;
        for (std::size_t child = 1; child < m_heap.size(); child = 2 * place + 1)
        {
            child += child + 1 < m_heap.size() && m_heap[child + 1].time < m_heap[child].time;
            if (m_heap[child].time >= time)
            {
                break;
            }
            m_heap[place] = m_heap[child];
            place = child;
        }
        m_heap[place] = node;
    }

    std::list<Stream> m_streams;
    std::vector<Node> m_heap;
    bool m_started{false};
};

} // namespace ns3::slicing

#endif // SLICING_ARRIVAL_MERGER_H
