// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OPTIMAL_AGENT_H
#define SLICING_OPTIMAL_AGENT_H

#include "slicing-prediction.h"

#include "ns3/slicing-agent.h"
#include "ns3/slicing-packing.h"

#include <tuple>

namespace ns3::slicing
{

/**
 * Maximises the expected reward of each frame of the frame model. It knows the reward's formula and
 * the current laws of demand, never the draw. Where processing is not tied to the RBs it allocates
 * that too, in steps of at most 1%.
 */
class OptimalAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    void Validate(const CellState& state) override;
    Allocation Decide(const CellState& state) override;

  private:
    /// For each slice its id, the epoch of its law and its prices, and whether processing is tied.
    using Epochs = std::vector<std::tuple<SliceId, uint64_t, RewardSample, bool>>;

    /// An allocation, and the laws and prices for which it is the best.
    struct Plan
    {
        Epochs epochs;
        Allocation allocation;
    };

    std::vector<double> GetChances(const CellState& state, const Slice& slice) const;
    Allocation Solve(const CellState& state);

    Packing m_packing;
    Epochs m_epochs;
    std::map<uint32_t, Plan> m_plans; //!< by cell
};

} // namespace ns3::slicing

#endif // SLICING_OPTIMAL_AGENT_H
