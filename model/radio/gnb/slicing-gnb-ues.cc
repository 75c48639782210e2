// SPDX-License-Identifier: GPL-2.0-only

// How UEs come to a Gnb, move between cells and leave.

#include "slicing-gnb.h"

#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

namespace
{

template <typename Visit>
void
ForEachBearer(Ue& ue, Visit visit)
{
    for (uint32_t session = 0; session < ue.GetNSessions(); ++session)
    {
        for (auto& bearer : ue.GetSession(session).bearers)
        {
            visit(bearer);
        }
    }
}

} // namespace

void
Gnb::CheckServes(const Ue& ue) const
{
    if (ue.GetGnb() != this)
    {
        Fail("the UE is not attached to this gNB");
    }
}

const std::string*
Gnb::FindMissingSlice(Ue& ue) const
{
    for (uint32_t session = 0; session < ue.GetNSessions(); ++session)
    {
        if (!FindSlice(ue.GetSession(session).slice))
        {
            return &ue.GetSession(session).slice;
        }
    }
    return nullptr;
}

void
Gnb::Attach(Ptr<Ue> ue)
{
    Gnb* from = ue->GetGnb();
    if (from == this)
    {
        return;
    }
    if (!m_scheduler)
    {
        Fail("give the gNB to a controller before attaching UEs");
    }
    if (const auto* missing = FindMissingSlice(*ue))
    {
        Fail("a UE has joined slice '", *missing, "', which its cell does not have");
    }
    if (from && from->m_environment != m_environment)
    {
        Fail("a handover needs two gNBs in one RadioEnvironment");
    }
    ue->GetChannel().Validate();

    CatchUp();
    auto packets = from ? from->Release(*ue, &m_feed) : Packets();
    ue->m_gnb = this;
    m_live |= ue->GetPort() != nullptr;
    m_environment->Attach(&ue->GetChannel(), &m_site);
    m_ues[ue->GetId()] = ue;
    for (uint32_t session = 0; session < ue->GetNSessions(); ++session)
    {
        Bind(*ue, ue->GetSession(session));
    }
    for (const auto& [bearer, entry] : packets)
    {
        Queue(*bearer, entry, Simulator::Now().GetNanoSeconds());
    }
    Arm();
}

void
Gnb::Bind(Ue& ue, Ue::Session& session)
{
    for (auto direction : DIRECTIONS)
    {
        auto& bearer = session.bearers[direction];
        bearer.lane = &m_scheduler->GetLane(*FindSlice(session.slice), direction);
        bearer.lane->ues += ue.IsPresent();
        bearer.link = {};
        bearer.turn = bearer.lane->turns;
        bearer.meanBytes = 0;
        bearer.lastServed = 0;
    }
}

void
Gnb::TakeOver(UeChannel& channel)
{
    if (auto& own = static_cast<Ue&>(channel.GetOwner()); !FindMissingSlice(own))
    {
        Attach(&own);
    }
}

void
Gnb::Detach(Ptr<Ue> ue)
{
    CheckServes(*ue);
    CatchUp();
    ForEachBearer(*ue, [this](Bearer& bearer) { Empty(bearer); });
    Release(*ue, nullptr);
}

Gnb::Packets
Gnb::Release(Ue& ue, Feed* to)
{
    CatchUp();
    Packets packets;
    ForEachBearer(ue, [&](Bearer& bearer) {
        for (const auto& [entry, unsent] : m_scheduler->Recall(bearer))
        {
            bearer.lane->statistics->meters[bearer.lane->direction].Withdraw(entry.arrival,
                                                                             entry.bytes,
                                                                             unsent);
            packets.emplace_back(&bearer, entry);
        }
        bearer.lane->ues -= ue.IsPresent();
        bearer.lane = nullptr;
    });
    m_feed.Move(ue.GetChannel(), to);
    m_environment->Detach(&ue.GetChannel());
    ue.m_gnb = nullptr;
    m_ues.erase(ue.GetId());
    return packets;
}

void
Gnb::ChangePresence(Ue& ue)
{
    CatchUp();
    ForEachBearer(ue, [&](Bearer& bearer) {
        Empty(bearer);
        bearer.lane->ues += ue.IsPresent() ? -1 : 1;
    });
}

void
Gnb::EmptySlice(SliceId id)
{
    for (auto& [key, ue] : m_ues)
    {
        ForEachBearer(*ue, [&](Bearer& bearer) {
            if (bearer.lane->slice == id)
            {
                Empty(bearer);
            }
        });
    }
}

void
Gnb::Empty(Bearer& bearer)
{
    for (const auto& [entry, unsent] : m_scheduler->Recall(bearer))
    {
        m_scheduler->GetTransmitter().Drop(bearer,
                                           entry,
                                           unsent,
                                           Simulator::Now().GetNanoSeconds(),
                                           DEPARTED);
    }
}

} // namespace ns3::slicing
