// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-real-time-source.h"

#include "ns3/double.h"

#include <algorithm>

namespace ns3::slicing
{

TypeId
RealTimeSource::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::RealTimeSource")
                            .SetParent<ApplicationSource>()
                            .SetGroupName("Slicing");
    return tid;
}

TypeId
RealTimeSource::AddAttributes(TypeId tid, Direction direction, Nanos budget, double successRate)
{
    return AddDirection(tid, GetTypeId(), direction)
        .AddAttribute("DelayBudget",
                      "A frame is on time if all its packets arrive within this.",
                      TimeValue(NanoSeconds(budget)),
                      UntilSealed(MakeTimeAccessor(&RealTimeSource::m_budget)),
                      MakeTimeChecker(MicroSeconds(1), Seconds(100)))
        .AddAttribute("SuccessRate",
                      "The user is satisfied if this percentage of frames is on time.",
                      DoubleValue(successRate),
                      UntilSealed(MakeDoubleAccessor(&RealTimeSource::m_successRate)),
                      MakeDoubleChecker<double>(1, 100));
}

RealTimeSource::RealTimeSource()
{
    m_qoe.kinds = QoeCounts::MEDIA_FRAMES;
}

Arrival
RealTimeSource::Next()
{
    if (m_bytesLeft == 0)
    {
        if (m_frames == 0)
        {
            Seal("the source starts");
        }
        Judge();
        const Frame frame = NextFrame(m_frames++);
        m_now = std::max(m_now, frame.time);
        if (EndWarmUp(m_now))
        {
            m_judged = m_onTime = 0;
        }
        m_bytesLeft = std::max(1U, frame.bytes);
        m_pending.push_back({m_now, (m_bytesLeft + PACKET_SIZE - 1) / PACKET_SIZE, frame.counts});
    }
    const uint32_t payload = std::min(m_bytesLeft, PACKET_SIZE);
    m_bytesLeft -= payload;
    return {m_now, payload, ToId(m_frames - 1)};
}

void
RealTimeSource::NotifyDelivery(uint32_t id, Nanos delay)
{
    const uint32_t index = ToIndex(id, m_frames - m_pending.size());
    if (index < m_pending.size() && m_pending[index].packets > 0 &&
        delay <= m_budget.GetNanoSeconds())
    {
        --m_pending[index].packets;
    }
}

void
RealTimeSource::NotifyWithheld(uint32_t /* id */)
{
    // The frames that were under way when the UE left are excused too.
    for (auto& frame : m_pending)
    {
        frame.counts = false;
    }
}

void
RealTimeSource::Judge()
{
    for (; !m_pending.empty() && m_pending.front().time + m_budget.GetNanoSeconds() < m_now;
         m_pending.pop_front())
    {
        if (const Pending& frame = m_pending.front(); frame.counts)
        {
            ++m_qoe.frames;
            m_qoe.lateFrames += frame.packets > 0 ? 1 : 0;
            if (frame.time >= m_warmUp || m_now < m_warmUp)
            {
                ++m_judged;
                m_onTime += frame.packets > 0 ? 0 : 1;
                m_qoe.users = 1;
                m_qoe.satisfiedUsers = 100 * m_onTime >= m_successRate * m_judged ? 1 : 0;
            }
        }
    }
}

} // namespace ns3::slicing
