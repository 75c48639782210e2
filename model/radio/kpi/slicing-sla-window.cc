// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-sla-window.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

/// The rate is owed less the losses that the SLA allows, but a lax MaxLoss does not void it.
constexpr double MOST_EXCUSED_LOSS = 0.1;

double
Ratio(uint64_t part, uint64_t whole)
{
    return part > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

} // namespace

SlaWindow::SlaWindow(const Sla& sla, std::size_t frames, Nanos frameLength)
    : m_frameLength(frameLength),
      m_stepFrames((frames + MAX_STEPS - 1) / MAX_STEPS),
      m_mostSteps((frames + m_stepFrames - 1) / m_stepFrames)
{
    SetSla(sla);
}

void
SlaWindow::SetSla(const Sla& sla)
{
    // As a double, 99.9 is slightly too large, so one late packet in 1,000 would be too many.
    m_maxLate = (100 - sla.delayPercentile) / 100 * (1 + 1e-9);
    m_maxLoss = sla.maxLoss;
    m_lateIsLost = sla.lateIsLost;
    m_bytesPerFrame =
        static_cast<double>(sla.minRate.GetBitRate()) * static_cast<double>(m_frameLength) / 8e9;
}

void
SlaWindow::Slide(const Counts& frame)
{
    Counts expired;
    if (m_steps.empty() || m_filled == m_stepFrames)
    {
        if (m_steps.size() < m_mostSteps)
        {
            m_steps.emplace_back();
            m_latest = m_steps.size() - 1;
        }
        else
        {
            m_latest = m_latest + 1 < m_mostSteps ? m_latest + 1 : 0;
            std::swap(expired, m_steps[m_latest]);
        }
        m_filled = 0;
    }
    ++m_filled;
    for (auto count : {&Counts::offeredBytes,
                       &Counts::excusedBytes,
                       &Counts::deliveredBytes,
                       &Counts::droppedBytes,
                       &Counts::delivered,
                       &Counts::dropped,
                       &Counts::due,
                       &Counts::late})
    {
        m_sum.*count += frame.*count - expired.*count;
        m_steps[m_latest].*count += frame.*count;
    }
}

double
SlaWindow::GetOwedBytes(UnderWay bytes) const
{
    auto real = [](uint64_t count) { return static_cast<double>(count); };
    const uint64_t frames =
        std::min<uint64_t>(m_added, (m_mostSteps - 1) * m_stepFrames + m_filled);
    // What is under way is owed once it is past the delay bound, or older than the window.
    const double stale = std::max(real(bytes.overdue), real(bytes.all) - real(m_sum.offeredBytes));
    const double deliverable = std::min(real(m_sum.deliveredBytes + m_sum.droppedBytes) + stale,
                                        real(m_sum.offeredBytes) - real(m_sum.excusedBytes));
    return std::min(m_bytesPerFrame * real(frames),
                    deliverable * (1 - std::min(m_maxLoss, MOST_EXCUSED_LOSS)));
}

SlaStatus
SlaWindow::Add(const Counts& frame, UnderWay bytes)
{
    ++m_added;
    // Most slices use one direction, and the other's window need not pass through the cache.
    if (frame.IsEmpty() && m_sum.IsEmpty())
    {
        return {};
    }
    Slide(frame);

    SlaStatus status;
    status.lateRatio = Ratio(m_sum.late, m_sum.due);
    status.delayMissed = status.lateRatio > m_maxLate;
    status.lossRatio =
        m_lateIsLost ? status.lateRatio : Ratio(m_sum.dropped, m_sum.dropped + m_sum.delivered);
    status.lossMissed = status.lossRatio > m_maxLoss;
    if (m_bytesPerFrame > 0)
    {
        const double owed = GetOwedBytes(bytes);
        const auto delivered = static_cast<double>(m_sum.deliveredBytes);
        status.rateMissed = delivered < owed;
        status.rateRatio = status.rateMissed ? delivered / owed : 1;
    }
    status.shortfall = std::max(0.0, status.lateRatio - m_maxLate) +
                       std::max(0.0, status.lossRatio - m_maxLoss) + (1 - status.rateRatio);
    return status;
}

void
SlaWindow::Clear()
{
    m_steps.clear();
    m_added = 0;
    m_sum = {};
}

} // namespace ns3::slicing
