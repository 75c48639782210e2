// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-totals.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace ns3::slicing
{

DelayPercentile::DelayPercentile(const DelayBins& delivered, uint64_t lost, double percent)
{
    auto total = static_cast<double>(lost);
    for (const auto& bin : delivered)
    {
        total += static_cast<double>(bin.second);
    }
    // As a double, 99.9 is slightly too large, which would move a whole rank up by one.
    double rank = std::ceil(percent * total / 100 * (1 - 1e-15));
    hasTail = total - rank >= TAIL_PACKETS;
    delay = total > 0 ? INFINITY : NAN;
    for (const auto& [value, count] : delivered)
    {
        if (rank -= static_cast<double>(count); rank <= 0)
        {
            delay = value;
            return;
        }
    }
}

DelayHistogram&
DelayHistogram::operator+=(const DelayHistogram& other)
{
    m_counts.resize(std::max(m_counts.size(), other.m_counts.size()));
    std::transform(other.m_counts.begin(),
                   other.m_counts.end(),
                   m_counts.begin(),
                   m_counts.begin(),
                   std::plus<>());
    return *this;
}

DelayHistogram&
DelayHistogram::operator-=(const DelayHistogram& earlier)
{
    for (std::size_t bin = 0; bin < earlier.m_counts.size(); ++bin)
    {
        m_counts[bin] -= earlier.m_counts[bin];
    }
    return *this;
}

DelayBins
DelayHistogram::GetBins() const
{
    DelayBins bins;
    for (uint32_t bin = 0; bin < m_counts.size(); ++bin)
    {
        if (m_counts[bin] > 0)
        {
            uint32_t bits = (bin + FIRST) << SHIFT | 1U << (SHIFT - 1);
            float middle = 0;
            std::memcpy(&middle, &bits, sizeof middle);
            bins.emplace_back(middle * 1e-9, m_counts[bin]);
        }
    }
    return bins;
}

double
DelayHistogram::GetPercentile(double percent) const
{
    const auto bins = GetBins();
    return bins.empty() ? 0 : DelayPercentile(bins, 0, percent).delay;
}

DelayPercentile
PacketTotals::GetPercentile(double percent) const
{
    return {delays.GetBins(), Lost(), percent};
}

uint64_t
PacketTotals::Lost() const
{
    return Dropped() - droppedBy[DEPARTED];
}

uint64_t
PacketTotals::Dropped() const
{
    return std::accumulate(droppedBy.begin(), droppedBy.end(), uint64_t{0});
}

PacketTotals&
PacketTotals::operator+=(const PacketTotals& other)
{
    offered += other.offered;
    offeredBytes += other.offeredBytes;
    delivered += other.delivered;
    deliveredBytes += other.deliveredBytes;
    underWay += other.underWay;
    std::transform(droppedBy.begin(),
                   droppedBy.end(),
                   other.droppedBy.begin(),
                   droppedBy.begin(),
                   std::plus<>());
    delays += other.delays;
    return *this;
}

PacketTotals
PacketTotals::Since(const PacketTotals& earlier) const
{
    PacketTotals since = *this;
    since.offered -= earlier.offered - earlier.underWay;
    // A handover takes offered bytes away.
    since.offeredBytes -= std::min(offeredBytes, earlier.offeredBytes);
    since.delivered -= earlier.delivered;
    since.deliveredBytes -= earlier.deliveredBytes;
    for (std::size_t reason = 0; reason < droppedBy.size(); ++reason)
    {
        since.droppedBy[reason] -= earlier.droppedBy[reason];
    }
    since.delays -= earlier.delays;
    return since;
}

} // namespace ns3::slicing
