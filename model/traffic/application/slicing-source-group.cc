// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-source-group.h"

#include "slicing-application-source.h"

#include "ns3/slicing-capture-source.h"

namespace ns3::slicing
{

SourceGroup::SourceGroup(uint32_t ues)
    : m_ues(ues)
{
}

Ptr<Source>
SourceGroup::Add(Ptr<Source> source)
{
    m_first = m_added++ == 0 ? source : m_first;
    m_last = source;
    Join(source);
    return source;
}

Ptr<Source>
SourceGroup::AddReverse(Ptr<Source> source)
{
    if (const auto capture = DynamicCast<CaptureSource>(source))
    {
        capture->ShareShift(DynamicCast<CaptureSource>(m_last));
    }
    Join(source);
    return source;
}

void
SourceGroup::Join(Ptr<Source> source) const
{
    if (const auto application = DynamicCast<ApplicationSource>(source))
    {
        application->JoinGroup(DynamicCast<ApplicationSource>(m_first), m_added - 1, m_ues);
    }
}

} // namespace ns3::slicing
