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

    void Validate(const CellState& state) override;

  protected:
    void Serialize(Archive& archive) override;

    double m_discount{};
    double m_learningRate{};

  private:
    /// Frames that are all greedy, or all take one random action.
    struct Spell
    {
        void Serialize(Archive& archive);

        uint32_t framesLeft{0};
        bool greedy{false};
        uint32_t action{0};
    };

    uint32_t Act(const CellState& cell, const float* state) final;
    /// \return the action of the highest value; ties are broken at random
    virtual uint32_t Best(const float* state) = 0;

    double m_epsilonStart{};
    double m_epsilonEnd{};
    double m_epsilonIncrease{};
    uint32_t m_longestSpell{};
    uint64_t m_decisions{0};
    std::map<uint32_t, Spell> m_spells; //!< by cell
    TracedValue<double> m_epsilon;
};

} // namespace ns3::slicing

#endif // SLICING_EPSILON_AGENT_H
