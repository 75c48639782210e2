// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-mac.h"

#include "ns3/log.h"
#include "ns3/object-factory.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-ue-schedulers.h"

#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingMac");

Mac::Mac(const MacContext& context)
    : m_context(context),
      m_scheduler(context, ControlChannel::CountCces(context.parameters, context.carrier)),
      m_orders{RbOrder(context.carrier, DOWNLINK, context.parameters.firstRb),
               RbOrder(context.carrier, UPLINK, context.parameters.firstRb)},
      m_pooledScheduler(CreateObject<ProportionalFairScheduler>())
{
    if (context.parameters.miniSlotSymbols > 0)
    {
        m_miniSlots = std::make_unique<MiniSlots>(context, m_scheduler, m_orders);
    }
    if (context.parameters.rbgScheduling)
    {
        m_rbgScheduler = std::make_unique<RbgScheduler>(m_scheduler);
    }
}

void
Mac::Check(const Slice& slice) const
{
    if (slice.scheduling == BY_MINI_SLOT && !m_miniSlots)
    {
        Fail("slice '",
             slice.name,
             "' has Scheduling = MiniSlot, but its cell has no MiniSlotSymbols");
    }
    if (const uint32_t band = m_context.carrier.Rbs(UPLINK); slice.configuredGrantRbs > band)
    {
        Fail("slice '",
             slice.name,
             "' has more ConfiguredGrantRbs than the uplink's ",
             band,
             " RBs");
    }
}

void
Mac::AddSlice(SliceId id)
{
    const bool isMini = m_miniSlots && m_context.meters.Get(id).slice->TakesMiniSlots();
    if (isMini || m_context.meters.Get(id).slice->configuredGrantRbs > 0)
    {
        m_context.ledger.AllowReservations();
    }
    for (auto direction : DIRECTIONS)
    {
        m_slices[direction].push_back(
            (isMini ? m_miniSlots->GetScheduler() : m_scheduler).MakeSlice(id, direction));
    }
}

void
Mac::Allocate(const CellState& state)
{
    m_lends = state.capacity.lends;
    const auto topMcs =
        static_cast<uint32_t>(GetMcsTable(m_context.parameters.mcsTable).size()) - 1;
    for (auto direction : DIRECTIONS)
    {
        m_active[direction].clear();
        m_pooled[direction].clear();
        for (const auto& s : state.slices)
        {
            MacSlice& slice = *m_active[direction].emplace_back(&m_slices[direction][s.id]);
            if (m_context.ledger.IsPooled() && !HasMiniSlots(slice))
            {
                m_pooled[direction].push_back(&slice);
            }
            slice.account = &m_context.processing.GetAccount(
                m_context.ledger.IsPooled() ? 0 : slice.statistics->claim);
            if (!HasMiniSlots(slice))
            {
                const MacSlice& owner = m_context.ledger.IsPooled() ? *m_pooled[DOWNLINK].front()
                                                                    : m_slices[DOWNLINK][s.id];
                slice.processingTurn = owner.processingTurn;
            }
            const bool wasControlled = std::exchange(slice.control, s.control) != nullptr;
            const UeScheduler* before = PeekPointer(slice.ueScheduler);
            slice.mcsOffset = s.control ? s.control->mcsOffset[direction] : 0;
            slice.maxMcs = static_cast<int32_t>(
                s.control ? std::min(topMcs, s.control->maxMcs[direction].value_or(topMcs))
                          : topMcs);
            slice.ueScheduler = s.slice->scheduler;
            if (s.control && s.control->scheduler)
            {
                auto& chosen = m_chosenSchedulers[*s.control->scheduler];
                if (!chosen)
                {
                    chosen = ObjectFactory(s.control->scheduler->GetName()).Create<UeScheduler>();
                }
                slice.ueScheduler = chosen;
            }
            if (wasControlled || s.control || before != PeekPointer(slice.ueScheduler))
            {
                slice.deferred.Recall(slice.backlog);
            }
        }
    }
    if (m_miniSlots)
    {
        m_miniSlots->Allocate(state, m_active);
    }
}

uint64_t
Mac::GetKnownBytes(SliceId id, Direction direction) const
{
    const MacSlice& slice = m_slices[direction][id];
    uint64_t bytes = 0;
    for (const auto* list : {&slice.backlog, &slice.deferred.Get()})
    {
        for (const Bearer* bearer : *list)
        {
            // A reserved grant is made as if for data, whether there is any or not.
            const uint64_t known = bearer->GetKnownBytes();
            bytes += slice.reservedRbs > 0 ? std::min(known, bearer->rlc.GetQueuedBytes()) : known;
        }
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
    bearer.demand = {};
    bearer.nextGrant = 0;
    UeAllocator::Enter(bearer);
    Activate(bearer);
}

void
Mac::SetPresent(Bearer& bearer, bool present)
{
    bearer.slice->ues += present - std::exchange(bearer.present, present);
    Activate(bearer);
}

void
Mac::Activate(Bearer& bearer) const
{
    const MacSlice& slice = *bearer.slice;
    if (slice.reservedRbs > 0 && bearer.present && slice.statistics->active)
    {
        slice.scheduler->GetSignalling().Request(bearer, GetNextSlot(slice));
    }
}

void
Mac::Cancel(Bearer& bearer)
{
    bearer.slice->scheduler->Cancel(bearer);
}

void
Mac::Unbind(Bearer& bearer)
{
    NS_ASSERT_MSG(!bearer.listed, "a bearer is cancelled before it leaves");
    std::exchange(bearer.slice, nullptr)->ues -= bearer.present;
}

void
Mac::RunSlot()
{
    const int64_t slot = m_slot++;
    if (!m_miniSlots)
    {
        return RunWholeSlot(slot);
    }
    if (const uint32_t parts = GetClock().Parts(); slot % parts == 0)
    {
        m_busy = {true, true};
        RunWholeSlot(slot / parts);
    }
    m_miniSlots->Run(slot);
}

inline void
Mac::Divide(Direction direction, const SlotTime& slot)
{
    m_scheduler.GetHarq().ReceiveFeedback(direction, slot.number);
    auto& claims = m_context.ledger.Claims(direction);
    const auto& slices = m_active[direction];
    const bool isPooled = m_context.ledger.IsPooled();
    auto slice = slices.begin();
    for (Claim& claim : claims)
    {
        MacSlice& own = **slice++;
        claim.need = HasMiniSlots(own) ? m_miniSlots->GetNeed(own, slot)
                     : own.IsBusy()    ? m_scheduler.GetNeed(own, slot)
                                       : 0;
        if (HasMiniSlots(own) || own.reservedRbs > 0)
        {
            claim.reserved = isPooled ? claim.need : claim.quota;
        }
    }
    m_context.ledger.Divide(direction, slot.number);
    slice = slices.begin();
    for (const Claim& claim : claims)
    {
        MacSlice& own = **slice++;
        if (claim.grant < claim.need)
        {
            NS_LOG_DEBUG("slot " << slot.number << ": slice '" << claim.slice->name << "' needs "
                                 << claim.need << " " << DIRECTION_NAMES[direction]
                                 << " RBs, has a quota of " << claim.quota << " and is granted "
                                 << claim.grant);
        }
        const uint32_t rbs =
            isPooled && claim.need > 0 ? m_context.carrier.Rbs(direction) : claim.grant;
        if (rbs > 0 && !HasMiniSlots(own))
        {
            m_scheduler.GetControlChannel().Add(own.controlShare,
                                                rbs,
                                                own.backlog.size() + own.deferred.Get().size());
        }
    }
}

void
Mac::RunWholeSlot(int64_t number)
{
    if (Signalling& signalling = m_scheduler.GetSignalling(); signalling.NextSlot() <= number)
    {
        const auto woken = signalling.Run(number);
        m_busy = {m_busy[DOWNLINK] || woken[DOWNLINK], m_busy[UPLINK] || woken[UPLINK]};
    }

    PerDirection<SlotTime> slots;
    auto divide = [&](Direction direction) {
        const bool busy =
            m_busy[direction] && (slots[direction] = {m_context, direction, number}).format;
        if (busy)
        {
            Divide(direction, slots[direction]);
        }
        return busy;
    };
    const bool downlink = divide(DOWNLINK);
    const bool uplink = divide(UPLINK);
    if (!downlink && !uplink)
    {
        return;
    }

    m_scheduler.GetControlChannel().Divide(number);
    m_context.processing.BeginSlot(m_context.ledger, {downlink, uplink}, number);
    // Which direction goes first is drawn, so that neither starves the other of processing.
    const auto first =
        static_cast<Direction>(downlink && uplink ? Random(number).Below(2) : uplink);
    Serve(first, slots[first]);
    if (const auto second = static_cast<Direction>(first == DOWNLINK); downlink && uplink)
    {
        Serve(second, slots[second]);
    }
}

inline void
Mac::ServeRuns(Direction direction, const SlotTime& slot)
{
    const auto& claims = m_context.ledger.Claims(direction);
    const uint32_t band = m_context.carrier.Rbs(direction);
    uint32_t ungranted = band;
    for (const Claim& claim : claims)
    {
        ungranted -= claim.grant;
    }
    // An isolated slice keeps its place in the band, whatever the others send.
    uint32_t place = 0;
    auto next = m_active[direction].begin();
    for (const Claim& claim : claims)
    {
        MacSlice& slice = **next++;
        uint32_t used = 0;
        if (HasMiniSlots(slice))
        {
            const uint16_t* rbs = m_orders[direction].From(place);
            m_miniSlots->Reserve(slice, slot).assign(rbs, rbs + (used = claim.grant));
        }
        else if (claim.grant > 0 && m_pooled[direction].empty())
        {
            Region region(m_orders[direction], place);
            const uint32_t unused = claim.quota - std::min(claim.quota, claim.grant);
            m_scheduler.Serve(slice, slot, region, claim.grant, std::min(ungranted, unused));
            used = region.GetUsed();
        }
        ungranted += claim.grant - used;
        place += m_lends ? used : std::max(used, claim.quota);
        NS_ASSERT_MSG(place <= band, "the slices fit the band");
    }
    if (!m_pooled[direction].empty())
    {
        Region region(m_orders[direction], place);
        m_scheduler.Serve(m_pooled[direction], *m_pooledScheduler, slot, region, band - place);
    }
}

void
Mac::ServeRbgs(Direction direction, const SlotTime& slot)
{
    const auto& claims = m_context.ledger.Claims(direction);
    const auto& pooled = m_pooled[direction];
    uint32_t place = 0;
    std::size_t count = 0;
    // The groups are reused, so that their lists keep their memory.
    auto add = [&](MacSlice& slice, uint32_t rbs) -> RbgScheduler::Group& {
        m_groups.resize(std::max(m_groups.size(), count + 1));
        auto& group = m_groups[count++];
        group.slices.assign(1, &slice);
        group.scheduler = PeekPointer(slice.ueScheduler);
        group.rbs = rbs;
        group.home = place;
        group.isReserved = HasMiniSlots(slice);
        group.carried = &slice.carriedRbs;
        return group;
    };
    for (std::size_t i = 0; i < claims.size(); ++i)
    {
        if (MacSlice& slice = *m_active[direction][i]; pooled.empty() || HasMiniSlots(slice))
        {
            add(slice, claims[i].grant);
            place += m_lends ? claims[i].grant : claims[i].quota;
        }
    }
    if (!pooled.empty())
    {
        auto& group = add(*pooled.front(), m_context.carrier.Rbs(direction) - place);
        group.slices = pooled;
        group.scheduler = PeekPointer(m_pooledScheduler);
    }
    m_groups.resize(count);
    m_rbgScheduler->Serve(direction, slot, m_orders[direction], m_groups);
    for (const auto& group : m_groups)
    {
        if (group.isReserved)
        {
            m_orders[direction].List(group.reserved,
                                     m_miniSlots->Reserve(*group.slices.front(), slot));
        }
    }
}

void
Mac::Serve(Direction direction, const SlotTime& slot)
{
    const auto& slices = m_active[direction];
    m_rbgScheduler ? ServeRbgs(direction, slot) : ServeRuns(direction, slot);
    m_scheduler.GetHarq().Decode(direction, slot.decided);

    m_busy[direction] = false;
    for (MacSlice* slice : slices)
    {
        if (!slice->backlog.empty() && !HasMiniSlots(*slice))
        {
            m_scheduler.Prune(*slice, slot.number + 1);
        }
        m_busy[direction] |= slice->IsBusy();
    }
}

} // namespace ns3::slicing
