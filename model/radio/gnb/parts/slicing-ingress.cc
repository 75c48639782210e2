// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ingress.h"

#include "slicing-ue-bearers.h"

#include <utility>

namespace ns3::slicing
{

namespace
{

PacketFate
Describe(const BackhaulPacket& packet, Nanos time)
{
    return {packet.sdu.arrival, time, packet.slice, DOWNLINK, packet.ue->GetId(), packet.sdu.bytes};
}

} // namespace

Ingress::Ingress(Rlc& rlc,
                 Mac& mac,
                 CellMeters& meters,
                 std::optional<Backhaul> backhaul,
                 Forward forward)
    : m_rlc(rlc),
      m_mac(mac),
      m_meters(meters),
      m_clock(mac.GetClock()),
      m_backhaul(std::move(backhaul)),
      m_forward(std::move(forward)),
      m_pass([this](const BackhaulPacket& packet) {
          packet.exit ? (*packet.exit)(packet)
                      : Cross(packet, m_clock.Start(m_mac.GetNextSlot() - 1));
      })
{
}

void
Ingress::BeginFrame(const CellState& state)
{
    for (const auto& uncounted : std::exchange(m_early, {}))
    {
        Count(uncounted);
    }
    m_sources.Start();
    m_nextFrame = (state.frameStart + state.frameDuration).GetNanoSeconds();
}

void
Ingress::Allocate(const CellState& state)
{
    if (m_backhaul)
    {
        m_backhaul->Allocate(state, m_pass);
    }
}

void
Ingress::EndFrame(CellState& state, double slots)
{
    for (auto& s : state.slices)
    {
        s.report.usedBackhaul = m_backhaul ? m_backhaul->TakeUse(s.id, slots * m_clock.Parts()) : 0;
    }
}

inline void
Ingress::Enqueue(Bearer& bearer, const Sdu& sdu, Nanos now)
{
    m_rlc.Discard(now);
    if (!bearer.slice->statistics->active || !bearer.present)
    {
        bearer.rlc.Drop(sdu, sdu.bytes, now, DEPARTED);
    }
    else if (bearer.rlc.Enqueue(sdu, now))
    {
        m_mac.NotifyData(bearer);
    }
}

void
Ingress::TakeOver(Bearer& bearer, const Sdu& sdu, Nanos now)
{
    CellMeters::TakeOver(*bearer.slice->statistics,
                         bearer.rlc.Describe(sdu, now),
                         Mac::GetDemand(bearer, sdu.bytes, now));
    Enqueue(bearer, sdu, now);
}

inline void
Ingress::Accept(Bearer& bearer, const Sdu& sdu)
{
    if (!m_backhaul || bearer.slice->direction == UPLINK || !bearer.slice->statistics->active)
    {
        CellMeters::Offer(*bearer.slice->statistics,
                          bearer.rlc.Describe(sdu, sdu.arrival),
                          Mac::GetDemand(bearer, sdu.bytes, sdu.arrival));
        Enqueue(bearer, sdu, sdu.arrival);
    }
    else if (!OfferToBackhaul(bearer, sdu, nullptr) && sdu.packet)
    {
        GetUeOf(bearer).GetPort()->Drop(sdu.packet, DOWNLINK);
    }
}

void
Ingress::Hold(Bearer& bearer, const Sdu& sdu)
{
    NS_ASSERT_MSG(m_held.empty() || m_heldSince == sdu.arrival,
                  "earlier instants have been drained");
    m_heldSince = sdu.arrival;
    auto isBefore = [](uint32_t ue, const auto& held) { return ue < held.first->channel->GetId(); };
    m_held.emplace(
        std::upper_bound(m_held.begin(), m_held.end(), bearer.channel->GetId(), isBefore),
        &bearer,
        sdu);
}

void
Ingress::Move(Ue& ue, Ingress* to)
{
    m_sources.Move(ue.GetChannel(), to ? &to->m_sources : nullptr);
    m_heldSince = NEVER;
    for (const auto& [bearer, sdu] : std::exchange(m_held, {}))
    {
        Ingress* holder = bearer->channel == &ue.GetChannel() ? to : this;
        holder ? holder->Hold(*bearer, sdu)
               : ue.GetPort()->Drop(sdu.packet, bearer->slice->direction);
    }
}

void
Ingress::TakeBackhaulQueue(const Ue& ue, Ingress& from, Nanos now)
{
    for (auto& packet :
         from.m_backhaul ? from.m_backhaul->Recall(ue) : std::vector<BackhaulPacket>())
    {
        CellMeters::Withdraw(from.m_meters.Get(packet.slice),
                             Describe(packet, now),
                             packet.sdu.bytes);
        Bearer& bearer = *packet.bearer;
        if (!m_backhaul || !bearer.slice->statistics->active)
        {
            TakeOver(bearer, packet.sdu, now);
            continue;
        }
        packet.slice = bearer.slice->id;
        CellMeters::TakeOver(*bearer.slice->statistics,
                             Describe(packet, now),
                             Mac::GetDemand(bearer, packet.sdu.bytes, now));
        if (!m_backhaul->Push(packet))
        {
            DropFromBackhaul(packet, now, BACKHAUL_FULL);
            if (packet.sdu.packet)
            {
                ue.GetPort()->Drop(packet.sdu.packet, DOWNLINK);
            }
        }
    }
}

inline void
Ingress::DrainSources(Nanos until)
{
    if (m_sources.NextTime() > until)
    {
        return;
    }
    Sdu sdu{};
    m_sources.Drain(
        until,
        [&](Bearer& bearer, const Ptr<Source>& source, Nanos time, const Arrival& arrival) {
            if (bearer.slice->statistics->active && bearer.present)
            {
                sdu.arrival = time;
                sdu.id = arrival.id;
                if (arrival.id != 0 || sdu.source)
                {
                    sdu.source = arrival.id != 0 ? source : nullptr;
                }
                ForEachIpPacket(arrival, [&](uint32_t bytes) {
                    sdu.bytes = bytes;
                    Accept(bearer, sdu);
                });
            }
            else if (arrival.id != 0)
            {
                source->NotifyWithheld(arrival.id);
            }
        });
}

void
Ingress::Drain(Nanos until)
{
    if (m_heldSince <= until)
    {
        DrainSources(std::exchange(m_heldSince, NEVER));
        for (const auto& [bearer, sdu] : m_held)
        {
            Accept(*bearer, sdu);
        }
        m_held.clear();
    }
    DrainSources(until);
    m_rlc.Discard(until);
}

bool
Ingress::OfferToBackhaul(Bearer& bearer, const Sdu& sdu, const BackhaulExit* exit)
{
    const BackhaulPacket packet{&GetUeOf(bearer), &bearer, bearer.slice->id, sdu, exit};
    const Uncounted uncounted{packet,
                              Mac::GetDemand(bearer, sdu.bytes, sdu.arrival),
                              m_backhaul->Push(packet)};
    // A queue disc needs its answer at once, also for a packet of a frame that has yet to begin.
    sdu.arrival == m_nextFrame ? m_early.push_back(uncounted) : Count(uncounted);
    return uncounted.queued;
}

void
Ingress::Count(const Uncounted& uncounted)
{
    const auto& packet = uncounted.packet;
    const Nanos arrival = packet.sdu.arrival;
    CellMeters::Offer(m_meters.Get(packet.slice), Describe(packet, arrival), uncounted.rbs);
    if (!uncounted.queued)
    {
        DropFromBackhaul(packet, arrival, BACKHAUL_FULL);
    }
}

void
Ingress::DropFromBackhaul(const BackhaulPacket& packet, Nanos now, DropReason reason)
{
    m_meters.Drop(m_meters.Get(packet.slice), Describe(packet, now), packet.sdu.bytes, reason);
}

void
Ingress::Cross(const BackhaulPacket& packet, Nanos now)
{
    const MacSlice* slice = packet.bearer->slice;
    SliceStatistics& offeredTo = m_meters.Get(packet.slice);
    if (!slice)
    {
        DropFromBackhaul(packet, now, DEPARTED);
        if (packet.sdu.packet)
        {
            packet.ue->GetPort()->Drop(packet.sdu.packet, DOWNLINK);
        }
    }
    else if (slice->statistics == &offeredTo)
    {
        Enqueue(*packet.bearer, packet.sdu, now);
    }
    else
    {
        CellMeters::Withdraw(offeredTo, Describe(packet, now), packet.sdu.bytes);
        m_forward(packet, now);
    }
}

uint64_t
Ingress::CountPackets(SliceId id) const
{
    return m_backhaul ? m_backhaul->CountPackets(id) : 0;
}

} // namespace ns3::slicing
