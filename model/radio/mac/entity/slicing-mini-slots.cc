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
GetVulnerability(const Harq::Attempt& attempt)
{
    const Bearer& bearer = *attempt.process.bearer;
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
            const bool isLimited = state.capacity.Limits(PROCESSING) && !s.fixedShare;
            member.processing = isLimited ? s.quota.amount[PROCESSING] : 1;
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
MiniSlots::GetNeed(const MacSlice& slice, const SlotTime& slot) const
{
    if (Preempts(slice.direction))
    {
        return 0;
    }
    // Beyond its quota it can borrow only for what is waiting already.
    uint32_t need = 0;
    for (const Bearer* bearer : slice.backlog)
    {
        need +=
            slot.format->RbsFor(slice.Adjust(bearer->link.GetMcs()), slice.GetBlockBytes(*bearer));
    }
    need += static_cast<uint32_t>(slice.retransmissions.size());
    return std::clamp(need,
                      m_members[slice.direction][slice.id].quota,
                      m_carrier.Rbs(slice.direction));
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
    std::vector<Harq::Attempt*> blocks;
    for (auto& attempt : m_whole.GetHarq().GetAttempts(DOWNLINK))
    {
        if (attempt.slot + parameters.schedulingDelay == airSlot)
        {
            blocks.push_back(&attempt);
        }
    }
    // Of equals, the block with the lowest MCS has the most redundancy to spare.
    std::stable_sort(blocks.begin(), blocks.end(), [](const auto* a, const auto* b) {
        return std::pair(-GetVulnerability(*a), a->process.block.mcs) <
               std::pair(-GetVulnerability(*b), b->process.block.mcs);
    });

    std::vector<uint16_t> own;
    std::vector<uint16_t> taken;
    std::bitset<MAX_RBS> isTaken;
    m_victims.clear();
    for (Harq::Attempt* block : blocks)
    {
        own.clear();
        m_orders[DOWNLINK].List(block->placement, parameters.rbgScheduling, own);
        for (uint16_t rb : own)
        {
            if (!isTaken[rb])
            {
                isTaken.set(rb);
                taken.push_back(rb);
                m_victims.push_back(block);
            }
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
    return std::max(within(member.quota, m_carrier.Rbs(DOWNLINK)),
                    m_lends ? within(member.ceiling, m_free) : 0);
}

uint32_t
MiniSlots::Serve(MacSlice& slice, const SlotTime& slot, const uint16_t* rbs, uint32_t count)
{
    // The work of one mini-slot is done before the next begins.
    Member& member = m_members[slice.direction][slice.id];
    ProcessingPool::Account account(member.processing,
                                    std::max(0.0, member.processing - member.usedWork));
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
            member.usedWork =
                member.usedWork > 0 ? 0 : std::max(-1.0, member.usedWork - member.processing);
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
        Harq::Attempt& victim = *m_victims[rb - m_free];
        victim.transmission.punctured += slot.format->GetSymbols().share / victim.placement.rbs;
        NS_LOG_DEBUG("slot " << victim.slot << ": RB " << m_preemptible[rb] << " of UE "
                             << victim.process.bearer->channel->GetId() << " is pre-empted");
    }
    m_scheduler.GetHarq().Decode(direction, slot.number, slot.decided);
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
            m_whole.GetHarq().Decode(direction,
                                     airSlot - m_scheduler.GetContext().parameters.schedulingDelay,
                                     slot.decided);
        }
    }
}

} // namespace ns3::slicing
