// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-meters.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

UeMeters::Counts&
UeMeters::LookUp(uint32_t ue)
{
    Counts& counts = m_ues[ue];
    counts.ue = ue;
    return *(m_recent[ue % m_recent.size()] = &counts);
}

inline UeMeters::Counts&
UeMeters::Find(uint32_t ue)
{
    Counts* recent = m_recent[ue % m_recent.size()];
    return recent && recent->ue == ue ? *recent : LookUp(ue);
}

void
UeMeters::Begin(Counts& counts, Direction direction)
{
    if (!counts.counted[DOWNLINK] && !counts.counted[UPLINK])
    {
        m_counted.push_back(&counts);
    }
    counts.counted[direction] = true;
    UeLinkReport& link = counts.link[direction] = {};
    link.mcs = link.delay = 0;
}

inline UeLinkReport&
UeMeters::Get(uint32_t ue, Direction direction)
{
    Counts& counts = Find(ue);
    if (!counts.counted[direction])
    {
        Begin(counts, direction);
    }
    return counts.link[direction];
}

void
UeMeters::BeginFrame(Nanos start, Nanos end)
{
    m_frameStart = start;
    m_frameEnd = end;
    // Deliver appends those that are still to come.
    const auto count = static_cast<std::ptrdiff_t>(m_coming.size());
    for (std::ptrdiff_t i = 0; i < count; ++i)
    {
        Deliver(Delivery(m_coming[i]));
    }
    m_coming.erase(m_coming.begin(), m_coming.begin() + count);
}

void
UeMeters::SetPresent(uint32_t ue, bool present, Nanos now)
{
    if (now > m_frameStart && now <= m_frameEnd)
    {
        // So it is reported even if it has left.
        Get(ue, DOWNLINK);
        Find(ue).presentShare +=
            static_cast<double>(present ? m_frameStart - now : now - m_frameStart) /
            static_cast<double>(m_frameEnd - m_frameStart);
    }
}

void
UeMeters::Offer(uint32_t ue, Direction direction, uint32_t bytes)
{
    auto& link = Get(ue, direction);
    ++link.offeredPackets;
    link.offeredBytes += bytes;
}

void
UeMeters::Transmit(uint32_t ue, Direction direction, double rbs, uint32_t mcs, bool retransmission)
{
    auto& link = Get(ue, direction);
    ++link.grants;
    link.retransmissions += retransmission;
    link.usedRb += rbs;
    link.mcs += mcs;
}

void
UeMeters::Deliver(const Delivery& packet)
{
    if (packet.time >= m_frameEnd)
    {
        m_coming.push_back(packet);
        return;
    }
    auto& link = Get(packet.ue, packet.direction);
    ++link.deliveredPackets;
    link.deliveredBytes += packet.bytes;
    link.latePackets += packet.late;
    link.delay += static_cast<double>(packet.delay) * 1e-9;
}

void
UeMeters::Drop(uint32_t ue, Direction direction)
{
    auto& link = Get(ue, direction);
    ++link.droppedPackets;
    ++link.latePackets;
}

inline bool
UeMeters::Fill(UeReport& ue, const Counts& counts, PerDirection<double> slots)
{
    auto mean = [](double sum, uint64_t count) {
        return count > 0 ? sum / static_cast<double>(count) : UNMEASURED;
    };
    ue.presentShare = ue.present + counts.presentShare;
    for (auto direction : DIRECTIONS)
    {
        if (!counts.counted[direction])
        {
            continue;
        }
        const UeLinkReport radio = std::exchange(ue.link[direction], counts.link[direction]);
        auto& link = ue.link[direction];
        link.usedRb /= slots[direction];
        link.mcs = mean(link.mcs, link.grants);
        link.delay = mean(link.delay, link.deliveredPackets);
        link.backlogBytes = radio.backlogBytes;
        link.headOfLineDelay = radio.headOfLineDelay;
        link.cqi = radio.cqi;
        link.sinrDb = radio.sinrDb;
    }
    return counts.counted[DOWNLINK] || counts.counted[UPLINK];
}

bool
UeMeters::Report(std::vector<UeReport>& ues, PerDirection<double> slots)
{
    auto byId = [](const UeReport& a, const UeReport& b) { return a.id < b.id; };
    if (!std::is_sorted(ues.begin(), ues.end(), byId))
    {
        std::sort(ues.begin(), ues.end(), byId);
    }
    bool anyNew = false;
    std::size_t filled = 0;
    for (auto& ue : ues)
    {
        Counts& counts = Find(ue.id);
        anyNew |= ue.present && !std::exchange(counts.seen, true);
        filled += Fill(ue, counts, slots);
    }
    if (filled == m_counted.size())
    {
        return anyNew;
    }

    const auto listed = static_cast<std::ptrdiff_t>(ues.size());
    for (const Counts* counts : m_counted)
    {
        UeReport left;
        left.id = counts->ue;
        if (!std::binary_search(ues.begin(), ues.begin() + listed, left, byId))
        {
            Fill(ues.emplace_back(left), *counts, slots);
        }
    }
    std::sort(ues.begin(), ues.end(), byId);
    return anyNew;
}

void
UeMeters::Clear()
{
    for (Counts* counts : m_counted)
    {
        counts->counted = {};
        counts->presentShare = 0;
    }
    m_frameStart = m_frameEnd;
    m_counted.clear();
}

} // namespace ns3::slicing
