// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-mac.h"

#include "ns3/log.h"
#include "ns3/slicing-ue-schedulers.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingMac");

Mac::Mac(const MacContext& context)
    : m_context(context),
      m_harq(context),
      m_signalling(context.parameters, context.carrier, context.environment),
      m_allocator(context.carrier, context.parameters.fairnessWindow),
      m_pooledScheduler(CreateObject<ProportionalFairScheduler>())
{
}

void
Mac::AddSlice(SliceId id)
{
    auto& statistics = m_context.meters.Get(id);
    const Slice& slice = *statistics.slice;
    const RadioParameters& parameters = m_context.parameters;
    const double target = slice.GetBlerTarget();
    for (auto direction : DIRECTIONS)
    {
        const auto rule = m_mcsRules.try_emplace({direction, target},
                                                 parameters,
                                                 m_context.carrier,
                                                 GetDecoder(direction),
                                                 direction,
                                                 target);
        m_slices[direction].push_back(
            {id,
             direction,
             &statistics,
             &rule.first->second,
             slice.scheduler,
             slice.GetUplinkAccess(),
             direction == DOWNLINK ? parameters.blockHeader : parameters.uplinkBlockHeader});
    }
}

void
Mac::Allocate(const CellState& state)
{
    for (auto direction : DIRECTIONS)
    {
        m_active[direction].clear();
        for (const auto& s : state.slices)
        {
            m_active[direction].push_back(&m_slices[direction][s.id]);
        }
    }
}

void
Mac::Expire(Nanos now)
{
    for (const auto& slices : m_active)
    {
        for (MacSlice* slice : slices)
        {
            for (Bearer* bearer : slice->backlog)
            {
                bearer->rlc.Discard(now);
            }
        }
    }
}

uint64_t
Mac::GetKnownBytes(SliceId id, Direction direction) const
{
    uint64_t bytes = 0;
    for (const Bearer* bearer : m_slices[direction][id].backlog)
    {
        bytes += bearer->GetKnownBytes();
    }
    return bytes;
}

void
Mac::Bind(Bearer& bearer, SliceId id, Direction direction)
{
    NS_ASSERT_MSG(!bearer.slice, "a bearer is in one cell");
    bearer.slice = &m_slices[direction][id];
    bearer.slice->ues += bearer.present;
    bearer.link = {};
    UeAllocator::Enter(bearer);
}

void
Mac::SetPresent(Bearer& bearer, bool present)
{
    bearer.slice->ues += present - std::exchange(bearer.present, present);
}

void
Mac::Cancel(Bearer& bearer)
{
    Harq::Cancel(bearer);
    m_signalling.Cancel(bearer);
    if (std::exchange(bearer.listed, false))
    {
        auto& backlog = bearer.slice->backlog;
        backlog.erase(std::find(backlog.begin(), backlog.end(), &bearer));
    }
}

void
Mac::Unbind(Bearer& bearer)
{
    NS_ASSERT_MSG(!bearer.listed, "a bearer is cancelled before it leaves");
    std::exchange(bearer.slice, nullptr)->ues -= bearer.present;
}

inline uint32_t
Mac::Assess(Bearer& bearer, const SlotTime& slot)
{
    bearer.rlc.Discard(slot.decided);
    bearer.mcs = bearer.link.GetMcs(*bearer.slice->mcsRule, *bearer.channel, slot.decided);
    const uint64_t bytes = bearer.GetKnownBytes();
    return bearer.need = bytes == 0 || !m_harq.HasFreeProcess(bearer)
                             ? 0
                             : slot.format->RbsFor(bearer.mcs, bytes + bearer.slice->blockHeader);
}

inline uint32_t
Mac::GetNeed(MacSlice& slice, const SlotTime& slot)
{
    const uint32_t band = m_context.carrier.Rbs(slice.direction);
    uint32_t need = slice.retransmissions.empty() ? 0 : Harq::GetNeed(slice, slot, band);
    for (slice.assessed = 0; slice.assessed < slice.backlog.size() && need < band; ++slice.assessed)
    {
        need += Assess(*slice.backlog[slice.assessed], slot);
    }
    return std::min(need, band);
}

void
Mac::RunSlot()
{
    const int64_t number = m_slot++;
    if (m_signalling.NextSlot() <= number)
    {
        m_signalling.Run(number);
        m_busy[UPLINK] = true;
    }

    const Carrier& carrier = m_context.carrier;
    Ledger& ledger = m_context.ledger;
    PerDirection<SlotTime> slots{};
    PerDirection<bool> divided{};
    for (auto direction : DIRECTIONS)
    {
        if (!m_busy[direction])
        {
            continue;
        }
        // The uplink's delay from grant to data has been served in UplinkSignalling.
        const int64_t onAir = number + m_context.parameters.SlotsToAir(direction);
        const auto& slot = slots[direction] = {number,
                                               number * carrier.SlotLength(),
                                               onAir * carrier.SlotLength(),
                                               carrier.Format(direction, onAir)};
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

    m_context.processing.BeginSlot(ledger, divided, number);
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
Mac::Serve(Direction direction, const SlotTime& slot)
{
    const auto& claims = m_context.ledger.Claims(direction);
    const auto& slices = m_active[direction];
    if (m_context.ledger.IsPooled())
    {
        uint32_t rbs = m_context.carrier.Rbs(direction);
        m_allocator.Begin(*m_pooledScheduler, slot);
        for (MacSlice* slice : slices)
        {
            rbs -= Retransmit(*slice, slot, rbs);
            Nominate(*slice, slot);
        }
        ServeNominees(slot, rbs);
    }
    else
    {
        for (std::size_t i = 0; i < slices.size(); ++i)
        {
            if (claims[i].grant > 0)
            {
                ServeSlice(*slices[i], slot, claims[i].grant);
            }
        }
    }
    m_harq.Decode(slot);

    m_busy[direction] = false;
    for (MacSlice* slice : slices)
    {
        if (!slice->backlog.empty())
        {
            Prune(*slice, slot.number + 1);
        }
        m_busy[direction] |= !slice->backlog.empty() || !slice->retransmissions.empty();
    }
}

inline uint32_t
Mac::Retransmit(MacSlice& slice, const SlotTime& slot, uint32_t rbs)
{
    if (slice.retransmissions.empty())
    {
        return 0;
    }
    const uint32_t used = m_harq.Retransmit(slice, slot, rbs);
    m_harq.Decode(slot);
    return used;
}

inline void
Mac::ServeSlice(MacSlice& slice, const SlotTime& slot, uint32_t rbs)
{
    rbs -= Retransmit(slice, slot, rbs);
    if (slice.backlog.size() == 1 && slice.assessed == 1)
    {
        ServeBearer(*slice.backlog[0], slot, std::min(rbs, slice.backlog[0]->need), rbs);
        return;
    }
    m_allocator.Begin(*slice.scheduler, slot);
    Nominate(slice, slot);
    ServeNominees(slot, rbs);
}

void
Mac::Nominate(MacSlice& slice, const SlotTime& slot)
{
    for (std::size_t i = 0; i < slice.backlog.size(); ++i)
    {
        // Thousands of busy UEs do not fit the cache.
        if (constexpr std::size_t ahead = 16; i + ahead < slice.backlog.size())
        {
            __builtin_prefetch(slice.backlog[i + ahead]);
            __builtin_prefetch(&slice.backlog[i + ahead]->history);
            __builtin_prefetch(&slice.backlog[i + ahead]->rlc);
        }
        Bearer& bearer = *slice.backlog[i];
        if ((i < slice.assessed ? bearer.need : Assess(bearer, slot)) > 0)
        {
            m_allocator.Add(bearer);
        }
    }
}

void
Mac::ServeNominees(const SlotTime& slot, uint32_t rbs)
{
    for (const auto& share : m_allocator.Divide(rbs))
    {
        if (ServeBearer(*share.bearer, slot, share.rbs, rbs) < share.rbs)
        {
            break; // out of processing
        }
    }
}

inline uint32_t
Mac::ServeBearer(Bearer& bearer, const SlotTime& slot, uint32_t rbs, uint32_t turnLength)
{
    MacSlice& slice = *bearer.slice;
    auto& pool = m_context.processing;
    rbs = pool.GetAccount(slice.statistics->claim).Afford(rbs, pool.Work(bearer.mcs));
    if (rbs == 0)
    {
        return 0;
    }
    // A UE's mean rate is what the gNB believes it has served, which includes padding.
    const uint64_t known = bearer.GetKnownBytes();
    const uint64_t data = m_harq.Transmit(bearer, slot, rbs);
    const auto sent = static_cast<double>(std::max(data, known - bearer.GetKnownBytes()));
    if (slice.direction == UPLINK)
    {
        m_signalling.ReportBuffer(bearer, slot.number);
    }
    m_allocator.NoteServed(bearer, slot.number, sent, rbs, turnLength);
    return rbs;
}

inline void
Mac::Prune(MacSlice& slice, int64_t nextSlot)
{
    std::size_t kept = 0;
    for (Bearer* bearer : slice.backlog)
    {
        bearer->listed = bearer->GetKnownBytes() > 0;
        if (bearer->listed)
        {
            slice.backlog[kept++] = bearer;
        }
        else if (slice.direction == UPLINK)
        {
            m_signalling.Request(*bearer, nextSlot);
        }
    }
    slice.backlog.resize(kept);
}

} // namespace ns3::slicing
