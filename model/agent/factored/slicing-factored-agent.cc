// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-factored-agent.h"

#include "../../learn/slicing-passes.h"
#include "parts/slicing-planner.h"

#include "ns3/double.h"
#include "ns3/slicing-learning.h"
#include "ns3/string.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(FactoredAgent);

using namespace factored;

namespace
{

constexpr float CAUTION_GAIN = 1;
constexpr float CAUTION_SPAN = 1000;
constexpr float MOST_CAUTION = 5;
constexpr double PROCESSING_SPAN = 32;

/// \return the RBs that a link could have used in the frame that has ended
double
Available(const CellState& state,
          const SliceState& slice,
          Direction direction,
          double level,
          double idle)
{
    const double used = slice.report.link[direction].usedRb;
    const double own =
        std::max(slice.quota.amount[direction], state.capacity.lends ? used + idle : 0);
    return std::max(std::min(own, level), used);
}

/// Notes the processing that an RB of this slice takes.
void
MeasureWork(const Capacity& capacity, const SliceReport& report, Link& link)
{
    double rbs = 0;
    for (auto direction : DIRECTIONS)
    {
        rbs += report.link[direction].usedRb * capacity.slotShare[direction];
    }
    if (rbs > 0 && report.usedProcessing > 0)
    {
        link.work.Add(report.usedProcessing, PROCESSING_SPAN);
        link.rbs.Add(rbs, PROCESSING_SPAN);
    }
}

} // namespace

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
            .AddAttribute("HiddenLayers",
                          "The sizes of the network's hidden layers.",
                          StringValue("32,32"),
                          MakeStringAccessor(&FactoredAgent::m_hiddenLayers),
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
                          MakeDoubleAccessor(&FactoredAgent::m_caution),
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
    ParseLayers("HiddenLayers", m_hiddenLayers);
}

void
FactoredAgent::MakeNetwork()
{
    if (!m_parts->network)
    {
        m_parts->network.emplace(ParseLayers("HiddenLayers", m_hiddenLayers), m_random());
    }
}

Allocation
FactoredAgent::Decide(const CellState& state)
{
    learn::FlushDenormals flush;
    MakeNetwork();
    auto& [network, fit, links, planner, tariffs, members, samples] = *m_parts;
    tariffs.resize(state.slices.size());
    members.clear();
    samples.clear();
    auto tariff = tariffs.begin();
    for (const auto& s : state.slices)
    {
        *tariff = fit.GetTariff(*s.slice, m_caution);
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
            link.outcomes.clear();
            if (band > 0)
            {
                members.push_back({&s, direction, &link, &*tariff});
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
    learn::FlushDenormals flush;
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
        auto& links = m_parts->links.at({state.cell, s.id});
        factored::Load worst{0, BoundFrames(state, s), 1};
        float worstService = 1;
        for (auto direction : DIRECTIONS)
        {
            Link& link = links[direction];
            const double demand = s.report.link[direction].demandRb;
            if (link.dormant && demand == 0)
            {
                continue;
            }
            const auto load = static_cast<float>(link.queue.backlog + demand);
            const auto service =
                static_cast<float>(Available(state, s, direction, link.level, idle[direction]) *
                                   link.queue.GetEfficiency());
            if (load * worstService > worst.rbs * service)
            {
                worst = {load, worst.bound, static_cast<float>(state.capacity.rb[direction])};
                worstService = service;
            }
            if (link.dormant)
            {
                link.forecast = Forecast(demand);
                link.forecast.Predict(Forecast::PerExpert::Ones(), link.outcomes);
            }
            link.sample.chances = link.forecast.Add(demand);
            if (state.capacity.hasPackets)
            {
                link.sample.verdict =
                    link.queue.Add(state, s, direction, service).value_or(Verdict{});
                MeasureWork(state.capacity, s.report, link);
            }
            if (link.dormant)
            {
                continue;
            }
            link.caution += CAUTION_GAIN * link.outlook.GetSurprise(link.sample.verdict) -
                            link.caution / CAUTION_SPAN;
            link.caution = std::clamp(link.caution, 0.F, MOST_CAUTION);
            if (IsLearning())
            {
                if (const auto loss = m_parts->network->Learn(link.sample, m_learningRate))
                {
                    m_lossTrace(*loss);
                }
            }
        }
        if (IsLearning())
        {
            m_parts->fit.Add(state, s, worst, worstService);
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
            m_parts->network.emplace(ParseLayers("HiddenLayers", m_hiddenLayers), 0);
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
    return {"HiddenLayers"};
}

} // namespace ns3::slicing
