// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-aqm.h"

#include "ns3/boolean.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Aqm);
NS_OBJECT_ENSURE_REGISTERED(CoDelAqm);

TypeId
Aqm::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::Aqm")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddAttribute(
                "UseEcn",
                "Whether an ECN-capable packet is marked in place of being dropped (RFC 3168).",
                BooleanValue(true),
                MakeBooleanAccessor(&Aqm::m_useEcn),
                MakeBooleanChecker())
            .AddAttribute("CeThreshold",
                          "Each ECN-capable packet that has waited longer is marked, as DCTCP and "
                          "L4S expect; 0 means never.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&Aqm::m_ceThreshold),
                          MakeTimeChecker(Seconds(0)));
    return tid;
}

TypeId
CoDelAqm::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::CoDelAqm")
            .SetParent<Aqm>()
            .SetGroupName("Slicing")
            .AddConstructor<CoDelAqm>()
            .AddAttribute("Target",
                          "The wait that a queue may keep up.",
                          TimeValue(MilliSeconds(5)),
                          MakeTimeAccessor(&CoDelAqm::m_target),
                          MakeTimeChecker(MicroSeconds(1)))
            .AddAttribute("Interval",
                          "For how long it may be exceeded: about the longest round trip.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&CoDelAqm::m_interval),
                          MakeTimeChecker(MicroSeconds(1), Seconds(1000)));
    return tid;
}

Ptr<Aqm>
CoDelAqm::Copy() const
{
    return CopyObject(Ptr<const CoDelAqm>(this));
}

bool
CoDelAqm::Signals(Nanos now, Nanos sojourn, uint64_t bytesBehind)
{
    constexpr uint64_t mtu = 1500;
    const Nanos interval = m_interval.GetNanoSeconds();
    if (sojourn < m_target.GetNanoSeconds() || bytesBehind <= mtu)
    {
        m_firstAbove = NEVER;
        m_signalling = false;
        return false;
    }
    m_firstAbove = std::min(m_firstAbove, now + interval);
    if (now < (m_signalling ? m_next : m_firstAbove))
    {
        return false;
    }
    if (m_signalling)
    {
        ++m_count;
    }
    else
    {
        // Soon after the last spell, begin at the rate that ended it.
        const uint32_t gained = m_count - m_lastCount;
        m_lastCount = m_count = gained > 1 && now - m_next < 16 * interval ? gained : 1;
        m_next = now;
        m_signalling = true;
    }
    m_next += std::llround(static_cast<double>(interval) / std::sqrt(m_count));
    return true;
}

} // namespace ns3::slicing
