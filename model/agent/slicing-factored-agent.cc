// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-factored-agent.h"

#include "factored/slicing-planner.h"
#include "slicing-learning.h"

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

struct FactoredAgent::Parts
{
    std::optional<LinkNetwork> network;
    RewardFit fit;
    std::map<std::pair<uint32_t, SliceId>, PerDirection<Link>> links; //!< by cell and slice

    Planner planner;
    std::vector<Tariff> tariffs;
    std::vector<Member> members;
    std::vector<Sample> samples;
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
                          "The sizes of the network's hidden layers.",
                          StringValue("32,32"),
                          UntilSealed(MakeStringAccessor(&FactoredAgent::m_layers)),
                          MakeStringChecker())
            .AddAttribute("LearningRate",
                          "Adam's step size for the network.",
                          DoubleValue(0.002),
                          MakeDoubleAccessor(&FactoredAgent::m_learningRate),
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
                            "The network has taken a step: the mean log loss of its forecasts.",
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
FactoredAgent::MakeNetwork()
{
    if (!m_parts->network)
    {
        m_parts->network.emplace(ParseLayers("Layers", m_layers), m_random());
        Seal(SIZES_FIXED);
    }
}

Allocation
FactoredAgent::Decide(const CellState& state)
{
    FlushDenormals flush;
    MakeNetwork();
    auto& [network, fit, links, planner, tariffs, members, samples] = *m_parts;
    tariffs.resize(state.slices.size());
    members.clear();
    samples.clear();
    // Exploring is bidding for a little more than seems best, never for less.
    const double curiosity =
        m_exploration / (1 + static_cast<double>(fit.GetSamples()) / EXPLORATION_SPAN);
    auto tariff = tariffs.begin();
    for (const auto& s : state.slices)
    {
        *tariff = fit.GetTariff(*s.slice, m_missGuess);
        const auto [entry, isNew] = links.try_emplace({state.cell, s.id});
        for (auto direction : DIRECTIONS)
        {
            const double band = state.capacity.rb[direction];
            Link& link = entry->second[direction];
            if (isNew || s.age == 0)
            {
                link = {Forecast(band / static_cast<double>(2 * state.slices.size()))};
            }
            link.dormant = band == 0 || link.forecast.IsDormant();
            link.planned = true;
            link.outcomes.clear();
            if (band > 0)
            {
                members.push_back({&s,
                                   direction,
                                   &link,
                                   &*tariff,
                                   IsLearning() ? curiosity * m_random.Uniform() : 0});
            }
            if (!link.dormant)
            {
                samples.push_back(link.sample = link.Describe(state, s, direction));
            }
        }
        ++tariff;
    }

    auto outlook = network->Predict(samples).begin();
    for (const auto& member : members)
    {
        if (Link& link = *member.link; !link.dormant)
        {
            link.outlook = *outlook++;
            link.forecast.Predict(link.outlook.weights, link.outcomes);
        }
    }
    Allocation allocation = planner.Plan(state, members);
    for (std::size_t i = 0; i < members.size(); ++i)
    {
        NS_LOG_DEBUG("cell " << state.cell << " frame " << state.frame << ": slice "
                             << members[i].slice->slice->name << " expects "
                             << members[i].link->forecast.GetMean() << " RBs in the "
                             << DIRECTION_NAMES[members[i].direction] << " behind a backlog of "
                             << members[i].link->queue.backlog << ", and wins "
                             << planner.GetBids()[i].level);
        m_valueTrace(state,
                     members[i].slice->id,
                     members[i].direction,
                     planner.GetBids()[i].values);
    }
    return allocation;
}

void
FactoredAgent::Observe(const CellState& state)
{
    FlushDenormals flush;
    PerDirection<double> idle{};
    for (auto direction : DIRECTIONS)
    {
        idle[direction] = state.capacity.rb[direction];
        for (const auto& s : state.slices)
        {
            idle[direction] -= s.report.link[direction].usedRb;
        }
    }
    for (const auto& s : state.slices)
    {
        const auto entry = m_parts->links.find({state.cell, s.id});
        if (entry == m_parts->links.end() || !std::exchange(entry->second[DOWNLINK].planned, false))
        {
            continue; // The agent was loaded, or took over, in mid-frame.
        }
        PerDirection<Served> served{};
        for (auto direction : DIRECTIONS)
        {
            Link& link = entry->second[direction];
            served[direction] = link.Observe(state, s, direction, idle[direction]);
            if (IsLearning() && !link.dormant)
            {
                if (const auto loss = m_parts->network->Learn(link.sample, m_learningRate))
                {
                    m_lossTrace(*loss);
                }
            }
        }
        if (IsLearning())
        {
            const Served& worst =
                *std::max_element(served.begin(), served.end(), [](const auto& a, const auto& b) {
                    return a.load.rbs / (a.service + 0.1F) < b.load.rbs / (b.service + 0.1F);
                });
            m_parts->fit.Add(state, s, worst.load, worst.service);
        }
    }
}

void
FactoredAgent::Serialize(Archive& archive)
{
    bool started = m_parts->network.has_value();
    archive(started, m_parts->fit, m_parts->links);
    if (archive.IsLoading())
    {
        m_parts->network.reset();
        if (started)
        {
            m_parts->network.emplace(ParseLayers("Layers", m_layers), 0);
            Seal(SIZES_FIXED);
        }
    }
    if (started)
    {
        archive(*m_parts->network);
    }
}

std::vector<std::string>
FactoredAgent::GetShapingAttributes() const
{
    return {"Layers"};
}

} // namespace ns3::slicing
