// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue.h"

#include "slicing-gnb.h"

#include "ns3/pointer.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Ue);

TypeId
Ue::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::Ue")
                            .SetParent<Object>()
                            .SetGroupName("Slicing")
                            .AddConstructor<Ue>()
                            .AddAttribute("Mobility",
                                          "Where the UE is.",
                                          PointerValue(),
                                          MakePointerAccessor(&Ue::mobility),
                                          MakePointerChecker<MobilityModel>())
                            .AddAttribute("Sinr",
                                          "The SINR in dB, for both directions, in place of path "
                                          "loss, fading and interference.",
                                          PointerValue(),
                                          MakePointerAccessor(&Ue::sinrTrace),
                                          MakePointerChecker<Law>())
                            .AddAttribute("Cqi",
                                          "As Sinr, but as a CQI from 0 to 15.",
                                          PointerValue(),
                                          MakePointerAccessor(&Ue::cqiTrace),
                                          MakePointerChecker<Law>())
                            .AddAttribute("TracePeriod",
                                          "How long one value of Sinr or Cqi lasts.",
                                          TimeValue(MilliSeconds(10)),
                                          MakeTimeAccessor(&Ue::tracePeriod),
                                          MakeTimeChecker(MicroSeconds(1)));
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
        bearer.channel = this;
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

Gnb*
Ue::GetGnb() const
{
    return static_cast<Gnb*>(site);
}

void
Ue::SetPresent(bool isPresent)
{
    if (auto* gnb = GetGnb(); gnb && isPresent != present)
    {
        gnb->ChangePresence(*this);
    }
    present = isPresent;
}

} // namespace ns3::slicing
