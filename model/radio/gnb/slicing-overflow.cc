// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-overflow.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

double
Overflow::CountFresh(const Frame& frame, uint64_t offeredBytes)
{
    // One frame more, for the packets that expire in the course of this one.
    m_fresh += m_offered.emplace_back(offeredBytes);
    if (static_cast<double>(m_offered.size()) >
        std::ceil(frame.discardTime / frame.seconds - 1e-9) + 1)
    {
        m_fresh -= m_offered.front();
        m_offered.pop_front();
    }
    return static_cast<double>(m_fresh);
}

void
Overflow::EndFrame(const Frame& frame, LinkReport& link)
{
    double room = frame.room;
    double longestWait = INFINITY;
    if (frame.discardTime > 0)
    {
        room = std::min(room, CountFresh(frame, link.offeredBytes) - link.backlogBytes);
        longestWait = frame.discardTime;
    }
    const double spare = frame.sendable - static_cast<double>(link.servedBytes);
    const double before = m_bytes;
    m_bytes =
        std::max(0.0, std::min(room, std::max(0.0, before - spare) + std::exchange(m_refused, 0)));
    // The frame in which the last of them would have left has their delay too.
    if (before == 0 && m_bytes == 0)
    {
        m_age = m_longest = 0;
        return;
    }
    m_age += frame.seconds;
    m_longest =
        std::max(m_longest,
                 (link.backlogBytes + m_bytes) / std::max(1.0, frame.sendable) * frame.seconds);
    link.refusedBytes = m_bytes;
    link.refusedDelay = std::min({link.delay + m_age, m_longest, longestWait});
}

} // namespace ns3::slicing
