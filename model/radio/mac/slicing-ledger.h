// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LEDGER_H
#define SLICING_LEDGER_H

#include "slicing-sharing.h"

#include "ns3/slicing-state.h"

namespace ns3::slicing
{

/**
 * Turns a frame's quotas into each slot's grants, for every model with packets. In each slot that
 * carries a direction, the scheduler writes the needs into the claims and calls Divide.
 */
class Ledger
{
  public:
    void Configure(Ptr<const SharingPolicy> policy, const Capacity& capacity, Nanos slotLength);

    /// Throws an Error if the policy cannot honour the slice's ratios.
    void Check(const Slice& slice) const;

    /// Makes one claim for each active slice, in the order of the state.
    void BeginFrame(const CellState& state);

    std::vector<Claim>& Claims(Direction direction)
    {
        return m_claims[direction];
    }

    const std::vector<Claim>& Claims(Direction direction) const
    {
        return m_claims[direction];
    }

    /**
     * Sets the grants, within the slices' ratios whatever the policy. A need is cut to the ceiling.
     * Throws an Error if the policy gives out more than there is.
     */
    void Divide(Direction direction, int64_t slot);

    /// \return whether the grants are to be added up, and spent on UEs regardless of their slice
    bool IsPooled() const
    {
        return m_pooled;
    }

    /// Lets claims have reserved RBs from now on.
    void AllowReservations()
    {
        m_reserves = true;
    }

  private:
    /// Has the policy divide what the reservations leave.
    void DivideRest(SlotToShare slot, std::vector<Claim>& claims);

    Ptr<const SharingPolicy> m_policy;
    bool m_pooled{false};
    bool m_reserves{false};
    std::vector<Claim> m_rest;
    bool m_hasRatios{false}; //!< of the active slices, any
    PerDirection<uint32_t> m_rbs{};
    Nanos m_slotLength{0};
    PerDirection<std::vector<Claim>> m_claims;
};

} // namespace ns3::slicing

#endif // SLICING_LEDGER_H
