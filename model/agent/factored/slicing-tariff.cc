// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-tariff.h"

#include "ns3/slicing-vectorised.h"

namespace ns3::slicing::factored
{

namespace
{

/// The floats in the widest vector.
constexpr int LANES = 16;
using Lanes = std::array<float, LANES>;

/// Hands `take` each term. It is inlined and has no branch, so that a loop around it is vectorised.
template <typename Take>
[[gnu::always_inline]] inline void
ForEachTerm(const Load& load, float service, Take take)
{
    auto above = [](float x, float knot) { return std::max(x - knot, 0.F); };
    auto spline = [&](float x, auto... knots) {
        take(x);
        (take(above(x, knots)), ...);
    };
    const float shortfall = above(load.rbs, service);
    const float perRb = 1 / std::max(service, 1.F);

    take(1.F);
    spline(std::min(service, load.rbs) / 16, 0.25F, 0.5F, 1.F, 2.F);
    take(std::min(load.rbs * perRb, 1.F));
    take(std::min(shortfall * 8, 1.F));

    const float absolute = std::min(shortfall, load.band) / 8;
    spline(absolute, 0.25F, 0.5F, 1.F, 2.F);
    take(absolute * absolute);
    spline(shortfall / std::max(load.rbs, 1e-3F), 0.15F, 0.3F, 0.45F, 0.6F, 0.75F);

    const float wait = std::min(shortfall * perRb / load.bound, 4.F);
    spline(wait, 0.125F, 0.25F, 0.5F, 1.F, 2.F);
    take(wait * wait);

    // With queues, a reward may look at the frame's own demand, whatever waits ahead of it.
    const auto queues = static_cast<float>(load.queues);
    const float demand = queues * load.demand;
    const float fresh = std::min(above(demand, service), load.band) / 8;
    take(std::min(service, demand) / 16);
    spline(fresh, 1.F);
    take(fresh * fresh);

    // Without them, the delay depends on the share of the cell itself.
    const float share = service * (1 / load.band);
    auto below = [&](auto... knots) { (take((1 - queues) * above(knots, share)), ...); };
    below(0.1F, 0.2F, 0.3F, 0.5F);
}

[[gnu::always_inline]] inline float
Weigh(const float* weights, const Load& load, float service)
{
    float sum = 0;
    ForEachTerm(load, service, [&](float term) { sum += *weights++ * term; });
    return sum;
}

SLICING_VECTORISED Lanes
ExpectLanes(const float* weights,
            const Load& waiting,
            const std::vector<Outcome>& outcomes,
            const Lanes& service)
{
    Lanes mean{};
    Load load = waiting;
    for (const auto& [demand, chance] : outcomes)
    {
        load.rbs = waiting.rbs + demand;
        load.demand = demand;
        for (int i = 0; i < LANES; ++i)
        {
            mean[i] += chance * Weigh(weights, load, service[i]);
        }
    }
    return mean;
}

} // namespace

Tariff::PerTerm
Tariff::GetTerms(const Load& load, float service)
{
    PerTerm terms;
    ForEachTerm(load, service, [next = terms.data()](float term) mutable { *next++ = term; });
    return terms;
}

float
Tariff::Evaluate(const Load& load, float service) const
{
    return Weigh(weights.data(), load, service);
}

Row
Tariff::Expect(const Load& waiting, const std::vector<Outcome>& outcomes, const Row& service) const
{
    Row mean(service.size());
    for (Eigen::Index first = 0; first < service.size(); first += LANES)
    {
        const auto count = std::min<Eigen::Index>(LANES, service.size() - first);
        Lanes lanes{};
        std::copy_n(&service[first], count, lanes.begin());
        lanes = ExpectLanes(weights.data(), waiting, outcomes, lanes);
        std::copy_n(lanes.begin(), count, &mean[first]);
    }
    return mean;
}

} // namespace ns3::slicing::factored
