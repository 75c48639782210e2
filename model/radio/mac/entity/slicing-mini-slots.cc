// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-mini-slots.h"

#include "ns3/log.h"

#include <bitset>
#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingMiniSlots");

namespace
{

double
GetVulnerability(const Harq::Placed& block)
{
    const Bearer& bearer = *block.bearer;
    const auto& control = bearer.slice->control;
    return control ? control->vulnerability + control->GetUe(bearer.channel->GetId()).vulnerability
                   : 0;
}

} // namespace

MiniSlots::MiniSlots(const MacContext& context,
                     SliceScheduler& whole,
                     const PerDirection<RbOrder>& orders)
    : m_carrier(context.parameters,
                context.carrier.Rbs(DOWNLINK),
                context.environment.GetFrequency(),
                context.parameters.miniSlotSymbols),
      // Each mini-slot has a control region of its own, which is taken to suffice.
      m_scheduler({context.parameters,
                   m_carrier,
                   context.environment,
                   context.ledger,
                   context.processing,
                   context.meters},
                  0),
      m_whole(whole),
      m_orders(orders)
{
}

bool
MiniSlots::Preempts(Direction direction) const
{
    return direction == DOWNLINK && m_scheduler.GetContext().parameters.preemption;
}

void
MiniSlots::Allocate(const CellState& state, const PerDirection<std::vector<MacSlice*>>& active)
{
    m_lends = state.capacity.lends;
    const MacContext& context = m_scheduler.GetContext();
    for (auto direction : DIRECTIONS)
    {
        m_active[direction].clear();
        for (std::size_t i = 0; i < state.slices.size(); ++i)
        {
            const SliceState& s = state.slices[i];
            if (active[direction][i]->scheduler != &m_scheduler)
            {
                continue;
            }
            m_active[direction].push_back(active[direction][i]);
            auto& members = m_members[direction];
            members.resize(std::max<std::size_t>(members.size(), s.id + 1));
            Member& member = members[s.id];
            member.reservations.resize(context.parameters.SlotsToAir(direction) + 1);
            member.ceiling = context.ledger.Claims(direction)[i].ceiling;
            // A policy that ignores quotas puts no limit on pre-emption.
            member.quota =
                s.fixedShare && Preempts(direction) ? member.ceiling : s.quota.Rb(direction);
            member.processing = state.capacity.Limits(PROCESSING) ? s.quota.amount[PROCESSING] : 1;
            member.followsRbs = m_lends && s.quota.derived[PROCESSING];
        }
        std::stable_sort(m_active[direction].begin(),
                         m_active[direction].end(),
                         [](auto* a, auto* b) {
                             return a->statistics->slice->GetPriority() <
                                    b->statistics->slice->GetPriority();
                         });
    }
}

uint32_t
MiniSlots::GetNeed(MacSlice& slice, SlotTime slot)
{
    if (Preempts(slice.direction))
    {
        return 0;
    }
    // Beyond its quota it can borrow only for what is waiting already.
    slot.number *= m_carrier.Parts();
    return std::max(m_members[slice.direction][slice.id].quota, m_scheduler.GetNeed(slice, slot));
}

std::vector<uint16_t>&
MiniSlots::Reserve(const MacSlice& slice, const SlotTime& slot)
{
    auto& ring = m_members[slice.direction][slice.id].reservations;
    Reservation& reservation = ring[slot.airNumber % ring.size()];
    reservation.airSlot = slot.airNumber;
    reservation.rbs.clear();
    return reservation.rbs;
}

void
MiniSlots::ListVictims(int64_t airSlot)
{
    const RadioParameters& parameters = m_scheduler.GetContext().parameters;
    const Harq& harq = m_whole.GetHarq();
    std::vector<const Harq::Placed*> blocks;
    for (const auto& block : harq.GetPlaced())
    {
        if (block.slot + parameters.schedulingDelay == airSlot)
        {
            blocks.push_back(&block);
        }
    }
    // Of equals, the block with the lowest MCS has the most redundancy to spare.
    std::stable_sort(blocks.begin(), blocks.end(), [](const auto* a, const auto* b) {
        return std::pair(-GetVulnerability(*a), a->mcs) < std::pair(-GetVulnerability(*b), b->mcs);
    });

    std::vector<uint16_t> own;
    std::vector<uint16_t> taken;
    std::bitset<MAX_RBS> isTaken;
    m_victims.clear();
    for (const Harq::Placed* block : blocks)
    {
        own.clear();
        m_orders[DOWNLINK].List(block->placement, parameters.rbgScheduling, own);
        for (uint16_t rb : own)
        {
            if (!isTaken[rb] && block->isExposed)
            {
                taken.push_back(rb);
                m_victims.push_back(block);
            }
            isTaken.set(rb);
        }
    }
    const uint16_t* all = m_orders[DOWNLINK].From(0);
    m_preemptible.clear();
    std::copy_if(all,
                 all + m_carrier.Rbs(DOWNLINK),
                 std::back_inserter(m_preemptible),
                 [&](uint16_t rb) { return !isTaken[rb]; });
    m_free = static_cast<uint32_t>(m_preemptible.size());
    m_preemptible.insert(m_preemptible.end(), taken.begin(), taken.end());
}

uint32_t
MiniSlots::GetPreemptible(const Member& member, const SlotTime& slot, uint32_t taken) const
{
    auto within = [&](uint32_t limit, uint32_t rbs) {
        const double left = std::max(0.0, limit - member.usedRbs) / slot.format->GetSymbols().share;
        return static_cast<uint32_t>(std::min<double>(left + 1e-9, rbs - std::min(rbs, taken)));
    };
    return std::max(within(member.quota, static_cast<uint32_t>(m_preemptible.size())),
                    m_lends ? within(member.ceiling, m_free) : 0);
}

uint32_t
MiniSlots::Serve(MacSlice& slice, const SlotTime& slot, const uint16_t* rbs, uint32_t count)
{
    // The work of one mini-slot is done before the next begins.
    Member& member = m_members[slice.direction][slice.id];
    const double ofRbs = 1.0 * count / (m_carrier.Rbs(DOWNLINK) + m_carrier.Rbs(UPLINK));
    const double share = std::max(member.processing, member.followsRbs ? ofRbs : 0);
    ProcessingPool::Account account(share,
                                    std::max(0.0, share * member.savedSlots - member.usedWork));
    slice.account = &account;
    const double work = slice.statistics->work;

    Region region(m_orders[slice.direction], rbs);
    const uint32_t grant = std::min(count, m_scheduler.GetNeed(slice, slot));
    m_scheduler.Serve(slice, slot, region, grant, count - grant);
    member.usedRbs += region.GetUsed() * slot.format->GetSymbols().share;
    member.usedWork += slice.statistics->work - work;
    slice.account = nullptr;
    return region.GetUsed();
}

void
MiniSlots::Run(Direction direction, const SlotTime& slot)
{
    const int64_t airSlot = slot.airNumber / m_carrier.Parts();
    bool isListed = false;
    uint32_t preempted = 0;
    for (MacSlice* slice : m_active[direction])
    {
        if (!slice->IsBusy())
        {
            continue;
        }
        Member& member = m_members[direction][slice->id];
        if (std::exchange(member.airSlot, airSlot) != airSlot)
        {
            member.usedRbs = 0;
            // Saving up lets a share that is too small for an RB still move.
            member.savedSlots =
                std::exchange(member.usedWork, 0) > 0 ? 1 : std::min(100.0, member.savedSlots + 1);
        }
        if (Preempts(direction))
        {
            if (!std::exchange(isListed, true))
            {
                ListVictims(airSlot);
            }
            preempted += Serve(*slice,
                               slot,
                               m_preemptible.data() + preempted,
                               GetPreemptible(member, slot, preempted));
        }
        else if (const auto& kept = member.reservations[airSlot % member.reservations.size()];
                 kept.airSlot == airSlot)
        {
            Serve(*slice, slot, kept.rbs.data(), static_cast<uint32_t>(kept.rbs.size()));
        }
        m_scheduler.Prune(*slice, slot.number + 1);
    }
    for (uint32_t rb = m_free; rb < preempted; ++rb)
    {
        const Harq::Placed& victim = *m_victims[rb - m_free];
        m_whole.GetHarq().Puncture(victim, slot.format->GetSymbols().share / victim.placement.rbs);
        NS_LOG_DEBUG("slot " << victim.slot << ": RB " << m_preemptible[rb] << " of UE "
                             << victim.bearer->channel->GetId() << " is pre-empted");
    }
    m_scheduler.GetHarq().Decode(direction, slot.decided);
}

void
MiniSlots::Run(int64_t miniSlot)
{
    m_scheduler.GetSignalling().Run(miniSlot);
    m_scheduler.GetControlChannel().Divide(miniSlot);
    for (auto direction : DIRECTIONS)
    {
        m_scheduler.GetHarq().ReceiveFeedback(direction, miniSlot);
        const SlotTime slot(m_scheduler.GetContext(), direction, miniSlot);
        if (slot.format)
        {
            Run(direction, slot);
        }
        if (Preempts(direction))
        {
            // Nothing more can happen to the whole slots that end with this mini-slot.
            const int64_t airSlot = (slot.airNumber + 1) / m_carrier.Parts() - 1;
            m_whole.GetHarq().DecodeExposed(airSlot -
                                                m_scheduler.GetContext().parameters.schedulingDelay,
                                            slot.decided);
        }
    }
}

} // namespace ns3::slicing
