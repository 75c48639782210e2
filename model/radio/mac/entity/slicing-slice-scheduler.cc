// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-slice-scheduler.h"

#include "ns3/log.h"

#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingSliceScheduler");

SliceScheduler::SliceScheduler(const MacContext& context, uint32_t cces)
    : m_context(context),
      m_control(cces),
      m_signalling(context.parameters, context.carrier, context.environment),
      m_allocator(context.carrier, m_control, context.parameters.fairnessWindow),
      m_harq(context, m_control, m_signalling)
{
    const Carrier& carrier = context.carrier;
    for (auto direction : DIRECTIONS)
    {
        const SlotFormat& full = carrier.FullFormat(direction);
        const uint32_t band = carrier.Rbs(direction);
        for (uint32_t mcs = 0; mcs < GetMcsTable(context.parameters.mcsTable).size(); ++mcs)
        {
            m_worth[direction].push_back(full.Bytes(mcs, band) * full.GetSymbols().share /
                                         (band * carrier.BytesPerRb(direction, mcs)));
        }
    }
}

MacSlice
SliceScheduler::MakeSlice(SliceId id, Direction direction)
{
    SliceStatistics& statistics = m_context.meters.Get(id);
    const Slice& slice = *statistics.slice;
    const RadioParameters& parameters = m_context.parameters;
    const double target = slice.GetBlerTarget();
    const auto rule = m_mcsRules.try_emplace({direction, target, slice.repetitions},
                                             parameters,
                                             m_context.carrier,
                                             m_harq.GetDecoder(direction),
                                             direction,
                                             target,
                                             slice.repetitions);
    MacSlice made{id, direction, &statistics, this, &rule.first->second};
    made.repetitions = slice.repetitions;
    made.band = m_context.carrier.Rbs(direction);
    if (parameters.rbgScheduling && m_context.carrier.Parts() == 1)
    {
        made.step = m_context.carrier.RbgSize(direction);
    }
    if (direction == DOWNLINK)
    {
        made.access = CONFIGURED_GRANT;
        made.isDynamic = slice.semiPersistentPeriod.IsZero();
        made.period = made.isDynamic ? 0 : m_context.carrier.Slots(slice.semiPersistentPeriod);
        made.blockHeader = parameters.blockHeader;
        return made;
    }
    made.access = slice.GetUplinkAccess();
    made.isDynamic = made.access != CONFIGURED_GRANT;
    made.period =
        m_context.carrier.Slots(made.access == SCHEDULING_REQUEST ? parameters.requestPeriod
                                : made.access == RANDOM_ACCESS    ? parameters.accessPeriod
                                                               : parameters.configuredGrantPeriod);
    made.reservedRbs = slice.configuredGrantRbs;
    // A short buffer status report and its subheader.
    made.blockHeader =
        parameters.uplinkBlockHeader + (parameters.headers && made.isDynamic ? 2 : 0);
    return made;
}

double
SliceScheduler::GetDemand(Bearer& bearer, uint32_t bytes, Nanos now) const
{
    const MacSlice& slice = *bearer.slice;
    const Carrier& carrier = m_context.carrier;
    bearer.link.Update(*slice.mcsRule, *bearer.channel, now);
    const uint32_t mcs = slice.Adjust(bearer.link.GetMcs());

    SlotDemand& demand = bearer.demand;
    const uint32_t toAir = m_context.parameters.SlotsToAir(slice.direction);
    if (const int64_t slot = carrier.NextSlot(slice.direction, carrier.SlotFrom(now) + toAir);
        slot != demand.slot)
    {
        demand = {slot, slice.blockHeader, 0};
    }
    demand.bytes += bearer.rlc.GetHeaders().Add(bytes);

    const SlotFormat& format = carrier.FullFormat(slice.direction);
    const uint32_t band = slice.band;
    const uint32_t most = format.Bytes(mcs, band);
    const double rbs = demand.bytes > most ? static_cast<double>(demand.bytes) * band / most
                                           : format.RbsFor(mcs, demand.bytes);
    // A report may have raised the MCS since the slot's first packet.
    const double more = std::max(0.0, rbs - demand.rbs);
    demand.rbs += more;
    return more * m_worth[slice.direction][mcs] * slice.repetitions;
}

uint32_t
SliceScheduler::Assess(Bearer& bearer, const SlotTime& slot)
{
    const MacSlice& slice = *bearer.slice;
    LinkAdaptation& link = bearer.link;
    link.Update(*slice.mcsRule, *bearer.channel, slot.decided);
    if (slice.ReportsBuffers())
    {
        bearer.status.KeepGrant(m_context.parameters.firstGrantBytes, bearer.rlc);
    }
    if (bearer.GetKnownBytes() == 0 || link.GetSinr() == 0 || !m_harq.HasFreeProcess(bearer) ||
        bearer.nextGrant > slot.number)
    {
        NS_LOG_DEBUG("slot " << slot.number << ": UE " << bearer.channel->GetId()
                             << " waits, since "
                             << (link.GetSinr() == 0 ? "it is out of range"
                                 : bearer.nextGrant > slot.number
                                     ? "it has had its part of the control channel"
                                 : bearer.GetKnownBytes() > 0 ? "all its HARQ processes are busy"
                                                              : "the gNB knows of no data"));
        return bearer.need = 0;
    }
    return bearer.need = Bearer::SOME_RBS;
}

inline void
SliceScheduler::PrefetchFading(const Bearer& bearer, const SlotTime& slot) const
{
    if (bearer.link.HasSubbands())
    {
        bearer.channel->Prefetch(bearer.slice->direction, m_context.carrier.Start(slot.airNumber));
    }
}

uint32_t
SliceScheduler::GetNeed(MacSlice& slice, const SlotTime& slot)
{
    if (slice.deferred.IsDue(slot.decided))
    {
        slice.deferred.Recall(slice.backlog);
    }
    ControlShare& control = slice.controlShare;
    control.Reset();
    const uint32_t band = slice.band;
    uint32_t need = 0;
    if (!slice.retransmissions.empty())
    {
        const uint32_t step = slice.step;
        need = (m_harq.GetNeed(slice, slot, band) + step - 1) / step * step;
    }
    uint32_t newRbs = 0;
    uint32_t widest = 0;
    std::size_t assessed = 0;
    // The head of the backlog sets the slice's claim on the control channel, deferred or not.
    const auto& deferred = slice.deferred.Get();
    auto next = deferred.begin();
    for (const std::size_t count = slice.backlog.size(); assessed < count && need + newRbs < band;)
    {
        const bool isDeferred =
            next != deferred.end() && (*next)->listing < slice.backlog[assessed]->listing;
        Bearer& bearer = isDeferred ? **next++ : *slice.backlog[assessed++];
        if (Assess(bearer, slot) > 0 && slice.isDynamic)
        {
            control.Want(m_control.GetLevel(bearer.link.GetControlSinr()));
        }
        PrefetchFading(bearer, slot);
        slice.SizeNeed(bearer, *slot.format);
        newRbs += bearer.need;
        widest = std::max(widest, bearer.need);
    }
    if (slice.deferred.GetBest() && need + newRbs < band)
    {
        slice.deferred.Recall(slice.backlog);
        return GetNeed(slice, slot);
    }
    slice.assessed = assessed;
    slice.newRbs = newRbs;
    // RBs that the control channel could not announce are not needed.
    const std::size_t seen = assessed + static_cast<std::size_t>(next - deferred.begin());
    const bool isShort = slice.isDynamic && seen > m_control.GetSize();
    return std::min(band,
                    need + (isShort ? std::min(newRbs, widest * m_control.GetSize()) : newRbs));
}

inline bool
SliceScheduler::NeedsNoRanking(const MacSlice& slice, const SlotTime& slot, uint32_t rbs) const
{
    if (slice.assessed != slice.backlog.size() || slice.deferred.GetBest())
    {
        return false;
    }
    const ProcessingPool& pool = m_context.processing;
    return slice.assessed == 1 ||
           (rbs >= slice.newRbs && m_control.Suffices(slice.controlShare) &&
            slice.Afford(rbs, pool.GetLargestWork(slice.direction), slot) == rbs);
}

void
SliceScheduler::Rank(MacSlice& slice, const SlotTime& slot, uint32_t rbs)
{
    m_allocator.Begin(*slice.ueScheduler, slot);
    Nominate(slice, slot, [this](Bearer& bearer) { m_allocator.Add(bearer); });
    if (!slice.deferred.GetBest())
    {
        m_allocator.Defer(slice, rbs);
    }
    if (slice.deferred.GetBest() && m_allocator.MayReachDeferred(slice, rbs))
    {
        slice.deferred.Recall(slice.backlog);
        slice.assessed = 0;
        m_allocator.Begin(*slice.ueScheduler, slot);
        Nominate(slice, slot, [this](Bearer& bearer) { m_allocator.Add(bearer); });
    }
}

void
SliceScheduler::Serve(MacSlice& slice,
                      const SlotTime& slot,
                      Region& region,
                      uint32_t rbs,
                      uint32_t slack)
{
    if (!slice.retransmissions.empty())
    {
        rbs -= m_harq.Retransmit(slice, slot, region, rbs);
    }
    if (NeedsNoRanking(slice, slot, rbs))
    {
        slack += rbs - std::min(rbs, slice.newRbs);
        for (Bearer* bearer : slice.backlog)
        {
            const uint32_t share = std::min(rbs, bearer->need);
            if (share > 0 && !m_harq.IsSending(*bearer, slot) &&
                m_allocator.Announce(*bearer, slot))
            {
                slack +=
                    share -
                    ServeShare({bearer, share}, slot, region, slack, rbs, region.GetUsed() > 0);
            }
        }
    }
    else if (rbs > 0)
    {
        Rank(slice, slot, rbs);
        slice.served = ServeShares(slot, region, rbs, slack);
    }
    m_control.Release(slice.controlShare);
}

void
SliceScheduler::Serve(const std::vector<MacSlice*>& slices,
                      const UeScheduler& scheduler,
                      const SlotTime& slot,
                      Region& region,
                      uint32_t rbs)
{
    m_allocator.Begin(scheduler, slot);
    for (MacSlice* slice : slices)
    {
        m_control.Release(slice->controlShare);
    }
    for (MacSlice* slice : slices)
    {
        rbs -= m_harq.Retransmit(*slice, slot, region, rbs);
        Nominate(*slice, slot, [this](Bearer& bearer) { m_allocator.Add(bearer); });
    }
    ServeShares(slot, region, rbs, 0);
}

std::size_t
SliceScheduler::ServeShares(const SlotTime& slot, Region& region, uint32_t rbs, uint32_t slack)
{
    const auto& shares = m_allocator.Divide(rbs);
    slack += rbs;
    for (const auto& share : shares)
    {
        PrefetchFading(*share.bearer, slot);
        slack -= share.rbs;
    }
    for (const auto& share : shares)
    {
        slack += share.rbs - ServeShare(share, slot, region, slack, rbs, region.GetUsed() > 0);
    }
    return shares.size();
}

GrantSize
SliceScheduler::FitSubbands(const Bearer& bearer,
                            const SlotTime& slot,
                            const Region& region,
                            uint32_t rbs,
                            uint32_t mostRbs)
{
    const MacSlice& slice = *bearer.slice;
    const uint64_t bytes = slice.GetBlockBytes(bearer);
    auto choose = [&](uint32_t width) {
        return GrantSize{width, bearer.link.GetMcs(*slice.mcsRule, region.Peek(width).rbgs, width)};
    };
    auto carried = [&](GrantSize size) {
        return std::min<uint64_t>(bytes, slot.format->Bytes(slice.Adjust(size.mcs), size.rbs));
    };
    const GrantSize first = choose(rbs);
    const uint32_t fitting = std::min(mostRbs, slot.format->RbsFor(slice.Adjust(first.mcs), bytes));
    if (fitting == rbs || slice.reservedRbs > 0)
    {
        return first;
    }
    const GrantSize second = choose(fitting);
    return carried(second) + (fitting < rbs) > carried(first) ? second : first;
}

inline uint32_t
SliceScheduler::ServeShare(const UeAllocator::Share& share,
                           const SlotTime& slot,
                           Region& region,
                           uint32_t slack,
                           uint32_t turnLength,
                           bool isLeftover)
{
    Bearer& bearer = *share.bearer;
    const MacSlice& slice = *bearer.slice;
    const LinkAdaptation& link = bearer.link;
    GrantSize size{share.rbs, link.GetMcs()};
    if (size.rbs > link.GetFullPowerRbs())
    {
        size = slice.reservedRbs > 0
                   ? GrantSize{size.rbs,
                               link.GetMcs(*slice.mcsRule, region.Peek(size.rbs).rbgs, size.rbs)}
                   : link.FitPower(*slice.mcsRule,
                                   *slot.format,
                                   slice.GetBlockBytes(bearer),
                                   size.rbs);
    }
    if (link.HasSubbands())
    {
        const uint32_t widest = std::max(size.rbs, link.GetFullPowerRbs());
        size = FitSubbands(bearer, slot, region, size.rbs, std::min(widest, share.rbs + slack));
    }
    const uint32_t used = Send(bearer,
                               slot,
                               region.Peek(size.rbs),
                               size.mcs,
                               turnLength,
                               isLeftover && share.rbs < bearer.need);
    region.Skip(used);
    return used;
}

uint32_t
SliceScheduler::Send(Bearer& bearer,
                     const SlotTime& slot,
                     Placement placement,
                     uint32_t mcs,
                     uint32_t turnLength,
                     bool isLeftover)
{
    MacSlice& slice = *bearer.slice;
    mcs = slice.Adjust(mcs);
    const ProcessingPool& pool = m_context.processing;
    const double work =
        pool.NeedsSinr(slice.direction)
            ? pool.Work(slice.direction,
                        mcs,
                        bearer.link.GetSinr() *
                            std::min(1.0, 1.0 * bearer.link.GetFullPowerRbs() / placement.rbs))
            : pool.Work(mcs);
    const double workOfRb = work * slot.format->GetSymbols().share;
    placement.rbs = slice.Afford(placement.rbs, workOfRb, slot);
    if (placement.rbs == 0)
    {
        slice.AwaitProcessing(workOfRb, slot, m_context.carrier);
        NS_LOG_DEBUG("slot " << slot.number << ": UE " << bearer.channel->GetId()
                             << " waits, since its slice's processing is spent");
        return 0;
    }

    if (slice.isDynamic)
    {
        bearer.nextGrant =
            slot.number +
            m_control.GetInterval(slice.controlShare, bearer.link.GetControlSinr(), placement.rbs);
    }

    // A grant that is too small for its headers is spread over several slots.
    const uint32_t bytes = slot.format->Bytes(mcs, placement.rbs);
    const uint32_t least = slice.GetLeastBlockBytes(bearer);
    if (2 * bytes <= least && isLeftover)
    {
        NS_LOG_DEBUG("slot " << slot.number << ": UE " << bearer.channel->GetId()
                             << " waits, since the RBs that are left hold little but headers");
        return 0;
    }
    const uint32_t slots = bytes < least && !isLeftover ? (least + bytes - 1) / bytes : 1;

    // A UE's mean rate is what the gNB believes it has served, which includes headers and padding.
    const uint64_t headers = slice.blockHeader + bearer.rlc.GetRoomFor(0);
    const uint64_t known = bearer.GetKnownBytes();
    const uint64_t removed = bearer.rlc.GetRemovedBytes();
    m_harq.Transmit(bearer, slot, placement, mcs, slots, work);
    const uint64_t data = bearer.rlc.GetRemovedBytes() - removed;
    const auto sent = static_cast<double>(headers + std::max(data, known - bearer.GetKnownBytes()));
    if (slice.direction == UPLINK)
    {
        m_signalling.ReportBuffer(bearer, slot.number);
    }
    m_allocator.NoteServed(bearer, slot.number, sent, placement.rbs, turnLength);
    return placement.rbs;
}

void
SliceScheduler::Prune(MacSlice& slice, int64_t nextSlot)
{
    std::size_t kept = 0;
    for (Bearer* bearer : slice.backlog)
    {
        if (slice.ReportsBuffers())
        {
            bearer->status.KeepGrant(m_context.parameters.firstGrantBytes, bearer->rlc);
        }
        bearer->listed = bearer->GetKnownBytes() > 0;
        if (bearer->listed)
        {
            slice.backlog[kept++] = bearer;
        }
        else if (slice.period > 0)
        {
            m_signalling.Request(*bearer, nextSlot);
        }
    }
    slice.backlog.resize(kept);
}

void
SliceScheduler::Cancel(Bearer& bearer)
{
    m_harq.Cancel(bearer);
    m_signalling.Cancel(bearer);
    if (std::exchange(bearer.listed, false))
    {
        auto& backlog = bearer.slice->backlog;
        bearer.slice->deferred.Recall(backlog);
        backlog.erase(std::find(backlog.begin(), backlog.end(), &bearer));
    }
}

} // namespace ns3::slicing
