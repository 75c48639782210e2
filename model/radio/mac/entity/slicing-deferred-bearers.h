// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DEFERRED_BEARERS_H
#define SLICING_DEFERRED_BEARERS_H

#include "slicing-bearer.h"

#include <algorithm>

namespace ns3::slicing
{

/**
 * The part of a long backlog that ranks too low to be served before the next channel reports, and
 * so is not visited in each slot. It needs a scheduler that keeps the order of waiting UEs: then
 * the best of them stands for all.
 */
class DeferredBearers
{
  public:
    /// \return them in the order of the backlog
    const std::vector<Bearer*>& Get() const
    {
        return m_bearers;
    }

    /// \return null if there are none
    const Bearer* GetBest() const
    {
        return m_best;
    }

    /// \return whether their order may have changed
    bool IsDue(Nanos now) const
    {
        return now >= m_until;
    }

    /// \param isBest it ranks above those added so far
    void Add(Bearer& bearer, bool isBest)
    {
        m_bearers.push_back(&bearer);
        m_until = std::min(m_until, bearer.link.GetNextReport());
        m_best = isBest ? &bearer : m_best;
    }

    /// Puts them back in their places.
    void Recall(std::vector<Bearer*>& backlog)
    {
        if (!m_best)
        {
            return;
        }
        auto isEarlier = [](const Bearer* a, const Bearer* b) { return a->listing < b->listing; };
        const auto middle = m_bearers.insert(m_bearers.end(), backlog.begin(), backlog.end());
        std::inplace_merge(m_bearers.begin(), middle, m_bearers.end(), isEarlier);
        backlog.swap(m_bearers);
        m_bearers.clear();
        m_best = nullptr;
        m_until = NEVER;
    }

  private:
    Nanos m_until{NEVER};
    const Bearer* m_best{nullptr};
    std::vector<Bearer*> m_bearers;
};

} // namespace ns3::slicing

#endif // SLICING_DEFERRED_BEARERS_H
