// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-cell-meters.h"

#include <utility>

namespace ns3::slicing
{

void
CellMeters::AddSlice(Ptr<const Slice> slice, Nanos frameLength, Nanos slaWindow)
{
    Meter meter(slice->GetSla(), frameLength, slaWindow);
    meter.BeginFrame(m_frameStart);
    m_slices.push_back({slice, {meter, meter}});
}

std::optional<SliceId>
CellMeters::Find(const std::string& name) const
{
    for (SliceId id = 0; id < m_slices.size(); ++id)
    {
        if (m_slices[id].slice->name == name)
        {
            return id;
        }
    }
    return std::nullopt;
}

void
CellMeters::BeginFrame(const CellState& state)
{
    m_frameStart = state.frameStart.GetNanoSeconds();
    std::size_t claim = 0;
    for (SliceId id = 0; id < m_slices.size(); ++id)
    {
        auto& slice = m_slices[id];
        bool active = claim < state.slices.size() && state.slices[claim].id == id;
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
    m_dropTrace(packet, reason);
}

void
CellMeters::EndFrame(CellState& state, PerDirection<Meter::Slots> slots, double slotsPerFrame)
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
    }
}

} // namespace ns3::slicing
