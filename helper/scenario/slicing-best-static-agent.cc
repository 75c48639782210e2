// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-best-static-agent.h"

#include "ns3/slicing-static-agent.h"
#include "ns3/uinteger.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(BestStaticAgent);

namespace
{

/// What a replay has shown of each slice, summed over cells.
struct Replay
{
    std::vector<double> rewards;
    std::vector<double> frames;
    PerDirection<std::vector<double>> demands;
    PerDirection<std::vector<double>> quotas;
    SplitSearch::Bounds bounds;
};

Replay
Run(const Scenario& scenario, Replayer& replayer, Ptr<Agent> agent)
{
    const std::vector<double> zeros(scenario.slices.size());
    Replay replay{zeros, zeros, {zeros, zeros}, {zeros, zeros}, {}};
    replayer.Run(agent, [&](const CellState& state) {
        for (const auto& s : state.slices)
        {
            replay.rewards[s.id] += s.reward.Total();
            ++replay.frames[s.id];
            for (auto direction : DIRECTIONS)
            {
                replay.demands[direction][s.id] += s.report.link[direction].demandRb;
                replay.quotas[direction][s.id] += s.quota.amount[direction];
            }
        }
        replay.bounds.sharedByAll |= state.slices.size() == zeros.size();
        replay.bounds.rbs = state.capacity.rb;
    });
    for (SliceId id = 0; id < zeros.size(); ++id)
    {
        const uint32_t minimum = scenario.slices[id].slice.Create<Slice>()->minRb;
        replay.bounds.minimums.push_back(static_cast<int>(minimum));
        replay.bounds.sharedByAll &= replay.frames[id] == replay.frames[0];
    }
    return replay;
}

/// \return a factor times each slice's mean, from sums over its frames
Split
Scale(const PerDirection<std::vector<double>>& sums,
      const std::vector<double>& frames,
      double factor)
{
    Split split;
    for (auto direction : DIRECTIONS)
    {
        for (std::size_t id = 0; id < frames.size(); ++id)
        {
            const double rbs = factor * sums[direction][id] / std::max(1.0, frames[id]);
            split[direction].push_back(static_cast<int>(std::lround(std::min(rbs, 1e6))));
        }
    }
    return split;
}

} // namespace

TypeId
BestStaticAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::BestStaticAgent")
            .SetParent<Agent>()
            .SetGroupName("Slicing")
            .AddConstructor<BestStaticAgent>()
            .AddAttribute("SearchFrames",
                          "The frames that each replay of the search runs; 0 means the whole run.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&BestStaticAgent::m_searchFrames),
                          MakeUintegerChecker<uint64_t>());
    return tid;
}

void
BestStaticAgent::Search(const Scenario& scenario,
                        const SearchProgress& progress,
                        const ReplayReward& reward)
{
    Replayer replayer(scenario, m_searchFrames, progress, reward);
    auto replay = [&](Ptr<Agent> agent) { return Run(scenario, replayer, agent); };

    const Replay first = replay(CreateObject<StaticAgent>());
    std::vector<Split> starts{Scale(first.quotas, first.frames, 1)};
    for (double headroom : {1.25, 2.0, 4.0, 16.0})
    {
        starts.push_back(Scale(first.demands, first.frames, headroom));
    }
    SplitSearch search(first.bounds, [&](const Split& split) {
        m_split = split;
        return replay(this).rewards;
    });
    m_split = search.Find(starts);
}

void
BestStaticAgent::Validate(const CellState& state)
{
    if (m_split[DOWNLINK].size() != state.slices.size())
    {
        Fail(Describe(),
             " has a split for ",
             m_split[DOWNLINK].size(),
             " slices, but the cell has ",
             state.slices.size(),
             "; search on this scenario");
    }
}

Allocation
BestStaticAgent::Decide(const CellState& state)
{
    Allocation allocation;
    for (const auto& s : state.slices)
    {
        allocation[s.id][DOWNLINK_RB] = m_split[DOWNLINK].at(s.id);
        allocation[s.id][UPLINK_RB] = m_split[UPLINK].at(s.id);
    }
    return allocation;
}

void
BestStaticAgent::Serialize(Archive& archive)
{
    archive(m_split);
}

} // namespace ns3::slicing
