// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-environment.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-agent-files.h"
#include "ns3/slicing-gnb-models.h"
#include "ns3/slicing-scenario-agents.h"

#include <algorithm>

namespace ns3::slicing
{

Environment::Environment(EnvironmentOptions options)
    : m_options(std::move(options)),
      m_scenario(Load({}))
{
    Simulation trial(m_scenario);
    Controller& controller = *trial.GetControllers().front();
    m_shape = Measure(m_scenario, controller);
    m_frameDuration = controller.GetCell()->GetFrameDuration();
    if (m_shape.rows < m_scenario.slices.size())
    {
        Fail("max_slices is ",
             m_shape.rows,
             ", but must be from ",
             m_scenario.slices.size(),
             ", the number of slices in ",
             m_scenario.name,
             ", to ",
             MAX_SLICES);
    }
    CheckFixedSlices(m_scenario, controller);
    trial.Prepare();
    m_actions.emplace(m_options, m_shape, controller);
    m_values.emplace(m_options.fields, m_shape);
}

Environment::~Environment()
{
    Close();
}

Scenario
Environment::Load(const std::vector<std::string>& overrides) const
{
    auto all = m_options.overrides;
    all.insert(all.end(), overrides.begin(), overrides.end());
    Scenario scenario = LoadScenario(m_options.scenario, all, m_options.data);
    scenario.takesCalls = true;
    return scenario;
}

ScenarioShape
Environment::Measure(const Scenario& scenario, const Controller& controller) const
{
    const auto slices = static_cast<uint32_t>(scenario.slices.size());
    ScenarioShape shape{{},
                        scenario.layout->cells,
                        m_options.maxSlices > 0 ? m_options.maxSlices : slices,
                        scenario.run->frames,
                        controller.GetCell()->GetFrameDuration().GetSeconds(),
                        {},
                        {},
                        controller.GetCapacity().rb[DOWNLINK]};
    for (SliceId id = 0; id < slices; ++id)
    {
        shape.sliceNames.push_back(controller.GetSlice(id)->name);
    }
    for (uint32_t cell = 0; controller.GetCapacity().hasPackets && cell < shape.cells; ++cell)
    {
        for (SliceId id = 0; id < slices; ++id)
        {
            for (const auto& group : scenario.slices[id].groups)
            {
                const uint32_t count = IncludesCell(group.cells, cell) ? group.ues->count : 0;
                shape.ueCells.insert(shape.ueCells.end(), count, cell);
                shape.ueSlices.insert(shape.ueSlices.end(), count, id);
            }
        }
    }
    return shape;
}

void
Environment::CheckFixedSlices(const Scenario& scenario, const Controller& controller) const
{
    const auto& parts = m_options.parts;
    const bool discrete = std::find(parts.begin(), parts.end(), "discrete") != parts.end();
    for (SliceId id = 0; discrete && id < scenario.slices.size(); ++id)
    {
        const auto slice = controller.GetSlice(id);
        const auto& plan = scenario.slices[id];
        if (plan.churn || !plan.cells.empty() || !slice->start.IsZero() || !slice->stop.IsZero())
        {
            Fail("discrete actions need a fixed set of slices, but '",
                 slice->name,
                 "' comes or goes; use actions=\"shares\"");
        }
    }
}

bool
Environment::SharesProcess() const
{
    // The other models install FlowMonitor on all of ns-3's nodes.
    return m_scenario.model == FrameModel::GetTypeId() ||
           m_scenario.model == SlotModel::GetTypeId();
}

void
Environment::Bind(std::vector<MemberArrays> members, OwnReward reward)
{
    m_ownReward = std::move(reward);
    m_members = std::move(members);
    m_agents.resize(m_members.size());
    for (const auto& arrays : m_members)
    {
        const Episode trial(GetFormat(), m_scenario, {}, {}, {}, arrays);
    }
}

void
Environment::Reset(const std::vector<EpisodeStart>& starts)
{
    Close();
    try
    {
        Start(starts);
    }
    catch (...)
    {
        Close();
        throw;
    }
}

std::vector<Ptr<Agent>>
Environment::MakeAgents(const Scenario& scenario,
                        std::vector<std::string> overrides,
                        std::size_t member) const
{
    if (!m_ownReward)
    {
        return CreateAgents(scenario, m_options.load);
    }
    if (m_values->NeedsUeReports())
    {
        overrides.emplace_back("Cell.UeReports=true");
    }
    auto pay = [&](const std::vector<Ptr<Controller>>& controllers) {
        std::vector<const CellState*> states;
        states.reserve(controllers.size());
        for (const auto& controller : controllers)
        {
            states.push_back(&controller->Measure());
        }
        m_values->Fill(states, m_members[member].values);
        m_ownReward(member);
        PaySlices(controllers, m_shape.rows, m_members[member]);
    };
    return CreateAgents(Load(overrides), m_options.load, {}, pay);
}

void
Environment::Start(const std::vector<EpisodeStart>& starts)
{
    std::map<std::vector<std::string>, Scenario> changed;
    auto scenarioOf = [&](const EpisodeStart& start) -> const Scenario& {
        if (!start.overrides.empty() && changed.count(start.overrides) == 0)
        {
            changed.emplace(start.overrides, Load(start.overrides));
        }
        return start.overrides.empty() ? m_scenario : changed.at(start.overrides);
    };
    // These come first, since they may need the simulator for themselves.
    for (std::size_t i = 0; i < m_members.size(); ++i)
    {
        const Scenario& scenario = scenarioOf(starts.at(i));
        RngSeedManager::SetRun(starts[i].run);
        if (!starts[i].overrides.empty())
        {
            const Simulation trial(scenario);
            const Controller& controller = *trial.GetControllers().front();
            if (!(Measure(scenario, controller) == m_shape) || scenario.model != m_scenario.model ||
                scenario.agentName != m_scenario.agentName)
            {
                Fail("the settings of reset() must keep the model, the agent, the frames, and the "
                     "cells with their RBs, slices and UEs; make another environment for those");
            }
            CheckFixedSlices(scenario, controller);
        }
        const bool searches = IsFoundByReplays(scenario.agent.type) && m_options.load.empty();
        if (m_options.hasAgent && (m_agents[i].empty() || searches))
        {
            m_agents[i] = MakeAgents(scenario, starts[i].overrides, i);
        }
    }
    m_clock = std::make_shared<FrameClock>();
    m_thread = std::this_thread::get_id();
    for (std::size_t i = 0; i < m_members.size(); ++i)
    {
        RngSeedManager::SetRun(starts[i].run);
        m_episodes.push_back(std::make_unique<Episode>(GetFormat(),
                                                       scenarioOf(starts[i]),
                                                       starts[i],
                                                       m_agents[i],
                                                       m_clock,
                                                       m_members[i]));
    }
}

void
Environment::Close()
{
    m_clock.reset();
    m_episodes.clear();
}

void
Environment::CheckStep(uint32_t command) const
{
    if (m_episodes.empty() || m_episodes.front()->GetSimulation().GetFrames() >= m_shape.frames)
    {
        Fail("no episode is under way; call reset() first");
    }
    if (m_thread != std::this_thread::get_id())
    {
        Fail("ns-3 runs an episode on one thread; call step() on the thread that called reset()");
    }
    if ((command & BEGIN) && !(command & WITH_ACTIONS) && !m_options.hasAgent)
    {
        Fail("there is no action, and no built-in agent to choose one; name it as agent=");
    }
}

void
Environment::Step(uint32_t command)
{
    try
    {
        if (command & BEGIN)
        {
            for (const auto& episode : m_episodes)
            {
                episode->Begin(command & WITH_ACTIONS);
            }
            m_clock->Run(m_frameDuration);
        }
        const auto payment = command & BEGIN    ? Episode::SCENARIO
                             : command & UNPAID ? Episode::NONE
                                                : Episode::CALLER;
        for (const auto& episode : m_episodes)
        {
            command& CONCLUDE ? episode->Conclude(payment) : episode->Measure();
        }
    }
    catch (...)
    {
        Close();
        throw;
    }
}

void
Environment::Act()
{
    CheckStep(BEGIN);
    for (const auto& episode : m_episodes)
    {
        episode->Act();
    }
}

void
Environment::Change(const std::vector<std::string>& assignments, const std::vector<uint32_t>& cells)
{
    CheckStep(0);
    for (const auto& episode : m_episodes)
    {
        episode->GetSimulation().Change(assignments, cells);
    }
}

void
Environment::Save(const std::string& file)
{
    if (m_agents.front().empty())
    {
        Fail("there is no built-in agent to save; name one as agent=, and call reset()");
    }
    AgentSaver(file, m_agents.front().size(), true, m_options.load).Save(m_agents.front());
}

} // namespace ns3::slicing
