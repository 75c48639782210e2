// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-arrival-merger.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

constexpr auto LATER = [](const auto& a, const auto& b) { return a.time > b.time; };

} // namespace

void
ArrivalMerger::Add(Stream stream)
{
    auto& added = m_streams.emplace_back(std::move(stream));
    if (m_started)
    {
        Insert(added);
    }
}

void
ArrivalMerger::Start()
{
    if (!std::exchange(m_started, true))
    {
        for (auto& stream : m_streams)
        {
            Insert(stream);
        }
    }
}

void
ArrivalMerger::Insert(Stream& stream)
{
    if (!std::exchange(stream.read, true))
    {
        stream.Advance();
    }
    m_heap.push_back({stream.time, &stream});
    std::push_heap(m_heap.begin(), m_heap.end(), LATER);
}

void
ArrivalMerger::Move(const UeChannel& ue, ArrivalMerger* to)
{
    auto isOwn = [&ue](const Stream& stream) { return stream.bearer->channel == &ue; };
    m_heap.erase(std::remove_if(m_heap.begin(),
                                m_heap.end(),
                                [&](const Node& node) { return isOwn(*node.stream); }),
                 m_heap.end());
    std::make_heap(m_heap.begin(), m_heap.end(), LATER);
    for (const auto& stream : m_streams)
    {
        if (to && isOwn(stream))
        {
            to->Add(stream);
        }
    }
    m_streams.remove_if(isOwn);
}

} // namespace ns3::slicing
