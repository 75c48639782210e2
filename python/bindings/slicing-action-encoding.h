// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ACTION_ENCODING_H
#define SLICING_ACTION_ENCODING_H

#include "slicing-environment-options.h"

#include "ns3/slicing-action-table.h"
#include "ns3/slicing-controller.h"

namespace ns3::slicing
{

/// Turns a row of numbers into the cells' allocations, and back. It is part by part, then by cell.
class ActionEncoding
{
  public:
    enum Kind
    {
        SHARES,
        DISCRETE,
        RBGS,
        ADMIT,
        PRIORITY,
        SCHEDULER,
        MAX_MCS,
        UPLINK_MAX_MCS,
        MCS_OFFSET,
        UPLINK_MCS_OFFSET,
        PUNCTURE,
        UE_WEIGHTS,
        UE_PUNCTURE
    };

    struct Part
    {
        Kind kind;
        std::string name;
        std::string per; //!< "cell", "slice" or "ue"
        uint32_t width;  //!< numbers for each of those
        double low;
        double high;
        bool whole;
        std::size_t start{0};  //!< of its numbers in the row
        std::size_t stride{0}; //!< from one cell's numbers to the next's
    };

    /// Throws an Error for a part that would have no effect on the controller's cell.
    ActionEncoding(const EnvironmentOptions& options,
                   const ScenarioShape& shape,
                   Controller& controller);

    const std::vector<Part>& GetParts() const
    {
        return m_parts;
    }

    /// \return whether an action sets the RBs, so that no agent is needed
    bool SetsQuotas() const;

    /// Sets, for the slices of a state, all that the parts stand for. The numbers are in bounds.
    void Decode(const double* action, const CellState& state, Allocation& allocation) const;

    /// Writes a cell's numbers of the action that comes nearest to an allocation.
    void Encode(const Allocation& allocation, CellState state, double* action) const;

  private:
    Part Describe(Kind kind, const EnvironmentOptions& options, Controller& controller);
    void DecodeSlice(const Part& part,
                     const double* numbers,
                     const Capacity& capacity,
                     SliceId id,
                     Allocation& allocation) const;
    void EncodeSlice(const Part& part,
                     const Capacity& capacity,
                     const SliceState& s,
                     double* numbers) const;
    uint32_t FindNearest(const CellState& state) const;

    const uint32_t m_rows;
    std::vector<Part> m_parts;
    std::optional<ActionTable> m_table;
    std::vector<TypeId> m_schedulers;
    std::optional<TypeId> m_weighted; //!< if weights come without a choice of scheduler
    std::vector<std::vector<uint32_t>> m_uesOfSlice; //!< their places in a part, in any cell
};

} // namespace ns3::slicing

#endif // SLICING_ACTION_ENCODING_H
