// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-frame-clock.h"

#include "ns3/map-scheduler.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <atomic>

namespace ns3::slicing
{

namespace
{

std::atomic<bool> g_simulatorTaken{false};

/// Marks the event that ends a frame. No node has this number.
constexpr uint32_t FRAME_END = Simulator::NO_CONTEXT - 1;

/// ns-3's default scheduler, except that the end of a frame is the first event of its instant.
class FrameEndScheduler : public MapScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::FrameEndScheduler")
                                .SetParent<MapScheduler>()
                                .AddConstructor<FrameEndScheduler>();
        return tid;
    }

    void Insert(const Event& event) override
    {
        MapScheduler::Insert(event.key.m_context == FRAME_END
                                 ? Event{event.impl, {event.key.m_ts, 0, Simulator::NO_CONTEXT}}
                                 : event);
    }
};

} // namespace

FrameClock::FrameClock()
{
    if (!Simulator::Now().IsZero() || g_simulatorTaken.exchange(true))
    {
        Fail("ns-3 runs one simulation in a process, and another is still alive; destroy that "
             "first, or use a second process");
    }
    Simulator::SetScheduler(ObjectFactory(FrameEndScheduler::GetTypeId().GetName()));
}

FrameClock::~FrameClock()
{
    Simulator::Destroy();
    g_simulatorTaken = false;
}

void
FrameClock::Run(Time span)
{
    Simulator::ScheduleWithContext(FRAME_END, span, static_cast<void (*)()>(&Simulator::Stop));
    Simulator::Run();
}

} // namespace ns3::slicing
