// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-headroom.h"

#include <algorithm>

namespace ns3::slicing
{

Headroom::Headroom(const CellState& state, double rbWork, double slots)
    : m_state(state),
      m_rbWork(rbWork),
      m_slots(slots),
      m_idleRbs(state.capacity.rb[DOWNLINK])
{
    for (const auto& s : state.slices)
    {
        m_idleRbs -= s.report.link[DOWNLINK].usedRb;
        m_idleBackhaul -=
            s.quota.derived[BACKHAUL] ? s.report.usedBackhaul : s.quota.amount[BACKHAUL];
    }
}

double
Headroom::GetSendableBytes(const SliceState& s, double ceiling) const
{
    const auto& capacity = m_state.capacity;
    const auto& link = s.report.link[DOWNLINK];
    double rbs = s.quota.amount[DOWNLINK_RB];
    double processing = s.quota.amount[PROCESSING];
    double backhaul = s.quota.amount[BACKHAUL];
    if (capacity.lends)
    {
        const double borrowed = std::max(0.0, std::min(ceiling, link.usedRb + m_idleRbs) - rbs);
        rbs += borrowed;
        if (s.quota.derived[PROCESSING])
        {
            processing += borrowed / (capacity.rb[DOWNLINK] + capacity.rb[UPLINK]);
        }
        if (s.quota.derived[BACKHAUL])
        {
            backhaul = std::max(backhaul, s.report.usedBackhaul + m_idleBackhaul);
        }
    }

    double spareRbs = rbs - link.usedRb;
    if (capacity.Limits(PROCESSING))
    {
        spareRbs = std::min(spareRbs, (processing - s.report.usedProcessing) / m_rbWork);
    }
    double spareBytes = spareRbs * m_slots * link.bytesPerRb * (1 - s.slice->GetBlerTarget());
    if (capacity.Limits(BACKHAUL))
    {
        const double whole =
            static_cast<double>(capacity.backhaulBps) / 8 * m_state.frameDuration.GetSeconds();
        spareBytes = std::min(spareBytes, (backhaul - s.report.usedBackhaul) * whole);
    }
    return static_cast<double>(link.servedBytes) + std::max(0.0, spareBytes);
}

} // namespace ns3::slicing
