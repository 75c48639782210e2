// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-cell-meters.h"

#include "ns3/log.h"

#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingCellMeters");

void
CellMeters::AddSlice(Ptr<const Slice> slice, Nanos frameLength, Nanos slaWindow)
{
    Meter meter(slice->GetSla(), frameLength, slaWindow);
    meter.BeginFrame(m_frameStart);
    m_slices.push_back({slice, {meter, meter}});
    m_frameLength = frameLength;
    if (m_countsUes)
    {
        CountUes();
    }
}

void
CellMeters::CountUes()
{
    m_countsUes = true;
    for (auto& slice : m_slices)
    {
        if (!slice.ues)
        {
            slice.ues = std::make_unique<UeMeters>();
            // No frame may be under way, so comings and goings count from the next.
            const Nanos end = m_frameStart + m_frameLength;
            slice.ues->BeginFrame(end, end);
        }
    }
}

std::optional<SliceId>
CellMeters::Find(const std::string& name) const
{
    for (SliceId id = 0; id < m_slices.size(); ++id)
    {
        if (m_slices[id].slice->name == name && m_slices[id].slice->offered)
        {
            return id;
        }
    }
    return std::nullopt;
}

void
CellMeters::BeginFrame(const CellState& state, PerDirection<Nanos> core)
{
    const bool coreChanged = std::exchange(m_core, core) != core;
    m_frameStart = state.frameStart.GetNanoSeconds();
    std::size_t claim = 0;
    for (SliceId id = 0; id < m_slices.size(); ++id)
    {
        auto& slice = m_slices[id];
        bool active = claim < state.slices.size() && state.slices[claim].id == id;
        if (const Sla sla = slice.slice->GetSla(); coreChanged || !(sla == slice.sla))
        {
            slice.slice->Validate();
            slice.sla = sla;
            for (auto direction : DIRECTIONS)
            {
                slice.meters[direction].SetSla(sla, core[direction], m_frameStart);
            }
        }
        if (slice.ues)
        {
            slice.ues->BeginFrame(m_frameStart, m_frameStart + m_frameLength);
        }
        for (auto& meter : slice.meters)
        {
            meter.BeginFrame(m_frameStart);
            if (active && !slice.active)
            {
                meter.Restart();
            }
        }
        slice.active = active;
        slice.claim = claim;
        claim += active;
    }
}

void
CellMeters::Drop(SliceStatistics& slice,
                 const PacketFate& packet,
                 uint32_t unsentBytes,
                 DropReason reason) const
{
    slice.meters[packet.direction].Drop(packet.arrival,
                                        packet.bytes,
                                        unsentBytes,
                                        packet.time,
                                        reason);
    if (slice.ues && reason != DEPARTED)
    {
        slice.ues->Drop(packet.ue, packet.direction);
    }
    NS_LOG_LOGIC("slice " << slice.slice->name << " drops " << packet.bytes << " B of UE "
                          << packet.ue << " in the " << DIRECTION_NAMES[packet.direction] << ": "
                          << DROP_REASON_NAMES[reason]);
    m_dropTrace(packet, reason);
}

void
CellMeters::EndFrame(CellState& state, PerDirection<double> slots, double slotsPerFrame)
{
    // An absent slice's meters run on, since its last packets may still be in the air.
    SliceReport unused;
    for (auto& slice : m_slices)
    {
        auto& report = slice.active ? state.slices[slice.claim].report : unused;
        for (auto direction : DIRECTIONS)
        {
            report.link[direction] = slice.meters[direction].EndFrame(slots[direction]);
        }
        report.usedProcessing = std::exchange(slice.work, 0) / slotsPerFrame;
        report.delayBound = static_cast<double>(slice.sla.delayBound.GetNanoSeconds()) / 1e9;
        if (slice.active && report.SlaViolated())
        {
            NS_LOG_INFO("slice " << slice.slice->name << " misses its SLA in frame " << state.frame
                                 << ":" << (report.Missed(&SlaStatus::delayMissed) ? " delay" : "")
                                 << (report.Missed(&SlaStatus::rateMissed) ? " rate" : "")
                                 << (report.Missed(&SlaStatus::lossMissed) ? " loss" : ""));
        }
    }
}

bool
CellMeters::ReportUes(CellState& state, PerDirection<double> slots)
{
    bool anyNew = false;
    for (auto& s : state.slices)
    {
        anyNew |= m_slices[s.id].ues->Report(s.ues, slots);
    }
    return anyNew;
}

void
CellMeters::ClearUes()
{
    for (auto& slice : m_slices)
    {
        slice.ues->Clear();
    }
}

} // namespace ns3::slicing
