// SPDX-License-Identifier: GPL-2.0-only

#include "../base/slicing-vectorised.h"
#include "network/slicing-matrix.h"
#include "network/slicing-passes.h"
#include "slicing-learners.h"

#include <Eigen/Core>

#include <algorithm>
#include <utility>

namespace ns3::slicing::learn
{

namespace
{

/// The critic's loss is the squared TD error; the actor's is -log(policy) times the TD error.
class OneStepActorCritic final : public ActorCritic
{
  public:
    OneStepActorCritic(const Shape& actor,
                       const NetworkFactory& makeActor,
                       const Shape& critic,
                       const NetworkFactory& makeCritic,
                       uint64_t seed)
        : m_random(seed),
          m_actor(makeActor(actor, m_random())),
          m_critic(makeCritic(critic, m_random())),
          m_state(actor.inputs),
          m_policy(actor.outputs)
    {
    }

    Network& GetActor() override
    {
        return *m_actor;
    }

    Network& GetCritic() override
    {
        return *m_critic;
    }

    uint32_t Act(const float* state, bool greedy) override
    {
        ComputePolicy(state, !greedy);
        m_justActed = !greedy;
        const uint32_t likeliest = ArgMax(m_policy.data(), m_policy.size(), m_random);
        if (!greedy)
        {
            double rest = m_random.Uniform();
            for (uint32_t action = 0; action < m_policy.size(); ++action)
            {
                rest -= m_policy[action];
                if (rest < 0)
                {
                    return action;
                }
            }
        }
        return likeliest;
    }

    double Learn(const Transition& transition, const ActorCriticRates& rates) override
    {
        FlushDenormals flush;
        const bool sameState = std::equal(m_state.begin(), m_state.end(), transition.state);
        m_critic->SetMode(false, Random(m_random.state, 1)());
        const double target =
            transition.reward + rates.discount * *m_critic->Forward(Hold(transition.next), 1);
        m_critic->SetMode(true, Random(m_random.state, 2)());
        const auto error =
            static_cast<float>(target - *m_critic->Forward(Hold(transition.state), 1));
        const float slope = -2 * error;
        m_critic->Backward(&slope);
        m_critic->Step(rates.critic);

        // The actor may have acted and learnt for another cell since it chose this action.
        if (!std::exchange(m_justActed, false) || !sameState)
        {
            ComputePolicy(transition.state, true);
        }
        m_policy[transition.action] -= 1;
        for (float& value : m_policy)
        {
            value *= error;
        }
        m_actor->Backward(m_policy.data());
        m_actor->Step(rates.actor);
        return double{error} * error;
    }

    std::vector<Block> GetState() override
    {
        m_justActed = false;
        auto blocks = m_actor->GetState();
        auto critic = m_critic->GetState();
        blocks.insert(blocks.end(), critic.begin(), critic.end());
        blocks.push_back({&m_random.state, sizeof m_random.state});
        return blocks;
    }

  private:
    const float* Hold(const float* state)
    {
        std::copy_n(state, m_state.size(), m_state.begin());
        return m_state.data();
    }

    void ComputePolicy(const float* state, bool training)
    {
        FlushDenormals flush;
        const auto actions = static_cast<int64_t>(m_policy.size());
        m_actor->SetMode(training, m_random.state);
        const auto logits = Eigen::ArrayXf::Map(m_actor->Forward(Hold(state), 1), actions);
        auto policy = Eigen::ArrayXf::Map(m_policy.data(), actions);
        policy = (logits - logits.maxCoeff()).exp();
        policy /= policy.sum();
    }

    Random m_random;
    std::unique_ptr<Network> m_actor;
    std::unique_ptr<Network> m_critic;
    Floats m_state;
    Floats m_policy;
    bool m_justActed{false}; //!< the actor's last pass, and the policy, are for m_state
};

} // namespace

std::unique_ptr<ActorCritic>
MakeActorCritic(const Shape& actor,
                const NetworkFactory& makeActor,
                const Shape& critic,
                const NetworkFactory& makeCritic,
                uint64_t seed)
{
    return std::make_unique<OneStepActorCritic>(actor, makeActor, critic, makeCritic, seed);
}

} // namespace ns3::slicing::learn
