// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-simulation.h"

#include "slicing-frame-clock.h"
#include "slicing-streams.h"

#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <atomic>

namespace ns3::slicing
{

namespace
{

/// Stands for ns-3's simulator, of which a process has one.
std::atomic<bool> g_simulatorTaken{false};

} // namespace

Simulation::Simulation(Scenario scenario, const std::vector<Ptr<Agent>>& agents)
    : m_scenario(std::move(scenario))
{
    if (!Simulator::Now().IsZero() || g_simulatorTaken.exchange(true))
    {
        Fail("ns-3 runs one simulation in a process, and another is still alive; destroy that "
             "first, or use a second process");
    }
    try
    {
        Build(agents);
    }
    catch (...)
    {
        Destroy();
        throw;
    }
}

Simulation::~Simulation()
{
    Destroy();
}

void
Simulation::Destroy()
{
    Simulator::Destroy();
    for (const auto& controller : m_controllers)
    {
        controller->Dispose();
    }
    if (m_model)
    {
        m_model->Dispose();
    }
    g_simulatorTaken = false;
}

void
Simulation::Build(const std::vector<Ptr<Agent>>& agents)
{
    const uint32_t cells = m_scenario.layout->cells;
    if (agents.size() > 1 && agents.size() != cells)
    {
        Fail("there are ", agents.size(), " agents for ", cells, " cells");
    }
    InstallFrameClock();
    m_model = ObjectSpec{m_scenario.model, "", {}}.Create<Model>();
    for (uint32_t cell = 0; cell < cells; ++cell)
    {
        auto controller = m_controllers.emplace_back(m_scenario.controller.Create<Controller>());
        controller->SetAttribute("CellId", UintegerValue(cell));
        At(m_scenario.cell.place, [&] {
            controller->SetCell(m_model->AddCell(m_scenario, m_scenario.layout->GetPosition(cell)));
        });

        AddSlices(cell);
        CheckMinimums(*controller);
        if (!agents.empty())
        {
            controller->SetAgent(agents[cell % agents.size()]);
        }
        controller->Validate();
    }
    m_model->Populate(m_scenario, m_controllers, m_presence);
    m_states.resize(cells);
}

void
Simulation::AddSlices(uint32_t cell)
{
    const auto controller = m_controllers[cell];
    for (const auto& plan : m_scenario.slices)
    {
        const auto slice = plan.slice.Create<Slice>();
        const SliceId id = At(plan.slice.place, [&] { return controller->AddSlice(slice); });
        if (slice->demand)
        {
            slice->demand->AssignStreams(GetStream(StreamUse::DEMAND, cell, id));
        }
        if (plan.churn)
        {
            // All cells draw from one stream, so a slice comes and goes in all of them at once.
            controller->Leave(id);
            m_presence.Add(slice->start,
                           slice->stop,
                           plan.churn,
                           GetStream(StreamUse::SLICE_CHURN, 0, id),
                           [controller, id](bool present) {
                               present ? controller->Arrive(id) : controller->Leave(id);
                           });
        }
    }
}

void
Simulation::CheckMinimums(const Controller& controller) const
{
    const uint32_t band = controller.GetCapacity().NarrowestBand();
    uint32_t sum = 0;
    for (SliceId id = 0; id < m_scenario.slices.size(); ++id)
    {
        const auto slice = controller.GetSlice(id);
        const auto& plan = m_scenario.slices[id];
        sum += slice->start.IsZero() && !plan.churn ? slice->minRb : 0;
        if (std::max(sum, slice->minRb) > band)
        {
            Fail(plan.slice.place,
                 ": with slice '",
                 slice->name,
                 "', the minimums (MinRb) come to ",
                 std::max(sum, slice->minRb),
                 " RBs, but the cell has ",
                 band);
        }
    }
}

const std::vector<Ptr<Controller>>&
Simulation::GetControllers() const
{
    return m_controllers;
}

const CellState&
Simulation::Prepare(std::size_t cell)
{
    if (!m_prepared)
    {
        m_presence.Advance(Simulator::Now());
        for (std::size_t i = 0; i < m_controllers.size(); ++i)
        {
            m_states[i] = &m_controllers[i]->Prepare();
        }
        m_prepared = true;
    }
    return GetState(cell);
}

double
Simulation::Step()
{
    for (Prepare(); m_begun < m_controllers.size(); ++m_begun)
    {
        m_controllers[m_begun]->BeginFrame();
    }
    return RunFrame();
}

double
Simulation::Step(const std::vector<Allocation>& allocations)
{
    if (allocations.size() != m_controllers.size())
    {
        Fail("there are ", allocations.size(), " allocations for ", m_controllers.size(), " cells");
    }
    for (Prepare(); m_begun < m_controllers.size(); ++m_begun)
    {
        m_controllers[m_begun]->BeginFrame(allocations[m_begun]);
    }
    return RunFrame();
}

double
Simulation::RunFrame()
{
    RunUntilBefore(m_states.front()->frameDuration);
    m_begun = 0;
    m_prepared = false;
    ++m_frames;
    double reward = 0;
    for (const auto& controller : m_controllers)
    {
        reward += controller->EndFrame().TotalReward();
    }
    return reward;
}

const CellState&
Simulation::GetState(std::size_t cell) const
{
    if (cell >= m_states.size() || !m_states[cell])
    {
        Fail("cell ", cell, " does not exist, or has had neither Prepare nor Step");
    }
    return *m_states[cell];
}

uint64_t
Simulation::GetFrames() const
{
    return m_frames;
}

Ptr<Model>
Simulation::GetModel() const
{
    return m_model;
}

} // namespace ns3::slicing
