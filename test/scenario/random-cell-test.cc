// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/double.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-built-in.h"
#include "ns3/slicing-margin-agent.h"
#include "ns3/slicing-random-cell.h"

#include <numeric>

namespace ns3::slicing
{

namespace
{

double
SumRewards(const Scenario& scenario)
{
    const auto rewards = Series(scenario, [](const SliceState& s) { return s.reward.Total(); });
    return std::accumulate(rewards.begin(), rewards.end(), 0.0);
}

TEST(RandomCell, LoadsAndSteps)
{
    for (uint64_t number = 1; number <= Cases(300); ++number)
    {
        const auto scenario =
            LoadScenario("random-" + std::to_string(number), {"Agent.Type=margin"});
        Simulation simulation(scenario, CreateAgents(scenario));
        EXPECT_TRUE(std::isfinite(simulation.Step() + simulation.Step())) << number;
        const double seconds = simulation.GetState().frameDuration.GetSeconds();
        EXPECT_GE(scenario.run->frames, 100) << number;
        EXPECT_NEAR(seconds * scenario.run->frames, 55, 45.001) << number;
        EXPECT_NEAR(scenario.slices.size(), 9, 7) << number;
    }
}

TEST(RandomCell, TheTestCellsCoverTheModel)
{
    std::string all;
    for (uint64_t number = 1; number < FIRST_VALIDATION_CELL; ++number)
    {
        all += DescribeRandomCell(number);
    }
    std::istringstream traits(
        R"("FreeSpace"|"UMa"|"UMi"|"RMa"|Shadowing = true|Fading = true|Fading = false|Speed|)"
        R"(Numerology = 0|Numerology = 2|Blocks = 25|Blocks = 273|"FDD"|"DDDSU"|"Uplink"|"Both"|)"
        R"("Bursty"|"Daily"|"Drifting"|"Periodic"|"URLLC"|"mMTC"|"Xr"|"Voip"|"Ftp1"|"Ftp3"|)"
        R"("AdaptiveVideo"|DelayPercentile|MaxLoss|MinRate|FiveQi|DiscardTime|Qoe|FeePrice|)"
        R"("2 slices|"16 slices|Start|Churn|Load|ProcessingCapacity|BackhaulRate|BufferSize|)"
        R"("Isolation"|"Lending"|Duration = "1ms"|Duration = "1000ms"|ActionDelay|SharedAgent|)"
        R"("Sla"|DownlinkPrice|"Sigmoid"|"Quadratic"|"Fairness")");
    for (std::string trait; std::getline(traits, trait, '|');)
    {
        EXPECT_NE(all.find(trait), std::string::npos) << trait;
    }
}

// Published results name these cells by number, so no change or machine may alter them.
TEST(RandomCell, StaysAsPublishedWhateverTheRun)
{
    const uint64_t run = RngSeedManager::GetRun();
    RngSeedManager::SetRun(run + 5);
    uint32_t adler = 1;
    uint32_t sums = 0;
    for (uint64_t number = 1; number <= FIRST_TRAINING_CELL; ++number)
    {
        for (unsigned char letter : DescribeRandomCell(number))
        {
            adler = (adler + letter) % 65521;
            sums = (sums + adler) % 65521;
        }
    }
    RngSeedManager::SetRun(run);
    EXPECT_EQ(sums << 16 | adler, 4158751862U);
}

TEST(RandomCell, HasOneNameForEachNumber)
{
    EXPECT_EQ(LoadScenario("random-7").text, DescribeRandomCell(7));
    EXPECT_EQ(FindBuiltInScenario("random-18446744073709551615"), DescribeRandomCell(UINT64_MAX));
    for (const char* name : {"",
                             "random",
                             "random-",
                             "random-0",
                             "random-07",
                             "random--7",
                             "random-7x",
                             "random-18446744073709551616"})
    {
        EXPECT_FALSE(FindBuiltInScenario(name)) << name;
    }
}

/// Two slices with constant demands of 10 and 20 RBs, on the frame model with a price on RBs.
const std::string STEADY_PAIR = R"(
[Run]
Model = "frame"
Frames = 50
WarmUpFrames = 1
[Cell]
ResourceBlocks = 50
[Controller]
Reward = { Type = "Sla", ProcessingPrice = 0 }
[[Slice]]
Name = "a"
Demand = 10
[[Slice]]
Name = "b"
Demand = 20
)";

/// \return what each slice holds of a resource in the last frame
std::vector<double>
LastQuotas(const Scenario& scenario, Resource resource = DOWNLINK_RB)
{
    const auto all =
        Series(scenario, [=](const SliceState& s) { return s.quota.amount[resource]; });
    return {all.end() - 2, all.end()};
}

TEST(Margin, MeetsFloorsThenDemandsAndLeavesTheRest)
{
    auto quotas = [](const std::string& factor, const std::string& floor) {
        return LastQuotas(
            FromText(STEADY_PAIR,
                     {"Agent.Type=margin", "Agent.Factor=" + factor, "Agent.Floor=" + floor}));
    };
    EXPECT_THAT(quotas("1.25", "0"), testing::ElementsAre(13, 25));
    EXPECT_THAT(quotas("1", "15"), testing::ElementsAre(15, 20));
    // Beyond the floors they lack 10 and 30 RBs, and there are 30 to give.
    EXPECT_THAT(quotas("2", "10"), testing::ElementsAre(18, 32));
}

TEST(Margin, FollowsAnExponentialMeanAndTheBacklog)
{
    const auto scenario = FromText(STEADY_PAIR, {"Run.Model=slot"});
    CellState state = Simulation(scenario, CreateAgents(scenario)).Prepare();
    const auto agent = Make<Agent>(
        "MarginAgent",
        {{"Factor", "1"}, {"Floor", "3"}, {"BacklogShare", "0.25"}, {"TimeConstant", "20ms"}});
    agent->Decide(state);
    for (double demand : {4, 8, 18})
    {
        state.slices[0].report.link[UPLINK].demandRb = demand;
        agent->Observe(state);
    }
    state.slices[0].report.link[UPLINK].backlogRb = 20;
    state.slices[0].age = state.slices[1].age = 3;
    Allocation allocation = agent->Decide(state);
    EXPECT_EQ(allocation[0][UPLINK_RB], (6 + 18) / 2 + 20 / 4);
    EXPECT_EQ(allocation[0][DOWNLINK_RB], 1) << "no floor without traffic";

    state.slices[0].age = 0;
    EXPECT_EQ(agent->Decide(state)[0][UPLINK_RB], 25) << "a slice that returns begins afresh";
}

TEST(Margin, ReservesTheProcessingAndBackhaulThatItsRbsNeed)
{
    const auto scenario = FromText(STEADY_PAIR,
                                   {"Run.Model=slot",
                                    "Agent.Type=margin",
                                    "Agent.Factor=0",
                                    "Agent.BacklogShare=0",
                                    "Agent.Floor=19",
                                    "Cell.ProcessingCapacity=0.5",
                                    "Cell.BackhaulRate=100Mbps"});
    // 19 RBs of the downlink and 1 of the uplink are a fifth of both bands.
    EXPECT_THAT(LastQuotas(scenario, PROCESSING), testing::Each(testing::DoubleEq(0.4)));
    // The default carrier's 51 RBs take 73.8 Mbit/s.
    EXPECT_THAT(LastQuotas(scenario, BACKHAUL),
                testing::Each(testing::DoubleNear(0.738 * 19 / 51, 0.02)));
}

TEST(Margin, AUsersAgentOfThatNameIsPointedOut)
{
    // In a process of its own, since a TypeId stays for good.
    auto clash = [] {
        TypeId("MarginAgent").SetParent<Agent>().AddConstructor<MarginAgent>();
        try
        {
            LoadScenario("default", {"Agent.Type=margin"});
        }
        catch (const Error& error)
        {
            std::cerr << error.what();
        }
        std::_Exit(0);
    };
    EXPECT_EXIT(clash(), testing::ExitedWithCode(0), "MarginAgent or ns3::slicing::MarginAgent");
}

TEST(BestMargin, ReservesExactlyASteadyDemand)
{
    // The delay is within its bound from a processing share of 0.23, which 10 RBs do not bring.
    const auto scenario =
        FromText(STEADY_PAIR, {"Agent.Type=best-margin", "Slice.*.DelayPenaltyPrice=0"});
    EXPECT_THAT(LastQuotas(scenario), testing::ElementsAre(10, 20));
}

TEST(BestMargin, CountsTheNearestPointAsOneStepFromAStartOffTheGrid)
{
    // This start is the best of the six, and lies among the factors 0.8, 1, 1.1 and 1.2.
    const auto scenario = FromText(STEADY_PAIR,
                                   {"Agent.Type=best-margin",
                                    "Agent.Factor=1.05",
                                    "Agent.Replays=8",
                                    "Slice.*.DelayPenaltyPrice=0"});
    std::vector<double> factors;
    CreateAgents(
        scenario,
        "",
        [&](uint64_t replay, uint64_t, uint64_t) { factors.resize(replay + 1); },
        [&](const std::vector<Ptr<Controller>>& controllers) {
            DoubleValue factor;
            controllers[0]->GetAgent()->GetAttribute("Factor", factor);
            factors.back() = factor.Get();
        });
    // The first sweep takes two steps up, and then two down.
    ASSERT_EQ(factors.size(), 8);
    EXPECT_EQ(factors[6], 1.2);
    EXPECT_EQ(factors[7], 0.8);
}

TEST(BestMargin, KeepsToItsReplaysAndRunsAsMarginWithWhatItFound)
{
    auto load = [](Texts overrides) {
        overrides.emplace_back("Run.Frames=200");
        return LoadScenario("sla-bursty", overrides);
    };
    const auto scenario = load({"Agent.Type=best-margin", "Agent.Replays=8"});
    uint64_t last = 0;
    const auto agent =
        CreateAgents(scenario, "", [&](uint64_t replay, uint64_t, uint64_t) { last = replay; })[0];
    EXPECT_EQ(last, 7);

    Texts found{"Agent.Type=margin"};
    for (const std::string name : {"Factor", "Floor", "BacklogShare", "TimeConstant"})
    {
        StringValue value;
        agent->GetAttribute(name, value);
        found.push_back("Agent." + name + "=" + value.Get());
    }
    const double best = SumRewards(scenario);
    EXPECT_EQ(best, SumRewards(load(found)));
    EXPECT_GE(best, SumRewards(load({"Agent.Type=margin"})));

    const Folder folder;
    agent->Save(folder / "agent");
    Simulation loaded(scenario, CreateAgents(scenario, folder / "agent"));
    double sum = 0;
    while (loaded.GetFrames() < 200)
    {
        sum += loaded.Step();
    }
    EXPECT_NEAR(sum, best, 1e-9);
}

} // namespace

} // namespace ns3::slicing
