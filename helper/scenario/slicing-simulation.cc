// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-simulation.h"

#include "slicing-streams.h"

#include "ns3/simulator.h"
#include "ns3/slicing-builder.h"
#include "ns3/slicing-packet-cell.h"

namespace ns3::slicing
{

Simulation::Simulation(Scenario scenario,
                       const std::vector<Ptr<Agent>>& agents,
                       std::shared_ptr<FrameClock> clock)
    : m_scenario(std::move(scenario)),
      m_clock(clock ? std::move(clock) : std::make_shared<FrameClock>())
{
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
    m_clock.reset();
    for (const auto& controller : GetControllers())
    {
        controller->Dispose();
    }
    if (m_model)
    {
        m_model->Dispose();
    }
}

void
Simulation::Build(const std::vector<Ptr<Agent>>& agents)
{
    const uint32_t cells = m_scenario.layout->cells;
    if (agents.size() > 1 && agents.size() != cells)
    {
        Fail("there are ", agents.size(), " agents for ", cells, " cells");
    }
    m_model = ObjectSpec{m_scenario.model, "", {}}.Create<Model>();
    for (uint32_t cell = 0; cell < cells; ++cell)
    {
        auto controller = m_scenario.controller.Create<Controller>();
        m_driver.Add(controller);
        At(m_scenario.cell.place, [&] {
            ControlCell(*controller,
                        cell,
                        m_model->AddCell(m_scenario, m_scenario.layout->GetPosition(cell)),
                        agents.empty() ? nullptr : agents[cell % agents.size()]);
        });
        if (const auto packetCell = DynamicCast<PacketCell>(controller->GetCell());
            packetCell && !m_scenario.core->delay.IsZero())
        {
            packetCell->SetAttribute("CoreDelay", TimeValue(m_scenario.core->delay));
        }

        AddSlices(controller);
        CheckMinimums(*controller);
        controller->Validate();
    }
    m_changes.Start(m_scenario, GetControllers());
    m_model->Populate(m_scenario, GetControllers(), m_presence);
    At(m_scenario.name, [this] { m_driver.CheckQoeTargets(); });
    m_states.resize(cells);
}

void
Simulation::AddSlices(Ptr<Controller> controller)
{
    const uint32_t cell = controller->GetCellId();
    for (const auto& plan : m_scenario.slices)
    {
        const auto slice = plan.slice.Create<Slice>();
        slice->offered = IncludesCell(plan.cells, cell);
        ChangeSchedule::Equip(m_scenario, cell, controller->GetNSlices(), *slice);
        // With packets, the DemandSource applies the load, and needs no whole RBs.
        if (slice->load && slice->demand && !controller->GetCapacity().hasPackets)
        {
            slice->demand = slice->load->Scale(slice->demand);
        }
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
        sum += slice->start.IsZero() && !plan.churn && slice->offered ? slice->minRb : 0;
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
    return m_driver.GetControllers();
}

const CellState&
Simulation::Prepare(std::size_t cell)
{
    if (!m_prepared)
    {
        const Time now = Simulator::Now();
        m_presence.Advance(now);
        m_changes.Advance(now);
        for (std::size_t i = 0; i < m_states.size(); ++i)
        {
            m_states[i] = &GetControllers()[i]->Prepare();
        }
        m_prepared = true;
    }
    return GetState(cell);
}

double
Simulation::Step()
{
    return RunFrame(nullptr);
}

double
Simulation::Step(const std::vector<Allocation>& allocations)
{
    return RunFrame(&allocations);
}

double
Simulation::RunFrame(const std::vector<Allocation>* allocations)
{
    BeginFrame(allocations);
    m_clock->Run(m_states.front()->frameDuration);
    return EndFrame();
}

void
Simulation::BeginFrame(const std::vector<Allocation>* allocations)
{
    Prepare();
    m_driver.BeginFrame(allocations);
}

double
Simulation::EndFrame()
{
    m_prepared = false;
    ++m_frames;
    return m_driver.EndFrame();
}

void
Simulation::Change(const std::vector<std::string>& assignments, const std::vector<uint32_t>& cells)
{
    std::vector<slicing::Change> changes;
    for (const auto& assignment : assignments)
    {
        const auto read =
            ReadChange(m_scenario, assignment, {Time(), cells, {}, "", "", assignment});
        changes.insert(changes.end(), read.begin(), read.end());
    }
    // A call wins over what is scheduled for the same frame.
    m_changes.Advance(Simulator::Now());
    m_changes.Make(changes, Simulator::Now());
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
