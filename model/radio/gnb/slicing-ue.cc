// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue.h"

#include "slicing-gnb.h"

#include "ns3/slicing-error.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Ue);

TypeId
Ue::GetTypeId()
{
    static TypeId tid = UeChannel::AddAttributes(
        TypeId("ns3::slicing::Ue").SetParent<Object>().SetGroupName("Slicing").AddConstructor<Ue>(),
        &Ue::m_channel);
    return tid;
}

uint32_t
Ue::Join(const std::string& slice)
{
    for (uint32_t number = 0; number < GetNSessions(); ++number)
    {
        if (m_sessions[number]->slice == slice)
        {
            return number;
        }
    }
    auto& session = *m_sessions.emplace_back(std::make_unique<Session>());
    session.slice = slice;
    for (auto direction : DIRECTIONS)
    {
        auto& bearer = session.bearers[direction];
        bearer.ue = this;
        bearer.channel = &m_channel;
        bearer.key = 2 * GetNSessions() + direction;
    }
    if (auto* gnb = GetGnb())
    {
        if (!gnb->FindSlice(slice))
        {
            m_sessions.pop_back();
            Fail("a UE cannot join slice '", slice, "', which its cell does not have");
        }
        gnb->Bind(*this, session);
    }
    return GetNSessions() - 1;
}

void
Ue::SetPresent(bool isPresent)
{
    if (auto* gnb = GetGnb(); gnb && isPresent != m_present)
    {
        gnb->ChangePresence(*this);
    }
    m_present = isPresent;
}

} // namespace ns3::slicing
