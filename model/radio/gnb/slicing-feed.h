// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FEED_H
#define SLICING_FEED_H

#include "slicing-bearer.h"

#include "ns3/slicing-source.h"

#include <list>

namespace ns3::slicing
{

/// The sources of a cell on the slot model, merged in order of time with no ns-3 event.
class Feed
{
  public:
    /// A source and its next packet.
    struct Tap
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

    /// Adds a tap that has not been read yet. It is read at Start, when its streams are assigned.
    void Add(Tap tap);
    void Start();

    /// Moves the taps of a UE to another feed, or discards them if that is null.
    void Move(const UeChannel& ue, Feed* to);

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
            Tap& tap = *m_heap.front().tap;
            take(*tap.bearer, tap.time, tap.payload);
            tap.Advance();
            Sink(tap.time);
        }
    }

  private:
    struct Node
    {
        Nanos time;
        Tap* tap;
    };

    void Insert(Tap& tap);

    /// Gives the top of the heap a later time, in half the steps of a pop and a push.
    void Sink(Nanos time)
    {
        const Node node{time, m_heap.front().tap};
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

    std::list<Tap> m_taps;
    std::vector<Node> m_heap;
    bool m_started{false};
};

} // namespace ns3::slicing

#endif // SLICING_FEED_H
