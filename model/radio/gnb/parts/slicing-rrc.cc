// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rrc.h"

#include "ns3/log.h"

#include <cmath>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingRrc");

namespace
{

/// Tells the meters of a change, once for the two bearers of a session.
void
NotePresence(const Bearer& bearer, bool present)
{
    if (bearer.slice->direction == DOWNLINK && bearer.present != present)
    {
        CellMeters::SetPresent(*bearer.slice->statistics, bearer.channel->GetId(), present);
    }
}

} // namespace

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
    m_listed = false;
    const SliceId id = *m_meters.Find(ue.GetSliceName(session));
    for (auto direction : DIRECTIONS)
    {
        Bearer& bearer = ue.GetBearer(session, direction);
        bearer.present = ue.IsPresent();
        bearer.rlc.Bind(m_rlc.GetQueues(id, direction), ue.GetId(), ue.GetPort());
        m_mac.Bind(bearer, id, direction);
    }
    if (ue.IsPresent())
    {
        CellMeters::SetPresent(m_meters.Get(id), ue.GetId(), true);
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
        NotePresence(bearer, false);
        Mac::Cancel(bearer);
        Mac::Unbind(bearer);
    });
    m_ues.erase(ue.GetId());
    m_listed = false;
    return packets;
}

void
Rrc::Empty(Ue& ue, Nanos now)
{
    ForEachBearer(ue, [now](Bearer& bearer) { Empty(bearer, now); });
}

void
Rrc::Empty(Bearer& bearer, Nanos now)
{
    for (const auto& [sdu, unsent] : bearer.rlc.Recall())
    {
        bearer.rlc.Drop(sdu, unsent, now, DEPARTED);
    }
    Mac::Cancel(bearer);
}

void
Rrc::SetPresent(Ue& ue, bool present, Nanos now)
{
    Empty(ue, now);
    ForEachBearer(ue, [&](Bearer& bearer) {
        NotePresence(bearer, present);
        m_mac.SetPresent(bearer, present);
    });
    m_listed = false;
}

template <typename Visit>
void
Rrc::ForEachBearerOf(SliceId id, Visit visit) const
{
    for (const auto& [key, ue] : m_ues)
    {
        ForEachBearer(*ue, [&](Bearer& bearer) {
            if (bearer.slice->id == id)
            {
                visit(bearer);
            }
        });
    }
}

void
Rrc::Interrupt(Ue& ue, Nanos now, Nanos until)
{
    ForEachBearer(ue, [&](Bearer& bearer) {
        bearer.link.Update(*bearer.slice->mcsRule, *bearer.channel, now);
        bearer.link.Interrupt(until);
    });
}

void
Rrc::BeginFrame(const CellState& state)
{
    for (SliceId id : m_activeSlices)
    {
        if (!m_meters.Get(id).active)
        {
            ForEachBearerOf(id, [&](Bearer& bearer) {
                Empty(bearer, state.frameStart.GetNanoSeconds());
            });
        }
    }
    for (const auto& s : state.slices)
    {
        if (s.age == 0 && s.slice->configuredGrantRbs > 0)
        {
            ForEachBearerOf(s.id, [this](Bearer& bearer) { m_mac.Activate(bearer); });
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
    ForEachBearerOf(id, [&](const Bearer& bearer) {
        packets += bearer.slice->direction == direction ? bearer.rlc.CountSdus() : 0;
    });
    return packets;
}

void
Rrc::ListUes()
{
    m_blanks.clear();
    for (const auto& [id, ue] : m_ues)
    {
        for (uint32_t session = 0; session < ue->GetNSessions(); ++session)
        {
            const Bearer& bearer = ue->GetBearer(session, DOWNLINK);
            m_blanks.resize(std::max<std::size_t>(m_blanks.size(), bearer.slice->id + 1));
            UeReport& report = m_blanks[bearer.slice->id].emplace_back();
            report.id = id;
            report.present = bearer.present;
        }
    }
    m_listed = true;
}

void
Rrc::DescribeUes(CellState& state, bool radio, Nanos now)
{
    if (!m_listed)
    {
        ListUes();
    }
    for (auto& s : state.slices)
    {
        m_blanks.resize(std::max<std::size_t>(m_blanks.size(), s.id + 1));
        s.ues = m_blanks[s.id];
    }
    if (!radio)
    {
        return;
    }
    std::vector<std::size_t> described(m_blanks.size());
    for (const auto& [id, ue] : m_ues)
    {
        for (uint32_t session = 0; session < ue->GetNSessions(); ++session)
        {
            const SliceId sliceId = ue->GetBearer(session, DOWNLINK).slice->id;
            if (const SliceStatistics& slice = m_meters.Get(sliceId); slice.active)
            {
                auto& ues = state.slices[slice.claim].ues;
                DescribeRadio(*ue, session, now, ues[described[sliceId]++]);
            }
        }
    }
}

void
Rrc::DescribeRadio(Ue& ue, uint32_t session, Nanos now, UeReport& report) const
{
    UeChannel& channel = ue.GetChannel();
    if (const auto mobility = channel.GetMobility())
    {
        const Vector position = mobility->GetPosition();
        report.x = position.x;
        report.y = position.y;
    }
    report.couplingLossDb = channel.GetCouplingLoss();
    for (auto direction : DIRECTIONS)
    {
        const RlcEntity& rlc = ue.GetBearer(session, direction).rlc;
        UeLinkReport& link = report.link[direction];
        link.backlogBytes = static_cast<double>(rlc.GetPacketBytes());
        link.headOfLineDelay = static_cast<double>(rlc.GetHeadOfLineDelay(now)) * 1e-9;
        link.cqi = m_mac.GetDecoder(DOWNLINK).GetCqi(channel.GetSinr(direction, now - 1));
        link.sinrDb = 10 * std::log10(channel.GetMeanSinr(direction));
    }
}

} // namespace ns3::slicing
