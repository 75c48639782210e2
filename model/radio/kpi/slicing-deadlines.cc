// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-deadlines.h"

#include "ns3/assert.h"

namespace ns3::slicing
{

Deadlines::Deadlines(Budget budget, Nanos frameLength)
    : m_budget(budget),
      m_frameLength(frameLength),
      m_stepLength(frameLength * (1 + budget.bound / frameLength / MAX_STEPS))
{
    Reserve();
}

void
Deadlines::SetBudget(Budget budget, Nanos frameStart)
{
    Close(m_offered);
    Close(m_delivered);
    if (m_underWay == 0)
    {
        m_earlier.clear();
    }
    else
    {
        m_earlier.emplace_back(m_since, m_budget);
    }
    // A packet of the frame's first instant may have been offered already.
    m_since = m_earlier.empty() ? INT64_MIN : frameStart + 1;
    m_budget = budget;
    Reserve();
}

const Deadlines::Budget&
Deadlines::GetEarlierBudget(Nanos arrival) const
{
    const auto later =
        std::upper_bound(m_earlier.begin(),
                         m_earlier.end(),
                         arrival,
                         [](Nanos time, const auto& old) { return time < old.first; });
    NS_ASSERT(later != m_earlier.begin());
    return std::prev(later)->second;
}

void
Deadlines::Reserve()
{
    m_stepsKept = m_budget.bound / m_stepLength;
    // A shorter bound leaves what is kept, and what is still to fall due, where it is.
    std::size_t size = 4;
    while (size < std::max(m_cohorts.size(), static_cast<std::size_t>(2 * m_stepsKept + 4)))
    {
        size *= 2;
    }
    if (size == m_cohorts.size())
    {
        return;
    }
    std::vector<Cohort> cohorts(size);
    for (int64_t step = m_oldest; step < m_oldest + static_cast<int64_t>(m_cohorts.size()); ++step)
    {
        cohorts[static_cast<std::size_t>(step) & (size - 1)] = At(step);
    }
    m_cohorts = std::move(cohorts);
}

void
Deadlines::BeginFrame(Nanos start)
{
    Close(m_offered);
    Close(m_delivered);
    m_stepStart = start - m_phase * m_frameLength;
}

inline Deadlines::Batch
Deadlines::Locate(Nanos arrival) const
{
    const Budget& budget = GetBudget(arrival);
    const Nanos ahead = arrival + std::max<Nanos>(0, budget.bound - budget.core) - m_stepStart;
    const int64_t steps = (ahead < 0 ? ahead - m_stepLength + 1 : ahead) / m_stepLength;
    if (arrival < m_since)
    {
        return {arrival, arrival + 1, budget.bound, m_step + steps};
    }
    const Nanos from = arrival - ahead + steps * m_stepLength;
    return {std::max(from, m_since), from + m_stepLength, budget.bound, m_step + steps};
}

template <typename Change>
void
Deadlines::Count(int64_t step, Change change)
{
    if (step >= m_oldest)
    {
        change(At(step), step >= m_step);
        change(m_kept, step >= m_step);
    }
}

void
Deadlines::Close(Batch& batch)
{
    batch.until = batch.from;
    if (batch.packets == 0)
    {
        return;
    }
    Count(batch.step, [&](Cohort& cohort, bool fresh) {
        const uint64_t packets = fresh ? batch.packets : 0;
        const uint64_t bytes = fresh ? batch.bytes : 0;
        if (&batch == &m_offered)
        {
            cohort.packets += batch.packets;
            cohort.fresh += packets;
            cohort.freshBytes += bytes;
            return;
        }
        cohort.fresh -= packets;
        cohort.freshBytes -= bytes;
        cohort.delivered += batch.packets;
        cohort.inTime += batch.inTime;
        cohort.delaySum += batch.delaySum;
    });
    batch.packets = 0;
}

void
Deadlines::Renew(Batch& batch, Nanos arrival)
{
    Close(batch);
    batch = Locate(arrival);
}

void
Deadlines::Drop(Nanos arrival, uint32_t bytes, bool excused)
{
    NS_ASSERT_MSG(m_underWay > 0, "a packet was dropped that is not under way");
    --m_underWay;
    // A count may wrap until the packet's offer has been added.
    Count(Locate(arrival).step, [=](Cohort& cohort, bool fresh) {
        cohort.fresh -= fresh;
        cohort.freshBytes -= fresh ? bytes : 0;
        cohort.packets -= excused;
    });
}

void
Deadlines::FallDue(Verdict& verdict)
{
    Cohort& cohort = At(m_step++);
    verdict.due = cohort.packets;
    verdict.late = cohort.packets - cohort.inTime;
    m_kept.fresh -= cohort.fresh;
    m_kept.freshBytes -= cohort.freshBytes;
    cohort.fresh = cohort.freshBytes = 0;
    m_stepStart += m_stepLength;
    m_phase = 0;
}

void
Deadlines::Expire()
{
    for (; m_oldest < m_step - m_stepsKept; ++m_oldest)
    {
        Cohort& cohort = At(m_oldest);
        m_kept.packets -= cohort.packets;
        m_kept.delivered -= cohort.delivered;
        m_kept.inTime -= cohort.inTime;
        m_kept.delaySum -= cohort.delaySum;
        cohort = {};
    }
}

Deadlines::Verdict
Deadlines::EndFrame()
{
    Close(m_offered);
    Close(m_delivered);
    Verdict verdict;
    if (++m_phase * m_frameLength == m_stepLength)
    {
        FallDue(verdict);
    }
    NS_ASSERT(m_kept.inTime <= m_kept.delivered &&
              m_kept.delivered + m_kept.fresh <= m_kept.packets);
    verdict.freshBytes = m_kept.freshBytes;
    verdict.judged = m_kept.packets - m_kept.fresh;
    if (verdict.judged > 0)
    {
        auto real = [](auto count) { return static_cast<double>(count); };
        const double missing = real(verdict.judged - m_kept.delivered);
        const double most = real(2 * m_budget.bound);
        verdict.satisfaction = real(m_kept.inTime) / real(verdict.judged);
        verdict.cappedDelay =
            std::min(most, (real(m_kept.delaySum) + missing * most) / real(verdict.judged)) * 1e-9;
    }
    Expire();
    return verdict;
}

} // namespace ns3::slicing
