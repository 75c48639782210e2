// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-gnb-models.h"
#include "ns3/slicing-split-search.h"

#include <malloc.h>

#include <numeric>

namespace ns3::slicing
{

namespace
{

double
RewardOf(const SliceState& s)
{
    return s.reward.Total();
}

double
DemandOf(const SliceState& s)
{
    // Unlike demandRb, this has neither headers nor rounding.
    const auto& link = s.report.link[DOWNLINK];
    return link.referenceDemandRb.value_or(link.demandRb);
}

void
ExpectFlowMonitorAgrees(const Scenario& scenario)
{
    Simulation simulation(scenario, CreateAgents(scenario));
    Recorder recorder;
    for (const auto& controller : simulation.GetControllers())
    {
        recorder.Attach(controller);
    }
    PerDirection<uint64_t> drops{};
    while (simulation.GetFrames() < scenario.run->frames)
    {
        simulation.Step();
        if (simulation.GetFrames() % 50 != 1)
        {
            continue;
        }
        std::map<std::pair<std::string, Direction>, SliceFlows> flows;
        for (const auto& group : simulation.GetModel()->GetFlowMonitor()->GetSlices())
        {
            flows[{group.slice, group.direction}] = group;
        }
        for (const auto& slice : NonEmpty(recorder.Summarize().slices))
        {
            for (auto direction : DIRECTIONS)
            {
                const auto& seen = flows[{slice.slice->name, direction}];
                const auto& own = slice.packets[direction];
                ASSERT_EQ(
                    std::tuple(seen.txPackets, seen.rxPackets, seen.lostPackets, seen.rxBytes),
                    std::tuple(own.offered, own.delivered, own.Dropped(), own.deliveredBytes))
                    << slice.slice->name << ", " << DIRECTION_NAMES[direction] << ", frame "
                    << simulation.GetFrames();
                ASSERT_EQ(own.offered, own.delivered + own.Dropped() + own.underWay);
                drops[direction] += own.Dropped();
            }
        }
    }
    EXPECT_THAT(drops, testing::Each(testing::Gt(0U)));
}

} // namespace

TEST(Simulation, FlowMonitorEqualsTheModulesCounts)
{
    ExpectFlowMonitorAgrees(
        FromText(BUSY, {"Run.Model=ip", "Agent.Type=random", "Run.Frames=501"}));
}

TEST(Simulation, FlowMonitorEqualsTheModulesCountsOnCaptures)
{
    const char* data = std::getenv("SLICING_DATA");
    if (!data)
    {
        GTEST_SKIP() << "needs SLICING_DATA";
    }
    ExpectFlowMonitorAgrees(LoadScenario(
        "tractor",
        {"Run.Model=ip", "Agent.Type=random", "Run.Frames=501", "Slice.*.DiscardTime=10ms"},
        data + std::string("/tractor-packets")));
}

TEST(Simulation, IpEqualsSlot)
{
    auto figures = [](const SliceState& s) {
        return s.reward.Total() + s.report.Delay() + s.report.link[UPLINK].usedRb;
    };
    EXPECT_EQ(Series(FromText(BUSY, {"Run.Model=ip"}), figures), Series(FromText(BUSY), figures));
}

TEST(Simulation, TwoAgentsFaceTheSameArrivals)
{
    auto offered = [](const SliceState& s) {
        return s.report.link[DOWNLINK].offeredBytes + 1e7 * s.report.link[UPLINK].offeredBytes;
    };
    const auto random = FromText(BUSY, {"Agent.Type=random"});
    const auto unsliced = FromText(BUSY, {"Agent.Type=no-slicing"});
    EXPECT_EQ(Series(random, offered), Series(unsliced, offered));
    EXPECT_NE(Series(random, RewardOf), Series(unsliced, RewardOf));

    const auto first = Series(random, offered);
    RngSeedManager::SetRun(2);
    EXPECT_NE(Series(random, offered), first);
    RngSeedManager::SetRun(1);
}

TEST(Simulation, MeasuredDemandIsTheFrameModelsDraw)
{
    for (const char* name : {"thesis-1", "thesis-2", "thesis-3"})
    {
        auto demands = [name](const std::string& model) {
            return Series(LoadScenario(name,
                                       {"Run.Frames=200",
                                        "Agent.Type=random",
                                        "Cell.Headers=false",
                                        "Run.Model=" + model}),
                          DemandOf);
        };
        // A remainder below the 29 B of the smallest packet waits for the next frame.
        EXPECT_THAT(demands("slot"),
                    testing::Pointwise(testing::DoubleNear(0.04), demands("frame")));
        EXPECT_EQ(demands("ip"), demands("slot"));
    }
}

TEST(Simulation, ASliceFindsItsTrafficWhereItWouldHaveBeen)
{
    const std::string text =
        "[Run]\nFrames = 60\n[[Slice]]\nName = 'a'\nTraffic = { Arrivals = 'Poisson' }\n";
    auto offered = [](const SliceState& s) { return s.report.link[DOWNLINK].offeredPackets; };
    const auto always = Series(FromText(text), offered);
    EXPECT_EQ(Series(FromText(text + "Start = '200ms'\nStop = '500ms'"), offered),
              std::vector(always.begin() + 20, always.begin() + 50));
}

TEST(Simulation, ChurnHasItsMeans)
{
    const auto ages = Series(
        FromText("[Run]\nModel = 'frame'\nFrames = 200000\n[[Slice]]\nName = 'a'\nDemand = 1\n"
                 "Churn = { MeanOn = '1.5s', MeanOff = '0.5s' }"),
        [](const SliceState& s) { return s.age; });
    // 1,000 cycles are expected; the tolerances are four standard deviations.
    EXPECT_NEAR(ages.size() / 200000.0, 0.75, 0.034);
    EXPECT_NEAR(std::count(ages.begin(), ages.end(), 1), 1000, 100);
}

TEST(Simulation, RebuildsAtFlatMemoryWithTheSameResults)
{
    for (const auto& scenario :
         {FromText(BUSY, {"Run.Frames=3", "Agent.Type=random"}),
          FromText(BUSY, {"Run.Frames=3", "Run.Model=ip", "Layout.Cells=1"})})
    {
        const auto first = Series(scenario, RewardOf);
        std::size_t warm = 0;
        for (int i = 0; i < 1000; ++i)
        {
            ASSERT_EQ(Series(scenario, RewardOf), first);
            warm = i == 100 ? mallinfo2().uordblks : warm;
        }
        EXPECT_LT(mallinfo2().uordblks, warm + 50000) << scenario.run->model;
    }
}

TEST(Simulation, ASecondLiveOneIsRefusedAndTheFirstGoesOn)
{
    const auto scenario = FromText(BUSY);
    Simulation simulation(scenario, CreateAgents(scenario));
    EXPECT_THAT([&] { Simulation{scenario}; }, FailsWith("another is still alive"));
    simulation.Step();
    EXPECT_EQ(simulation.GetFrames(), 1U);
}

TEST(Simulation, ACallerGetsWhatAnAgentWithItsActionsGets)
{
    const auto scenario =
        LoadScenario("thesis-2",
                     {"Run.Frames=50", "Run.Model=slot", "Agent.Type=static", "Agent.TotalRb=39"});
    const double expected = RunAll(scenario).meanReward;
    Simulation simulation(scenario);
    double reward = 0;
    while (simulation.GetFrames() < 50)
    {
        Allocation allocation;
        allocation.SetRb(0, NAN);
        EXPECT_THAT([&] { simulation.Step({allocation}); }, FailsWith("not a finite number"));
        for (const auto& s : simulation.Prepare().slices)
        {
            allocation.SetRb(s.id, 13);
        }
        reward += simulation.Step({allocation});
    }
    EXPECT_DOUBLE_EQ(reward / 50, expected);
}

TEST(Layout, EachInnerCellHasSixNeighboursAndNoneIsNearer)
{
    const auto layout = CreateObject<Layout>();
    for (uint32_t cell = 0; cell < 19; ++cell)
    {
        std::multiset<long> distances;
        for (uint32_t other = 0; other < 37; ++other)
        {
            distances.insert(std::lround(
                CalculateDistance(layout->GetPosition(cell), layout->GetPosition(other))));
        }
        EXPECT_EQ(distances.count(500), 6U);
        EXPECT_EQ(*std::next(distances.begin()), 500);
    }
}

TEST(BestStatic, EqualsAnExhaustiveSearch)
{
    // With a price on RBs, the best split leaves some unallocated.
    for (const std::string reward : {"Quadratic", "Sla"})
    {
        const auto scenario = LoadScenario(
            "thesis-2",
            {"Run.Frames=100",
             "Agent.Type=best-static",
             "Controller.Reward=" + reward,
             reward == "Sla" ? "Slice.*.Demand={Type='Poisson', Mean=7}" : "Run.Model=frame",
             "Slice.URLLC.Demand.Mean=9"});
        double best = -HUGE_VAL;
        for (int code = 0; code < 17 * 17 * 17; ++code)
        {
            const std::array<int, 3> rbs{8 + code % 17, 8 + code / 17 % 17, 8 + code / 289};
            if (rbs[0] + rbs[1] + rbs[2] > 40)
            {
                continue;
            }
            Allocation allocation;
            for (SliceId id = 0; id < 3; ++id)
            {
                allocation.SetRb(id, rbs[id]);
            }
            Simulation simulation(scenario);
            double sum = 0;
            while (simulation.GetFrames() < 100)
            {
                sum += simulation.Step({allocation});
            }
            best = std::max(best, sum / 100);
        }
        EXPECT_NEAR(RunAll(scenario).meanReward, best, 1e-12) << reward;
    }
}

TEST(BestStatic, FindsTheOptimumOfSixteenSlicesInBothDirections)
{
    Split wanted;
    for (int i = 0; i < 16; ++i)
    {
        wanted[DOWNLINK].push_back(2 + 2 * i);
        wanted[UPLINK].push_back(17 - i);
    }
    int evaluations = 0;
    SplitSearch search({{273, 273}, std::vector<int>(16, 1), true}, [&](const Split& split) {
        ++evaluations;
        std::vector<double> rewards(16);
        for (int i = 0; i < 32; ++i)
        {
            rewards[i / 2] -= std::pow(split[i % 2][i / 2] - wanted[i % 2][i / 2], 2);
        }
        return rewards;
    });
    EXPECT_EQ(search.Find({{std::vector<int>(16, 17), std::vector<int>(16, 17)}}), wanted);
    EXPECT_LT(evaluations, 400);
}

} // namespace ns3::slicing
