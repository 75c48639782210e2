// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-split-search.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::slicing
{

namespace
{

/// All the moves that three slices have.
constexpr std::size_t MOVES_TRIED = 12;

template <typename T>
T
Sum(const std::vector<T>& values)
{
    return std::accumulate(values.begin(), values.end(), T{0});
}

} // namespace

SplitSearch::SplitSearch(Bounds bounds, Evaluate evaluate)
    : m_bounds(std::move(bounds)),
      m_evaluate(std::move(evaluate))
{
}

Split
SplitSearch::Find(const std::vector<Split>& starts)
{
    m_bestReward = -HUGE_VAL;
    for (const auto& start : starts)
    {
        Try(Fit(start));
    }
    // The worse direction sets a reward, so some gains come only when both move.
    std::vector<std::vector<Direction>> choices{{DOWNLINK}};
    if (m_bounds.rbs[UPLINK] > 0)
    {
        choices.insert(choices.end(), {{UPLINK}, {DOWNLINK, UPLINK}});
    }
    const auto evenShare = static_cast<int>(m_bounds.rbs[DOWNLINK] / m_bounds.minimums.size());
    for (m_step = std::max(1, evenShare / 2); m_step > 0; m_step /= 2)
    {
        for (std::size_t turn = 0, settled = 0; settled < choices.size(); ++turn, ++settled)
        {
            m_directions = choices[turn % choices.size()];
            while (Improve())
            {
                settled = 0;
            }
        }
    }
    return m_best;
}

int
SplitSearch::GetMinimum(Direction direction, std::size_t slice) const
{
    return m_bounds.rbs[direction] > 0 ? m_bounds.minimums[slice] : 0;
}

Split
SplitSearch::Fit(Split split) const
{
    for (auto direction : DIRECTIONS)
    {
        auto& rbs = split[direction];
        const auto band = static_cast<int>(m_bounds.rbs[direction]);
        std::vector<int> extras;
        int spare = band;
        for (std::size_t i = 0; i < rbs.size(); ++i)
        {
            extras.push_back(std::max(0, rbs[i] - GetMinimum(direction, i)));
            spare -= GetMinimum(direction, i);
        }
        int64_t wanted = Sum(extras);
        for (std::size_t i = 0; i < rbs.size(); ++i)
        {
            const auto extra = static_cast<int>(m_bounds.sharedByAll && wanted > spare
                                                    ? int64_t{extras[i]} * spare / wanted
                                                    : extras[i]);
            rbs[i] = std::min(band, GetMinimum(direction, i) + extra);
            wanted -= extras[i];
            spare -= extra;
        }
    }
    return split;
}

bool
SplitSearch::Fits(const Split& split) const
{
    return Fit(split) == split;
}

Split
SplitSearch::Apply(Split split, std::size_t to, std::size_t from) const
{
    for (auto direction : m_directions)
    {
        auto& rbs = split[direction];
        if (from != NOBODY)
        {
            rbs[from] = std::max(GetMinimum(direction, from), rbs[from] - m_step);
        }
        if (to != NOBODY)
        {
            rbs[to] += m_step;
        }
    }
    return split;
}

const std::vector<double>&
SplitSearch::GetRewards(const Split& split)
{
    auto known = m_rewards.find(split);
    return (known != m_rewards.end() ? known : m_rewards.emplace(split, m_evaluate(split)).first)
        ->second;
}

bool
SplitSearch::Try(const Split& split)
{
    const double reward = Sum(GetRewards(split));
    if (reward <= m_bestReward)
    {
        return false;
    }
    m_best = split;
    m_bestReward = reward;
    return true;
}

std::vector<SplitSearch::Move>
SplitSearch::RankMoves()
{
    const std::size_t slices = m_bounds.minimums.size();
    const auto& now = GetRewards(m_best);
    Split lowered = m_best;
    for (std::size_t i = 0; i < slices; ++i)
    {
        lowered = Apply(lowered, NOBODY, i);
    }
    const auto& withLess = GetRewards(lowered);

    // As many slices are raised in one evaluation as the others, lowered, make room for.
    std::vector<double> withMore = now;
    for (std::size_t next = 0; next < slices;)
    {
        const std::size_t first = next;
        Split probe = lowered;
        for (; next < slices; ++next)
        {
            Split wider = probe;
            for (auto direction : m_directions)
            {
                wider[direction][next] = m_best[direction][next] + m_step;
            }
            if (!Fits(wider))
            {
                break;
            }
            probe = wider;
        }
        for (std::size_t i = first; i < next; ++i)
        {
            withMore[i] = GetRewards(probe)[i];
        }
        next = std::max(next, first + 1);
    }

    std::vector<Move> moves;
    for (std::size_t to = 0; to < slices; ++to)
    {
        moves.push_back({withMore[to] - now[to], to, NOBODY});
        moves.push_back({withLess[to] - now[to], NOBODY, to});
        for (std::size_t from = 0; from < slices; ++from)
        {
            if (from != to)
            {
                moves.push_back({withMore[to] - now[to] + withLess[from] - now[from], to, from});
            }
        }
    }
    std::stable_sort(moves.begin(), moves.end(), [](const Move& a, const Move& b) {
        return a.gain > b.gain;
    });
    return moves;
}

bool
SplitSearch::Improve()
{
    // First all promising moves together, as far as they concern different slices.
    std::vector<Split> candidates{m_best};
    std::vector<bool> moved(m_bounds.minimums.size());
    auto isFree = [&moved](std::size_t slice) { return slice == NOBODY || !moved[slice]; };
    for (const auto& [gain, to, from] : RankMoves())
    {
        if (gain > 0 && isFree(to) && isFree(from) && Fits(Apply(candidates[0], to, from)))
        {
            candidates[0] = Apply(candidates[0], to, from);
            moved[to == NOBODY ? from : to] = true;
            moved[from == NOBODY ? to : from] = true;
        }
        if (candidates.size() <= MOVES_TRIED)
        {
            if (Split single = Apply(m_best, to, from); single != m_best && Fits(single))
            {
                candidates.push_back(single);
            }
        }
    }
    return std::any_of(candidates.begin(), candidates.end(), [this](const Split& split) {
        return Try(split);
    });
}

} // namespace ns3::slicing
