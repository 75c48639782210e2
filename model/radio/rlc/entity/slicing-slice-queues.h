// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLICE_QUEUES_H
#define SLICING_SLICE_QUEUES_H

#include "ns3/slicing-cell-meters.h"
#include "ns3/slicing-queue-rules.h"

#include <algorithm>

namespace ns3::slicing
{

/// The gNB's memory for all downlink queues.
struct DownlinkBuffer
{
    uint64_t size; //!< 0 means no limit
    uint64_t used{0};
};

/// What the RLC entities of one slice and direction have in common.
class SliceQueues
{
  public:
    SliceQueues(SliceId id, Direction direction, CellMeters& meters, DownlinkBuffer& buffer)
        : m_id(id),
          m_direction(direction),
          m_meters(meters),
          m_statistics(meters.Get(id)),
          m_rules(*m_statistics.slice),
          m_buffer(direction == DOWNLINK && buffer.size > 0 ? &buffer : nullptr)
    {
    }

    SliceId GetSlice() const
    {
        return m_id;
    }

    Direction GetDirection() const
    {
        return m_direction;
    }

    CellMeters& GetMeters() const
    {
        return m_meters;
    }

    SliceStatistics& GetStatistics() const
    {
        return m_statistics;
    }

    const QueueRules& GetRules() const
    {
        return m_rules;
    }

    void SetBufferShare(double share)
    {
        m_limit = m_buffer ? static_cast<uint64_t>(share * static_cast<double>(m_buffer->size)) : 0;
    }

    /// Takes buffer for a packet. \return false if there is none
    bool Hold(uint32_t bytes)
    {
        if (!m_buffer)
        {
            return true;
        }
        // A slice whose share has shrunk keeps its packets, so the whole must be checked as well.
        if (m_held + bytes > m_limit || m_buffer->used + bytes > m_buffer->size)
        {
            return false;
        }
        m_buffer->used += bytes;
        m_peak = std::max(m_peak, m_held += bytes);
        return true;
    }

    void Free(uint32_t bytes)
    {
        if (m_buffer)
        {
            m_buffer->used -= bytes;
            m_held -= bytes;
        }
    }

    void ResetPeak()
    {
        m_peak = m_held;
    }

    /// \return the largest share of the buffer that it has held since ResetPeak
    double GetPeak() const
    {
        return m_buffer ? static_cast<double>(m_peak) / static_cast<double>(m_buffer->size) : 0;
    }

  private:
    SliceId m_id;
    Direction m_direction;
    CellMeters& m_meters;
    SliceStatistics& m_statistics;
    QueueRules m_rules;
    DownlinkBuffer* m_buffer; //!< null if the queues have no limit in common
    uint64_t m_limit{0};
    uint64_t m_held{0};
    uint64_t m_peak{0};
};

} // namespace ns3::slicing

#endif // SLICING_SLICE_QUEUES_H
