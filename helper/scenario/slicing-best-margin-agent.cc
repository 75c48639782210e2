// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-best-margin-agent.h"

#include "ns3/double.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(BestMarginAgent);

namespace
{

/// Factor, Floor, BacklogShare, and TimeConstant in seconds.
using MarginSetting = std::array<double, 4>;

void
SetMargin(Object& agent, const MarginSetting& setting)
{
    agent.SetAttribute("Factor", DoubleValue(setting[0]));
    agent.SetAttribute("Floor", UintegerValue(static_cast<uint64_t>(setting[1])));
    agent.SetAttribute("BacklogShare", DoubleValue(setting[2]));
    agent.SetAttribute("TimeConstant", TimeValue(MicroSeconds(std::llround(1e6 * setting[3]))));
}

MarginSetting
GetMargin(const Object& agent)
{
    DoubleValue factor;
    UintegerValue floor;
    DoubleValue share;
    TimeValue timeConstant;
    agent.GetAttribute("Factor", factor);
    agent.GetAttribute("Floor", floor);
    agent.GetAttribute("BacklogShare", share);
    agent.GetAttribute("TimeConstant", timeConstant);
    return {factor.Get(),
            static_cast<double>(floor.Get()),
            share.Get(),
            timeConstant.Get().GetSeconds()};
}

/// A search by coordinates on a grid, which keeps the best setting that it has tried.
class MarginSearch
{
  public:
    MarginSearch(uint32_t trials, std::function<double(const MarginSetting&)> evaluate)
        : m_trials(trials),
          m_evaluate(std::move(evaluate))
    {
    }

    /// \return whether the setting is new and better than all before it
    bool Try(const MarginSetting& setting)
    {
        if (m_tried.size() >= m_trials || !m_tried.insert(setting).second)
        {
            return false;
        }
        const double reward = m_evaluate(setting);
        if (reward <= m_most)
        {
            return false;
        }
        m_most = reward;
        m_best = setting;
        return true;
    }

    /// Moves along each axis, by so many points of the grid at a time, for as long as that pays.
    void Sweep(const std::array<std::vector<double>, 4>& grid, std::ptrdiff_t stride)
    {
        for (std::size_t axis = 0; axis < grid.size(); ++axis)
        {
            for (const std::ptrdiff_t step : {stride, -stride})
            {
                bool gained = false;
                while (Try(Move(grid[axis], axis, step)))
                {
                    gained = true;
                }
                if (gained)
                {
                    break;
                }
            }
        }
    }

    const MarginSetting& GetBest() const
    {
        return m_best;
    }

  private:
    MarginSetting Move(const std::vector<double>& points,
                       std::size_t axis,
                       std::ptrdiff_t step) const
    {
        // A start may lie between two points, each of which is then one step away.
        const auto from =
            step > 0
                ? std::upper_bound(points.begin(), points.end(), m_best[axis]) - points.begin() - 1
                : std::lower_bound(points.begin(), points.end(), m_best[axis]) - points.begin();
        const auto last = static_cast<std::ptrdiff_t>(points.size()) - 1;
        MarginSetting moved = m_best;
        moved[axis] = points[std::clamp<std::ptrdiff_t>(from + step, 0, last)];
        return moved;
    }

    uint32_t m_trials;
    std::function<double(const MarginSetting&)> m_evaluate;
    std::set<MarginSetting> m_tried;
    MarginSetting m_best{};
    double m_most{-HUGE_VAL};
};

} // namespace

TypeId
BestMarginAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::BestMarginAgent")
            .SetParent<MarginAgent>()
            .SetGroupName("Slicing")
            .AddConstructor<BestMarginAgent>()
            .AddAttribute("SearchFrames",
                          "The frames that each replay of the search runs; 0 means the whole run.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&BestMarginAgent::m_searchFrames),
                          MakeUintegerChecker<uint64_t>())
            .AddAttribute("Replays",
                          "The most settings that the search tries.",
                          UintegerValue(25),
                          MakeUintegerAccessor(&BestMarginAgent::m_replays),
                          MakeUintegerChecker<uint32_t>(1));
    return tid;
}

void
BestMarginAgent::Search(const Scenario& scenario,
                        const SearchProgress& progress,
                        const ReplayReward& reward)
{
    Replayer replayer(scenario, m_searchFrames, progress, reward);
    double band = 0;
    double frame = 0;
    MarginSearch search(m_replays, [&](const MarginSetting& setting) {
        const auto agent = CreateObject<MarginAgent>();
        SetMargin(*agent, setting);
        double sum = 0;
        replayer.Run(agent, [&](const CellState& state) {
            sum += state.TotalReward();
            band = state.capacity.rb[DOWNLINK];
            frame = state.frameDuration.GetSeconds();
        });
        return sum;
    });
    search.Try(GetMargin(*this));

    // The floors end at the band, and time constants below a frame are all alike.
    std::array<std::vector<double>, 4> grid{
        {{0, 0.5, 0.8, 1, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8, 2.1, 2.5, 3, 4, 6, 10, 30},
         {1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 90, 130, 190},
         {0, 0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10},
         {0.003, 0.01, 0.03, 0.08, 0.2, 0.5, 1.5, 5, 20}}};
    grid[1].erase(std::lower_bound(grid[1].begin(), grid[1].end(), band), grid[1].end());
    grid[1].push_back(band);
    grid[3].erase(grid[3].begin(), std::upper_bound(grid[3].begin(), grid[3].end(), frame));
    grid[3].insert(grid[3].begin(), 0);

    // By the backlog alone, lean, generous, the whole band by demand, and mostly by floors.
    const double equal = std::floor(band / static_cast<double>(scenario.slices.size()));
    search.Try({0, 1, 0.1, 0.5});
    search.Try({1.1, 1, 1, 0.5});
    search.Try({2.1, std::ceil(equal / 4), 0.25, 1.5});
    search.Try({10, std::ceil(equal / 4), 1, 0.5});
    search.Try({1.2, std::ceil(equal * 2 / 3), 1, 1.5});
    for (const std::ptrdiff_t stride : {2, 1, 3, 1, 5, 2, 1})
    {
        search.Sweep(grid, stride);
    }
    SetMargin(*this, search.GetBest());
    m_searched = true;
}

void
BestMarginAgent::Validate(const CellState& /* state */)
{
    if (!m_searched)
    {
        Fail(Describe(), " has no setting yet; search on a scenario");
    }
}

void
BestMarginAgent::Serialize(Archive& archive)
{
    MarginAgent::Serialize(archive);
    archive(m_searched);
}

} // namespace ns3::slicing
