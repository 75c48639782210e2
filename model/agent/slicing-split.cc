// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-split.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <limits>

namespace ns3::slicing
{

namespace
{

/// A slice's part in a split.
struct Portion
{
    double weight;
    double least;
    double most;
};

using Portions = boost::container::small_vector<Portion, 64>;

/// \return the RBs for a unit of weight, where no portion falls below its least
double
RbsPerWeight(const Portions& portions, double rbs)
{
    // Each round holds more slices at their minimums, which leaves less for a unit of weight.
    double perWeight = std::numeric_limits<double>::infinity();
    while (true)
    {
        double rest = rbs;
        double free = 0;
        for (const auto& [weight, least, most] : portions)
        {
            bool held = weight == 0 || weight * perWeight < least;
            rest -= held ? least : 0;
            free += held ? 0 : weight;
        }
        double next = free > 0 ? std::min(rest / free, std::numeric_limits<double>::max()) : 0;
        if (next >= perWeight)
        {
            return perWeight;
        }
        perWeight = next;
    }
}

} // namespace

void
SplitByWeight(const CellState& state,
              Direction direction,
              double rbs,
              const std::function<double(const SliceState&)>& weightOf,
              Allocation& allocation)
{
    const uint32_t band = state.capacity.rb[direction];
    Portions portions;
    for (const auto& s : state.slices)
    {
        const double most = s.slice->maxRatio < 100 ? s.slice->GetMostRbs(band)
                                                    : std::numeric_limits<double>::infinity();
        portions.push_back({weightOf(s), static_cast<double>(s.LeastRbs(band)), most});
    }
    if (std::all_of(portions.begin(), portions.end(), [](const auto& p) { return p.weight == 0; }))
    {
        std::for_each(portions.begin(), portions.end(), [](auto& p) { p.weight = 1; });
    }
    // A slice above its MaxRatio is held there, which leaves more for the others.
    double perWeight = 0;
    for (bool capped = true; capped;)
    {
        capped = false;
        perWeight = RbsPerWeight(portions, rbs);
        for (auto& portion : portions)
        {
            if (portion.weight * perWeight > portion.most)
            {
                portion = {0, portion.most, portion.most};
                capped = true;
            }
        }
    }
    for (std::size_t i = 0; i < portions.size(); ++i)
    {
        allocation[state.slices[i].id][direction] =
            std::max(portions[i].least, portions[i].weight * perWeight);
    }
}

uint32_t
UnreservedRbs(const CellState& state, Direction direction)
{
    const uint32_t band = state.capacity.rb[direction];
    return band - std::min(band, state.SumOfLeastRbs(direction));
}

uint32_t
SpareRbs(const CellState& state, Direction direction)
{
    const uint32_t band = state.capacity.rb[direction];
    return band - std::min(band, state.SumOfMinimums());
}

} // namespace ns3::slicing
