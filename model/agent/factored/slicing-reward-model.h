// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REWARD_MODEL_H
#define SLICING_REWARD_MODEL_H

#include "slicing-costs.h"

#include "ns3/slicing-allocation.h"

namespace ns3::slicing::factored
{

/// What one slice's reward has been found to depend on.
struct RewardModel
{
    static constexpr int TERMS = 31;
    static constexpr int SERVED = 1;         //!< the term that is linear in the demand served
    static constexpr int LOADED = 6;         //!< the one that is 0 only without demand
    static constexpr int SHORT = 7;          //!< the one that is 1 wherever there is a shortfall
    static constexpr float SERVED_UNIT = 16; //!< in RBs
    static constexpr int SQUARED = 13;       //!< the one that is the square of the shortfall
    static constexpr float SHORTFALL_UNIT = 8;
    using PerTerm = Eigen::Array<float, TERMS, 1>;

    /// \return the functions of a frame without queues that its reward may be made of
    static PerTerm GetTerms(float demand, float service, float band);

    /// \return for each service, the mean reward of a frame without queues, but for prices
    Row Expect(const std::vector<Outcome>& outcomes, const Row& service, float band) const;

    /**
     * \param square the mean of the demand's square
     * \return what each of the costs takes from the reward of a link with queues
     */
    Costs GetPenalties(float demand, float square) const;

    /**
     * \param perRb the shares that the agent sets for each RB; 0 for those that follow the RBs
     * \return the price of an RB for a frame, with its shares
     */
    double GetPrice(const Capacity& capacity,
                    Direction direction,
                    const PerResource<double>& perRb = {}) const;

    /// \return whether all of a resource costs next to nothing
    bool IsFree(Resource resource) const;

    PerTerm weights;
    Costs penalties;
    PerResource<double> prices; //!< of all of a resource, for a frame
    double scale;               //!< the size of a cell's reward
    bool explores{false};
    double bonus{0}; //!< for holding the whole band, to explore
};

/// \return the share of a resource that follows one RB when the agent leaves it unset
double GetFollowingShare(const Capacity& capacity, Resource resource, Direction direction);

} // namespace ns3::slicing::factored

#endif // SLICING_REWARD_MODEL_H
