// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-scheduler.h"

#include "slicing-ue.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

Scheduler::Scheduler(PacketCell& cell,
                     const RadioParameters& parameters,
                     const Carrier& carrier,
                     const RadioEnvironment& environment,
                     uint64_t bufferBytes)
    : m_cell(cell),
      m_parameters(parameters),
      m_carrier(carrier),
      m_bufferBytes(bufferBytes),
      m_transmitter(cell, parameters, carrier, environment),
      m_signalling(parameters, carrier, environment, m_transmitter),
      m_ranking(carrier, parameters.fairnessWindow)
{
}

const LinkModel&
Scheduler::GetLinkModel(Direction direction, double target)
{
    return m_links.try_emplace({direction, target}, m_parameters, m_carrier, direction, target)
        .first->second;
}

void
Scheduler::AddSlice(SliceId id)
{
    auto& statistics = m_cell.GetMeters().Get(id);
    const Slice& slice = *statistics.slice;
    const double target = slice.GetBlerTarget();
    for (auto direction : DIRECTIONS)
    {
        const auto& link = GetLinkModel(direction, target);
        m_lanes[direction].push_back(
            {id,
             direction,
             &statistics,
             &link,
             slice.scheduler,
             slice.GetUplinkAccess(),
             slice.queueLimit,
             slice.discardTime.GetNanoSeconds(),
             direction == DOWNLINK ? m_parameters.blockHeader : m_parameters.uplinkBlockHeader});
    }
}

void
Scheduler::BeginFrame(const CellState& state)
{
    for (auto direction : DIRECTIONS)
    {
        m_active[direction].clear();
        for (const auto& s : state.slices)
        {
            Lane& lane = GetLane(s.id, direction);
            m_active[direction].push_back(&lane);
            lane.peakBytes = lane.queuedBytes;
            if (direction == DOWNLINK && m_bufferBytes > 0)
            {
                lane.bufferLimit = static_cast<uint64_t>(s.quota.amount[BUFFER] *
                                                         static_cast<double>(m_bufferBytes));
            }
        }
    }
}

void
Scheduler::Enqueue(Bearer& bearer, const Entry& entry, Nanos now, int64_t slot)
{
    Lane& lane = *bearer.lane;
    auto refuse = [&](DropReason reason) {
        m_transmitter.Drop(bearer, entry, entry.bytes, now, reason);
    };
    if (!lane.statistics->active || !bearer.ue->IsPresent())
    {
        return refuse(DEPARTED);
    }
    if (bearer.QueuedBytes() + entry.bytes > lane.queueLimit)
    {
        return refuse(QUEUE_FULL);
    }
    if (lane.bufferLimit != UINT64_MAX && !HasMemory(lane, entry.bytes))
    {
        return refuse(BUFFER_FULL);
    }

    bearer.Push(entry);
    if (lane.direction == DOWNLINK)
    {
        bearer.MakeKnown(bearer.arrived);
        m_busy[DOWNLINK] = true;
    }
    else
    {
        m_signalling.Request(bearer, slot);
    }
}

bool
Scheduler::HasMemory(const Lane& lane, uint32_t bytes) const
{
    // A slice whose share has shrunk keeps its packets, so the whole must be checked as well.
    uint64_t total = bytes;
    for (const Lane* other : m_active[DOWNLINK])
    {
        total += other->queuedBytes;
    }
    return lane.queuedBytes + bytes <= lane.bufferLimit && total <= m_bufferBytes;
}

std::vector<std::pair<Entry, uint32_t>>
Scheduler::Recall(Bearer& bearer)
{
    auto packets = Transmitter::Recall(bearer);
    m_signalling.Cancel(bearer);
    if (std::exchange(bearer.listed, false))
    {
        auto& backlog = bearer.lane->backlog;
        backlog.erase(std::find(backlog.begin(), backlog.end(), &bearer));
    }
    return packets;
}

inline void
Scheduler::DropExpired(Bearer& bearer, Nanos now)
{
    const Nanos limit = bearer.lane->discardTime;
    while (limit > 0 && !bearer.queue.empty() && now - bearer.queue.front().arrival >= limit)
    {
        m_transmitter.DropHead(bearer, now, EXPIRED);
    }
}

void
Scheduler::Expire(Nanos now)
{
    for (const auto& lanes : m_active)
    {
        for (Lane* lane : lanes)
        {
            for (std::size_t i = 0; lane->discardTime > 0 && i < lane->backlog.size(); ++i)
            {
                DropExpired(*lane->backlog[i], now);
            }
        }
    }
}

inline uint32_t
Scheduler::Assess(Bearer& bearer, const Slot& slot)
{
    DropExpired(bearer, slot.decided);
    bearer.mcs = bearer.link.GetMcs(*bearer.lane->link, *bearer.channel, slot.decided);
    bool blocked = bearer.pendingBlocks >= m_parameters.harqProcesses;
    const uint64_t bytes = bearer.KnownBytes();
    return bearer.need = blocked || bytes == 0
                             ? 0
                             : slot.format->RbsFor(bearer.mcs, bytes + bearer.lane->blockHeader);
}

inline uint32_t
Scheduler::GetNeed(Lane& lane, const Slot& slot)
{
    const uint32_t band = m_carrier.Rbs(lane.direction);
    uint32_t need = lane.repeats.empty() ? 0 : Transmitter::RepeatNeed(lane, slot, band);
    for (lane.assessed = 0; lane.assessed < lane.backlog.size() && need < band; ++lane.assessed)
    {
        need += Assess(*lane.backlog[lane.assessed], slot);
    }
    return std::min(need, band);
}

void
Scheduler::RunSlot(int64_t number)
{
    if (m_signalling.NextSlot() <= number)
    {
        m_signalling.Run(number);
        m_busy[UPLINK] = true;
    }

    auto& ledger = m_cell.GetLedger();
    PerDirection<Slot> slots{};
    PerDirection<bool> divided{};
    for (auto direction : DIRECTIONS)
    {
        if (!m_busy[direction])
        {
            continue;
        }
        // The uplink's delay from grant to data has been served in UplinkSignalling.
        const int64_t onAir = number + m_parameters.SlotsToAir(direction);
        const auto& slot = slots[direction] = {number,
                                               number * m_carrier.SlotLength(),
                                               onAir * m_carrier.SlotLength(),
                                               m_carrier.Format(direction, onAir)};
        if (slot.format)
        {
            auto& claims = ledger.Claims(direction);
            for (std::size_t i = 0; i < claims.size(); ++i)
            {
                claims[i].need = GetNeed(*m_active[direction][i], slot);
            }
            ledger.Divide(direction, number);
            divided[direction] = true;
        }
    }
    if (!divided[DOWNLINK] && !divided[UPLINK])
    {
        return;
    }

    m_cell.GetProcessing().BeginSlot(ledger, divided, number);
    // Which direction goes first is drawn, so that neither starves the other of processing.
    const auto first = static_cast<Direction>(
        divided[DOWNLINK] && divided[UPLINK] ? Random(number).Below(2) : divided[UPLINK]);
    Serve(first, slots[first]);
    if (const auto second = static_cast<Direction>(first == DOWNLINK); divided[second])
    {
        Serve(second, slots[second]);
    }
}

void
Scheduler::Serve(Direction direction, const Slot& slot)
{
    const auto& claims = m_cell.GetLedger().Claims(direction);
    const auto& lanes = m_active[direction];
    if (m_cell.GetLedger().IsPooled())
    {
        uint32_t rbs = m_carrier.Rbs(direction);
        for (Lane* lane : lanes)
        {
            rbs -= m_transmitter.Repeat(*lane, slot, rbs);
            Nominate(*lane, PROPORTIONAL_FAIR, slot);
        }
        ServeCandidates(slot, rbs);
    }
    else
    {
        for (std::size_t i = 0; i < lanes.size(); ++i)
        {
            if (claims[i].grant > 0)
            {
                ServeLane(*lanes[i], slot, claims[i].grant);
            }
        }
    }

    m_busy[direction] = false;
    for (Lane* lane : lanes)
    {
        if (!lane->backlog.empty())
        {
            Prune(*lane, slot.number + 1);
        }
        m_busy[direction] |= !lane->backlog.empty() || !lane->repeats.empty();
    }
}

inline void
Scheduler::ServeLane(Lane& lane, const Slot& slot, uint32_t rbs)
{
    if (!lane.repeats.empty())
    {
        rbs -= m_transmitter.Repeat(lane, slot, rbs);
    }
    if (lane.backlog.size() == 1 && lane.assessed == 1)
    {
        ServeBearer(*lane.backlog[0], slot, rbs, rbs);
        return;
    }
    Nominate(lane, lane.order, slot);
    ServeCandidates(slot, rbs);
}

void
Scheduler::Nominate(Lane& lane, UeOrder order, const Slot& slot)
{
    for (std::size_t i = 0; i < lane.backlog.size(); ++i)
    {
        // Thousands of busy UEs do not fit the cache.
        if (constexpr std::size_t ahead = 16; i + ahead < lane.backlog.size())
        {
            __builtin_prefetch(lane.backlog[i + ahead]);
            __builtin_prefetch(&lane.backlog[i + ahead]->known);
            __builtin_prefetch(lane.backlog[i + ahead / 2]->channel);
        }
        Bearer& bearer = *lane.backlog[i];
        if ((i < lane.assessed ? bearer.need : Assess(bearer, slot)) > 0)
        {
            m_ranking.Add(bearer, order, slot);
        }
    }
}

void
Scheduler::ServeCandidates(const Slot& slot, uint32_t rbs)
{
    for (uint32_t left = rbs; left > 0;)
    {
        Bearer* bearer = m_ranking.Take();
        if (!bearer)
        {
            break;
        }
        const uint32_t used = ServeBearer(*bearer, slot, left, rbs);
        if (used < std::min(left, bearer->need))
        {
            break; // out of processing
        }
        left -= used;
    }
    m_ranking.Clear();
}

inline uint32_t
Scheduler::ServeBearer(Bearer& bearer, const Slot& slot, uint32_t rbs, uint32_t turnLength)
{
    Lane& lane = *bearer.lane;
    auto& pool = m_cell.GetProcessing();
    rbs = pool.GetAccount(lane.statistics->claim)
              .Afford(std::min(rbs, bearer.need), pool.Work(bearer.mcs));
    if (rbs == 0)
    {
        return 0;
    }
    // Proportional fair counts what the gNB believes it has served, which includes padding.
    const uint64_t known = bearer.KnownBytes();
    const uint64_t data = m_transmitter.Send(bearer, slot, rbs);
    const auto sent = static_cast<double>(std::max(data, known - bearer.KnownBytes()));
    if (lane.direction == UPLINK)
    {
        m_signalling.ReportBuffer(bearer, slot.number);
    }
    m_ranking.NoteServed(bearer, slot.number, sent, rbs, turnLength);
    return rbs;
}

inline void
Scheduler::Prune(Lane& lane, int64_t nextSlot)
{
    std::size_t kept = 0;
    for (Bearer* bearer : lane.backlog)
    {
        bearer->listed = bearer->KnownBytes() > 0;
        if (bearer->listed)
        {
            lane.backlog[kept++] = bearer;
        }
        else if (lane.direction == UPLINK)
        {
            m_signalling.Request(*bearer, nextSlot);
        }
    }
    lane.backlog.resize(kept);
}

} // namespace ns3::slicing
