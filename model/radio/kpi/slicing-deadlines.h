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
    };

    Deadlines(Budget budget, Nanos frameLength);

    /// Takes the budget of the packets that arrive from the coming frame on.
    void SetBudget(Budget budget, Nanos frameStart);

    void BeginFrame(Nanos start)
    {
        m_stepStart = start - m_phase * m_frameLength;
    }

    const Budget& GetBudget(Nanos arrival) const
    {
        return arrival >= m_since ? m_budget : GetEarlierBudget(arrival);
    }

    void Offer(Nanos arrival, uint32_t bytes)
    {
        ++m_underWay;
        Count(arrival, [bytes](Cohort& cohort, bool fresh) {
            ++cohort.packets;
            cohort.fresh += fresh;
            cohort.freshBytes += fresh ? bytes : 0;
        });
    }

    /// \param delay the core's included
    void Deliver(Nanos arrival, uint32_t bytes, Nanos delay)
    {
        --m_underWay;
        const Nanos bound = GetBudget(arrival).bound;
        Count(arrival, [=](Cohort& cohort, bool fresh) {
            cohort.Settle(bytes, fresh);
            ++cohort.delivered;
            cohort.inTime += delay <= bound;
            cohort.delaySum += static_cast<uint64_t>(std::min(delay, 2 * bound));
        });
    }

    /// \param excused it is as if the packet had never come
    void Drop(Nanos arrival, uint32_t bytes, bool excused);

    Verdict EndFrame();

    /// \return the bytes under way that are not yet due
    uint64_t GetFreshBytes() const
    {
        return m_kept.freshBytes;
    }

  private:
    /// The packets that fall due in one step.
    struct Cohort
    {
        void Settle(uint32_t bytes, bool isFresh)
        {
            fresh -= isFresh;
            freshBytes -= isFresh ? bytes : 0;
        }

        uint64_t packets{0};
        uint64_t fresh{0}; //!< under way, and not yet due
        uint64_t freshBytes{0};
        uint64_t delivered{0};
        uint64_t inTime{0};
        uint64_t delaySum{0}; //!< of the delivered
    };

    /// Calls change(cohort, not yet due) on a packet's cohort and on the sum, if it is still kept.
    template <typename Change>
    void Count(Nanos arrival, Change change)
    {
        const Budget& budget = GetBudget(arrival);
        const Nanos ahead = arrival + std::max<Nanos>(0, budget.bound - budget.core) - m_stepStart;
        const int64_t step = m_step + (ahead < 0 ? ahead - m_stepLength + 1 : ahead) / m_stepLength;
        if (step >= m_oldest)
        {
            change(At(step), ahead >= 0);
            change(m_kept, ahead >= 0);
        }
    }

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
