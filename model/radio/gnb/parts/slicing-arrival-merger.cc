// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-arrival-merger.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

namespace
{

constexpr auto LATER = [](const auto& a, const auto& b) { return b.IsBefore(a); };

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
    m_heap.push_back(MakeNode(stream));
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
    std::list<Stream> own;
    std::copy_if(m_streams.begin(), m_streams.end(), std::back_inserter(own), isOwn);
    m_streams.remove_if(isOwn);
    own.sort([](const Stream& a, const Stream& b) { return a.order < b.order; });
    for (auto stream = own.begin(); to && stream != own.end(); ++stream)
    {
        to->Add(*stream);
    }
}

} // namespace ns3::slicing
