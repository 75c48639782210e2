// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-arrival-merger.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

void
ArrivalMerger::Add(Stream stream)
{
    auto& added = m_streams.emplace_back(std::move(stream));
    added.leaf = 0;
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
    stream.order = ++m_order;
    if (m_leaves == m_tree.size() / 2)
    {
        Rebuild(2 * m_leaves);
    }
    stream.leaf = m_tree.size() / 2 + m_leaves++;
    Replay(stream);
}

void
ArrivalMerger::Rebuild(std::size_t leaves)
{
    m_tree.assign(2 * leaves, {});
    m_leaves = 0;
    for (auto& stream : m_streams)
    {
        if (stream.leaf != 0)
        {
            stream.leaf = leaves + m_leaves++;
            Replay(stream);
        }
    }
}

void
ArrivalMerger::Move(const UeChannel& ue, ArrivalMerger* to)
{
    auto isOwn = [&ue](const Stream& stream) { return stream.bearer->channel == &ue; };
    std::list<Stream> own;
    std::copy_if(m_streams.begin(), m_streams.end(), std::back_inserter(own), isOwn);
    m_streams.remove_if(isOwn);
    Rebuild(m_tree.size() / 2);
    own.sort([](const Stream& a, const Stream& b) { return a.order < b.order; });
    for (auto stream = own.begin(); to && stream != own.end(); ++stream)
    {
        to->Add(*stream);
    }
}

} // namespace ns3::slicing
