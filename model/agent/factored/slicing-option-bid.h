// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OPTION_BID_H
#define SLICING_OPTION_BID_H

#include "slicing-iterative-knapsack.h"
#include "slicing-option-cell.h"

namespace ns3::slicing::factored
{

/// An option that a link might take.
struct Candidate
{
    float option;
    bool forced; //!< it is to be taken whatever it is worth, to explore
    Cumulants predicted;
};

/// \return the options that a link values at the start of a step, the lowest first
std::vector<Candidate> ListCandidates(const OptionLink& link, std::optional<float> forced);

/**
 * Bids, for each number of RBs, the best candidate that asks for no more on average.
 * \param candidates none if the link has had no demand
 * \return that candidate's option for each number
 */
std::vector<float> MakeBid(const Capacity& capacity,
                           const OptionLink& link,
                           const RewardModel& model,
                           const std::vector<Candidate>& candidates,
                           Bid& bid);

} // namespace ns3::slicing::factored

#endif // SLICING_OPTION_BID_H
