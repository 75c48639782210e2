// SPDX-License-Identifier: GPL-2.0-only

// Rewards, SLAs and quotas of whole runs.

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

/// sigmoid(5) and the least of the sigmoid form: sigmoid(-5) less twice the distance between them.
constexpr double MOST_REWARD = 0.9933071491;
constexpr double LEAST_REWARD = 0.0066928509 - 2 * (MOST_REWARD - 0.0066928509);

std::string
OneSlice(const std::string& keys)
{
    return "[Run]\nFrames = 300\n[[Slice]]\nName = 'a'\n" + keys;
}

/// \return the overrides for so many seconds in frames of so many milliseconds
Texts
Lasting(int seconds, int frameMs, Texts more = {})
{
    more.push_back("Cell.FrameDuration=" + std::to_string(frameMs) + "ms");
    more.push_back("Run.Frames=" + std::to_string(1000 * seconds / frameMs));
    return more;
}

double
MissedShare(const Summary& summary)
{
    const auto& sums = summary.slices[0].sums;
    return sums.Mean(static_cast<double>(sums.violations));
}

TEST(DefaultReward, ADeadLinkEarnsTheLeastAtAnyFrameDuration)
{
    for (const std::string traffic :
         {"Direction = 'Uplink', Interval = '8ms'", "Interval = '500ms'"})
    {
        for (int frameMs : {1, 10, 250})
        {
            const auto scenario = FromText(
                OneSlice("Ues = { Sinr = -20 }\nTraffic = { PacketSize = 200, " + traffic + " }"),
                Lasting(5, frameMs));
            EXPECT_NEAR(RunAll(scenario).meanRewardLastFifth, LEAST_REWARD, 1e-6)
                << traffic << frameMs;
        }
    }
}

TEST(DefaultReward, AHealthyLinkEarnsTheMostOnAnySeed)
{
    for (uint32_t run = 4; run > 0; --run)
    {
        RngSeedManager::SetRun(run);
        for (int frameMs : {1, 10, 250})
        {
            const auto scenario = FromText(
                OneSlice(
                    "Traffic = { Direction = 'Both', DataRate = '200kbps', PacketSize = 200 }"),
                Lasting(2, frameMs));
            EXPECT_NEAR(RunAll(scenario).meanReward, MOST_REWARD, 1e-9) << run << " " << frameMs;
        }
    }
}

TEST(Sla, ALaxLossOrDelayDoesNotExcuseTheRate)
{
    for (const std::string lax :
         {"MaxLoss = 1\nDelayBound = '100s'", "DelayBound = '1s'", "MaxLoss = 1"})
    {
        auto missed = [&lax](const std::string& rate) {
            const auto flags =
                Series(FromText(OneSlice("MinRate = '40Mbps'\nTraffic = { DataRate = '" + rate +
                                         "' }\n" + lax),
                                {"Cell.ResourceBlocks=10"}),
                       [](const SliceState& s) { return s.report.Missed(&SlaStatus::rateMissed); });
            return std::count(flags.begin(), flags.end(), 1);
        };
        EXPECT_GT(missed("60Mbps"), 275) << lax;
        EXPECT_EQ(missed("5Mbps"), 0) << lax;
    }
}

TEST(Sla, TheBudgetIncludesTheCoreOnEveryModel)
{
    for (const std::string direction : {"Downlink", "Uplink"})
    {
        const std::string text = OneSlice(
            "Service = 'URLLC'\nTraffic = { Interval = '3ms', Arrivals = 'Poisson', Direction = '" +
            direction + "' }");
        auto run = [&text](const std::string& model, const std::string& more) {
            return RunAll(
                FromText(text, {"Run.Frames=100", "Run.Model=" + model, "Core.Delay=20ms", more}));
        };
        const auto slot = run("slot", "Cell.BackhaulRate=0");
        const auto ip = run("ip", "Cell.BackhaulRate=0");
        EXPECT_GT(MissedShare(ip), 0.95);
        EXPECT_EQ(slot.meanReward, ip.meanReward);
        EXPECT_EQ(slot.slices[0].BothDirections().delays.GetBins(),
                  ip.slices[0].BothDirections().delays.GetBins());
        // With a backhaul, the downlink is metered from the far end of the link.
        for (const auto& summary :
             {ip, run("ip", "Cell.BackhaulRate=1Gbps"), run("slot", "Cell.BackhaulRate=1Gbps")})
        {
            EXPECT_NEAR(summary.slices[0].BothDirections().GetPercentile(50).delay, 0.0225, 0.0025);
        }
    }
}

TEST(Sla, FollowsABoundThatChangesInMidRun)
{
    const auto scenario = FromText(OneSlice("Traffic = { DataRate = '5Mbps' }"));
    Simulation simulation(scenario, CreateAgents(scenario));
    const auto slice = ConstCast<Slice>(simulation.GetControllers()[0]->GetSlice(0));
    auto rewardUnder = [&](const char* bound) {
        slice->SetAttribute("DelayBound", StringValue(bound));
        for (int frame = 0; frame < 30; ++frame)
        {
            simulation.Step();
        }
        return simulation.Step();
    };
    EXPECT_NEAR(rewardUnder("50ms"), MOST_REWARD, 1e-9);
    EXPECT_NEAR(rewardUnder("100us"), LEAST_REWARD, 1e-6);
    EXPECT_EQ(simulation.GetState().slices[0].report.delayBound, 1e-4);
    EXPECT_NEAR(rewardUnder("2s"), MOST_REWARD, 1e-9);
}

const std::string TWO_FLOODS = R"(
[Run]
Frames = 50
[[Slice]]
Name = "a"
Traffic = { DataRate = "100Mbps" }
[[Slice]]
Name = "b"
Traffic = { DataRate = "100Mbps" }
)";

TEST(Ratios, BindUnderAnyAgentAndPolicy)
{
    for (const std::string agent : {"static",
                                    "random",
                                    "forecast",
                                    "factored",
                                    "strict-priority",
                                    "nvs-resource",
                                    "nvs-rate",
                                    "ratios"})
    {
        auto used = [&agent](const std::string& ratio, SliceId id) {
            const auto sums =
                RunAll(FromText(TWO_FLOODS, {"Agent.Type=" + agent, ratio})).slices[id].sums;
            return sums.Mean(sums.usedRb[DOWNLINK]);
        };
        // Of 51 RBs, 10% are 5 and 80% are 40.
        EXPECT_LE(used("Slice.a.MaxRatio=10", 0), 5) << agent;
        EXPECT_GE(used("Slice.b.MinRatio=80", 1), 39) << agent;
    }
    const auto rest = RunAll(FromText(TWO_FLOODS, {"Slice.a.MaxRatio=10"})).slices[1].sums;
    EXPECT_EQ(rest.Mean(rest.allocatedRb[DOWNLINK]), 46);
}

TEST(Ratios, ThatCannotHoldAreRefused)
{
    EXPECT_THAT(
        [] {
            RunAll(FromText(TWO_FLOODS, {"Agent.Type=no-slicing", "Slice.a.MaxRatio=10"}));
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("cannot hold under")));
    EXPECT_THAT(
        [] {
            RunAll(FromText(TWO_FLOODS, {"Slice.a.MinRatio=60", "Slice.b.MinRb=30"}));
        },
        testing::ThrowsMessage<Error>(testing::HasSubstr("add up to more")));
    const auto later = RunAll(
        FromText(TWO_FLOODS, {"Slice.a.MinRatio=60", "Slice.b.MinRatio=60", "Slice.b.Start=0.1s"}));
    EXPECT_EQ(later.slices[1].refusals, 1U);
}

TEST(Quotas, ThatAPolicyIgnoresAreNeitherReportedNorPaidFor)
{
    for (const std::string policy : {"NoSlicing", "StrictPriority", "Ratios"})
    {
        const Texts overrides{"Controller.Reward=Sla", "Cell.Sharing=" + policy};
        for (double cost : Series(FromText(TWO_FLOODS, overrides),
                                  [](const SliceState& s) { return s.reward.cost; }))
        {
            ASSERT_EQ(cost, 0) << policy;
        }
    }
    const auto held = Series(FromText(TWO_FLOODS,
                                      {"Cell.Sharing=Ratios",
                                       "Agent.Type=random",
                                       "Slice.a.MinRatio=20",
                                       "Slice.b.MinRatio=20"}),
                             [](const SliceState& s) { return s.quota.Rb(DOWNLINK); });
    EXPECT_EQ(held, std::vector<double>(100, 10));
}

TEST(Summary, ExcusesThePacketsOfUesThatLeft)
{
    const auto summary = RunAll(FromText(
        OneSlice("Service = 'mMTC'\nUes = { Count = 10, Churn = { MeanOn = '300ms', MeanOff = "
                 "'300ms' } }\nTraffic = { Interval = '20ms', Arrivals = 'Poisson' }"),
        {"Run.Frames=1000"}));
    const auto packets = summary.slices[0].BothDirections();
    EXPECT_GT(packets.droppedBy[DEPARTED], packets.offered / 100);
    EXPECT_LT(summary.slices[0].DelayMs(packets, 99), 100);
    EXPECT_THAT(FormatTable(summary), testing::Not(testing::HasSubstr(" lost\n")));
}

TEST(Summary, UsedRbsUnderTddDoNotDependOnTheFrame)
{
    auto used = [](int frameMs) {
        const auto sums =
            RunAll(FromText(OneSlice("Traffic = { DataRate = '5Mbps', Direction = 'Uplink' }"),
                            Lasting(2, frameMs, {"Cell.Pattern=DDDSU"})))
                .slices[0]
                .sums;
        return sums.Mean(sums.usedRb[UPLINK]);
    };
    // 5 Mbit/s in 400 slots a second, at no more than 92 B an RB.
    EXPECT_GT(used(10), 17);
    EXPECT_NEAR(used(1), used(10), 1e-6);
}

TEST(Summary, TheTableShowsWhatASliceGotWhilePresentInItsDirection)
{
    const auto summary = RunAll(FromText(OneSlice(
        "Start = '2s'\nTraffic = { Interval = '1ms', PacketSize = 1222, Direction = 'Uplink' }")));
    const auto& slice = summary.slices[0];
    EXPECT_EQ(summary.PresentSeconds(slice), 1);
    EXPECT_NEAR(summary.PresentMbps(slice, slice.packets[UPLINK].deliveredBytes), 10, 0.2);
    EXPECT_THAT(FormatTable(summary),
                testing::ContainsRegex("a .uplink. +[6-9]\\.[0-9] +51\\.0 .* 9\\.[89]"));
}

} // namespace

} // namespace ns3::slicing
