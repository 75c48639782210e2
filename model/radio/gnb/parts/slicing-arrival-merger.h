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
        return m_tree[ROOT].time;
    }

    /// Calls take(bearer, source, time, arrival) for each arrival up to and including a time.
    template <typename Take>
    void Drain(Nanos until, Take take)
    {
        while (NextTime() <= until)
        {
            Stream& stream = *m_tree[ROOT].stream;
            const Nanos time = stream.time;
            take(*stream.bearer, stream.source, time, stream.arrival);
            stream.Advance();
            if (stream.time != time)
            {
                stream.order = ++m_order;
                Replay(stream);
            }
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
        std::size_t leaf{0}; //!< its place in the tree, or 0

        void Advance()
        {
            arrival = source->Next();
            time = arrival.time == NEVER ? NEVER : start + arrival.time;
        }
    };

    struct Node
    {
        Nanos time{NEVER};
        Stream* stream{nullptr};

        std::pair<uint32_t, uint64_t> GetTie() const
        {
            return {stream->bearer->channel->GetId(), stream->order};
        }
    };

    static constexpr std::size_t ROOT = 1;

    void Add(Stream stream);
    void Insert(Stream& stream);
    /// Makes the tree anew, with so many leaves: a power of 2.
    void Rebuild(std::size_t leaves);

    /// Brings the nodes above a stream up to date. Unlike a heap's, its steps do not branch.
    void Replay(Stream& stream)
    {
        Node* tree = m_tree.data();
        Node best{stream.time, &stream};
        for (std::size_t place = stream.leaf; place > ROOT; place /= 2)
        {
            tree[place] = best;
            const Node rival = tree[place ^ 1];
            if (__builtin_expect(rival.time == best.time, false) && best.time != NEVER &&
                rival.GetTie() < best.GetTie())
            {
                best = rival;
            }
            best.stream = rival.time < best.time ? rival.stream : best.stream;
            best.time = std::min(best.time, rival.time);
        }
        tree[ROOT] = best;
    }

    std::list<Stream> m_streams;
    /// A tournament: the second half has the streams, and node i the earlier of 2i and 2i + 1.
    std::vector<Node> m_tree{Node(), Node()};
    std::size_t m_leaves{0}; //!< in use
    uint64_t m_order{0};
    bool m_started{false};
};

} // namespace ns3::slicing

#endif // SLICING_ARRIVAL_MERGER_H
