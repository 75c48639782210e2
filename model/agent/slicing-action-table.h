// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ACTION_TABLE_H
#define SLICING_ACTION_TABLE_H

#include "ns3/slicing-state.h"

namespace ns3::slicing
{

/**
 * Lists the joint actions of a cell. The RBs that the minimums leave are cut into steps, and an
 * action gives each slice its minimum and a number of those steps, with or without some left over.
 * Actions are in lexicographic order, the last slice counting fastest.
 */
class ActionTable
{
  public:
    static constexpr uint32_t MAX_ACTIONS = 100000;

    /**
     * Throws an Error if there would be more than MAX_ACTIONS.
     * \param step in RBs; a remainder is spread over the steps. 0 takes the finest steps that give
     *             at most 1,000 actions, but no fewer steps than there are slices.
     */
    ActionTable(const CellState& state, uint32_t step);

    uint32_t GetSize() const;

    /// \return the RBs of the action for the slices of a state like the constructor's
    Allocation Decode(uint32_t action, const CellState& state) const;

  private:
    std::size_t m_slices;
    std::vector<uint16_t> m_rbs; //!< above the minimums, a row per action
};

} // namespace ns3::slicing

#endif // SLICING_ACTION_TABLE_H
