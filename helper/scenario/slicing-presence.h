// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PRESENCE_H
#define SLICING_PRESENCE_H

#include "slicing-sections.h"

#include "ns3/slicing-random.h"
#include "ns3/slicing-source.h"

#include <deque>
#include <functional>
#include <queue>

namespace ns3::slicing
{

/// Follows things that come and go, by schedule and by chance, at a cost per change.
class Presence
{
  public:
    /**
     * Adds a thing that is absent until the first Advance, at the least.
     * \param stop 0 for never
     * \param churn null for a thing that stays from its start to its stop
     * \param change is told whether the thing is now present
     */
    void Add(Time start,
             Time stop,
             Ptr<const Churn> churn,
             int64_t stream,
             std::function<void(bool)> change);

    /// As Add, for a thing that does not wait for Advance: each change is an event at its own time.
    void Schedule(Time start,
                  Time stop,
                  Ptr<const Churn> churn,
                  int64_t stream,
                  std::function<void(bool)> change);

    /// Reports each added thing whose presence at this time differs from that at the last call.
    void Advance(Time now);

  private:
    struct Thing
    {
        Thing(Time stop, Ptr<const Churn> churn, int64_t stream, std::function<void(bool)> change);

        /// Makes the change that is due now, and schedules the next.
        void Fire();

        /// \return the time of its next change
        Nanos Pass(Nanos time);

        Nanos stop;
        Ptr<const Churn> churn;
        Random random;
        std::function<void(bool)> change;
        bool started{false};
        bool present{false};
    };

    using Change = std::pair<Nanos, std::size_t>;

    std::deque<Thing> m_scheduled;
    std::vector<Thing> m_things;
    std::priority_queue<Change, std::vector<Change>, std::greater<>> m_changes;
};

} // namespace ns3::slicing

#endif // SLICING_PRESENCE_H
