// SPDX-License-Identifier: GPL-2.0-only

// An agent that learns, has an attribute, and can be saved: --agent=bandit.

#include "ns3/double.h"
#include "ns3/slicing-agent.h"

#include <algorithm>
#include <map>

using namespace ns3;
using namespace ns3::slicing;

/// A bandit for each slice learns how many RBs to ask for beyond the estimated demand.
class BanditAgent : public Agent
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::BanditAgent")
                                .SetParent<Agent>()
                                .AddConstructor<BanditAgent>()
                                .AddAttribute("Exploration",
                                              "The chance of trying a random margin.",
                                              DoubleValue(0.05),
                                              MakeDoubleAccessor(&BanditAgent::m_exploration),
                                              MakeDoubleChecker<double>(0, 1));
        return tid;
    }

    Allocation Decide(const CellState& state) override
    {
        Allocation allocation;
        for (const auto& s : state.slices)
        {
            auto& [values, margin] = m_bandits[{state.cell, s.id}];
            margin = IsLearning() && m_random.Uniform() < m_exploration
                         ? m_random.Below(MARGINS)
                         : std::max_element(values.begin(), values.end()) - values.begin();
            allocation.SetRb(s.id, s.report.link[DOWNLINK].estimatedRb + margin);
        }
        return allocation;
    }

    void Observe(const CellState& state) override
    {
        for (const auto& s : state.slices)
        {
            auto& [values, margin] = m_bandits[{state.cell, s.id}];
            values[margin] += IsLearning() ? 0.02 * (s.reward.Total() - values[margin]) : 0;
        }
    }

  private:
    static constexpr uint32_t MARGINS = 6;

    struct Bandit
    {
        std::array<double, MARGINS> values{}; //!< the recent reward of each margin
        uint32_t margin{0};                   //!< that of this frame

        void Serialize(Archive& archive)
        {
            archive(values, margin);
        }
    };

    void Serialize(Archive& archive) override
    {
        archive(m_bandits);
    }

    double m_exploration{};
    std::map<std::pair<uint32_t, SliceId>, Bandit> m_bandits; //!< by cell and slice
};

NS_OBJECT_ENSURE_REGISTERED(BanditAgent);
