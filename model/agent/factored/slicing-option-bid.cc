// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-option-bid.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// Beside the whole options, those this far on either side of the one held are valued.
constexpr float REFINEMENT = 0.3F;

/// A band that is free counts as this part of a cell's reward, so that none is held for nothing.
constexpr double LEAST_PRICE = 0.01;

/// A link that has failed in so many steps tries higher options, as if they cost this much less.
constexpr float LASTING_FAILURES = 10;
constexpr float OPTIMISM = 0.5F;

/// Outweighs any value, in cells' rewards.
constexpr double COMPULSION = 1e4;

/// \return the part of an option's predicted penalties that is discounted, so that it gets tried
float
GetOptimism(const OptionCounts& counts, float option)
{
    // A failure under one option speaks against all lower ones too.
    const float against =
        (counts.failures * (1 + OptionCounts::GetDistances(option)).max(0).min(1)).sum();
    return counts.failures.sum() < LASTING_FAILURES ? 0 : OPTIMISM * std::exp(-against);
}

} // namespace

std::vector<Candidate>
ListCandidates(const OptionLink& link, std::optional<float> forced)
{
    std::vector<Candidate> candidates;
    candidates.reserve(LAST_OPTION + 4);
    for (int option = 0; option <= LAST_OPTION; ++option)
    {
        candidates.push_back({static_cast<float>(option), false, {}});
    }
    for (const float option : {link.option - REFINEMENT, link.option + REFINEMENT})
    {
        candidates.push_back({std::clamp<float>(option, 0, LAST_OPTION), false, {}});
    }
    candidates.push_back({forced.value_or(link.option), forced.has_value(), {}});
    return candidates;
}

std::vector<float>
MakeBid(const Capacity& capacity,
        const OptionLink& link,
        const RewardModel& model,
        const std::vector<Candidate>& candidates,
        Bid& bid)
{
    bid.direction = link.direction;
    bid.minRb = static_cast<uint32_t>(link.least);
    bid.perRb = link.perRb;
    bid.values.assign(1, candidates.empty() ? 0 : -INFINITY);
    std::vector<float> options{0};
    if (candidates.empty())
    {
        return options;
    }

    const LinkState& state = link.steps.back().state;
    const auto [demand, square] = link.history.GetPaidDemand();
    Costs penalties = model.GetPenalties(demand, square);
    if (!link.history.IsMissed())
    {
        // A miss that begins now lasts for a window, of which the discount hides a part.
        const float window = static_cast<float>(capacity.slaFrames) / state.horizon;
        penalties.tail<COSTS - DELAY_MISSED>() *= window / -std::expm1(-window);
    }
    const double band = capacity.rb[link.direction];
    const double price =
        model.GetPrice(capacity, link.direction, link.perRb) +
        (link.isFree[link.direction] ? LEAST_PRICE * model.scale : -model.bonus) / band;
    // Where the SLA breaks again and again, the link's own record outweighs the network.
    const auto relapses = static_cast<float>(link.history.GetRelapses());
    const float relapse = state.failureWeight * relapses / (relapses + 3) *
                          model.penalties.tail<COSTS - DELAY_MISSED>().maxCoeff();
    const bool hopes = model.explores && link.history.IsMissed();
    for (const auto& [option, forced, predicted] : candidates)
    {
        const float rbs = std::clamp(predicted.rbs, link.least, link.most);
        const float optimism = hopes ? GetOptimism(state.counts, option) : 0;
        const float penalty = std::max((1 - optimism) * (penalties * predicted.costs).sum(),
                                       option < state.failedOption + REFINEMENT / 2 ? relapse : 0);
        const double value = (forced ? COMPULSION * model.scale : 0) - penalty - price * rbs;
        const auto level = option == 0 ? 0 : static_cast<std::size_t>(std::lround(rbs));
        bid.values.resize(std::max(bid.values.size(), level + 1), bid.values.back());
        options.resize(bid.values.size(), options.back());
        for (std::size_t more = level; more < options.size() && value > bid.values[more]; ++more)
        {
            bid.values[more] = value;
            options[more] = option;
        }
    }
    return options;
}

} // namespace ns3::slicing::factored
