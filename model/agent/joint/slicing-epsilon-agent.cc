// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-epsilon-agent.h"

#include "ns3/double.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(EpsilonGreedyAgent);

constexpr uint32_t LONGEST_SPELL_WITH_QUEUES = 200;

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
                          "The probability of the greedy action in the first frame.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_epsilonStart),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("EpsilonEnd",
                          "The highest probability of the greedy action.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_epsilonEnd),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("EpsilonIncrease",
                          "What each decision adds to the probability of the greedy action.",
                          DoubleValue(0.0001),
                          MakeDoubleAccessor(&EpsilonGreedyAgent::m_epsilonIncrease),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("LongestSpell",
                          "The most frames for which a random action is held; 0 takes 1 on the "
                          "frame model and 200 on the others.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&EpsilonGreedyAgent::m_longestSpell),
                          MakeUintegerChecker<uint32_t>(0, 1000000))
            .AddTraceSource("Epsilon",
                            "The probability of the greedy action in the latest decision.",
                            MakeTraceSourceAccessor(&EpsilonGreedyAgent::m_epsilon),
                            "ns3::TracedValueCallback::Double");
    return tid;
}

void
EpsilonGreedyAgent::Validate(const CellState& state)
{
    JointAgent::Validate(state);
    // Most libraries mean the probability of a random action, which falls to a small floor.
    const bool falls = m_epsilonStart > m_epsilonEnd;
    if (IsLearning() && (falls || (m_epsilonEnd > 0 && m_epsilonEnd < 0.5)))
    {
        Fail(Describe(),
             " has EpsilonStart = ",
             m_epsilonStart,
             " and EpsilonEnd = ",
             m_epsilonEnd,
             ", but here epsilon is the probability of the greedy action, and rises. For "
             "exploration that falls to ",
             m_epsilonEnd,
             ", set EpsilonStart = ",
             falls ? 1 - m_epsilonStart : 0,
             " and EpsilonEnd = ",
             1 - m_epsilonEnd);
    }
}

uint32_t
EpsilonGreedyAgent::Act(const CellState& cell, const float* state)
{
    m_epsilon =
        IsLearning()
            ? std::min(m_epsilonEnd,
                       m_epsilonStart + m_epsilonIncrease * static_cast<double>(m_decisions++))
            : 1;
    if (m_epsilon.Get() == 1)
    {
        return Best(state);
    }
    // A queue takes many frames to drain, which a new random action in each frame would never show.
    Spell& spell = m_spells[cell.cell];
    if (spell.framesLeft == 0 || cell.frame == 0)
    {
        const uint32_t byModel = cell.capacity.hasPackets ? LONGEST_SPELL_WITH_QUEUES : 1;
        spell.framesLeft = static_cast<uint32_t>(
            std::pow((m_longestSpell > 0 ? m_longestSpell : byModel) + 1, m_random.Uniform()));
        spell.greedy = m_random.Uniform() < m_epsilon.Get();
        spell.action = m_random.Below(GetNActions());
    }
    --spell.framesLeft;
    return spell.greedy ? Best(state) : spell.action;
}

void
EpsilonGreedyAgent::Spell::Serialize(Archive& archive)
{
    archive(framesLeft, greedy, action);
}

void
EpsilonGreedyAgent::Serialize(Archive& archive)
{
    JointAgent::Serialize(archive);
    archive(m_decisions, m_spells);
}

} // namespace ns3::slicing
