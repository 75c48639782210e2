// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RLC_H
#define SLICING_RLC_H

#include "slicing-slice-queues.h"

#include <deque>

namespace ns3::slicing
{

/// The RLC layer of a cell: the queues of each slice, and the buffer that they share.
class Rlc
{
  public:
    /// \param bufferBytes the memory for all downlink queues; 0 means no limit
    Rlc(CellMeters& meters, uint64_t bufferBytes);

    void AddSlice(SliceId id);

    SliceQueues& GetQueues(SliceId id, Direction direction)
    {
        return m_queues[direction][id];
    }

    /// Takes the slices' shares of the buffer.
    void Allocate(const CellState& state);

    /// Reports the use of the buffer.
    void EndFrame(CellState& state);

  private:
    CellMeters& m_meters;
    DownlinkBuffer m_buffer;
    PerDirection<std::deque<SliceQueues>> m_queues;
};

} // namespace ns3::slicing

#endif // SLICING_RLC_H
