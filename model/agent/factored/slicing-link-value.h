// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_VALUE_H
#define SLICING_LINK_VALUE_H

#include "slicing-link-state.h"

namespace ns3::slicing::factored
{

/// Puts a link's outlook and its slice's tariff together into the value of each amount.
class LinkValue
{
  public:
    LinkValue(const CellState& state,
              const SliceState& slice,
              Direction direction,
              Link& link,
              const Tariff& tariff);

    /// \return whether the delay SLA is missed, and the backlog keeps it so
    bool IsBehind() const;

    /// \return the RBs with which the link keeps up for good, or catches up if it is behind
    double GetUpkeep() const;

    /// \return what a frame of falling behind costs in penalties
    float GetPenalty() const;

    /// Gives up on the SLA, for a link that is behind and has no room to catch up.
    void Shed()
    {
        m_shed = true;
    }

    /**
     * \param most the RBs that the link can get at the most
     * \param borrowed the RBs that it can count on without reserving them
     * \param price that of one RB with the other resources that it takes
     * \param values for 0, 1, 2... RBs, up to where more add nothing; they never fall
     */
    void OfRbs(uint32_t most, float borrowed, float price, std::vector<double>& values) const;

    /**
     * \param inflow the bytes that can reach the buffer in a frame, beyond those that leave it
     * \return the value of each of these amounts of memory
     */
    Row OfBuffer(const Row& bytes, float inflow) const;

  private:
    Row Expect(const Row& service, float price) const;
    Row GetRisk(const Row& service, float deadline, const ErrorBudget& budget) const;
    Row GetRecovery(const Row& service, float price) const;
    Load GetLoad(float backlog, float demand) const;

    const CellState& m_state;
    const SliceState& m_slice;
    const Link& m_link;
    const Tariff& m_tariff;
    float m_band;
    float m_bound;
    float m_discard;
    float m_backlog;
    float m_owed; //!< the RBs that carry the SLA's rate
    bool m_shed{false};
};

} // namespace ns3::slicing::factored

#endif // SLICING_LINK_VALUE_H
