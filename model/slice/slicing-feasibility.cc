// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-feasibility.h"

#include "ns3/slicing-error.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// Keeps sums finite whatever is asked, and is far above any real request.
constexpr double LARGEST_REQUEST = 1e100;

void
DivideRbs(const Capacity& capacity, Direction direction, std::vector<SliceState>& slices)
{
    const double total = capacity.rb[direction];
    auto minimum = [total](const SliceState& s) { return std::min<double>(s.slice->minRb, total); };

    double spare = total;
    double extras = 0;
    for (auto& s : slices)
    {
        double downlink = std::min(s.asked[DOWNLINK_RB].value_or(0), LARGEST_REQUEST);
        double asked = s.asked[direction].value_or(downlink * (total / capacity.rb[DOWNLINK]));
        s.quota.derived[direction] = !s.asked[direction];
        s.quota.amount[direction] = std::clamp(asked - minimum(s), 0.0, LARGEST_REQUEST);
        spare -= minimum(s);
        extras += s.quota.amount[direction];
    }

    const double scale = extras > spare ? spare / extras : 1;
    double left = std::min(spare, std::round(extras));
    boost::container::small_vector<std::pair<double, std::size_t>, 64> remainders;
    for (std::size_t i = 0; i < slices.size(); ++i)
    {
        double& amount = slices[i].quota.amount[direction];
        double whole = std::floor(amount * scale);
        remainders.emplace_back(whole - amount * scale, i);
        amount = minimum(slices[i]) + whole;
        left -= whole;
    }
    if (left > 0)
    {
        const auto last = remainders.begin() + static_cast<std::ptrdiff_t>(left);
        std::nth_element(remainders.begin(), last, remainders.end());
        for (auto remainder = remainders.begin(); remainder != last; ++remainder)
        {
            ++slices[remainder->second].quota.amount[direction];
        }
    }
}

double
DeriveShare(const Capacity& capacity, Resource resource, const Quota& quota, std::size_t slices)
{
    if (resource == PROCESSING)
    {
        return (quota.amount[DOWNLINK_RB] + quota.amount[UPLINK_RB]) /
               (capacity.rb[DOWNLINK] + capacity.rb[UPLINK]);
    }
    double downlink = quota.amount[DOWNLINK_RB] / capacity.rb[DOWNLINK];
    return resource == BUFFER ? (downlink + 1.0 / static_cast<double>(slices)) / 2 : downlink;
}

void
DivideShare(const Capacity& capacity, Resource resource, std::vector<SliceState>& slices)
{
    double set = 0;
    double derived = 0;
    for (auto& s : slices)
    {
        const auto& asked = s.asked[resource];
        s.quota.derived[resource] = !asked;
        s.quota.amount[resource] = asked ? std::clamp(*asked, 0.0, LARGEST_REQUEST)
                                         : DeriveShare(capacity, resource, s.quota, slices.size());
        (asked ? set : derived) += s.quota.amount[resource];
    }
    if (set + derived <= 1 + 1e-12)
    {
        return;
    }
    for (auto& s : slices)
    {
        if (s.asked[resource])
        {
            s.quota.amount[resource] /= std::max(1.0, set);
        }
        else if (derived > 0)
        {
            s.quota.amount[resource] *= std::max(0.0, 1 - set) / derived;
        }
    }
}

} // namespace

void
TakeRequests(const Allocation& allocation, CellState& state)
{
    // Both are in order of id.
    auto next = allocation.begin();
    for (auto& s : state.slices)
    {
        if (next == allocation.end() || next->first != s.id)
        {
            s.asked = {};
            continue;
        }
        const Request& request = (next++)->second;
        for (auto resource : RESOURCES)
        {
            if (!std::isfinite(request[resource].value_or(0)))
            {
                Fail("asked for ",
                     *request[resource],
                     " ",
                     RESOURCE_NAMES[resource],
                     " for slice '",
                     s.slice->name,
                     "', which is not a finite number");
            }
        }
        s.asked = request;
        if (state.capacity.processingTied)
        {
            s.asked[PROCESSING].reset();
        }
    }
    if (next != allocation.end())
    {
        Fail("allocated to slice id ", next->first, ", which is not active");
    }
}

void
MakeFeasible(const Capacity& capacity, std::vector<SliceState>& slices)
{
    for (auto direction : DIRECTIONS)
    {
        DivideRbs(capacity, direction, slices);
    }
    for (auto resource : {PROCESSING, BUFFER, BACKHAUL})
    {
        DivideShare(capacity, resource, slices);
    }
}

} // namespace ns3::slicing
