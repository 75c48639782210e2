// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-presence.h"

#include "ns3/slicing-seed.h"

#include <cmath>

namespace ns3::slicing
{

void
Presence::Add(Time start,
              Time stop,
              Ptr<const Churn> churn,
              int64_t stream,
              std::function<void(bool)> change)
{
    m_changes.emplace(start.GetNanoSeconds(), m_things.size());
    m_things.push_back({stop.IsZero() ? NEVER : stop.GetNanoSeconds(),
                        churn,
                        Random(churn ? DrawSeed(stream) : 0),
                        std::move(change)});
}

void
Presence::Advance(Time now)
{
    while (!m_changes.empty() && m_changes.top().first <= now.GetNanoSeconds())
    {
        auto [time, index] = m_changes.top();
        m_changes.pop();
        Thing& thing = m_things[index];
        const bool before = thing.present;
        while (time <= now.GetNanoSeconds())
        {
            time = thing.Pass(time);
        }
        m_changes.emplace(time, index);
        if (thing.present != before)
        {
            thing.change(thing.present);
        }
    }
}

Nanos
Presence::Thing::Pass(Nanos time)
{
    if (time >= stop || !churn)
    {
        present = time < stop;
        return present ? stop : NEVER;
    }
    const auto on = static_cast<double>(churn->meanOn.GetNanoSeconds());
    const auto off = static_cast<double>(churn->meanOff.GetNanoSeconds());
    // The process starts in its steady state.
    present = started ? !present : random.Uniform() * (on + off) < on;
    started = true;
    return std::min<Nanos>(stop,
                           time +
                               std::llround(-(present ? on : off) * std::log1p(-random.Uniform())));
}

} // namespace ns3::slicing
