// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TARIFF_H
#define SLICING_TARIFF_H

#include "slicing-numbers.h"

#include "ns3/slicing-report.h"

namespace ns3::slicing::factored
{

/// What a link has to carry in a frame.
struct Load
{
    float rbs;    //!< its backlog and the frame's demand
    float demand; //!< the frame's demand alone
    float bound;  //!< its delay bound in frames; 1 on the frame model
    float band;
    bool queues; //!< false on the frame model
};

enum SlaPart
{
    DELAY,
    RATE,
    LOSS
};

constexpr std::array<bool SlaStatus::*, 3> SLA_FLAGS{&SlaStatus::delayMissed,
                                                     &SlaStatus::rateMissed,
                                                     &SlaStatus::lossMissed};

/// What one slice's reward has been found to depend on.
struct Tariff
{
    static constexpr int TERMS = 35;
    using PerTerm = Eigen::Array<float, TERMS, 1>;

    /// \return the functions of a load and its service that a reward may be made of
    static PerTerm GetTerms(const Load& load, float service);

    /// \return the reward, but for prices and missed SLAs, if so many RBs serve the load
    float Evaluate(const Load& load, float service) const;

    /// \return the mean of Evaluate for each service, with the outcomes added to a waiting load
    Row Expect(const Load& waiting, const std::vector<Outcome>& outcomes, const Row& service) const;

    PerTerm weights;
    PerResource<double> prices;     //!< of all of a resource, for a frame
    std::array<float, 3> penalties; //!< for a frame in which a part of the SLA is missed
    double scale;                   //!< the size of a cell's reward
};

} // namespace ns3::slicing::factored

#endif // SLICING_TARIFF_H
