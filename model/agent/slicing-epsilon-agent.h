// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_EPSILON_AGENT_H
#define SLICING_EPSILON_AGENT_H

#include "slicing-joint-agent.h"

namespace ns3::slicing
{

/// A learner of action values that explores by table 7.1 of the thesis, where epsilon is the chance
/// of the greedy action.
class EpsilonGreedyAgent : public JointAgent
{
  public:
    static TypeId GetTypeId();

  protected:
    void Serialize(Archive& archive) override;

    double m_discount{};
    double m_learningRate{};

  private:
    uint32_t Act(const float* state) final;
    /// \return the action of the highest value; ties are broken at random
    virtual uint32_t Best(const float* state) = 0;

    double m_epsilonStart{};
    double m_epsilonEnd{};
    double m_epsilonIncrease{};
    uint64_t m_decisions{0};
    TracedValue<double> m_epsilon;
};

} // namespace ns3::slicing

#endif // SLICING_EPSILON_AGENT_H
