// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RLC_H
#define SLICING_RLC_H

#include "slicing-slice-queues.h"

namespace ns3::slicing
{

/// The RLC layer of a cell: the queues of each slice, their buffer and their discard timers.
class Rlc
{
  public:
    explicit Rlc(const CellQueues& cell);

    void AddSlice(SliceId id);

    SliceQueues& GetQueues(SliceId id, Direction direction)
    {
        return m_queues[direction][id];
    }

    /// Takes the slices' shares of the buffer.
    void Allocate(const CellState& state);

    /// Reports the use of the buffer.
    void EndFrame(CellState& state);

    /// \return a time before which no packet expires
    Nanos GetNextExpiry() const
    {
        return m_cell.nextExpiry;
    }

    /**
     * Drops the packets that expire up to and including a time, each at its own time. Call it
     * before each arrival and slot; further calls change no packet's fate.
     */
    void Discard(Nanos until)
    {
        if (m_cell.nextExpiry <= until)
        {
            RunTimers(until);
        }
    }

  private:
    void RunTimers(Nanos until);

    CellQueues m_cell;
    PerDirection<std::deque<SliceQueues>> m_queues;
    std::vector<SliceQueues*> m_discarding; //!< those with a DiscardTime
};

} // namespace ns3::slicing

#endif // SLICING_RLC_H
