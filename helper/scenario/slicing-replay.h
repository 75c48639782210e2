// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REPLAY_H
#define SLICING_REPLAY_H

#include "slicing-scenario.h"

#include "ns3/slicing-controller.h"

#include <functional>

namespace ns3::slicing
{

/// Is told of each frame of each replay, both from 0. It may throw to end the search.
using SearchProgress = std::function<void(uint64_t replay, uint64_t frame, uint64_t frames)>;

/// May replace the rewards of a frame that the controllers have measured, by Controller::SetReward.
using ReplayReward = std::function<void(const std::vector<Ptr<Controller>>& controllers)>;

/// Runs a scenario again and again with the present RngRun, for a search in hindsight.
class Replayer
{
  public:
    /// \param frames those of each replay after the warm-up; 0 means the whole run
    Replayer(const Scenario& scenario,
             uint64_t frames,
             SearchProgress progress,
             ReplayReward reward);

    /**
     * Replays the scenario with one agent for all cells. No Simulation may be alive.
     * \param see is shown each cell in each frame after the warm-up
     */
    void Run(Ptr<Agent> agent, const std::function<void(const CellState&)>& see);

  private:
    const Scenario& m_scenario;
    uint64_t m_frames;
    SearchProgress m_progress;
    ReplayReward m_reward;
    uint64_t m_replays{0};
};

} // namespace ns3::slicing

#endif // SLICING_REPLAY_H
