// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-replay.h"

#include "slicing-simulation.h"

namespace ns3::slicing
{

Replayer::Replayer(const Scenario& scenario,
                   uint64_t frames,
                   SearchProgress progress,
                   ReplayReward reward)
    : m_scenario(scenario),
      m_frames(frames > 0 ? std::min(scenario.run->warmUpFrames + frames, scenario.run->frames)
                          : scenario.run->frames),
      m_progress(std::move(progress)),
      m_reward(std::move(reward))
{
}

void
Replayer::Run(Ptr<Agent> agent, const std::function<void(const CellState&)>& see)
{
    auto owner = std::make_shared<FrameClock>();
    FrameClock& clock = *owner;
    Simulation simulation(m_scenario, {agent}, std::move(owner));
    for (uint64_t frame = 0; frame < m_frames; ++frame)
    {
        if (m_progress)
        {
            m_progress(m_replays, frame, m_frames);
        }
        simulation.BeginFrame();
        clock.Run(simulation.GetState().frameDuration);
        if (m_reward)
        {
            m_reward(simulation.GetControllers());
        }
        simulation.EndFrame();
        for (std::size_t cell = 0;
             frame >= m_scenario.run->warmUpFrames && cell < m_scenario.layout->cells;
             ++cell)
        {
            see(simulation.GetState(cell));
        }
    }
    ++m_replays;
}

} // namespace ns3::slicing
