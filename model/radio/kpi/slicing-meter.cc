// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-meter.h"

#include <algorithm>

namespace ns3::slicing
{

Meter::Meter(const Sla& sla, Nanos frameLength, Nanos window)
    : m_bound(sla.delayBound.GetNanoSeconds()),
      m_frameLength(frameLength),
      m_window(sla, static_cast<std::size_t>(std::max<Nanos>(1, window / frameLength)), frameLength)
{
    std::size_t size = 4;
    while (size < static_cast<std::size_t>(m_bound / frameLength) + 3)
    {
        size *= 2;
    }
    m_cohorts.resize(size);
}

void
Meter::BeginFrame(Nanos start)
{
    m_start = start;
    // Deliver appends those that are still to come.
    const auto count = static_cast<std::ptrdiff_t>(m_coming.size());
    for (std::ptrdiff_t i = 0; i < count; ++i)
    {
        Coming packet = m_coming[i];
        Deliver(packet.arrival, packet.bytes, packet.time);
    }
    m_coming.erase(m_coming.begin(), m_coming.begin() + count);
}

void
Meter::Excuse(Nanos arrival, uint32_t bytes, uint32_t unsentBytes)
{
    m_unsentBytes -= unsentBytes;
    m_frame.counts.excusedBytes += bytes;
    if (auto* cohort = Settle(arrival, bytes))
    {
        --cohort->due;
    }
}

void
Meter::Drop(Nanos arrival, uint32_t bytes, uint32_t unsentBytes, Nanos time, DropReason reason)
{
    ++m_frame.droppedBy[reason];
    if (reason == DEPARTED)
    {
        Excuse(arrival, bytes, unsentBytes);
        return;
    }
    Settle(arrival, bytes);
    m_unsentBytes -= unsentBytes;
    m_frame.discardedBytes += unsentBytes;
    ++m_frame.counts.dropped;
    m_frame.delaySum += static_cast<double>(std::max(time - arrival, 2 * m_bound));
}

void
Meter::Withdraw(Nanos arrival, uint32_t bytes, uint32_t unsentBytes)
{
    ++m_frame.withdrawn;
    m_frame.withdrawnBytes += bytes;
    Excuse(arrival, bytes, unsentBytes);
}

void
Meter::AddFrameToTotals()
{
    m_totals.offered += m_frame.offered - m_frame.withdrawn;
    m_totals.offeredBytes += m_frame.counts.offeredBytes - m_frame.withdrawnBytes;
    m_totals.delivered += m_frame.counts.delivered;
    m_totals.deliveredBytes += m_frame.counts.deliveredBytes;
    m_totals.underWay = m_underWay;
    for (std::size_t reason = 0; reason < m_frame.droppedBy.size(); ++reason)
    {
        m_totals.droppedBy[reason] += m_frame.droppedBy[reason];
    }
    for (Nanos delay : m_delays)
    {
        m_totals.delays.Add(delay);
    }
    m_delays.clear();
}

LinkReport
Meter::EndFrame(Slots slots)
{
    auto real = [](uint64_t count) { return static_cast<double>(count); };
    auto& counts = m_frame.counts;
    auto& cohort = m_cohorts[m_frames++ & (m_cohorts.size() - 1)];
    m_start += m_frameLength;
    counts.due = cohort.due;
    counts.late = cohort.due - cohort.inTime;
    m_freshBytes -= cohort.freshBytes;
    cohort = {};
    if (m_frame.demandRbs > 0)
    {
        m_bytesPerRb = real(counts.offeredBytes) / m_frame.demandRbs;
    }

    LinkReport report;
    uint64_t packets = counts.delivered + counts.dropped + m_underWay;
    report.idle = packets == 0;
    if (!report.idle)
    {
        uint64_t ages = m_underWay * static_cast<uint64_t>(m_start) - m_arrivalSum;
        report.delay = (m_frame.delaySum + real(ages)) / real(packets) * 1e-9;
    }
    report.demandRb = m_frame.demandRbs / slots.mean;
    report.usedRb = real(m_frame.usedRbs) / std::max(1.0, slots.actual);
    report.bytesPerRb = m_bytesPerRb;
    report.offeredBytes = counts.offeredBytes;
    report.servedBytes = m_frame.servedBytes;
    report.discardedBytes = m_frame.discardedBytes;
    report.offeredPackets = m_frame.offered;
    report.deliveredPackets = counts.delivered;
    report.droppedPackets = counts.dropped;
    report.duePackets = counts.due;
    report.latePackets = counts.late;

    report.sla = m_window.Add(counts, m_freshBytes);
    AddFrameToTotals();
    m_frame = {};
    return report;
}

} // namespace ns3::slicing
