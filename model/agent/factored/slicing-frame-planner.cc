// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-frame-planner.h"

#include "ns3/slicing-split.h"

namespace ns3::slicing::factored
{

namespace
{

/// A link counts on borrowing what the others leave but for this probability of each needing more.
constexpr float LENDER_RISK = 0.02F;

/// \return the RBs that a link is unlikely to need more than
float
HighDemand(const std::vector<Outcome>& outcomes)
{
    float tail = 0;
    for (const auto& [demand, probability] : outcomes)
    {
        if ((tail += probability) > LENDER_RISK)
        {
            return demand;
        }
    }
    return 0;
}

/// \return 0, 1, 2... and from 24 on steps of about 5%, ending at `most`
Row
Knots(uint32_t most)
{
    Row knots(MAX_KNOTS);
    Eigen::Index count = 0;
    for (uint32_t rbs = 0; rbs < most; rbs += 1 + rbs / 24)
    {
        knots[count++] = static_cast<float>(rbs);
    }
    knots[count++] = static_cast<float>(most);
    return knots.head(count);
}

/// Sets a value for each whole number of RBs, from those at the knots.
void
Interpolate(const Row& knots, Row worth, std::vector<double>& values)
{
    // More never hurts. Where the fit says otherwise, it is least to be trusted for small amounts.
    for (Eigen::Index k = worth.size() - 1; k > 0; --k)
    {
        worth[k - 1] = std::min(worth[k - 1], worth[k]);
    }
    values.assign(1, worth[0]);
    for (Eigen::Index k = 1; k < knots.size(); ++k)
    {
        const auto steps = static_cast<int>(knots[k] - knots[k - 1]);
        for (int step = 1; step <= steps; ++step)
        {
            values.push_back(worth[k - 1] +
                             static_cast<double>(worth[k] - worth[k - 1]) * step / steps);
        }
    }
}

const SliceState&
FindSlice(const CellState& state, SliceId id)
{
    return *std::partition_point(state.slices.begin(), state.slices.end(), [id](const auto& s) {
        return s.id < id;
    });
}

} // namespace

FramePlanner::FramePlanner(const std::vector<uint32_t>& hidden, uint64_t seed)
    : m_network(hidden, seed)
{
}

Allocation
FramePlanner::Plan(const CellState& state, const GetModel& getModel, const Trace& trace)
{
    auto& links = m_planned[state.cell];
    links.clear();
    for (const auto& s : state.slices)
    {
        const auto [entry, isNew] = m_forecasts.try_emplace({state.cell, s.id});
        for (auto direction : DIRECTIONS)
        {
            const double band = state.capacity.rb[direction];
            Forecast& forecast = entry->second[direction];
            if (isNew || s.age == 0)
            {
                forecast = Forecast(band / static_cast<double>(2 * state.slices.size()));
            }
            if (band > 0)
            {
                links.push_back({s.id, direction, getModel(*s.slice), &forecast, {}, {}});
            }
        }
    }
    Predict(links);
    Value(state, links);
    SolveIterativeKnapsack(state, m_bids, m_packing);

    Allocation allocation;
    PerDirection<std::vector<Claimant>> claimants;
    auto bid = m_bids.begin();
    for (const auto& [slice, direction, model, forecast, sample, outcomes] : links)
    {
        trace(slice, direction, bid->values);
        allocation[slice][direction] = std::max(bid->level, bid->minRb);
        if (model.IsFree(static_cast<Resource>(direction)))
        {
            claimants[direction].push_back(
                {slice, forecast->GetMean() + HighDemand(outcomes) / 4 + 0.1});
        }
        ++bid;
    }
    HandOut(state.capacity, DOWNLINK_RB, claimants[DOWNLINK], allocation);
    HandOut(state.capacity, UPLINK_RB, claimants[UPLINK], allocation);
    return allocation;
}

void
FramePlanner::Predict(std::vector<Link>& links)
{
    m_samples.clear();
    for (auto& link : links)
    {
        if (!link.forecast->IsDormant())
        {
            link.forecast->Describe(link.sample.emplace().inputs.data());
            link.sample->logWeights = link.forecast->GetLogWeights();
            m_samples.push_back(*link.sample);
        }
    }
    auto weights = m_network.Predict(m_samples).begin();
    for (auto& link : links)
    {
        if (link.sample)
        {
            link.forecast->Predict(*weights++, link.outcomes);
        }
    }
}

void
FramePlanner::Value(const CellState& state, const std::vector<Link>& links)
{
    const Capacity& capacity = state.capacity;
    PerDirection<float> taken{};
    for (const auto& link : links)
    {
        taken[link.direction] += HighDemand(link.outcomes);
    }
    const PerDirection<uint32_t> spare{UnreservedRbs(state, DOWNLINK),
                                       UnreservedRbs(state, UPLINK)};
    m_bids.resize(links.size());
    auto next = m_bids.begin();
    for (const auto& [id, direction, model, forecast, sample, outcomes] : links)
    {
        const SliceState& slice = FindSlice(state, id);
        const auto band = static_cast<float>(capacity.rb[direction]);
        Bid& bid = *next++;
        bid.direction = direction;
        bid.minRb = slice.LeastRbs(capacity.rb[direction]);
        if (!sample)
        {
            bid.values.assign(1, 0);
            continue;
        }
        const uint32_t most = slice.slice->GetMostRbs(capacity.rb[direction]);
        const float borrowed =
            capacity.lends
                ? std::min(band - taken[direction] + HighDemand(outcomes), static_cast<float>(most))
                : 0;
        const Row knots = Knots(std::min({static_cast<uint32_t>(outcomes.front().demand + 2),
                                          bid.minRb + spare[direction],
                                          most}));
        Interpolate(knots, model.Expect(outcomes, knots.max(borrowed), band), bid.values);

        const double price = model.GetPrice(capacity, direction);
        for (uint32_t level = 0; level < bid.values.size(); ++level)
        {
            bid.values[level] += model.bonus / band * level - price * std::max(level, bid.minRb);
        }
    }
}

void
FramePlanner::Observe(const CellState& state, const Learning* learning)
{
    // There are none if the agent was loaded, or took over, in mid-frame.
    auto& links = m_planned[state.cell];
    for (auto& [slice, direction, model, forecast, sample, outcomes] : links)
    {
        const double demand = FindSlice(state, slice).report.link[direction].demandRb;
        if (sample)
        {
            sample->likelihoods = forecast->Add(demand);
            if (const auto loss =
                    learning ? m_network.Learn(*sample, learning->rate) : std::nullopt)
            {
                learning->takeLoss(*loss);
            }
        }
        else if (demand > 0)
        {
            *forecast = Forecast(demand);
            forecast->Predict(Forecast::PerExpert::Ones(), outcomes);
            forecast->Add(demand);
        }
    }
    links.clear();
}

void
FramePlanner::Serialize(Archive& archive)
{
    archive(m_network, m_forecasts);
}

} // namespace ns3::slicing::factored
