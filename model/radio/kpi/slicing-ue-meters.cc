// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-meters.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

UeLinkReport&
UeMeters::Get(uint32_t ue, Direction direction)
{
    Counts& counts = m_ues[ue];
    if (!std::exchange(counts.counted, true))
    {
        m_counted.push_back(ue);
        for (auto& link : counts.link)
        {
            link = {};
            link.mcs = link.delay = 0;
        }
    }
    return counts.link[direction];
}

void
UeMeters::BeginFrame(Nanos end)
{
    m_frameEnd = end;
    for (const auto& packet : std::exchange(m_coming, {}))
    {
        Deliver(packet);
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

bool
UeMeters::Report(std::vector<UeReport>& ues, PerDirection<double> slots)
{
    auto byId = [](const UeReport& a, const UeReport& b) { return a.id < b.id; };
    auto sort = [&] {
        if (!std::is_sorted(ues.begin(), ues.end(), byId))
        {
            std::sort(ues.begin(), ues.end(), byId);
        }
    };
    sort();
    const auto listed = static_cast<std::ptrdiff_t>(ues.size());
    for (uint32_t id : m_counted)
    {
        const auto found = std::partition_point(ues.begin(),
                                                ues.begin() + listed,
                                                [id](const UeReport& ue) { return ue.id < id; });
        if (found == ues.begin() + listed || found->id != id)
        {
            ues.emplace_back().id = id;
        }
    }
    sort();

    auto mean = [](double sum, uint64_t count) {
        return count > 0 ? sum / static_cast<double>(count) : UNMEASURED;
    };
    bool anyNew = false;
    for (auto& ue : ues)
    {
        Counts& counts = m_ues[ue.id];
        anyNew |= ue.present && !std::exchange(counts.seen, true);
        if (!counts.counted)
        {
            continue;
        }
        for (auto direction : DIRECTIONS)
        {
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
    }
    return anyNew;
}

void
UeMeters::Clear()
{
    for (uint32_t id : m_counted)
    {
        m_ues[id].counted = false;
    }
    m_counted.clear();
}

} // namespace ns3::slicing
