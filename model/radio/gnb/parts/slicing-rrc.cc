// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rrc.h"

#include "ns3/log.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingRrc");

Rrc::Rrc(Rlc& rlc, Mac& mac, CellMeters& meters)
    : m_rlc(rlc),
      m_mac(mac),
      m_meters(meters)
{
}

const std::string*
Rrc::FindMissingSlice(const Ue& ue) const
{
    for (uint32_t session = 0; session < ue.GetNSessions(); ++session)
    {
        if (!m_meters.Find(ue.GetSliceName(session)))
        {
            return &ue.GetSliceName(session);
        }
    }
    return nullptr;
}

void
Rrc::Add(Ptr<Ue> ue)
{
    NS_LOG_INFO("UE " << ue->GetId() << " attaches");
    m_ues[ue->GetId()] = ue;
    for (uint32_t session = 0; session < ue->GetNSessions(); ++session)
    {
        SetUp(*ue, session);
    }
}

void
Rrc::SetUp(Ue& ue, uint32_t session)
{
    const SliceId id = *m_meters.Find(ue.GetSliceName(session));
    for (auto direction : DIRECTIONS)
    {
        Bearer& bearer = ue.GetBearer(session, direction);
        bearer.present = ue.IsPresent();
        bearer.rlc.Bind(m_rlc.GetQueues(id, direction), ue.GetId(), ue.GetPort());
        m_mac.Bind(bearer, id, direction);
    }
}

Rrc::Packets
Rrc::Remove(Ue& ue, Nanos now)
{
    NS_LOG_INFO("UE " << ue.GetId() << " leaves");
    Packets packets;
    ForEachBearer(ue, [&](Bearer& bearer) {
        for (const auto& [sdu, unsent] : bearer.rlc.Recall())
        {
            CellMeters::Withdraw(*bearer.slice->statistics, bearer.rlc.Describe(sdu, now), unsent);
            packets.emplace_back(&bearer, sdu);
        }
        m_mac.Cancel(bearer);
        m_mac.Unbind(bearer);
    });
    m_ues.erase(ue.GetId());
    return packets;
}

void
Rrc::Empty(Ue& ue, Nanos now)
{
    ForEachBearer(ue, [&](Bearer& bearer) { Empty(bearer, now); });
}

void
Rrc::Empty(Bearer& bearer, Nanos now)
{
    for (const auto& [sdu, unsent] : bearer.rlc.Recall())
    {
        bearer.rlc.Drop(sdu, unsent, now, DEPARTED);
    }
    m_mac.Cancel(bearer);
}

void
Rrc::SetPresent(Ue& ue, bool present, Nanos now)
{
    Empty(ue, now);
    ForEachBearer(ue, [&](Bearer& bearer) { m_mac.SetPresent(bearer, present); });
}

void
Rrc::BeginFrame(const CellState& state)
{
    for (SliceId id : m_activeSlices)
    {
        if (m_meters.Get(id).active)
        {
            continue;
        }
        for (auto& [key, ue] : m_ues)
        {
            ForEachBearer(*ue, [&](Bearer& bearer) {
                if (bearer.slice->id == id)
                {
                    Empty(bearer, state.frameStart.GetNanoSeconds());
                }
            });
        }
    }
    m_activeSlices.clear();
    for (const auto& s : state.slices)
    {
        m_activeSlices.push_back(s.id);
    }
}

uint64_t
Rrc::CountPackets(SliceId id, Direction direction) const
{
    uint64_t packets = 0;
    for (const auto& [key, ue] : m_ues)
    {
        for (uint32_t session = 0; session < ue->GetNSessions(); ++session)
        {
            const Bearer& bearer = ue->GetBearer(session, direction);
            packets += bearer.slice->id == id ? bearer.rlc.CountSdus() : 0;
        }
    }
    return packets;
}

} // namespace ns3::slicing
