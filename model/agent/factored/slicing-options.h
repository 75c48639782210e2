// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OPTIONS_H
#define SLICING_OPTIONS_H

#include "ns3/slicing-archive.h"

namespace ns3::slicing::factored
{

/**
 * An option is a feedback rule that turns a link's demand and backlog into a request, in each
 * frame. Options are real numbers from 0 to this one, and a higher one never asks for less.
 */
constexpr int LAST_OPTION = 16;

/// What the options of a link are computed from. All but the times are RBs per slot.
struct Need
{
    /// \return the RBs that an option asks for now
    float GetRequest(float option) const;

    /// \return a rough mean of an option's requests, if the backlog is spread over so many frames
    float GuessMean(float option, float frames) const;

    /// \return whether the queue is too long for its packets to be in time under any option
    bool IsBehind() const
    {
        return waited > bound + 2 + delay;
    }

    void Serialize(Archive& archive);

    float mean{0};    //!< the demand of the last few SLA windows
    float recent{0};  //!< that of the last half delay bound
    float backlog{0}; //!< would clear it in one frame
    float waited{0};  //!< about the frames for which the oldest of it has
    float bound{1};   //!< the delay bound in frames
    float delay{0};   //!< the frames that a report and its answer are under way
    float least{0};
    float most{1};
};

} // namespace ns3::slicing::factored

#endif // SLICING_OPTIONS_H
