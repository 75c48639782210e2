// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLICE_QUEUES_H
#define SLICING_SLICE_QUEUES_H

#include "ns3/slicing-cell-meters.h"
#include "ns3/slicing-queue-rules.h"

#include <algorithm>
#include <deque>

namespace ns3::slicing
{

class RlcEntity;

/// What the queues of all slices of a cell have in common.
struct CellQueues
{
    CellMeters& meters;
    bool hasHeaders;
    uint32_t attempts;   //!< of a PDU in acknowledged mode
    uint64_t bufferSize; //!< of the downlink; 0 means no limit
    uint64_t bufferUsed{0};
    Nanos nextExpiry{NEVER}; //!< no packet expires sooner
};

/// The bytes that MAC, RLC and PDCP put in front of an IP packet.
struct Headers
{
    uint32_t sdu{0};     //!< of a whole packet or its first segment, with a short length field
    uint32_t segment{0}; //!< of a later segment
    uint32_t longestShort{
        UINT32_MAX}; //!< beyond this packet size, the length field takes a byte more

    /// \return the size of a packet with its headers
    uint32_t Add(uint32_t bytes) const
    {
        return bytes + sdu + (bytes > longestShort);
    }
};

/// What the RLC entities of one slice and direction have in common.
class SliceQueues
{
  public:
    SliceQueues(SliceId id, Direction direction, CellQueues& cell);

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
        return m_cell.meters;
    }

    SliceStatistics& GetStatistics() const
    {
        return m_statistics;
    }

    const QueueRules& GetRules() const
    {
        return m_rules;
    }

    const Headers& GetHeaders() const
    {
        return m_headers;
    }

    /// \return how often a PDU may be handed to HARQ: once in unacknowledged mode
    uint32_t GetAttempts() const
    {
        return m_attempts;
    }

    void SetBufferShare(double share);

    /// Takes buffer for a packet. \return false if there is none
    bool Hold(uint32_t bytes)
    {
        if (!m_sharesBuffer)
        {
            return true;
        }
        // A slice whose share has shrunk keeps its packets, so the whole must be checked as well.
        if (m_held + bytes > m_limit || m_cell.bufferUsed + bytes > m_cell.bufferSize)
        {
            return false;
        }
        m_cell.bufferUsed += bytes;
        m_peak = std::max(m_peak, m_held += bytes);
        return true;
    }

    void Free(uint32_t bytes)
    {
        if (m_sharesBuffer)
        {
            m_cell.bufferUsed -= bytes;
            m_held -= bytes;
        }
    }

    /// \return the largest share of the buffer that it has held since the last call
    double TakePeak();

    void StartDiscardTimer(RlcEntity& entity, Nanos expiry);
    void StopDiscardTimers(const RlcEntity& entity);

    /// Runs the timers up to and including a time. \return when the next runs out
    Nanos Discard(Nanos until);

  private:
    struct DiscardTimer
    {
        Nanos expiry;
        RlcEntity* entity;
    };

    SliceId m_id;
    Direction m_direction;
    bool m_sharesBuffer;
    CellQueues& m_cell;
    SliceStatistics& m_statistics;
    QueueRules m_rules;
    Headers m_headers;
    uint32_t m_attempts;
    uint64_t m_limit{0};
    uint64_t m_held{0};
    uint64_t m_peak{0};
    std::deque<DiscardTimer> m_timers; //!< in order of expiry
};

} // namespace ns3::slicing

#endif // SLICING_SLICE_QUEUES_H
