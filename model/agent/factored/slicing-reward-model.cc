// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-reward-model.h"

#include "ns3/slicing-vectorised.h"

#include <utility>

namespace ns3::slicing::factored
{

namespace
{

/// A resource counts as free if all of it costs less than this part of a cell's reward.
constexpr double FREE = 0.02;

/// The floats in the widest vector.
constexpr int LANES = 16;
using Lanes = std::array<float, LANES>;

/// Hands `take` each term. It is inlined and has no branch, so that a loop around it is vectorised.
template <typename Take>
[[gnu::always_inline]] inline void
ForEachTerm(float demand, float service, float band, Take take)
{
    auto above = [](float x, float knot) { return std::max(x - knot, 0.F); };
    auto spline = [&](float x, auto... knots) {
        take(x);
        (take(above(x, knots)), ...);
    };
    const float shortfall = above(demand, service);
    const float perRb = 1 / std::max(service, 1.F);

    take(1.F);
    spline(std::min(service, demand) / RewardModel::SERVED_UNIT, 0.25F, 0.5F, 1.F, 2.F);
    take(std::min(demand * perRb, 1.F));
    take(std::min(shortfall * 8, 1.F));

    const float absolute = std::min(shortfall, band) / RewardModel::SHORTFALL_UNIT;
    spline(absolute, 0.25F, 0.5F, 1.F, 2.F);
    take(absolute * absolute);
    spline(shortfall / std::max(demand, 1e-3F), 0.15F, 0.3F, 0.45F, 0.6F, 0.75F);

    const float wait = std::min(shortfall * perRb, 4.F);
    spline(wait, 0.125F, 0.25F, 0.5F, 1.F, 2.F);
    take(wait * wait);

    // The delay depends on the share of the cell itself.
    const float share = service * (1 / band);
    auto below = [&](auto... knots) { (take(above(knots, share)), ...); };
    below(0.1F, 0.2F, 0.3F, 0.5F);
}

SLICING_VECTORISED Lanes
ExpectLanes(const float* weights,
            const std::vector<Outcome>& outcomes,
            const Lanes& service,
            float band)
{
    Lanes mean{};
    for (const auto& [demand, probability] : outcomes)
    {
        for (int i = 0; i < LANES; ++i)
        {
            float sum = 0;
            ForEachTerm(demand, service[i], band, [&sum, next = weights](float term) mutable {
                sum += *next++ * term;
            });
            mean[i] += probability * sum;
        }
    }
    return mean;
}

} // namespace

RewardModel::PerTerm
RewardModel::GetTerms(float demand, float service, float band)
{
    PerTerm terms;
    ForEachTerm(demand, service, band, [next = terms.data()](float term) mutable {
        *next++ = term;
    });
    return terms;
}

Row
RewardModel::Expect(const std::vector<Outcome>& outcomes, const Row& service, float band) const
{
    Row mean(service.size());
    for (Eigen::Index first = 0; first < service.size(); first += LANES)
    {
        const auto count = std::min<Eigen::Index>(LANES, service.size() - first);
        Lanes lanes{};
        std::copy_n(&service[first], count, lanes.begin());
        lanes = ExpectLanes(weights.data(), outcomes, lanes, band);
        std::copy_n(lanes.begin(), count, &mean[first]);
    }
    return mean;
}

Costs
RewardModel::GetPenalties(float demand, float square) const
{
    Costs all = penalties;
    float late = 0;
    for (int cost : {FEW_LATE, HALF_LATE, MOST_LATE})
    {
        const float before = std::exchange(late, late + LATE_SPANS[cost]);
        all[cost] += weights[SERVED] * demand / SERVED_UNIT * (late - before) -
                     weights[SQUARED] * square / (SHORTFALL_UNIT * SHORTFALL_UNIT) *
                         (late * late - before * before);
    }
    return all.max(0);
}

double
RewardModel::GetPrice(const Capacity& capacity,
                      Direction direction,
                      const PerResource<double>& perRb) const
{
    double price = prices[direction] / capacity.rb[direction];
    for (auto resource : {PROCESSING, BACKHAUL})
    {
        price += prices[resource] * (perRb[resource] > 0
                                         ? perRb[resource]
                                         : GetFollowingShare(capacity, resource, direction));
    }
    return price;
}

bool
RewardModel::IsFree(Resource resource) const
{
    return prices[resource] < FREE * scale;
}

double
GetFollowingShare(const Capacity& capacity, Resource resource, Direction direction)
{
    if (!capacity.Limits(resource) || (resource == BACKHAUL && direction == UPLINK))
    {
        return 0;
    }
    return 1.0 / (capacity.rb[DOWNLINK] + (resource == PROCESSING ? capacity.rb[UPLINK] : 0));
}

} // namespace ns3::slicing::factored
