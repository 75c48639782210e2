// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LINK_STATE_H
#define SLICING_LINK_STATE_H

#include "slicing-link-network.h"
#include "slicing-reward-fit.h"

namespace ns3::slicing::factored
{

/// A load, and the work that could have been done on it.
struct Served
{
    Load load;
    float service;
};

/// One slice in one direction.
struct Link
{
    /// \return what the network is told of the link
    Sample Describe(const CellState& state, const SliceState& slice, Direction direction) const;

    /**
     * Takes the report of a frame, and completes the sample.
     * \param idle the RBs that no slice used
     */
    Served Observe(const CellState& state,
                   const SliceState& slice,
                   Direction direction,
                   double idle);

    void Serialize(Archive& archive);

    Forecast forecast;
    QueueModel queue;
    float caution{0}; //!< rises when packets are later than the network expected, and fades
    Average work;     //!< the processing that it used
    Average rbs;      //!< and the RBs with which it did

    // Of the frame under way.
    Sample sample;
    Outlook outlook{Forecast::PerExpert::Zero(), {}};
    std::vector<Outcome> outcomes;
    bool planned{false};
    bool dormant{false};
    double level{0}; //!< the RBs that it can use, given its other resources
};

} // namespace ns3::slicing::factored

#endif // SLICING_LINK_STATE_H
