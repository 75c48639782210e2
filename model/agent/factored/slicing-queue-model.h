// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_QUEUE_MODEL_H
#define SLICING_QUEUE_MODEL_H

#include "slicing-numbers.h"

#include "ns3/slicing-state.h"

#include <deque>
#include <optional>

namespace ns3::slicing::factored
{

/// How late packets are for a given strain: the work ahead of them over what their bound lets be
/// served.
struct Lateness
{
    /// \return the share of the work that is late, from the RBs served in time over the work
    float GetShare(float cover) const;

    /// The same for covers that never fall, in whole groups of KNOT_GROUP.
    Row GetShare(const Row& cover) const;

    float reach;    //!< the strain at which lateness sets in
    float softness; //!< the width of that onset
};

/// What became of the packets that fell due in a frame.
struct Verdict
{
    float cover; //!< the inverse of their strain
    float own;   //!< their share of the work up to and including them
    float late;  //!< the share of them that was late
};

/// Follows how many more packets one part of an SLA lets go wrong within its window.
class ErrorBudget
{
  public:
    void Add(uint64_t bad, uint64_t all, uint32_t window);

    /**
     * Looks at the window, for Charge and IsBroken.
     * \param allowed the share of packets that may go wrong
     */
    void Assess(double allowed, uint32_t window);

    bool IsBroken() const
    {
        return m_broken;
    }

    /// \return the frames of missed SLA that are to be expected from so many more bad packets
    Row Charge(const Row& packets) const;

    void Serialize(Archive& archive);

  private:
    std::deque<std::pair<uint64_t, uint64_t>> m_frames; //!< bad and all, the latest first
    uint64_t m_bad{0};
    uint64_t m_all{0};

    bool m_broken{false};
    float m_left{1};
    float m_atStake{1};
};

/// A link's queue as a fluid, in RBs per slot held for one frame, rebuilt from its reports.
class QueueModel
{
  public:
    /// Work that waits, and the frames for which it has.
    struct Waiting
    {
        float work; //!< with all that is ahead of it
        float age;
    };

    /// \param service the work that the link could have had served in the frame
    std::optional<Verdict> Add(const CellState& state,
                               const SliceState& slice,
                               Direction direction,
                               double service);

    /**
     * \param deadline in frames
     * \return of the work that can still meet it, that which needs the highest rate to
     */
    std::optional<Waiting> GetMostUrgent(float deadline, float reach) const;

    /**
     * \param deadline in frames
     * \return of a frame's demand, the work that a packet finds ahead of it within its deadline
     */
    double GetBunch(double demand, double deadline) const;

    /// \return the work that an RB does, retransmissions and padding taken off
    double GetEfficiency() const;
    double GetBytesPerWork() const;
    double GetPacketsPerWork() const;

    void Serialize(Archive& archive);

    double backlog{0};
    ErrorBudget late;
    ErrorBudget lost;

  private:
    struct Cohort
    {
        void Serialize(Archive& archive);

        double demand;
        double work;    //!< with the backlog that it found
        double service; //!< in the frame in which it came
    };

    std::deque<Cohort> m_cohorts; //!< the latest first
    Average m_work;
    Average m_bytes;
    Average m_packets;
    Average m_served;
    Average m_used;
};

/// \return the frames after which a slice's packets are dropped, or infinity
float DiscardFrames(const CellState& state, const Slice& slice);

/// \return the frames within which a slice's packets must be served to be in time
float BoundFrames(const CellState& state, const SliceState& slice);

} // namespace ns3::slicing::factored

#endif // SLICING_QUEUE_MODEL_H
