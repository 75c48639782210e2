// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REWARD_H
#define SLICING_REWARD_H

#include "slicing-allocation.h"
#include "slicing-report.h"
#include "slicing-slice.h"

namespace ns3::slicing
{

struct CellState;

/// Says what a slice earned in a frame.
class RewardFunction : public Object
{
  public:
    static TypeId GetTypeId();

    /// What a slice earns by itself. Agents that know the formula also ask it about other frames.
    virtual Reward Evaluate(const Slice& slice,
                            const Capacity& capacity,
                            const Quota& quota,
                            const SliceReport& report) const = 0;

    /**
     * Sets the reward of each slice, once for each frame that has ended; by default from Evaluate.
     * Override it to keep state or to couple slices. One object may serve several cells.
     */
    virtual void EvaluateCell(CellState& state);
};

/**
 * The shape of the thesis's rewards: a fee less two penalties, each with a factor and the slice's
 * price. Each direction that has demand or failing packets is judged alone, and the worse counts.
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
    /// How one direction was served in a frame.
    struct Served
    {
        double demandRb;
        double servedRb;
        double satisfaction;
        double delay;
        double delayBound;
        double delayUnit; //!< in which an excess of delay is counted
    };

    /// Adds the three factors as attributes, with the defaults of a subclass.
    static TypeId AddFactors(TypeId tid, const Reward& defaults);

  private:
    virtual Reward Terms(const Served& served) const = 0;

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
    Reward Terms(const Served& served) const override;
};

/// The utility form of section 6.2, which is bounded whatever the delay.
class SigmoidReward : public ThesisReward
{
  public:
    static TypeId GetTypeId();

  private:
    Reward Terms(const Served& served) const override;

    double m_steepness{};
    double m_rbMidpoint{};
    double m_delayMidpoint{};
};

} // namespace ns3::slicing

#endif // SLICING_REWARD_H
