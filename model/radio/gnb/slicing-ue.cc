// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue.h"

#include "../mac/entity/slicing-bearer.h"
#include "slicing-gnb.h"

#include "ns3/double.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Ue);

/// The UE's part in one slice.
struct Ue::Session
{
    std::string slice; //!< the name, by which each cell finds its own
    PerDirection<Bearer> bearers;
};

TypeId
Ue::GetTypeId()
{
    static TypeId tid = UeChannel::AddAttributes(
        TypeId("ns3::slicing::Ue")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddConstructor<Ue>()
            .AddAttribute("Weight",
                          "Its weight under the Weighted scheduler, unless the agent gives it one.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Ue::m_weight),
                          MakeDoubleChecker<double>(0, 1e9)),
        &Ue::m_channel);
    return tid;
}

Ue::Ue() = default;
Ue::~Ue() = default;

const std::string&
Ue::GetSliceName(uint32_t session) const
{
    return m_sessions.at(session)->slice;
}

Bearer&
Ue::GetBearer(uint32_t session, Direction direction)
{
    return m_sessions.at(session)->bearers[direction];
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
        bearer.weight = &m_weight;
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
        gnb->SetUp(*this, GetNSessions() - 1);
    }
    return GetNSessions() - 1;
}

void
Ue::SetPresent(bool isPresent)
{
    if (auto* gnb = GetGnb(); gnb && isPresent != m_present)
    {
        gnb->SetPresent(*this, isPresent);
    }
    m_present = isPresent;
}

} // namespace ns3::slicing
