// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OPTION_CELL_H
#define SLICING_OPTION_CELL_H

#include "slicing-link-history.h"
#include "slicing-reward-model.h"

#include <functional>

namespace ns3::slicing::factored
{

/// \return the frames for which an option is held
inline uint32_t
GetStepFrames(const CellState& state)
{
    return std::max(state.capacity.slaFrames / 10, 1U);
}

/// A link with queues, and the option that it holds.
struct OptionLink
{
    void Serialize(Archive& archive);

    SliceId slice{0};
    Direction direction{DOWNLINK};
    LinkHistory history;
    Trajectory steps; //!< the last is under way; none until the link has had demand

    // Of the step.
    float option{0};
    float level{0}; //!< the mean RBs that were packed for it
    float least{0};
    float most{0};
    PerResource<double> perRb{}; //!< the shares that go with an RB; 0 for those that are left unset
    PerResource<bool> isFree{};
    std::vector<double> values;

    float request{0};        //!< of the frame
    uint32_t oldFrames{0};   //!< in a row, that ended with bytes of earlier frames in its queues
    uint32_t staleFrames{0}; //!< until the reports show its last turn
};

/// The links of a cell with queues.
struct OptionCell
{
    /**
     * Follows the slices that come and go.
     * \param keep takes the last steps of each link that has gone
     * \return whether any did, or a link has had its first demand
     */
    bool Update(const CellState& state, const std::function<void(Trajectory)>& keep);

    /// Finds each link's limits, and the processing and backhaul that its RBs need.
    void FindNeeds(const CellState& state);

    /// \return what the options ask for in this frame, as far as it fits
    Allocation Allocate(const CellState& state);

    /// \return the state of a link's slice
    static const SliceState& SliceOf(const CellState& state, std::size_t link)
    {
        return state.slices[link / DIRECTIONS.size()];
    }

    void Serialize(Archive& archive);

    std::vector<OptionLink> links; //!< by slice, and then direction
    PerResource<bool> sets{};      //!< the shares that are too scarce to be left to follow the RBs
    PerDirection<bool> sharesTime{}; //!< see ShareInTime
};

} // namespace ns3::slicing::factored

#endif // SLICING_OPTION_CELL_H
