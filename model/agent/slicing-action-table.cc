// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-action-table.h"

#include "slicing-split.h"

#include "ns3/slicing-error.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

constexpr double PREFERRED_ACTIONS = 1000;

/// \return the binomial coefficient (steps + slices, slices)
double
CountActions(uint32_t steps, std::size_t slices)
{
    double count = 1;
    for (uint32_t k = 1; k <= steps; ++k)
    {
        count = count * static_cast<double>(slices + k) / k;
    }
    return count;
}

} // namespace

ActionTable::ActionTable(const CellState& state, uint32_t step)
    : m_slices(state.slices.size())
{
    const uint32_t spare = SpareRbs(state, DOWNLINK);
    uint32_t steps = step > 0 ? spare / step : spare;
    while (step == 0 && steps > m_slices && CountActions(steps, m_slices) > PREFERRED_ACTIONS)
    {
        --steps;
    }
    if (steps == 0 && spare > 0)
    {
        Fail("ActionStep is ", step, ", but the minimums leave only ", spare, " RBs to allocate");
    }
    if (const double count = CountActions(steps, m_slices); count > MAX_ACTIONS)
    {
        Fail(
            m_slices,
            " slices on ",
            state.capacity.rb[DOWNLINK],
            " RBs have ",
            count,
            " joint actions, and at most ",
            MAX_ACTIONS,
            " can be listed. Set a larger ActionStep, or use the factored agent, which lists none");
    }

    // The steps taken by each slice and those before it never fall from one slice to the next.
    std::vector<uint32_t> taken(m_slices);
    while (true)
    {
        uint32_t before = 0;
        for (uint32_t count : taken)
        {
            const uint32_t rbs = count * spare / std::max(steps, 1U);
            m_rbs.push_back(rbs - before);
            before = rbs;
        }
        auto full = std::find(taken.begin(), taken.end(), steps);
        if (full == taken.begin())
        {
            break;
        }
        std::fill(full - 1, taken.end(), full[-1] + 1);
    }
}

uint32_t
ActionTable::GetSize() const
{
    return m_slices > 0 ? m_rbs.size() / m_slices : 1;
}

Allocation
ActionTable::Decode(uint32_t action, const CellState& state) const
{
    if (action >= GetSize())
    {
        Fail("there is no action ", action, ": they run from 0 to ", GetSize() - 1);
    }
    if (state.slices.size() != m_slices)
    {
        Fail("the joint actions are for ",
             m_slices,
             " slices, but ",
             state.slices.size(),
             " are active in frame ",
             state.frame);
    }
    Allocation allocation;
    const uint16_t* rbs = m_rbs.data() + action * m_slices;
    for (const auto& s : state.slices)
    {
        allocation.SetRb(s.id, s.slice->minRb + *rbs++);
    }
    return allocation;
}

} // namespace ns3::slicing
