// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-overflow.h"

#include <algorithm>

namespace ns3::slicing
{

void
Overflow::EndFrame(const Frame& frame, LinkReport& link)
{
    const auto served = static_cast<double>(link.servedBytes);
    double capacity = served;
    if (m_fullSlots > 0)
    {
        capacity = std::max(served, m_fullBytes / m_fullSlots * frame.slots);
    }
    else if (m_refused == 0)
    {
        capacity = std::max(served, frame.bandBytes * frame.slots);
    }

    // This frame's drops are in the report already.
    const double waiting = std::clamp(m_bytes - (capacity - served), 0.0, frame.withheldBytes);
    m_age = waiting > 0 ? m_age + frame.seconds : 0;
    m_bytes = waiting + m_refused;
    m_refused = m_fullSlots = m_fullBytes = 0;
    if (waiting > 0)
    {
        link.idle = false;
        link.satisfaction = served / (served + static_cast<double>(link.discardedBytes) +
                                      link.backlogBytes + waiting);
        link.delay += std::min(m_age, waiting / std::max(capacity, 1.0) * frame.seconds);
    }
}

} // namespace ns3::slicing
