// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-message-source.h"

#include "ns3/enum.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

namespace
{

/// 126 years: a start time can be added to it without overflow.
constexpr double LAST_TIME = 4e18;

[[noreturn, gnu::noinline]] void
RefuseFlood(const Source& source, double time)
{
    Fail(source.GetInstanceTypeId().GetName(),
         " offers more than a million packets within 10 ms, at ",
         time * 1e-9,
         " s; check the units of its gaps and sizes");
}

} // namespace

const MessageSource::Message MessageSource::END{LAST_TIME};

Ptr<const AttributeChecker>
MakeDirectionChecker()
{
    return MakeEnumChecker(DOWNLINK, "Downlink", UPLINK, "Uplink");
}

TypeId
MessageSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::MessageSource").SetParent<Source>().SetGroupName("Slicing");
    return tid;
}

Arrival
MessageSource::Next()
{
    if (m_left == 0 && !Refill())
    {
        m_ended = true;
        return {NEVER, 0};
    }
    Arrival arrival{static_cast<Nanos>(m_time),
                    static_cast<uint32_t>(std::min<uint64_t>(m_left, m_packetSize))};
    m_left -= arrival.payload;
    m_time += m_spacing;
    return arrival;
}

bool
MessageSource::Refill()
{
    if (!m_begun)
    {
        Begin();
        m_begun = true;
    }
    for (uint32_t empty = 0; empty < MAX_SILENCE && !m_ended; ++empty)
    {
        const Message message = NextMessage();
        if (!(message.time + message.span < LAST_TIME))
        {
            return false;
        }
        if (message.bytes < 1)
        {
            continue;
        }
        double packets = 1;
        m_spacing = 0;
        if (message.bytes > message.packetSize)
        {
            packets = std::ceil(message.bytes / message.packetSize);
            m_spacing = message.span / packets;
        }
        if (message.time - m_floodStart >= FLOOD_SPAN)
        {
            m_floodStart = message.time;
            m_floodPackets = 0;
        }
        m_floodPackets += message.span > FLOOD_SPAN ? packets * FLOOD_SPAN / message.span : packets;
        if (m_floodPackets > FLOOD_PACKETS || message.bytes > 1e18)
        {
            RefuseFlood(*this, message.time);
        }
        m_time = message.time;
        m_left = static_cast<uint64_t>(message.bytes);
        m_packetSize = message.packetSize;
        return true;
    }
    return false;
}

} // namespace ns3::slicing
