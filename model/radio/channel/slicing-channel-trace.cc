// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-channel-trace.h"

#include "slicing-decibels.h"

#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

ChannelTrace::ChannelTrace(Ptr<Law> law, bool isCqi, Time period, uint64_t seed)
    : m_law(law),
      m_isCqi(isCqi),
      m_inOrder(!law->UsesDice()),
      m_period(period.GetNanoSeconds()),
      m_seed(seed)
{
    law->SetStepDuration(period);
}

uint64_t
ChannelTrace::GetStep(Nanos time) const
{
    return static_cast<uint64_t>(std::max<Nanos>(0, time) / m_period);
}

void
ChannelTrace::DrawAhead(Nanos now, Nanos until)
{
    const bool isFirst = m_drawn.empty();
    if (isFirst)
    {
        m_firstDrawn = GetStep(now);
    }
    while (m_firstDrawn + m_drawn.size() <= GetStep(until))
    {
        m_drawn.push_back(m_law->Draw(m_firstDrawn + m_drawn.size()));
    }
    // Such a law's mean is not known, so its first values stand in.
    const Law::Range& range = m_isCqi ? CQI_RANGE : SINR_RANGE;
    if (isFirst && std::none_of(m_drawn.begin(), m_drawn.end(), [&range](double value) {
            return range.Contains(value);
        }))
    {
        Fail("a UE's ", m_isCqi ? "Cqi" : "Sinr", " of ", m_drawn.front(), " ", range.Explain());
    }
    constexpr Nanos memory = 1000000000;
    for (; m_firstDrawn < GetStep(now - memory); ++m_firstDrawn)
    {
        m_drawn.pop_front();
    }
}

double
ChannelTrace::GetValue(uint64_t step)
{
    if (m_inOrder)
    {
        return m_drawn[std::min<uint64_t>(step - std::min(step, m_firstDrawn), m_drawn.size() - 1)];
    }
    // Only steps with traffic are read, so each has dice of its own.
    Dice dice(m_seed);
    dice.random = Random(m_seed, step);
    return m_law->Roll(step, dice);
}

double
ChannelTrace::Read(Nanos time, const std::array<double, 16>& sinrOfCqi)
{
    const uint64_t step = GetStep(time);
    auto& [key, value] = m_recent[step % m_recent.size()];
    if (key != step + 1)
    {
        key = step + 1;
        // The tails of a random law may leave the range.
        const Law::Range& range = m_isCqi ? CQI_RANGE : SINR_RANGE;
        value = std::clamp(GetValue(step), range.lowest, range.highest);
        value = m_isCqi ? std::round(value) : FromDecibels(value);
    }
    return !m_isCqi ? value : value == 0 ? 0 : sinrOfCqi[static_cast<std::size_t>(value)];
}

} // namespace ns3::slicing
