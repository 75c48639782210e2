// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-meter.h"

#include <algorithm>

namespace ns3::slicing
{

Meter::Meter(const Sla& sla, Nanos frameLength, Nanos window)
    : m_frameLength(frameLength),
      m_windowFrames(static_cast<std::size_t>(std::max<Nanos>(1, window / frameLength))),
      m_window(sla, m_windowFrames, frameLength),
      m_deadlines({sla.delayBound.GetNanoSeconds(), 0}, frameLength)
{
}

void
Meter::SetSla(const Sla& sla, Nanos core, Nanos frameStart)
{
    m_window.SetSla(sla);
    m_deadlines.SetBudget({sla.delayBound.GetNanoSeconds(), core}, frameStart);
}

void
Meter::BeginFrame(Nanos start)
{
    m_start = start;
    m_deadlines.BeginFrame(start);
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
    Settle(arrival, bytes);
    m_deadlines.Drop(arrival, bytes, true);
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
    m_deadlines.Drop(arrival, bytes, false);
    m_unsentBytes -= unsentBytes;
    m_frame.discardedBytes += unsentBytes;
    ++m_frame.counts.dropped;
    m_frame.counts.droppedBytes += bytes;
    const auto [bound, core] = GetBudget(arrival);
    m_frame.delaySum += static_cast<double>(std::max(time - arrival + core, 2 * bound));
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

void
Meter::Judge(LinkReport& report)
{
    const auto verdict = m_deadlines.EndFrame();
    report.duePackets = m_frame.counts.due = verdict.due;
    report.latePackets = m_frame.counts.late = verdict.late;
    report.sla =
        m_window.Add(m_frame.counts, {m_underWayBytes, m_underWayBytes - verdict.freshBytes});

    // Between sparse packets the last verdict stands, or short frames would hide a dead link.
    if (verdict.judged > 0 || ++m_verdictAge >= m_windowFrames)
    {
        m_verdict = verdict;
        m_verdictAge = 0;
    }
    report.satisfaction = m_verdict.satisfaction;
    report.cappedDelay = m_verdict.cappedDelay;
}

LinkReport
Meter::EndFrame(double slots)
{
    auto real = [](uint64_t count) { return static_cast<double>(count); };
    const auto& counts = m_frame.counts;
    m_start += m_frameLength;
    if (m_frame.demandRbs > 0)
    {
        m_bytesPerRb = real(counts.offeredBytes) / m_frame.demandRbs;
    }

    LinkReport report;
    uint64_t packets = counts.delivered + counts.dropped + m_underWay;
    report.idle = packets == 0;
    if (!report.idle)
    {
        uint64_t ages =
            m_underWay * static_cast<uint64_t>(m_start + GetBudget(m_start).core) - m_arrivalSum;
        report.delay = (m_frame.delaySum + real(ages)) / real(packets) * 1e-9;
    }
    report.demandRb = m_frame.demandRbs / slots;
    report.usedRb = m_frame.usedRbs / slots;
    report.bytesPerRb = m_bytesPerRb;
    report.offeredBytes = counts.offeredBytes - m_frame.takenOverBytes;
    report.servedBytes = m_frame.servedBytes;
    report.discardedBytes = m_frame.discardedBytes;
    report.offeredPackets = m_frame.offered - m_frame.takenOver;
    report.deliveredPackets = counts.delivered;
    report.droppedPackets = counts.dropped;
    report.deliveredBytes = counts.deliveredBytes;
    report.unsentBytes = real(m_unsentBytes);
    report.grants = m_frame.grants;
    report.retransmissions = m_frame.retransmissions;
    report.mcs = m_frame.grants > 0 ? real(m_frame.mcsSum) / real(m_frame.grants) : UNMEASURED;

    Judge(report);
    AddFrameToTotals();
    m_frame = {};
    return report;
}

} // namespace ns3::slicing
