// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_HISTORY_H
#define SLICING_LINK_HISTORY_H

#include "slicing-transition.h"

#include "ns3/slicing-state.h"

namespace ns3::slicing::factored
{

/// What the rest of the cell means for a link.
struct Surroundings
{
    float othersDemand; //!< the other links' mean demand in its direction, in RBs
    float othersPeak;   //!< the sum of their highest demands
    float othersUse;    //!< the RBs that they used in the last step
    float othersQueues; //!< those that would serve their backlogs within their bounds
    float othersLevel;  //!< and the RBs that were packed for them
    float shareDemand;  //!< all links' mean demand for the scarcer of processing and backhaul
    bool setsShares;    //!< the agent sets one of those, so that it is not lent with the RBs
    bool isFree;        //!< RBs that are left over are handed out
};

/// Condenses the reports of a link with queues into the states and steps that are learnt from.
class LinkHistory
{
  public:
    /// Takes the report of a frame, for which the link asked for `request` RBs.
    void Add(const CellState& state, const SliceState& slice, Direction direction, float request);

    /// \return whether the link has ever had demand
    bool IsActive() const
    {
        return m_peak > 0;
    }

    /// \return whether its SLA was missed at the end of the last step
    bool IsMissed() const
    {
        return m_missed;
    }

    /// \return the times in a row, after the first, that its SLA has broken under like options
    uint32_t GetRelapses() const
    {
        return m_relapses;
    }

    /// \return the means of the demand that a reward counts, and of its square
    std::pair<float, float> GetPaidDemand() const
    {
        return {m_paid[0].value, m_paid[1].value};
    }

    /// \return the need as of the last report, between 0 and `most` RBs
    Need GetNeed(float least, float most) const;

    LinkState Describe(const CellState& state,
                       const SliceState& slice,
                       Direction direction,
                       const Need& need,
                       const Surroundings& surroundings) const;

    /// Ends a step. \param step the one that was begun, which is filled in; null if there was none
    void EndStep(const CellState& state, const SliceState& slice, Direction direction, Step* step);

    /// \return the IP bytes that an RB per slot carries in a frame
    double GetBytesPerRb() const;

    /// \return the share of the processing that an RB per slot takes, or 0 if that is not known
    double GetProcessingPerRb() const;

    /// \return the RBs that it used in the last step
    float GetUse() const
    {
        return m_last.used / static_cast<float>(std::max(m_last.frames, 1U));
    }

    /// \return the RBs of its highest demand of late
    float GetPeak() const
    {
        return static_cast<float>(m_peak / GetEfficiency());
    }

    /// \return the most bytes that have had to wait of late
    double GetPeakBytes() const
    {
        return m_peakBytes;
    }

    void Serialize(Archive& archive);

  private:
    /// Sums over the frames of a step.
    struct Sums
    {
        void Serialize(Archive& archive);

        uint32_t frames{0};
        Cumulants cumulants;
        float quota{0};
        float used{0};
        float due{0};
        float late{0};
        float delivered{0};
        float dropped{0};
    };

    /// \return the frames that a packet can wait before it is late, discarded or crowded out
    float FindBound(const CellState& state, const SliceState& slice, Direction direction) const;

    /// \return the RBs of demand that an RB serves, with retransmissions and padding taken off
    double GetEfficiency() const;

    float m_bound{1};
    float m_delay{0};
    float m_backlog{0};
    float m_busyFrames{0}; //!< since its queue was empty
    bool m_toldBacklog{false};
    float m_peak{0};
    float m_peakBytes{0};
    Average m_mean;
    Average m_recent;
    Average m_variance; //!< of the recent demand around the mean
    Average m_packetRate;
    std::array<Average, 2> m_paid;

    // Over the frames with demand, or with RBs in use.
    Average m_demand;
    Average m_bytes;
    Average m_packets;
    Average m_served;
    Average m_used;
    Average m_grants;
    Average m_retransmissions;
    Average m_processing;
    Average m_processedRbs;

    Sums m_step;
    Sums m_last;
    uint32_t m_relapses{0};
    float m_lastOption{0};
    float m_failedOption{0};    //!< that of its last failure
    bool m_missed{false};       //!< at the end of the last step
    float m_sinceFailure{1e9F}; //!< in frames
    OptionCounts m_counts;
};

} // namespace ns3::slicing::factored

#endif // SLICING_LINK_HISTORY_H
