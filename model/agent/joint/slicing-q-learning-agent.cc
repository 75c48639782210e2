// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-q-learning-agent.h"

#include "ns3/uinteger.h"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(QLearningAgent);

TypeId
QLearningAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::QLearningAgent")
            .SetParent<EpsilonGreedyAgent>()
            .SetGroupName("Slicing")
            .AddConstructor<QLearningAgent>()
            .AddAttribute("StateStep",
                          "Demands are rounded to multiples of this many RBs.",
                          UintegerValue(1),
                          UntilSealed(MakeUintegerAccessor(&QLearningAgent::m_stateStep)),
                          MakeUintegerChecker<uint32_t>(1, MAX_RBS));
    return tid;
}

float
QLearningAgent::Row::Largest(uint32_t allActions) const
{
    if (values.empty())
    {
        return 0;
    }
    const float stored =
        Eigen::ArrayXf::Map(values.data(), static_cast<Eigen::Index>(values.size())).maxCoeff();
    return values.size() < allActions ? std::max(stored, 0.0F) : stored;
}

void
QLearningAgent::Row::Serialize(Archive& archive)
{
    archive(actions, values);
}

uint32_t
QLearningAgent::GetHistory() const
{
    return 1;
}

float
QLearningAgent::Feature(double demandRb, uint32_t band, std::size_t /* slices */) const
{
    return static_cast<float>(std::round(std::min<double>(demandRb, band) / m_stateStep));
}

bool
QLearningAgent::SeesBacklog() const
{
    return false;
}

void
QLearningAgent::Build(uint32_t features)
{
    m_key.resize(features);
    m_rows.clear();
}

const QLearningAgent::Key&
QLearningAgent::KeyOf(const float* state)
{
    std::copy_n(state, m_key.size(), m_key.begin());
    return m_key;
}

const QLearningAgent::Row&
QLearningAgent::Find(const float* state)
{
    static const Row unseen;
    auto found = m_rows.find(KeyOf(state));
    return found == m_rows.end() ? unseen : found->second;
}

uint32_t
QLearningAgent::Best(const float* state)
{
    const Row& row = Find(state);
    const float largest = row.Largest(GetNActions());
    if (largest == 0)
    {
        // Counts through the actions that are not stored.
        uint32_t action = m_random.Below(GetNActions() - row.actions.size());
        for (auto stored = row.actions.begin(); stored != row.actions.end() && *stored <= action;
             ++stored)
        {
            ++action;
        }
        return action;
    }
    uint32_t action = 0;
    uint32_t ties = 0;
    for (std::size_t i = 0; i < row.values.size(); ++i)
    {
        if (row.values[i] == largest && m_random.Below(++ties) == 0)
        {
            action = row.actions[i];
        }
    }
    return action;
}

double
QLearningAgent::Update(const learn::Transition& transition)
{
    const double target =
        transition.reward + m_discount * Find(transition.next).Largest(GetNActions());
    Row& row = m_rows[KeyOf(transition.state)];
    auto action = std::lower_bound(row.actions.begin(), row.actions.end(), transition.action);
    auto value = row.values.begin() + (action - row.actions.begin());
    if (action == row.actions.end() || *action != transition.action)
    {
        action = row.actions.insert(action, transition.action);
        value = row.values.insert(value, 0);
    }
    const double error = target - *value;
    *value += static_cast<float>(m_learningRate * error);
    if (*value == 0)
    {
        row.actions.erase(action);
        row.values.erase(value);
    }
    return error * error;
}

std::vector<std::string>
QLearningAgent::GetShapingAttributes() const
{
    auto names = EpsilonGreedyAgent::GetShapingAttributes();
    names.emplace_back("StateStep");
    return names;
}

void
QLearningAgent::Serialize(Archive& archive)
{
    EpsilonGreedyAgent::Serialize(archive);
    // In order, so that equal agents give equal files.
    std::vector<std::pair<Key, Row>> rows(m_rows.begin(), m_rows.end());
    std::sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.first < b.first; });
    archive(rows);
    if (archive.IsLoading())
    {
        m_rows.clear();
        m_rows.reserve(rows.size());
        m_rows.insert(std::move_iterator(rows.begin()), std::move_iterator(rows.end()));
    }
}

} // namespace ns3::slicing
