// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DQN_AGENT_H
#define SLICING_DQN_AGENT_H

#include "slicing-epsilon-agent.h"

namespace ns3::slicing
{

/// Deep Q-learning with a replay memory and a target network: algorithm 2 of the thesis.
class DqnAgent : public EpsilonGreedyAgent
{
  public:
    enum NetworkKind
    {
        DENSE,
        RECURRENT
    };

    static TypeId GetTypeId();

    /**
     * Takes a network of one's own, as learn::FromModule gives it, whatever `Network` is. The shape
     * has an output for each action's value, `Layers` as its hidden sizes and `History` as steps.
     */
    void SetNetwork(learn::NetworkFactory factory);

    void Validate(const CellState& state) override;

  private:
    virtual bool IsDouble() const;

    uint32_t GetHistory() const override;
    void Build(uint32_t features) override;
    uint32_t Best(const float* state) override;
    double Update(const learn::Transition& transition) override;
    void Serialize(Archive& archive) override;
    std::vector<std::string> GetShapingAttributes() const override;

    NetworkKind m_network{};
    learn::NetworkFactory m_factory;
    std::string m_layers;
    uint32_t m_history{};
    uint32_t m_memorySize{};
    uint32_t m_batchSize{};
    uint32_t m_targetPeriod{};
    std::unique_ptr<learn::Dqn> m_learner;
};

/// DQN in which the online network picks the next action and the target network values it.
class DoubleDqnAgent : public DqnAgent
{
  public:
    static TypeId GetTypeId();

  private:
    bool IsDouble() const override;
};

} // namespace ns3::slicing

#endif // SLICING_DQN_AGENT_H
