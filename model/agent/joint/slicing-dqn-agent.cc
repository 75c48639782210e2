// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-dqn-agent.h"

#include "ns3/slicing-compat.h"
#include "ns3/slicing-learning.h"
#include "ns3/slicing-plain-network.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(DqnAgent);
NS_OBJECT_ENSURE_REGISTERED(DoubleDqnAgent);

TypeId
DqnAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::DqnAgent")
            .SetParent<EpsilonGreedyAgent>()
            .SetGroupName("Slicing")
            .AddConstructor<DqnAgent>()
            .AddAttribute("Network",
                          "Recurrent makes the first hidden layer an LSTM that reads the history "
                          "frame by frame, and needs LibTorch.",
                          ChoiceValue<NetworkKind>(DENSE),
                          UntilSealed(MakeChoiceAccessor<NetworkKind>(&DqnAgent::m_network)),
                          MakeEnumChecker(DENSE, "Dense", RECURRENT, "Recurrent"))
            .AddAttribute("Layers",
                          "The sizes of the hidden layers.",
                          StringValue("75,75"),
                          UntilSealed(MakeStringAccessor(&DqnAgent::m_layers)),
                          MakeStringChecker())
            .AddAttribute("History",
                          "The number of frames whose demands make a state.",
                          UintegerValue(4),
                          UntilSealed(MakeUintegerAccessor(&DqnAgent::m_history)),
                          MakeUintegerChecker<uint32_t>(1, 1000))
            .AddAttribute("MemorySize",
                          "The transitions that the replay memory holds.",
                          UintegerValue(2000),
                          UntilSealed(MakeUintegerAccessor(&DqnAgent::m_memorySize)),
                          MakeUintegerChecker<uint32_t>(1, 10000000))
            .AddAttribute("BatchSize",
                          "The transitions that one update learns from.",
                          UintegerValue(32),
                          UntilSealed(MakeUintegerAccessor(&DqnAgent::m_batchSize)),
                          MakeUintegerChecker<uint32_t>(1, 4096))
            .AddAttribute("TargetPeriod",
                          "The updates from one replacement of the target network to the next.",
                          UintegerValue(300),
                          MakeUintegerAccessor(&DqnAgent::m_targetPeriod),
                          MakeUintegerChecker<uint32_t>(1));
    return tid;
}

void
DqnAgent::SetNetwork(learn::NetworkFactory factory)
{
    KeepFactory(m_factory, std::move(factory));
}

void
DqnAgent::Validate(const CellState& state)
{
    EpsilonGreedyAgent::Validate(state);
    ParseLayers("Layers", m_layers);
    if (m_batchSize > m_memorySize)
    {
        Fail(Describe(),
             " has a BatchSize of ",
             m_batchSize,
             ", above its MemorySize of ",
             m_memorySize);
    }
    if (m_network == RECURRENT && !m_factory)
    {
        GetLearnLibrary();
    }
}

bool
DqnAgent::IsDouble() const
{
    return false;
}

uint32_t
DqnAgent::GetHistory() const
{
    return m_history;
}

void
DqnAgent::Build(uint32_t features)
{
    learn::Shape shape{features * m_history,
                       ParseLayers("Layers", m_layers),
                       GetNActions(),
                       m_history};
    learn::NetworkFactory make = m_factory;
    if (!make && m_network == RECURRENT)
    {
        make = [](const learn::Shape& sizes, uint64_t seed) {
            return GetLearnLibrary().MakeNetwork(sizes, seed);
        };
    }
    if (!make)
    {
        make = learn::MakePlainNetwork;
        shape.steps = 0;
    }
    m_learner = learn::MakeDqn({shape, m_memorySize, m_batchSize, IsDouble()}, make, m_random());
}

uint32_t
DqnAgent::Best(const float* state)
{
    return m_learner->Best(state);
}

double
DqnAgent::Update(const learn::Transition& transition)
{
    double loss = 0;
    auto update = [&] {
        loss = m_learner->Learn(transition, {m_discount, m_learningRate, m_targetPeriod});
    };
    m_network == RECURRENT ? RunAutograd(update) : update();
    return loss;
}

std::vector<std::string>
DqnAgent::GetShapingAttributes() const
{
    auto names = EpsilonGreedyAgent::GetShapingAttributes();
    names.insert(names.end(), {"Network", "Layers", "History", "MemorySize", "BatchSize"});
    return names;
}

void
DqnAgent::Serialize(Archive& archive)
{
    EpsilonGreedyAgent::Serialize(archive);
    if (GetNActions() > 0)
    {
        SerializeState(archive, *m_learner);
    }
}

TypeId
DoubleDqnAgent::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::DoubleDqnAgent")
                            .SetParent<DqnAgent>()
                            .SetGroupName("Slicing")
                            .AddConstructor<DoubleDqnAgent>();
    return tid;
}

bool
DoubleDqnAgent::IsDouble() const
{
    return true;
}

} // namespace ns3::slicing
