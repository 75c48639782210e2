// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DEADLINES_H
#define SLICING_DEADLINES_H

#include "ns3/slicing-types.h"

#include <algorithm>
#include <vector>

namespace ns3::slicing
{

/**
 * Holds the packets of one slice and direction to their delay bound L, at a fixed cost for each.
 *
 * Packets are counted by the frame in which they fall due, and are kept for the whole frames that
 * fit in another L. So how long a packet counts depends on its arrival alone, never on its fate. A
 * packet keeps the budget under which it arrived.
 */
class Deadlines
{
  public:
    /// A bound of more frames is kept in steps of several frames, so that memory is bounded.
    static constexpr Nanos MAX_STEPS = 1024;

    /// What a packet may take.
    struct Budget
    {
        Nanos bound;
        Nanos core; //!< the part of it that is spent outside the cell
    };

    /// Where the packets stand at the end of a frame.
    struct Verdict
    {
        uint64_t due{0};  //!< those whose bound ran out in the frame
        uint64_t late{0}; //!< of those, the ones that were not delivered in time

        uint64_t judged{0};     //!< those that are kept, and are delivered, dropped or overdue
        double satisfaction{1}; //!< of those, the share in time
        double cappedDelay{0};  //!< their mean delay in seconds: at most 2L, and 2L if undelivered

        uint64_t freshBytes{0}; //!< under way, and not yet due
    };

    Deadlines(Budget budget, Nanos frameLength);

    /// Takes the budget of the packets that arrive from the coming frame on.
    void SetBudget(Budget budget, Nanos frameStart);

    void BeginFrame(Nanos start);

    const Budget& GetBudget(Nanos arrival) const
    {
        return arrival >= m_since ? m_budget : GetEarlierBudget(arrival);
    }

    void Offer(Nanos arrival, uint32_t bytes)
    {
        ++m_underWay;
        Note(m_offered, arrival, bytes);
    }

    /// \param delay the core's included
    void Deliver(Nanos arrival, uint32_t bytes, Nanos delay)
    {
        --m_underWay;
        Note(m_delivered, arrival, bytes);
        m_delivered.inTime += delay <= m_delivered.bound;
        m_delivered.delaySum += static_cast<uint64_t>(std::min(delay, 2 * m_delivered.bound));
    }

    /// \param excused it is as if the packet had never come
    void Drop(Nanos arrival, uint32_t bytes, bool excused);

    Verdict EndFrame();

  private:
    /// The packets that fall due in one step.
    struct Cohort
    {
        uint64_t packets{0};
        uint64_t fresh{0}; //!< under way, and not yet due
        uint64_t freshBytes{0};
        uint64_t delivered{0};
        uint64_t inTime{0};
        uint64_t delaySum{0}; //!< of the delivered
    };

    /// Packets of one cohort and budget, offered or delivered in a row, that are yet to be counted.
    struct Batch
    {
        Nanos from{0}; //!< the arrivals that it takes
        Nanos until{0};
        Nanos bound{0};
        int64_t step{0};
        uint64_t packets{0};
        uint64_t bytes{0};
        uint64_t inTime{0};
        uint64_t delaySum{0};
    };

    void Note(Batch& batch, Nanos arrival, uint32_t bytes)
    {
        if (arrival < batch.from || arrival >= batch.until)
        {
            Renew(batch, arrival);
        }
        ++batch.packets;
        batch.bytes += bytes;
    }

    /// \return an empty batch that takes this arrival
    Batch Locate(Nanos arrival) const;
    /// Counts a batch, and begins one that takes this arrival.
    void Renew(Batch& batch, Nanos arrival);
    /// Counts a batch, which then takes no arrival.
    void Close(Batch& batch);
    /// Calls change(cohort, not yet due) on a step's cohort and on the sum, if it is still kept.
    template <typename Change>
    void Count(int64_t step, Change change);

    Cohort& At(int64_t step)
    {
        return m_cohorts[static_cast<std::size_t>(step) & (m_cohorts.size() - 1)];
    }

    const Budget& GetEarlierBudget(Nanos arrival) const;
    /// Makes the ring long enough for the present bound.
    void Reserve();
    /// Lets the present step's packets fall due, in a verdict.
    void FallDue(Verdict& verdict);
    void Expire();

    Budget m_budget;
    Nanos m_since{INT64_MIN};                        //!< the first arrival under m_budget
    std::vector<std::pair<Nanos, Budget>> m_earlier; //!< likewise, the oldest first
    uint64_t m_underWay{0};
    Batch m_offered;
    Batch m_delivered;

    Nanos m_frameLength;
    Nanos m_stepLength;
    Nanos m_stepStart{0};
    int64_t m_phase{0};     //!< the frames of the present step that have ended
    int64_t m_step{0};      //!< the present one
    int64_t m_oldest{0};    //!< the first that is kept
    int64_t m_stepsKept{0}; //!< after that in which they fell due

    std::vector<Cohort> m_cohorts; //!< a ring whose size is a power of 2
    Cohort m_kept;                 //!< their sum
};

} // namespace ns3::slicing

#endif // SLICING_DEADLINES_H
