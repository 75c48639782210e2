// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-frame-driver.h"

#include "ns3/simulation-singleton.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <map>
#include <string>

namespace ns3::slicing
{

namespace
{

/// The drivers whose first frame is yet to begin, by their FrameDuration.
struct StartingDrivers : std::map<Time, Ptr<FrameDriver>>
{
};

} // namespace

void
FrameDriver::Start(Ptr<Controller> controller)
{
    const Time duration = controller->GetCell()->GetFrameDuration();
    auto& driver = (*SimulationSingleton<StartingDrivers>::Get())[duration];
    if (!driver)
    {
        driver = Create<FrameDriver>();
        // ns-3.35 schedules functions, but no closures.
        const auto begin = +[](Ptr<FrameDriver> starting, Time frameDuration) {
            SimulationSingleton<StartingDrivers>::Get()->erase(frameDuration);
            starting->CheckQoeTargets();
            starting->Tick(frameDuration);
        };
        Simulator::ScheduleNow(begin, driver, duration);
    }
    driver->Add(controller);
}

void
FrameDriver::Tick(Time frameDuration)
{
    auto isDisposed = [](const auto& controller) { return !controller->IsStarted(); };
    m_controllers.erase(std::remove_if(m_controllers.begin(), m_controllers.end(), isDisposed),
                        m_controllers.end());
    if (!m_controllers.empty())
    {
        EndFrame();
        BeginFrame();
        Simulator::Schedule(frameDuration,
                            &FrameDriver::Tick,
                            Ptr<FrameDriver>(this),
                            frameDuration);
    }
}

void
FrameDriver::Add(Ptr<Controller> controller)
{
    m_controllers.push_back(controller);
}

void
FrameDriver::CheckQoeTargets() const
{
    // A cell may get all of a slice's UEs by handover, so the sources of any cell will do.
    std::map<std::string, unsigned> kinds;
    for (const auto& controller : m_controllers)
    {
        for (SliceId id = 0; id < controller->GetNSlices(); ++id)
        {
            kinds[controller->GetSlice(id)->name] |= controller->GetQoeKinds(id);
        }
    }
    for (const auto& controller : m_controllers)
    {
        for (SliceId id = 0; id < controller->GetNSlices(); ++id)
        {
            if (const auto slice = controller->GetSlice(id); slice->qoe)
            {
                slice->qoe->CheckMeasured(kinds[slice->name], slice->name);
            }
        }
    }
}

void
FrameDriver::Prepare()
{
    for (const auto& controller : m_controllers)
    {
        controller->Prepare();
    }
}

void
FrameDriver::BeginFrame(const std::vector<Allocation>* allocations)
{
    const std::size_t cells = m_controllers.size();
    if (allocations && allocations->size() != cells)
    {
        Fail("there are ", allocations->size(), " allocations for ", cells, " cells");
    }
    Prepare();
    for (std::size_t cell = 0; cell < cells; ++cell)
    {
        if (Controller& controller = *m_controllers[cell]; !controller.IsInFrame())
        {
            allocations ? controller.BeginFrame((*allocations)[cell]) : controller.BeginFrame();
        }
    }
}

double
FrameDriver::EndFrame()
{
    double reward = 0;
    for (const auto& controller : m_controllers)
    {
        if (controller->IsInFrame())
        {
            reward += controller->EndFrame().TotalReward();
        }
    }
    return reward;
}

} // namespace ns3::slicing
