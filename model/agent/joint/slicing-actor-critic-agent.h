// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ACTOR_CRITIC_AGENT_H
#define SLICING_ACTOR_CRITIC_AGENT_H

#include "slicing-joint-agent.h"

namespace ns3::slicing
{

/// One-step actor-critic with a softmax policy: sections 5.3 and 7.5 of the thesis.
class ActorCriticAgent : public JointAgent
{
  public:
    static TypeId GetTypeId();

    /**
     * Takes an actor of one's own, as learn::FromModule gives it. The shape has an output for each
     * action's logit, `ActorLayers` as its hidden sizes and `History` as steps.
     */
    void SetActor(learn::NetworkFactory factory);
    /// The same for the critic, with `CriticLayers` and one output: the state's value.
    void SetCritic(learn::NetworkFactory factory);

    void Validate(const CellState& state) override;

  private:
    uint32_t GetHistory() const override;
    void Build(uint32_t features) override;
    uint32_t Act(const CellState& cell, const float* state) override;
    double Update(const learn::Transition& transition) override;
    void Serialize(Archive& archive) override;
    std::vector<std::string> GetShapingAttributes() const override;

    learn::NetworkFactory m_actorFactory;
    learn::NetworkFactory m_criticFactory;
    std::string m_actorLayers;
    std::string m_criticLayers;
    uint32_t m_history{};
    double m_discount{};
    double m_actorRate{};
    double m_criticRate{};
    std::unique_ptr<learn::ActorCritic> m_learner;
};

} // namespace ns3::slicing

#endif // SLICING_ACTOR_CRITIC_AGENT_H
