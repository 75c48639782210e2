// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sla-window.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

double
Ratio(uint64_t part, uint64_t whole)
{
    return part > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

} // namespace

SlaWindow::SlaWindow(const Sla& sla, std::size_t frames, Nanos frameLength)
    // As a double, 99.9 is slightly too large, so one late packet in 1,000 would be too many.
    : m_maxLate((100 - sla.delayPercentile) / 100 * (1 + 1e-9)),
      m_maxLoss(sla.maxLoss),
      m_bytesPerFrame(static_cast<double>(sla.minRate.GetBitRate()) *
                      static_cast<double>(frameLength) / 8e9),
      m_frames(frames)
{
}

SlaStatus
SlaWindow::Add(const Counts& frame, uint64_t freshBytes)
{
    // Most slices use one direction, and the other's window need not pass through the cache.
    if (frame.IsEmpty() && m_sum.IsEmpty())
    {
        ++m_added;
        return {};
    }
    auto& oldest = m_frames[m_added++ % m_frames.size()];
    for (auto count : {&Counts::offeredBytes,
                       &Counts::excusedBytes,
                       &Counts::deliveredBytes,
                       &Counts::delivered,
                       &Counts::dropped,
                       &Counts::due,
                       &Counts::late})
    {
        m_sum.*count += frame.*count - oldest.*count;
    }
    oldest = frame;

    SlaStatus status;
    status.lateRatio = Ratio(m_sum.late, m_sum.due);
    status.delayMissed = status.lateRatio > m_maxLate;
    status.lossRatio = Ratio(m_sum.dropped, m_sum.dropped + m_sum.delivered);
    status.lossMissed = status.lossRatio > m_maxLoss;

    // A slice is given its delay bound to get going, and the losses that its SLA allows.
    double promised =
        m_bytesPerFrame * static_cast<double>(std::min<uint64_t>(m_added, m_frames.size()));
    double offered = static_cast<double>(m_sum.offeredBytes) -
                     static_cast<double>(freshBytes + m_sum.excusedBytes);
    double owed = std::min(promised, offered * (1 - m_maxLoss));
    status.rateMissed = static_cast<double>(m_sum.deliveredBytes) < owed;
    status.rateRatio = status.rateMissed ? static_cast<double>(m_sum.deliveredBytes) / owed : 1;
    return status;
}

void
SlaWindow::Clear()
{
    std::fill(m_frames.begin(), m_frames.end(), Counts{});
    m_added = 0;
    m_sum = {};
}

} // namespace ns3::slicing
