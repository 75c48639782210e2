// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-feed.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

constexpr auto LATER = [](const auto& a, const auto& b) { return a.time > b.time; };

} // namespace

void
Feed::Add(Tap tap)
{
    auto& added = m_taps.emplace_back(std::move(tap));
    if (m_started)
    {
        Insert(added);
    }
}

void
Feed::Start()
{
    if (!std::exchange(m_started, true))
    {
        for (auto& tap : m_taps)
        {
            Insert(tap);
        }
    }
}

void
Feed::Insert(Tap& tap)
{
    if (!std::exchange(tap.read, true))
    {
        tap.Advance();
    }
    m_heap.push_back({tap.time, &tap});
    std::push_heap(m_heap.begin(), m_heap.end(), LATER);
}

void
Feed::Move(const UeChannel& ue, Feed* to)
{
    auto isOwn = [&ue](const Tap& tap) { return tap.bearer->channel == &ue; };
    m_heap.erase(std::remove_if(m_heap.begin(),
                                m_heap.end(),
                                [&](const Node& node) { return isOwn(*node.tap); }),
                 m_heap.end());
    std::make_heap(m_heap.begin(), m_heap.end(), LATER);
    for (const auto& tap : m_taps)
    {
        if (to && isOwn(tap))
        {
            to->Add(tap);
        }
    }
    m_taps.remove_if(isOwn);
}

} // namespace ns3::slicing
