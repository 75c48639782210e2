// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-feasibility.h"

#include "ns3/slicing-error.h"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

namespace
{

/// Keeps sums finite whatever is asked, and is far above any real request.
constexpr double LARGEST_REQUEST = 1e100;

/// Divides groups of RBs. \return false if the minimums and ratios cannot be met in whole groups
bool
DivideRbs(const Capacity& capacity,
          Direction direction,
          double step,
          std::vector<SliceState>& slices)
{
    const double band = capacity.rb[direction];
    const double total = step == 1 ? band : std::ceil(band / step);
    auto minimum = [band, step](const SliceState& s) {
        const double rbs = s.LeastRbs(static_cast<uint32_t>(band));
        return step == 1 ? rbs : std::ceil(rbs / step);
    };

    double spare = total;
    double extras = 0;
    for (auto& s : slices)
    {
        double downlink = std::min(s.asked[DOWNLINK_RB].value_or(0), LARGEST_REQUEST);
        double asked = s.asked[direction].value_or(downlink * (band / capacity.rb[DOWNLINK]));
        s.quota.derived[direction] = !s.asked[direction];
        asked = (s.fixedShare ? *s.fixedShare * band : asked) / step;
        if (s.slice->maxRatio < 100)
        {
            const double most = std::floor(s.slice->GetMostRbs(capacity.rb[direction]) / step);
            if (most < minimum(s))
            {
                return false;
            }
            asked = std::min(asked, most);
        }
        s.quota.amount[direction] = std::clamp(asked - minimum(s), 0.0, LARGEST_REQUEST);
        spare -= minimum(s);
        extras += s.quota.amount[direction];
    }
    if (spare < 0 && step > 1)
    {
        return false;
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
    return true;
}

/// Turns groups into RBs. \return false if no slice can bear the short last group
bool
ExpandGroups(const Capacity& capacity, Direction direction, std::vector<SliceState>& slices)
{
    double excess = -static_cast<double>(capacity.rb[direction]);
    for (auto& s : slices)
    {
        excess += s.quota.amount[direction] *= capacity.quotaStep[direction];
    }
    for (auto s = slices.rbegin(); s != slices.rend() && excess > 0; ++s)
    {
        if (s->quota.amount[direction] - excess >= s->LeastRbs(capacity.rb[direction]))
        {
            s->quota.amount[direction] -= std::exchange(excess, 0);
        }
    }
    return excess <= 0;
}

double
DeriveShare(const Capacity& capacity, Resource resource, const SliceState& s, std::size_t slices)
{
    const Quota& quota = s.quota;
    if (resource == BUFFER && s.fixedShare)
    {
        // Memory is not lent, and here the RBs that are reserved say nothing of those that are
        // used.
        return 1 / static_cast<double>(slices);
    }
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
                                         : DeriveShare(capacity, resource, s, slices.size());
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

void
CheckControl(const SliceControl& control, const std::string& slice)
{
    auto isGood = [](const auto& ue) {
        return std::isfinite(ue.second.weight + ue.second.vulnerability) && ue.second.weight >= 0;
    };
    if (!std::isfinite(control.priority.value_or(0) + control.vulnerability) ||
        !std::all_of(control.ues.begin(), control.ues.end(), isGood))
    {
        Fail("set a negative weight, or a number that is not finite, for slice '", slice, "'");
    }
}

void
TakeControls(const Allocation& allocation, CellState& state)
{
    auto s = state.slices.begin();
    for (const auto& [id, control] : allocation.GetControls())
    {
        s = std::find_if(s, state.slices.end(), [id = id](const auto& x) { return x.id == id; });
        if (s == state.slices.end())
        {
            Fail("set controls for slice id ", id, ", which is not active");
        }
        CheckControl(control, s->slice->name);
        s->control = std::make_shared<const SliceControl>(control);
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
        s.control.reset();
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
    TakeControls(allocation, state);
}

void
MakeFeasible(const Capacity& capacity, std::vector<SliceState>& slices)
{
    for (auto direction : DIRECTIONS)
    {
        const uint32_t step = capacity.quotaStep[direction];
        if (step == 1 || !DivideRbs(capacity, direction, step, slices) ||
            !ExpandGroups(capacity, direction, slices))
        {
            DivideRbs(capacity, direction, 1, slices);
        }
    }
    for (auto resource : {PROCESSING, BUFFER, BACKHAUL})
    {
        DivideShare(capacity, resource, slices);
    }
}

} // namespace ns3::slicing
