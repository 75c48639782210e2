// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-episode.h"

#include "ns3/boolean.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-describe-run.h"
#include "ns3/slicing-observation.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::slicing
{

namespace
{

/// They plan by the formula of the scenario's reward.
const std::set<std::string> AGENTS_THAT_KNOW_THE_REWARD{"optimal", "forecast"};

/// \return whether decoding would overwrite all that an allocation holds, which spares making one
bool
IsReusable(const Allocation& allocation, const CellState& state)
{
    return allocation.GetAdmissions().empty() &&
           std::equal(allocation.begin(),
                      allocation.end(),
                      state.slices.begin(),
                      state.slices.end(),
                      [](const auto& request, const auto& s) { return request.first == s.id; });
}

} // namespace

void
PaySlices(const std::vector<Ptr<Controller>>& controllers,
          uint32_t rows,
          const MemberArrays& arrays)
{
    double active = 0;
    for (const auto& controller : controllers)
    {
        active += static_cast<double>(controller->Measure().slices.size());
    }
    for (const auto& controller : controllers)
    {
        const double* own = arrays.sliceRewards + std::size_t{controller->GetCellId()} * rows;
        for (const auto& s : controller->Measure().slices)
        {
            controller->SetReward(
                s.id,
                {std::isnan(*arrays.reward) ? own[s.id] : *arrays.reward / active});
        }
    }
}

Episode::Episode(const Format& format,
                 const Scenario& scenario,
                 const EpisodeStart& start,
                 const std::vector<Ptr<Agent>>& agents,
                 std::shared_ptr<FrameClock> clock,
                 const MemberArrays& arrays)
    : m_format(format),
      m_arrays(arrays),
      m_run(start.run),
      m_warmUp(scenario.run->warmUpFrames),
      m_hasAgents(!agents.empty()),
      m_simulation(scenario, agents, std::move(clock)),
      m_controllers(m_simulation.GetControllers()),
      m_received(m_controllers.size()),
      m_allocations(m_controllers.size())
{
    for (const auto& controller : m_controllers)
    {
        if (format.values.NeedsUeReports())
        {
            controller->GetCell()->SetAttributeFailSafe("UeReports", BooleanValue(true));
        }
        m_states.push_back(&m_simulation.Prepare(m_states.size()));
    }
    format.values.Fill(m_states, arrays.values);
    Observe();
    if (start.out.empty())
    {
        return;
    }

    m_recorder = std::make_unique<Recorder>(start.out, start.overwrite);
    ConfigureRecorder(*m_recorder, *scenario.run);
    m_description = DescribeRun(scenario, m_hasAgents ? agents.front() : nullptr);
    m_description.dataFiles = ListDataFiles(scenario, format.options.load);
    if (!format.options.load.empty())
    {
        m_description.flags = {"--load=" + format.options.load};
    }
    m_name = start.name;
    if (format.options.ownReward)
    {
        m_description.notes.emplace_back("the reward is a function in Python");
        if (m_hasAgents && AGENTS_THAT_KNOW_THE_REWARD.count(scenario.agentName) > 0)
        {
            m_description.notes.push_back(scenario.agentName + " plans by the scenario's reward");
        }
    }
}

uint64_t
Episode::GetReportFrames() const
{
    TimeValue delay;
    m_controllers.front()->GetAttribute("ReportDelay", delay);
    return Div(delay.Get(), m_controllers.front()->GetCell()->GetFrameDuration());
}

void
Episode::UseRun() const
{
    RngSeedManager::SetRun(m_run);
}

void
Episode::Act()
{
    UseRun();
    for (std::size_t cell = 0; cell < m_controllers.size(); ++cell)
    {
        m_format.actions.Encode(m_controllers[cell]->Decide(), *m_received[cell], m_arrays.action);
    }
}

void
Episode::Begin(bool withAction)
{
    const uint64_t frame = m_simulation.GetFrames();
    if (frame == 0)
    {
        UseRun();
    }
    if (m_recorder && frame == m_warmUp)
    {
        for (const auto& controller : m_controllers)
        {
            m_recorder->Attach(controller);
        }
        m_recordedSince = std::chrono::steady_clock::now();
    }
    if (!withAction)
    {
        m_simulation.BeginFrame();
        return;
    }
    m_tookActions = true;
    const bool needsAgent = m_hasAgents && !m_format.actions.SetsQuotas();
    for (std::size_t cell = 0; cell < m_controllers.size(); ++cell)
    {
        Allocation& allocation = m_allocations[cell];
        if (needsAgent || !IsReusable(allocation, *m_received[cell]))
        {
            allocation = needsAgent ? m_controllers[cell]->Decide() : Allocation();
        }
        m_format.actions.Decode(m_arrays.action, *m_received[cell], allocation);
    }
    m_simulation.BeginFrame(&m_allocations);
}

void
Episode::Measure()
{
    for (const auto& controller : m_controllers)
    {
        controller->Measure();
    }
    m_format.values.Fill(m_states, m_arrays.values);
}

void
Episode::Conclude(Payment payment)
{
    if (payment != SCENARIO)
    {
        if (payment == NONE)
        {
            *m_arrays.reward = 0;
            m_unpaidFrames += m_simulation.GetFrames() >= m_warmUp;
        }
        PaySlices(m_controllers, m_format.shape.rows, m_arrays);
    }
    const double total = m_simulation.EndFrame();
    if (payment != CALLER || std::isnan(*m_arrays.reward))
    {
        *m_arrays.reward = total;
    }
    std::fill_n(m_arrays.sliceRewards, m_states.size() * m_format.shape.rows, 0);
    for (const CellState* state : m_states)
    {
        for (const auto& s : state->slices)
        {
            m_arrays.sliceRewards[state->cell * m_format.shape.rows + s.id] = s.reward.Total();
        }
    }
    m_format.values.Fill(m_states, m_arrays.values);
    if (m_recorder && m_simulation.GetFrames() == m_format.shape.frames)
    {
        Finish();
    }
    Observe();
}

void
Episode::Observe()
{
    m_simulation.Prepare();
    const std::size_t width = m_format.shape.rows * GetObservationColumns().size();
    for (std::size_t cell = 0; cell < m_controllers.size(); ++cell)
    {
        m_received[cell] = &m_controllers[cell]->GetReceivedState();
        if (!m_format.options.ownObservation)
        {
            EncodeObservation(*m_received[cell],
                              m_format.shape.rows,
                              m_arrays.observation + cell * width);
        }
    }
    m_format.values.FillAsking(m_received, m_arrays.values);
    if (m_format.options.ownObservation)
    {
        m_format.values.Fill(m_received, m_arrays.seen);
        m_format.values.FillAsking(m_received, m_arrays.seen);
    }
}

void
Episode::Finish()
{
    UseRun();
    m_description.wallSeconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - m_recordedSince).count();
    if (m_tookActions)
    {
        m_description.agent = "python";
        m_description.agentAttributes.clear();
    }
    if (!m_name.empty())
    {
        m_description.agent = m_name;
    }
    if (m_unpaidFrames > 0)
    {
        m_description.notes.push_back("the reward function failed in " +
                                      std::to_string(m_unpaidFrames) + " frames, which count as 0");
    }
    m_recorder->Finish(m_description, m_simulation.GetModel()->GetFlowMonitorXml());
    m_recorder.reset();
}

} // namespace ns3::slicing
