// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-actor-critic-agent.h"

#include "ns3/double.h"
#include "ns3/slicing-learning.h"
#include "ns3/slicing-plain-network.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(ActorCriticAgent);

TypeId
ActorCriticAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::ActorCriticAgent")
            .SetParent<JointAgent>()
            .SetGroupName("Slicing")
            .AddConstructor<ActorCriticAgent>()
            .AddAttribute("ActorLayers",
                          "The sizes of the actor's hidden layers.",
                          StringValue("75,75"),
                          UntilSealed(MakeStringAccessor(&ActorCriticAgent::m_actorLayers)),
                          MakeStringChecker())
            .AddAttribute("CriticLayers",
                          "The sizes of the critic's hidden layers.",
                          StringValue("75"),
                          UntilSealed(MakeStringAccessor(&ActorCriticAgent::m_criticLayers)),
                          MakeStringChecker())
            .AddAttribute("History",
                          "The number of frames whose demands make a state.",
                          UintegerValue(4),
                          UntilSealed(MakeUintegerAccessor(&ActorCriticAgent::m_history)),
                          MakeUintegerChecker<uint32_t>(1, 1000))
            .AddAttribute("Discount",
                          "The discount factor of future rewards.",
                          DoubleValue(0.1),
                          MakeDoubleAccessor(&ActorCriticAgent::m_discount),
                          MakeDoubleChecker<double>(0, 0.9999))
            .AddAttribute("ActorLearningRate",
                          "Adam's step size for the actor.",
                          DoubleValue(0.001),
                          MakeDoubleAccessor(&ActorCriticAgent::m_actorRate),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("CriticLearningRate",
                          "Adam's step size for the critic.",
                          DoubleValue(0.01),
                          MakeDoubleAccessor(&ActorCriticAgent::m_criticRate),
                          MakeDoubleChecker<double>(0, 1e9));
    return tid;
}

void
ActorCriticAgent::SetActor(learn::NetworkFactory factory)
{
    KeepFactory(m_actorFactory, std::move(factory));
}

void
ActorCriticAgent::SetCritic(learn::NetworkFactory factory)
{
    KeepFactory(m_criticFactory, std::move(factory));
}

void
ActorCriticAgent::Validate(const CellState& state)
{
    JointAgent::Validate(state);
    ParseLayers("ActorLayers", m_actorLayers);
    ParseLayers("CriticLayers", m_criticLayers);
}

uint32_t
ActorCriticAgent::GetHistory() const
{
    return m_history;
}

void
ActorCriticAgent::Build(uint32_t features)
{
    const uint32_t inputs = features * m_history;
    m_learner = learn::MakeActorCritic(
        {inputs,
         ParseLayers("ActorLayers", m_actorLayers),
         GetNActions(),
         m_actorFactory ? m_history : 0},
        m_actorFactory ? m_actorFactory : learn::MakePlainNetwork,
        {inputs, ParseLayers("CriticLayers", m_criticLayers), 1, m_criticFactory ? m_history : 0},
        m_criticFactory ? m_criticFactory : learn::MakePlainNetwork,
        m_random());
}

uint32_t
ActorCriticAgent::Act(const CellState& /* cell */, const float* state)
{
    return m_learner->Act(state, !IsLearning());
}

double
ActorCriticAgent::Update(const learn::Transition& transition)
{
    return m_learner->Learn(transition, {m_discount, m_actorRate, m_criticRate});
}

std::vector<std::string>
ActorCriticAgent::GetShapingAttributes() const
{
    auto names = JointAgent::GetShapingAttributes();
    names.insert(names.end(), {"ActorLayers", "CriticLayers", "History"});
    return names;
}

void
ActorCriticAgent::Serialize(Archive& archive)
{
    JointAgent::Serialize(archive);
    if (GetNActions() > 0)
    {
        SerializeState(archive, *m_learner);
    }
}

} // namespace ns3::slicing
