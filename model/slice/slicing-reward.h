// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REWARD_H
#define SLICING_REWARD_H

#include "slicing-allocation.h"
#include "slicing-report.h"
#include "slicing-slice.h"

namespace ns3::slicing
{

/// Says what a slice earned in a frame.
class RewardFunction : public Object
{
  public:
    static TypeId GetTypeId();

    virtual Reward Evaluate(const Slice& slice,
                            const Capacity& capacity,
                            const Quota& quota,
                            const SliceReport& report) const = 0;
};

/**
 * The shape of the thesis's rewards: a fee less two penalties, each with a factor and the slice's
 * price. Each direction that is not idle is judged alone, and the worse one counts.
 */
class ThesisReward : public RewardFunction
{
  public:
    static TypeId GetTypeId();

    Reward Evaluate(const Slice& slice,
                    const Capacity& capacity,
                    const Quota& quota,
                    const SliceReport& report) const override;

  protected:
    /// Adds the three factors as attributes, with the defaults of a subclass.
    static TypeId AddFactors(TypeId tid, const Reward& defaults);

  private:
    /// One direction of a frame.
    virtual Reward Terms(const LinkReport& link,
                         double rbs,
                         double delayBound,
                         bool measured) const = 0;

    double m_fee{};
    double m_rbPenalty{};
    double m_delayPenalty{};
};

/// Equations 6.6 and 6.10. A measured delay is taken in units of the slice's bound.
class QuadraticReward : public ThesisReward
{
  public:
    static TypeId GetTypeId();

  private:
    Reward Terms(const LinkReport& link,
                 double rbs,
                 double delayBound,
                 bool measured) const override;
};

/// The utility form of section 6.2, which is bounded whatever the delay.
class SigmoidReward : public ThesisReward
{
  public:
    static TypeId GetTypeId();

  private:
    Reward Terms(const LinkReport& link,
                 double rbs,
                 double delayBound,
                 bool measured) const override;

    double m_steepness{};
    double m_rbMidpoint{};
    double m_delayMidpoint{};
};

} // namespace ns3::slicing

#endif // SLICING_REWARD_H
