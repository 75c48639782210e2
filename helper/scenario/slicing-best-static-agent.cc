// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-best-static-agent.h"

#include "slicing-simulation.h"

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
Run(const Scenario& scenario,
    Ptr<Agent> agent,
    uint64_t frames,
    const ReplayReward& reward,
    const std::function<void(uint64_t)>& progress)
{
    const std::vector<double> zeros(scenario.slices.size());
    Replay replay{zeros, zeros, {zeros, zeros}, {zeros, zeros}, {}};
    auto owner = std::make_shared<FrameClock>();
    FrameClock& clock = *owner;
    Simulation simulation(scenario, {agent}, std::move(owner));
    for (uint64_t frame = 0; frame < frames; ++frame)
    {
        progress(frame);
        simulation.BeginFrame();
        clock.Run(simulation.GetState().frameDuration);
        if (reward)
        {
            reward(simulation.GetControllers());
        }
        simulation.EndFrame();
        for (std::size_t cell = 0;
             frame >= scenario.run->warmUpFrames && cell < scenario.layout->cells;
             ++cell)
        {
            const CellState& state = simulation.GetState(cell);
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
        }
    }
    const auto controller = simulation.GetControllers().front();
    for (SliceId id = 0; id < zeros.size(); ++id)
    {
        replay.bounds.minimums.push_back(static_cast<int>(controller->GetSlice(id)->minRb));
        replay.bounds.sharedByAll &= replay.frames[id] == replay.frames[0];
    }
    replay.bounds.rbs = controller->GetCapacity().rb;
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
    const uint64_t frames =
        m_searchFrames > 0
            ? std::min(scenario.run->warmUpFrames + m_searchFrames, scenario.run->frames)
            : scenario.run->frames;
    uint64_t replays = 0;
    auto replay = [&](Ptr<Agent> agent) {
        return Run(scenario, agent, frames, reward, [&, number = replays++](uint64_t frame) {
            if (progress)
            {
                progress(number, frame, frames);
            }
        });
    };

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
