// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CONTROL_LINK_H
#define SLICING_CONTROL_LINK_H

#include "slicing-state.h"

#include <deque>

namespace ns3::slicing
{

/**
 * The way between a cell and an agent that is far from it, as the E2 interface to a RIC: it holds
 * the reports and the actions that are under way. The agent decides when a report arrives.
 */
class ControlLink
{
  public:
    /// A frame as the agent comes to know it.
    struct Indication
    {
        CellState before; //!< what it is decided from
        CellState after;
        std::optional<Allocation> decision; //!< the agent's, once it has been asked
    };

    ControlLink(Time reportDelay, Time actionDelay, Time frameDuration);

    /// \return the time from the start of a frame to the arrival of an action
    Time GetOffset() const
    {
        return m_offset;
    }

    /// Called once a frame, before it is decided.
    void Prepare(const CellState& state);

    /// \return the latest that has arrived; until one has, that of the first frame
    Indication& GetIndication()
    {
        return m_reports.front();
    }

    /// Called when a frame has ended. \return the frame whose end now reaches the agent, if any
    std::optional<Indication> Report(const CellState& state);

    /// Sends this frame's action.
    void Send(const Allocation& allocation);

    /// Called once a frame, at the offset. \return the action that arrives and is now in force
    const Allocation* Receive();

    /**
     * \return the action in force, without the slices that have left. Until the first arrives, the
     *         RBs are split by the slices' Weight.
     */
    Allocation GetInForce(const CellState& state) const;

  private:
    std::size_t m_reportFrames;
    std::size_t m_actionFrames;
    Time m_offset;
    std::deque<Indication> m_reports;
    std::deque<Allocation> m_actions;
    std::optional<Allocation> m_inForce;
};

} // namespace ns3::slicing

#endif // SLICING_CONTROL_LINK_H
