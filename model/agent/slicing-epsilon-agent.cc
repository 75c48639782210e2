// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-epsilon-agent.h"

#include "ns3/double.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(EpsilonGreedyAgent);

TypeId
EpsilonGreedyAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::EpsilonGreedyAgent")
            .SetParent<JointAgent>()
            .SetGroupName("Slicing")
            .AddAttribute("Discount",
                          "The discount factor of future rewards.",
                          DoubleValue(0.8),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_discount),
                          MakeDoubleChecker<double>(0, 0.9999))
            .AddAttribute("LearningRate",
                          "The step size of an update.",
                          DoubleValue(0.01),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_learningRate),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddAttribute("EpsilonStart",
                          "The chance of the greedy action in the first frame.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_epsilonStart),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("EpsilonEnd",
                          "The highest chance of the greedy action.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_epsilonEnd),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("EpsilonIncrease",
                          "What each decision adds to the chance of the greedy action.",
                          DoubleValue(0.0001),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_epsilonIncrease),
                          MakeDoubleChecker<double>(0, 1))
            .AddTraceSource("Epsilon",
                            "The chance of the greedy action in the latest decision.",
                            MakeTraceSourceAccessor(&EpsilonGreedyAgent::m_epsilon),
                            "ns3::TracedValueCallback::Double");
    return tid;
}

uint32_t
EpsilonGreedyAgent::Act(const float* state)
{
    m_epsilon =
        IsLearning()
            ? std::min(m_epsilonEnd,
                       m_epsilonStart + m_epsilonIncrease * static_cast<double>(m_decisions++))
            : 1;
    return m_random.Uniform() < m_epsilon.Get() ? Best(state) : m_random.Below(GetNActions());
}

void
EpsilonGreedyAgent::Serialize(Archive& archive)
{
    JointAgent::Serialize(archive);
    archive(m_decisions);
}

} // namespace ns3::slicing
