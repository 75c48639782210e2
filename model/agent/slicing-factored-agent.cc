// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-factored-agent.h"

#include "factored/slicing-first-layout.h"
#include "factored/slicing-queue-planner.h"
#include "factored/slicing-reward-fit.h"
#include "slicing-learning.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/log.h"
#include "ns3/slicing-vectorised.h"
#include "ns3/string.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingFactoredAgent");
NS_OBJECT_ENSURE_REGISTERED(FactoredAgent);

using namespace factored;

/// Exploration has halved after so many frames of single slices.
constexpr double EXPLORATION_SPAN = 200;

/// The first byte of a saved state. Release 0.1.0 wrote 1 there, or 0 if it had not yet decided.
constexpr uint8_t STATE_LAYOUT = 2;

struct FactoredAgent::Parts
{
    RewardFit fit;
    std::optional<FramePlanner> frames;
    std::optional<QueuePlanner> queues;
};

TypeId
FactoredAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::FactoredAgent")
            .SetParent<Agent>()
            .SetGroupName("Slicing")
            .AddConstructor<FactoredAgent>()
            .AddAttribute("Layers",
                          "The hidden layers of the network that forecasts demand without queues.",
                          StringValue("32,32"),
                          UntilSealed(MakeStringAccessor(&FactoredAgent::m_layers)),
                          MakeStringChecker())
            .AddAttribute("LearningRate",
                          "Adam's step size for that network.",
                          DoubleValue(0.002),
                          MakeDoubleAccessor(&FactoredAgent::m_learningRate),
                          MakeDoubleChecker<double>(0, 0.1))
            .AddAttribute("Pretrained",
                          "Whether the value network, which serves cells with queues, starts "
                          "from the module's weights or from random ones.",
                          BooleanValue(true),
                          UntilSealed(MakeBooleanAccessor(&FactoredAgent::m_pretrained)),
                          MakeBooleanChecker())
            .AddAttribute("ValueLearningRate",
                          "Adam's step size for the value network.",
                          DoubleValue(0.0001),
                          MakeDoubleAccessor(&FactoredAgent::m_valueLearningRate),
                          MakeDoubleChecker<double>(0, 0.1))
            .AddAttribute("MissGuess",
                          "What a frame of missed SLA is taken to cost until one is seen, in "
                          "multiples of the cell's reward.",
                          DoubleValue(2),
                          MakeDoubleAccessor(&FactoredAgent::m_missGuess),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("Exploration",
                          "The largest random bonus for holding the whole band, at first, in "
                          "multiples of the cell's reward.",
                          DoubleValue(0.3),
                          MakeDoubleAccessor(&FactoredAgent::m_exploration),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddTraceSource("Value",
                            "A frame is decided: what each number of RBs is worth to a link.",
                            MakeTraceSourceAccessor(&FactoredAgent::m_valueTrace),
                            "ns3::slicing::FactoredAgent::ValueCallback")
            .AddTraceSource("Loss",
                            "A network has taken a step: the mean squared error of the values "
                            "or, without queues, the mean log loss of the forecasts.",
                            MakeTraceSourceAccessor(&FactoredAgent::m_lossTrace),
                            "ns3::slicing::FactoredAgent::LossCallback");
    return tid;
}

FactoredAgent::FactoredAgent()
    : m_parts(std::make_unique<Parts>())
{
}

FactoredAgent::~FactoredAgent() = default;

void
FactoredAgent::Validate(const CellState& /* state */)
{
    ParseLayers("Layers", m_layers);
}

void
FactoredAgent::MakePlanner(bool queues)
{
    if (queues ? m_parts->queues.has_value() : m_parts->frames.has_value())
    {
        return;
    }
    if (!queues)
    {
        m_parts->frames.emplace(ParseLayers("Layers", m_layers), m_random());
    }
    else if (auto& planner = m_parts->queues.emplace(m_random()); m_pretrained)
    {
        planner.GetNetwork().LoadPretrained();
    }
    Seal(SIZES_FIXED);
}

Allocation
FactoredAgent::Decide(const CellState& state)
{
    FlushDenormals flush;
    MakePlanner(state.capacity.hasPackets);
    auto getModel = [this](const Slice& slice) {
        RewardModel model = m_parts->fit.GetModel(slice, m_missGuess);
        // Exploring is bidding for a little more than seems best, never for less.
        const auto samples = static_cast<double>(m_parts->fit.GetSamples());
        model.bonus = IsLearning() ? m_exploration / (1 + samples / EXPLORATION_SPAN) *
                                         m_random.Uniform() * model.scale
                                   : 0;
        model.explores = IsLearning() && m_exploration > 0;
        return model;
    };
    auto trace = [this,
                  &state](SliceId id, Direction direction, const std::vector<double>& values) {
        NS_LOG_DEBUG("cell " << state.cell << " frame " << state.frame << ": slice " << id
                             << " is worth most with "
                             << std::max_element(values.begin(), values.end()) - values.begin()
                             << " RBs in the " << DIRECTION_NAMES[direction]);
        m_valueTrace(state, id, direction, values);
    };
    return state.capacity.hasPackets ? m_parts->queues->Plan(state, getModel, trace)
                                     : m_parts->frames->Plan(state, getModel, trace);
}

void
FactoredAgent::Observe(const CellState& state)
{
    FlushDenormals flush;
    const bool queues = state.capacity.hasPackets;
    MakePlanner(queues);
    const Planner::Learning learning{queues ? m_valueLearningRate : m_learningRate,
                                     [this](double loss) { m_lossTrace(loss); }};
    Planner& planner = queues ? static_cast<Planner&>(*m_parts->queues) : *m_parts->frames;
    planner.Observe(state, IsLearning() ? &learning : nullptr);
    if (IsLearning())
    {
        m_parts->fit.Add(state);
    }
}

void
FactoredAgent::Serialize(Archive& archive)
{
    if (archive.IsLoading())
    {
        m_parts = std::make_unique<Parts>();
    }
    auto& [fit, frames, queues] = *m_parts;
    const Random random = m_random; // which making a planner would advance
    uint8_t layout = STATE_LAYOUT;
    archive(layout);
    if (layout > STATE_LAYOUT)
    {
        Fail("it was saved by a later release");
    }
    if (layout < STATE_LAYOUT)
    {
        fit.LoadFirstLayout(archive);
        if (layout == 1)
        {
            MakePlanner(false);
        }
        LoadFirstLayout(archive, ParseLayers("Layers", m_layers), frames ? &*frames : nullptr);
    }
    else
    {
        bool hasFrames = frames.has_value();
        bool hasQueues = queues.has_value();
        archive(fit, hasFrames, hasQueues);
        if (hasFrames)
        {
            MakePlanner(false);
            archive(*frames);
        }
        if (hasQueues)
        {
            MakePlanner(true);
            archive(*queues);
        }
    }
    m_random = random;
}

std::vector<std::string>
FactoredAgent::GetShapingAttributes() const
{
    return {"Layers"};
}

} // namespace ns3::slicing
