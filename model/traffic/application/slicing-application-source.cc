// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-application-source.h"

#include "ns3/slicing-compat.h"
#include "ns3/slicing-message-source.h"
#include "ns3/slicing-seed.h"

#include <cmath>

namespace ns3::slicing
{

TypeId
ApplicationSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::ApplicationSource").SetParent<Source>().SetGroupName("Slicing");
    return tid;
}

TypeId
ApplicationSource::AddDirection(TypeId tid, TypeId parent, Direction direction)
{
    return tid.SetParent(parent).SetGroupName("Slicing").AddAttribute(
        "Direction",
        "Whether the UE receives or sends.",
        ChoiceValue<Direction>(direction),
        UntilSealed(MakeChoiceAccessor<Direction>(&ApplicationSource::m_direction)),
        MakeDirectionChecker());
}

ApplicationSource::ApplicationSource()
    : m_dice(DrawSeed())
{
}

Direction
ApplicationSource::GetDirection() const
{
    return m_direction;
}

const QoeCounts*
ApplicationSource::GetQoe() const
{
    return &m_qoe;
}

int64_t
ApplicationSource::AssignStreams(int64_t stream)
{
    m_dice = Dice(DrawSeed(stream));
    return 1;
}

void
ApplicationSource::JoinGroup(Ptr<const ApplicationSource> first, uint32_t ue, uint32_t ues)
{
    m_first = PeekPointer(first) == this ? nullptr : first;
    m_ue = ue;
    m_ues = ues;
}

void
ApplicationSource::SetWarmUp(Time duration)
{
    m_warmUp = duration.GetNanoSeconds();
}

bool
ApplicationSource::EndWarmUp(Nanos now)
{
    if (m_warmedUp || now < m_warmUp)
    {
        return false;
    }
    m_qoe.users = m_qoe.satisfiedUsers = 0;
    m_warmedUp = true;
    return true;
}

Nanos
ApplicationSource::After(Nanos time, double span)
{
    return static_cast<double>(time) + span < 4e18 ? time + std::llround(span) : NEVER;
}

ApplicationSource::User
ApplicationSource::DrawUser(Time interval)
{
    // Each UE draws the arrivals of all, so that they need share no state.
    const uint64_t seed = (m_first ? m_first->m_dice : m_dice).owner;
    while (true)
    {
        Random random(seed, m_users);
        m_userTime =
            After(m_userTime,
                  -static_cast<double>(interval.GetNanoSeconds()) * std::log1p(-random.Uniform()));
        if (m_users++ % m_ues == m_ue)
        {
            return {m_userTime, m_users - 1, Dice(random())};
        }
    }
}

} // namespace ns3::slicing
