// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-presence.h"

#include "ns3/simulator.h"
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
    m_things.emplace_back(stop, churn, stream, std::move(change));
}

void
Presence::Schedule(Time start,
                   Time stop,
                   Ptr<const Churn> churn,
                   int64_t stream,
                   std::function<void(bool)> change)
{
    // Both are scheduled now, so that they come before the packets of their instants.
    Thing* thing = &m_scheduled.emplace_back(stop, churn, stream, std::move(change));
    Simulator::Schedule(start - Simulator::Now(), &Thing::Fire, thing);
    if (!stop.IsZero())
    {
        Simulator::Schedule(stop - Simulator::Now(), &Thing::Fire, thing);
    }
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

Presence::Thing::Thing(Time stop,
                       Ptr<const Churn> churn,
                       int64_t stream,
                       std::function<void(bool)> change)
    : stop(stop.IsZero() ? NEVER : stop.GetNanoSeconds()),
      churn(churn),
      random(churn ? DrawSeed(stream) : 0),
      change(std::move(change))
{
}

void
Presence::Thing::Fire()
{
    const Nanos now = Simulator::Now().GetNanoSeconds();
    const bool before = present;
    if (const Nanos next = Pass(now); next < stop)
    {
        Simulator::Schedule(NanoSeconds(next - now), &Thing::Fire, this);
    }
    if (present != before)
    {
        change(present);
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
