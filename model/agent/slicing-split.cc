// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-split.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <numeric>

namespace ns3::slicing
{

void
SplitByWeight(const CellState& state,
              Direction direction,
              double rbs,
              const std::function<double(const SliceState&)>& weightOf,
              Allocation& allocation)
{
    boost::container::small_vector<double, 64> weights;
    for (const auto& s : state.slices)
    {
        weights.push_back(weightOf(s));
    }
    if (std::accumulate(weights.begin(), weights.end(), 0.0) == 0)
    {
        std::fill(weights.begin(), weights.end(), 1);
    }
    // Each round holds more slices at their minimums, which leaves less for a unit of weight.
    double perWeight = std::numeric_limits<double>::infinity();
    while (true)
    {
        double rest = rbs;
        double free = 0;
        for (std::size_t i = 0; i < weights.size(); ++i)
        {
            double minimum = state.slices[i].slice->minRb;
            bool held = weights[i] == 0 || weights[i] * perWeight < minimum;
            rest -= held ? minimum : 0;
            free += held ? 0 : weights[i];
        }
        double next = free > 0 ? std::min(rest / free, std::numeric_limits<double>::max()) : 0;
        if (next >= perWeight)
        {
            break;
        }
        perWeight = next;
    }
    for (std::size_t i = 0; i < weights.size(); ++i)
    {
        const auto& s = state.slices[i];
        allocation[s.id][direction] = std::max<double>(s.slice->minRb, weights[i] * perWeight);
    }
}

uint32_t
SpareRbs(const CellState& state, Direction direction)
{
    const uint32_t band = state.capacity.rb[direction];
    return band - std::min(band, state.SumOfMinimums());
}

} // namespace ns3::slicing
