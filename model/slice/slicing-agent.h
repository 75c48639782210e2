// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_AGENT_H
#define SLICING_AGENT_H

#include "slicing-state.h"

#include "ns3/slicing-random.h"

#include <string>

namespace ns3::slicing
{

/**
 * Allocates a cell's resources, frame by frame. A subclass needs only Decide.
 *
 * One agent may serve several cells, told apart by CellState::cell, and may outlive a simulation:
 * frame 0 begins a new episode.
 */
class Agent : public Object
{
  public:
    static TypeId GetTypeId();
    Agent();

    /// \param state the reports up to the last frame, for the slices of the frame that now begins
    virtual Allocation Decide(const CellState& state) = 0;

    /**
     * Called when the frame has ended, also on a frozen agent, which may still need the history.
     * \param state the same slices as in Decide, with their quota, report and reward
     */
    virtual void Observe(const CellState& state);

    /// \return the name by which messages call this agent
    std::string GetName() const;

    /// \return false if the agent is frozen: it must then neither learn nor explore
    bool IsLearning() const
    {
        return m_learning;
    }

    /// Seeds the agent's generator from a stream. \return the number of streams used
    int64_t AssignStreams(int64_t stream);

  protected:
    Random m_random; //!< the only source of chance for an agent

  private:
    bool m_learning{};
};

} // namespace ns3::slicing

#endif // SLICING_AGENT_H
