// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SPLIT_SEARCH_H
#define SLICING_SPLIT_SEARCH_H

#include "ns3/slicing-types.h"

#include <functional>
#include <map>
#include <vector>

namespace ns3::slicing
{

/// RBs by direction and slice id.
using Split = PerDirection<std::vector<int>>;

/**
 * Climbs to a split that no move improves. A move gives RBs to a slice, takes them from one, or
 * does both; its size halves down to one RB. An evaluation is a whole run, so a few of them, which
 * vary all slices at once, rank the moves, and only the most promising moves are tried.
 */
class SplitSearch
{
  public:
    struct Bounds
    {
        PerDirection<uint32_t> rbs{};
        std::vector<int> minimums;
        bool sharedByAll{false}; //!< the slices are active together, so their sum must fit the cell
    };

    /// \return the reward of each slice
    using Evaluate = std::function<std::vector<double>(const Split&)>;

    SplitSearch(Bounds bounds, Evaluate evaluate);

    /// \param starts need not be within the bounds; the climb begins at the best
    Split Find(const std::vector<Split>& starts);

  private:
    /// Either slice may be NOBODY.
    struct Move
    {
        double gain;
        std::size_t to;
        std::size_t from;
    };

    static constexpr std::size_t NOBODY = SIZE_MAX;

    Split Fit(Split split) const;
    bool Fits(const Split& split) const;
    int GetMinimum(Direction direction, std::size_t slice) const;
    Split Apply(Split split, std::size_t to, std::size_t from) const;
    const std::vector<double>& GetRewards(const Split& split);
    /// Keeps a split if it is the best so far. \return whether it is
    bool Try(const Split& split);
    std::vector<Move> RankMoves();
    bool Improve();

    Bounds m_bounds;
    Evaluate m_evaluate;
    std::map<Split, std::vector<double>> m_rewards;
    Split m_best;
    double m_bestReward{0};
    std::vector<Direction> m_directions; //!< those that a move changes
    int m_step{1};
};

} // namespace ns3::slicing

#endif // SLICING_SPLIT_SEARCH_H
