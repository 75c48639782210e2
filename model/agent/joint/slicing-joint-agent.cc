// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-joint-agent.h"

#include "ns3/double.h"
#include "ns3/slicing-compat.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(JointAgent);

namespace
{

/// No sound value is this many rewards away from its target, even at the largest discount.
constexpr double DIVERGED_ERROR = 1e5;

constexpr uint64_t MEAN_REWARD_FRAMES = 1000;

} // namespace

TypeId
JointAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::JointAgent")
            .SetParent<Agent>()
            .SetGroupName("Slicing")
            .AddAttribute("ActionStep",
                          "The RBs between neighbouring actions; 0 takes the "
                          "finest step that gives at most 1,000 actions.",
                          UintegerValue(0),
                          UntilSealed(MakeUintegerAccessor(&JointAgent::m_actionStep)),
                          MakeUintegerChecker<uint32_t>(0, MAX_RBS))
            .AddAttribute(
                "CentreRewards",
                "Whether the mean of the last 1,000 or so rewards is taken off each one before it "
                "is learnt from. WithPackets does so on every model but frame.",
                ChoiceValue<Centring>(WITH_PACKETS),
                UntilSealed(MakeChoiceAccessor<Centring>(&JointAgent::m_centring)),
                MakeEnumChecker(WITH_PACKETS, "WithPackets", ALWAYS, "Always", NEVER, "Never"))
            .AddAttribute(
                "DrainBonus",
                "What the learner adds to a reward for each band's worth of RBs that left the "
                "queues. Over a run this sums to the demand, whatever the policy.",
                DoubleValue(2),
                MakeDoubleAccessor(&JointAgent::m_drainBonus),
                MakeDoubleChecker<double>(0, 1e9))
            .AddTraceSource("Loss",
                            "The mean squared TD error of the latest update.",
                            MakeTraceSourceAccessor(&JointAgent::m_loss),
                            "ns3::TracedValueCallback::Double");
    return tid;
}

double
JointAgent::Episode::Drain(const CellState& state)
{
    if (!state.capacity.hasPackets)
    {
        return 0;
    }
    double offered = std::exchange(backlogRb, 0);
    for (const auto& s : state.slices)
    {
        for (const auto& link : s.report.link)
        {
            offered += link.demandRb;
            backlogRb += link.backlogRb;
        }
    }
    return offered - backlogRb;
}

void
JointAgent::Episode::Serialize(Archive& archive)
{
    archive(history, backlogRb, action);
}

void
JointAgent::Validate(const CellState& state)
{
    Refuse(JointLayout::FindObstacle(state));
    if (m_layout.band > 0)
    {
        Refuse(m_layout.FindMisfit(state));
    }
    ActionTable listable(state, m_actionStep);
}

void
JointAgent::Refuse(const std::string& cause) const
{
    if (!cause.empty())
    {
        Fail(Describe(), " ", cause);
    }
}

void
JointAgent::KeepFactory(learn::NetworkFactory& kept, learn::NetworkFactory factory)
{
    if (GetSealMoment())
    {
        Refuse("has made its networks: hand it a module before it first decides or is loaded");
    }
    kept = std::move(factory);
}

void
JointAgent::BuildAndSeal()
{
    try
    {
        Build(GetNFeatures());
    }
    catch (const std::exception& error)
    {
        m_layout = {};
        m_actions = 0;
        Fail(Describe(), " cannot be made: ", error.what());
    }
    Seal(SIZES_FIXED);
}

uint32_t
JointAgent::GetNFeatures() const
{
    return m_layout.slices.size() * m_layout.directions *
           (m_layout.directions > 1 && SeesBacklog() ? 2 : 1);
}

Allocation
JointAgent::Decide(const CellState& state)
{
    if (m_layout.band == 0)
    {
        Validate(state);
        m_actions = m_table.emplace(state, m_actionStep).GetSize();
        m_layout = JointLayout(state);
        m_centred =
            m_centring == ALWAYS || (m_centring == WITH_PACKETS && state.capacity.hasPackets);
        BuildAndSeal();
    }
    Refuse(m_layout.FindMisfit(state));
    if (!m_table)
    {
        m_table.emplace(state, m_actionStep);
    }

    Episode& episode = m_episodes[state.cell];
    if (state.frame == 0 || episode.history.empty())
    {
        episode.backlogRb = 0;
        episode.history.assign(std::size_t{GetHistory()} * GetNFeatures(), 0);
    }
    try
    {
        episode.action = Act(state, episode.history.data());
    }
    catch (const std::range_error& error)
    {
        Diverged(state, error.what());
    }
    catch (const std::invalid_argument& error)
    {
        Fail(Describe(), " cannot act: ", error.what());
    }
    return m_table->Decode(episode.action, state);
}

void
JointAgent::Observe(const CellState& state)
{
    Episode& episode = m_episodes[state.cell];
    const uint32_t action = std::exchange(episode.action, NONE);
    if (action == NONE)
    {
        return;
    }
    Refuse(m_layout.FindMisfit(state));
    m_before = episode.history;
    Remember(state, episode.history);
    const double drained = episode.Drain(state);
    if (!IsLearning())
    {
        return;
    }
    double reward = state.TotalReward() + m_drainBonus * drained / m_layout.band;
    m_largestReward = std::max(m_largestReward, std::abs(reward));
    m_meanReward +=
        (reward - m_meanReward) / static_cast<double>(std::min(++m_updates, MEAN_REWARD_FRAMES));
    reward -= m_centred ? m_meanReward : 0;
    double loss = 0;
    try
    {
        loss =
            Update({m_before.data(), action, static_cast<float>(reward), episode.history.data()});
    }
    catch (const std::invalid_argument& error)
    {
        Fail(Describe(), " cannot learn: ", error.what());
    }
    m_loss = loss;
    if (!(std::sqrt(loss) < DIVERGED_ERROR * (1 + m_largestReward)))
    {
        Diverged(state, "its loss is " + std::to_string(loss));
    }
}

void
JointAgent::Remember(const CellState& state, std::vector<float>& history) const
{
    auto newest = std::copy(history.begin() + GetNFeatures(), history.end(), history.begin());
    for (uint32_t direction = 0; direction < m_layout.directions; ++direction)
    {
        for (const auto& s : state.slices)
        {
            *newest++ =
                Feature(s.report.link[direction].demandRb, m_layout.band, state.slices.size());
            if (m_layout.directions > 1 && SeesBacklog())
            {
                const double backlog = s.report.link[direction].backlogRb;
                *newest++ = static_cast<float>(
                    std::log1p(backlog * static_cast<double>(state.slices.size()) / m_layout.band) /
                    2);
            }
        }
    }
}

bool
JointAgent::SeesBacklog() const
{
    return true;
}

float
JointAgent::Feature(double demandRb, uint32_t band, std::size_t slices) const
{
    return static_cast<float>(std::min(demandRb / band, 1.0) * static_cast<double>(slices) - 1);
}

void
JointAgent::Diverged(const CellState& state, const std::string& sign) const
{
    Fail(Describe(),
         " has diverged in frame ",
         state.frame,
         " of cell ",
         state.cell,
         ": ",
         sign,
         ". Lower its learning rate or its Discount");
}

void
JointAgent::Serialize(Archive& archive)
{
    archive(m_layout, m_actions, m_episodes, m_largestReward, m_centred, m_meanReward, m_updates);
    if (archive.IsLoading())
    {
        m_table.reset();
        const Random loaded = m_random;
        if (m_layout.band > 0)
        {
            BuildAndSeal();
        }
        m_random = loaded;
    }
}

std::vector<std::string>
JointAgent::GetShapingAttributes() const
{
    return {"ActionStep", "CentreRewards"};
}

} // namespace ns3::slicing
