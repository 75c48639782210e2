// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PLANNER_H
#define SLICING_PLANNER_H

#include "slicing-iterative-knapsack.h"
#include "slicing-link-value.h"

namespace ns3::slicing::factored
{

/// A link of the frame that is being decided.
struct Member
{
    const SliceState* slice;
    Direction direction;
    Link* link;
    const Tariff* tariff;
    double curiosity; //!< a bonus for holding the whole band, in cells' rewards
};

/// Turns the links' outlooks and tariffs into an allocation. It keeps only memory between frames.
class Planner
{
  public:
    /// \param members by slice, each with its outlook and outcomes unless it is dormant
    Allocation Plan(const CellState& state, const std::vector<Member>& members);

    /// \return each member's values and level in the last plan
    const std::vector<Bid>& GetBids() const
    {
        return m_bids;
    }

  private:
    void FindNeeds(const CellState& state, const std::vector<Member>& members);
    void Triage(const CellState& state);
    void Value(const CellState& state, const std::vector<Member>& members);
    void PlanBuffer(const CellState& state,
                    const std::vector<Member>& members,
                    Allocation& allocation);
    void HandOut(const CellState& state,
                 const std::vector<Member>& members,
                 Resource resource,
                 Allocation& allocation) const;

    PerResource<bool> m_set{}; //!< the shares that cannot be left to follow the RBs
    std::vector<LinkValue> m_values;
    std::vector<Bid> m_bids;
    Packing m_packing;
};

} // namespace ns3::slicing::factored

#endif // SLICING_PLANNER_H
