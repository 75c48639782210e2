// SPDX-License-Identifier: GPL-2.0-only

// How packets enter a Gnb, and how its slots are run.

#include "slicing-gnb.h"

#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <utility>

namespace ns3::slicing
{

void
Gnb::AddSource(Ptr<Ue> ue, uint32_t session, Ptr<Source> source)
{
    CheckServes(*ue);
    source->Validate();
    CatchUp();
    m_feed.Add({source,
                &ue->GetSession(session).bearers[source->GetDirection()],
                Simulator::Now().GetNanoSeconds()});
    Arm();
}

inline void
Gnb::Accept(Bearer& bearer, const Entry& entry, Nanos now)
{
    if (!m_backhaul || bearer.lane->direction == UPLINK || !bearer.lane->statistics->active)
    {
        Queue(bearer, entry, now);
    }
    else if (!OfferToBackhaul(bearer, entry, now, nullptr) && entry.packet)
    {
        bearer.ue->GetPort()->Drop(entry.packet, DOWNLINK);
    }
}

void
Gnb::Queue(Bearer& bearer, const Entry& entry, Nanos now)
{
    bearer.lane->statistics->meters[bearer.lane->direction].Offer(
        entry.arrival,
        entry.bytes,
        m_scheduler->GetDemand(bearer, entry, now));
    m_scheduler->Enqueue(bearer, entry, now, m_slot);
}

void
Gnb::Send(Ptr<Ue> ue, uint32_t session, Direction direction, Ptr<Packet> packet)
{
    CatchUp();
    const Nanos now = Simulator::Now().GetNanoSeconds();
    // ns-3 runs the events of one instant in the order in which they were scheduled.
    if (now == m_nextFrame)
    {
        m_early.push_back({ue, session, direction, packet});
        return;
    }
    Accept(ue->GetSession(session).bearers[direction], {now, packet->GetSize(), packet}, now);
    Arm();
}

void
Gnb::SendEarlyPackets()
{
    for (const auto& [ue, session, direction, packet] : std::exchange(m_early, {}))
    {
        // The UE may have changed cell or left in the same instant.
        Gnb* gnb = ue->GetGnb();
        gnb ? gnb->Send(ue, session, direction, packet) : ue->GetPort()->Drop(packet, direction);
    }
}

bool
Gnb::OfferToBackhaul(Bearer& bearer, const Entry& entry, Nanos now, const Backhaul::Pass* exit)
{
    const Backhaul::Waiting waiting{bearer.ue, &bearer, bearer.lane, entry, exit};
    const Offer offer{waiting,
                      m_scheduler->GetDemand(bearer, entry, now),
                      m_backhaul->Push(waiting)};
    // A queue disc needs its answer at once, also for a packet of a frame that has yet to begin.
    now == m_nextFrame ? m_earlyOffers.push_back(offer) : Count(offer);
    return offer.queued;
}

void
Gnb::Count(const Offer& offer)
{
    const auto& entry = offer.waiting.entry;
    offer.waiting.lane->statistics->meters[DOWNLINK].Offer(entry.arrival, entry.bytes, offer.rbs);
    if (!offer.queued)
    {
        DropFromBackhaul(offer.waiting, entry.arrival, BACKHAUL_FULL);
    }
}

void
Gnb::DropFromBackhaul(const Backhaul::Waiting& waiting, Nanos now, DropReason reason)
{
    const auto& entry = waiting.entry;
    GetMeters().Drop(
        *waiting.lane->statistics,
        {entry.arrival, now, waiting.lane->slice, DOWNLINK, waiting.ue->GetId(), entry.bytes},
        entry.bytes,
        reason);
}

bool
Gnb::EnterBackhaul(Ptr<Ue> ue, uint32_t session, uint32_t bytes, const Backhaul::Pass& exit)
{
    CatchUp();
    const Nanos now = Simulator::Now().GetNanoSeconds();
    bool queued = OfferToBackhaul(ue->GetSession(session).bearers[DOWNLINK],
                                  {now, bytes, nullptr},
                                  now,
                                  &exit);
    Arm();
    return queued;
}

void
Gnb::LeaveBackhaul(Backhaul::Waiting waiting, Ptr<Packet> packet)
{
    CatchUp();
    const Nanos now = Simulator::Now().GetNanoSeconds();
    waiting.entry.packet = packet;
    packet ? Cross(waiting, now) : DropFromBackhaul(waiting, now, BACKHAUL_FULL);
    Arm();
}

void
Gnb::Cross(const Backhaul::Waiting& waiting, Nanos now)
{
    const auto& entry = waiting.entry;
    if (waiting.bearer->lane == waiting.lane)
    {
        m_scheduler->Enqueue(*waiting.bearer, entry, now, m_slot);
    }
    else if (Gnb* other = waiting.ue->GetGnb())
    {
        waiting.lane->statistics->meters[DOWNLINK].Withdraw(entry.arrival,
                                                            entry.bytes,
                                                            entry.bytes);
        // An idle cell is behind, and would send the packet in a slot that is past. One that is
        // running has called this one, and goes on by itself.
        const bool idle = !other->m_running;
        if (idle)
        {
            other->CatchUp();
        }
        other->Queue(*waiting.bearer, entry, now);
        if (idle)
        {
            other->Arm();
        }
    }
    else
    {
        DropFromBackhaul(waiting, now, DEPARTED);
        if (entry.packet)
        {
            waiting.ue->GetPort()->Drop(entry.packet, DOWNLINK);
        }
    }
}

inline int64_t
Gnb::NextBusySlot() const
{
    int64_t next =
        m_backhaul && !m_backhaul->IsEmpty() ? m_slot : m_scheduler->NextBusySlot(m_slot);
    if (next > m_slot && m_feed.NextTime() != NEVER)
    {
        next = std::clamp(m_carrier->SlotFrom(m_feed.NextTime()), m_slot, next);
    }
    return next;
}

inline void
Gnb::DrainFeed(Nanos until)
{
    m_feed.Drain(until, [this](Bearer& bearer, Nanos time, uint32_t payload) {
        if (bearer.lane->statistics->active && bearer.ue->IsPresent())
        {
            Accept(bearer, {time, payload + HEADER_BYTES, nullptr}, time);
        }
    });
}

void
Gnb::CatchUp()
{
    // A trace sink may call back into the gNB, which must not then start another slot.
    if (m_running)
    {
        Fail("a trace sink of a cell cannot send packets or change UEs; schedule an event for it");
    }
    const Nanos now = Simulator::Now().GetNanoSeconds();
    const int64_t end = m_carrier->SlotFrom(now);
    if (m_slot == end && m_feed.NextTime() >= now)
    {
        return;
    }
    m_running = true;
    for (int64_t slot = NextBusySlot(); slot < end; slot = NextBusySlot())
    {
        m_slot = slot;
        DrainFeed(slot * m_carrier->SlotLength());
        m_scheduler->RunSlot(m_slot++);
        if (m_backhaul && !m_backhaul->IsEmpty())
        {
            m_backhaul->RunSlot(m_pass);
        }
    }
    m_slot = end;
    DrainFeed(now - 1);
    m_running = false;
}

void
Gnb::Arm()
{
    if (!m_live)
    {
        return;
    }
    if (int64_t slot = NextBusySlot(); slot < m_wakeSlot)
    {
        // One tick late, so that the frame has begun and the packets of the same instant are in.
        m_wakeSlot = slot;
        Simulator::Schedule(TimeStep(slot * m_carrier->SlotLength() + 1) - Simulator::Now(),
                            &Gnb::Wake,
                            Ptr<Gnb>(this));
    }
}

void
Gnb::Wake()
{
    // An event is stale if another, for an earlier slot, was scheduled after it.
    if (m_scheduler && m_wakeSlot < m_carrier->SlotFrom(Simulator::Now().GetNanoSeconds()))
    {
        m_wakeSlot = INT64_MAX;
        CatchUp();
        Arm();
    }
}

} // namespace ns3::slicing
