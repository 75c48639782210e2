// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LEARNERS_H
#define SLICING_LEARNERS_H

// The update rules of DQN and actor-critic, on any Network.

#include "slicing-learn.h"

namespace ns3::slicing::learn
{

struct Transition
{
    const float* state;
    uint32_t action;
    float reward;
    const float* next;
};

struct DqnSizes
{
    Shape network;
    uint32_t memory;
    uint32_t batch;
    bool doubled; //!< the online network picks the next action, and the target network values it
};

struct DqnRates
{
    double discount;
    double learningRate;
    uint32_t targetPeriod; //!< in updates
};

class Dqn : public Stateful
{
  public:
    virtual Network& GetNetwork() = 0;

    /// \return the action of the highest value; ties are broken at random
    virtual uint32_t Best(const float* state) = 0;

    /**
     * Stores the transition and, once the memory holds a batch, learns from one drawn from it.
     * \return the mean squared TD error, or 0 if nothing was learnt
     */
    virtual double Learn(const Transition& transition, const DqnRates& rates) = 0;
};

struct ActorCriticRates
{
    double discount;
    double actor;
    double critic;
};

class ActorCritic : public Stateful
{
  public:
    virtual Network& GetActor() = 0;
    virtual Network& GetCritic() = 0;

    /// \return an action drawn from the policy or, if `greedy`, its most likely one
    virtual uint32_t Act(const float* state, bool greedy) = 0;

    /// Updates both networks from one transition. \return the squared TD error
    virtual double Learn(const Transition& transition, const ActorCriticRates& rates) = 0;
};

/// \param make called for the online network and for the target network
std::unique_ptr<Dqn> MakeDqn(const DqnSizes& sizes, const NetworkFactory& make, uint64_t seed);

std::unique_ptr<ActorCritic> MakeActorCritic(const Shape& actor,
                                             const NetworkFactory& makeActor,
                                             const Shape& critic,
                                             const NetworkFactory& makeCritic,
                                             uint64_t seed);

} // namespace ns3::slicing::learn

#endif // SLICING_LEARNERS_H
