// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using SchedulerTest = RadioTest;

Settings
Sharing(const std::string& policy)
{
    return Ideal({{"Sharing", "ns3::slicing::" + policy + "Sharing"}});
}

TEST_F(SchedulerTest, SaturatedThroughputIsBlockSizeTimesSlotRate)
{
    for (int numerology : {0, 1, 2})
    {
        auto& cell = AddCell(Ideal({{"Numerology", std::to_string(numerology)}}));
        auto ue = AddUe(cell, cell.AddSlice(51));
        for (auto direction : DIRECTIONS)
        {
            Load(ue, direction, {{"DataRate", "200Mbps"}});
        }
        Simulate(0.1);
        PerDirection<uint64_t> before{cell.Totals(0).deliveredBytes,
                                      cell.Totals(0, UPLINK).deliveredBytes};
        Simulate(1);
        for (auto direction : DIRECTIONS)
        {
            EXPECT_NEAR(cell.Totals(0, direction).deliveredBytes - before[direction],
                        BYTES_OF_51_RBS * 1000 << numerology,
                        1428);
        }
        Reset();
    }
}

TEST_F(SchedulerTest, EveryAllocationChangesTheGrants)
{
    auto& cell = AddCell({});
    Flood(Flood(AddUe(cell, cell.AddSlice(51))), UPLINK);
    Simulate(0.1);
    for (uint32_t rbs : {5, 40, 1, 17})
    {
        cell.Wanted(0) = {rbs, 51 - rbs};
        cell.grants.clear();
        Simulate(0.01);
        ASSERT_EQ(cell.grants.size(), 40U);
        for (const auto& grant : NonEmpty(cell.grants))
        {
            EXPECT_EQ(grant.rbs, grant.direction == DOWNLINK ? rbs : 51 - rbs);
        }
    }
}

TEST_F(SchedulerTest, WaitingTimeIsThatOfTheSlottedMD1Queue)
{
    for (auto [interval, load] : {std::pair{"2500us", 0.2}, {"1ms", 0.5}, {"625us", 0.8}})
    {
        auto& cell = AddCell();
        Load(AddUe(cell, cell.AddSlice(5)), DOWNLINK, Poisson(interval, BYTES_OF_5_RBS));
        Simulate(150);
        // Two slots from decision to air, one on air, and the decoding.
        double wait = cell.MeanDelayMs(0) - 1.6;
        EXPECT_NEAR(wait / (0.5 / (2 * (1 - load))), 1, 0.04) << load;
        Reset();
    }
}

TEST_F(SchedulerTest, FloodingAnIsolatedSliceLeavesAnotherExactlyAsItWas)
{
    auto run = [this](bool flood) {
        // Slices share the control channel, so they are isolated only while that suffices.
        auto& cell = AddCell({{"BackhaulRate", "80Mbps"},
                              {"BufferSize", "500000"},
                              {"ControlChannelElements", "0"}});
        cell.AddSlice(20);
        cell.AddSlice(31);
        for (int i = 0; i < 3; ++i)
        {
            auto ue =
                AddUe(cell, 0, {{"Sinr", MakeLaw("Gaussian", {{"Mean", "12"}, {"StdDev", "4"}})}});
            Load(Load(ue, DOWNLINK, Poisson("3ms", 900)), UPLINK, Poisson("7ms", 900));
        }
        auto other = AddUe(cell, 1, {{"Sinr", Constant(9)}});
        if (flood)
        {
            Flood(Flood(other), UPLINK);
        }
        Simulate(3);
        EXPECT_EQ(cell.Totals(1).Dropped() > 0, flood);
        auto fates = cell.Fates(0);
        Reset();
        return fates;
    };
    auto alone = run(false);
    EXPECT_GT(alone.size(), 4000U);
    EXPECT_TRUE(run(true) == alone);
}

TEST_F(SchedulerTest, ASmallerProcessingShareSlowsItsSliceAlone)
{
    std::vector<Watched::Fate> neighbour;
    for (double share : {0.4, 0.2, 0.1})
    {
        auto& cell = AddCell(Ideal({{"ProcessingCapacity", "1"}}));
        Load(AddUe(cell, cell.AddSlice(5)),
             DOWNLINK,
             {{"Interval", "1ms"}, {"PacketSize", "441"}, {"RandomStart", "false"}});
        Flood(AddUe(cell, cell.AddSlice(40)));
        Load(AddUe(cell, cell.AddSlice(6)), DOWNLINK, Poisson("1ms", 500));
        cell.Wanted(0)[PROCESSING] = share;
        cell.Wanted(1)[PROCESSING] = share / 2;
        Simulate(2);
        // The pool does 102 RBs a slot at this MCS.
        EXPECT_NEAR(cell.MeanDelayMs(0), 1.6 + 0.5 * 5 / (102 * share), 1e-5);
        EXPECT_NEAR(cell.UsedRb(1), 102 * share / 2, 0.02);
        EXPECT_TRUE(neighbour.empty() || cell.Fates(2) == neighbour);
        neighbour = cell.Fates(2);
        Reset();
    }
}

TEST_F(SchedulerTest, DefaultProcessingNeverBinds)
{
    for (const char* policy : {"Isolation",
                               "Lending",
                               "Ratios",
                               "NoSlicing",
                               "StrictPriority",
                               "NvsResource",
                               "NvsRate"})
    {
        std::vector<std::vector<uint32_t>> grants;
        for (const char* capacity : {"0", "1"})
        {
            auto settings = Sharing(policy);
            settings.emplace_back("ProcessingCapacity", capacity);
            auto& cell = AddCell(settings);
            Flood(Flood(AddUe(cell, cell.AddSlice(3))), UPLINK);
            Load(AddUe(cell, cell.AddSlice(30)), DOWNLINK, Poisson("1ms", 1400));
            Load(AddUe(cell, cell.AddSlice(10)), UPLINK, Poisson("2ms", 700));
            Simulate(0.5);
            auto& rbs = grants.emplace_back();
            for (const auto& grant : NonEmpty(cell.grants))
            {
                rbs.push_back(grant.rbs);
            }
            Reset();
        }
        EXPECT_TRUE(grants[0] == grants[1]) << policy;
    }
}

TEST_F(SchedulerTest, RoundRobinAndProportionalFairGiveEqualRbsOnSteadyChannels)
{
    for (const char* order : {"RoundRobin", "ProportionalFair"})
    {
        auto& cell = AddCell({{"Bler", "0"}});
        cell.AddSlice(17, {{"Scheduler", order}});
        for (double sinr : {0, 10, 30})
        {
            Load(AddUe(cell, 0, {{"Sinr", Constant(sinr)}}), DOWNLINK, {{"DataRate", "30Mbps"}});
        }
        Load(AddUe(cell, 0), DOWNLINK, Poisson("4ms", 300));
        Simulate(5);
        std::map<uint32_t, double> rbs;
        for (const auto& grant : NonEmpty(cell.grants))
        {
            rbs[grant.ue] += grant.rbs;
        }
        for (uint32_t ue : {1, 2, 3})
        {
            EXPECT_NEAR(rbs[ue] / (17 * 10000 - rbs[4]), 1.0 / 3, 0.01) << order;
        }
        Reset();
    }
}

TEST_F(SchedulerTest, ProportionalFairServesTheBetterOfTwoChannels)
{
    // Each of two UEs has CQI 4 or 15 with equal chance, so the better one has 15 in 3 slots of 4.
    for (auto [order, share] : {std::pair{"RoundRobin", 0.5}, {"ProportionalFair", 0.75}})
    {
        auto& cell = AddCell({{"Bler", "0"}, {"CqiPeriod", "0s"}});
        cell.AddSlice(10, {{"Scheduler", order}});
        auto cqi = MakeLaw(
            "Bursty",
            {{"On", Constant(15)}, {"Off", Constant(4)}, {"OnSteps", "2"}, {"OffSteps", "2"}});
        for (int i = 0; i < 2; ++i)
        {
            Load(AddUe(cell, 0, {{"Cqi", cqi}, {"TracePeriod", "500us"}}),
                 DOWNLINK,
                 {{"DataRate", "20Mbps"}});
        }
        Simulate(5);
        auto good = std::count_if(cell.grants.begin(), cell.grants.end(), [](const Grant& g) {
            return g.mcs == 28;
        });
        EXPECT_NEAR(static_cast<double>(good) / 10000, share, 0.02) << order;
        Reset();
    }
}

TEST_F(SchedulerTest, EarliestDeadlineDeliversInOrderOfArrival)
{
    auto& cell = AddCell();
    cell.AddSlice(5, {{"Scheduler", "EarliestDeadline"}});
    for (const char* interval : {"1ms", "2ms", "3ms"})
    {
        Load(AddUe(cell, 0), DOWNLINK, Poisson(interval, BYTES_OF_5_RBS));
    }
    Simulate(2);
    EXPECT_GT(cell.MeanDelayMs(0), 3);
    EXPECT_TRUE(std::is_sorted(cell.delivered.begin(),
                               cell.delivered.end(),
                               [](const auto& a, const auto& b) { return a.arrival < b.arrival; }));
}

TEST_F(SchedulerTest, HarqLosesPToTheNAndChargesRetransmissionsToTheSlice)
{
    for (auto direction : DIRECTIONS)
    {
        auto& cell = AddCell(Ideal({{"Bler", "0.5"}, {"HarqAttempts", "3"}}));
        Load(AddUe(cell, cell.AddSlice(5, {{"RlcMode", "Unacknowledged"}})),
             direction,
             {{"Interval", "20ms"}, {"PacketSize", "441"}});
        Simulate(200);
        const auto& totals = cell.Totals(0, direction);
        EXPECT_NEAR(totals.droppedBy[BLOCK_ERROR] / 1e4, 0.125, 0.01);
        EXPECT_NEAR(cell.UsedRb(0, direction) / (5.0 / 40), 1 + 0.5 + 0.25, 0.03);
        Reset();
    }

    auto& cell = AddCell(Ideal({{"Bler", "0.3"}, {"HarqAttempts", "32"}}));
    Flood(AddUe(cell, cell.AddSlice(5)));
    Simulate(5);
    EXPECT_NEAR(cell.UsedRb(0), 5, 0.001);
    EXPECT_NEAR(cell.Mbps(0) / (BYTES_OF_5_RBS * 0.016), 0.7, 0.015);
    EXPECT_TRUE(std::is_sorted(
        cell.delivered.begin(),
        cell.delivered.end(),
        [](const auto& a, const auto& b) { return a.arrival < b.arrival || a.time < b.time; }));
}

TEST_F(SchedulerTest, OneRbServesAHundredUesAtTheCellEdge)
{
    for (const char* order : {"RoundRobin", "ProportionalFair", "EarliestDeadline"})
    {
        auto& cell = AddCell({{"HarqAttempts", "8"}});
        cell.AddSlice(1, {{"Scheduler", order}});
        for (int i = 0; i < 100; ++i)
        {
            auto ue = AddUe(cell, 0, {{"Sinr", Constant(-4)}});
            for (auto direction : DIRECTIONS)
            {
                Load(ue,
                     direction,
                     {{"Interval", "10ms"}, {"PacketSize", "72"}, {"MaxMessages", "1"}});
            }
        }
        // 10,800 B at 3 B a slot, a quarter more for headers, and up to four attempts: 9 s.
        Simulate(10);
        EXPECT_EQ(cell.Totals(0).delivered, 100U) << order;
        EXPECT_EQ(cell.Totals(0, UPLINK).delivered, 100U) << order;
        Reset();
    }
}

TEST_F(SchedulerTest, LendingGivesAwayOnlyWhatIsUnused)
{
    auto& cell = AddCell(Sharing("Lending"));
    Flood(AddUe(cell, cell.AddSlice(10)));
    auto lender = AddUe(cell, cell.AddSlice(41));
    Simulate(0.5);
    EXPECT_EQ(cell.frames.back().slices[0].report.link[DOWNLINK].usedRb, 51);
    Flood(lender);
    Simulate(0.5);
    EXPECT_EQ(cell.frames.back().slices[0].report.link[DOWNLINK].usedRb, 10);
    EXPECT_EQ(cell.frames.back().slices[1].report.link[DOWNLINK].usedRb, 41);
}

TEST_F(SchedulerTest, RatiosFollowTs28541)
{
    using Rbs = std::array<double, 3>;
    for (const Rbs& expected :
         {Rbs{0, 70, 0}, Rbs{60, 0, 0}, Rbs{45, 35, 0}, Rbs{45, 35, 20}, Rbs{0, 0, 20}})
    {
        auto settings = Sharing("Ratios");
        settings.emplace_back("ResourceBlocks", "100");
        auto& cell = AddCell(settings);
        cell.AddSlice(1, {{"DedicatedRatio", "10"}, {"MinRatio", "30"}, {"MaxRatio", "60"}});
        cell.AddSlice(1, {{"MinRatio", "20"}});
        cell.AddSlice(1, {{"DedicatedRatio", "20"}, {"MinRatio", "20"}, {"MaxRatio", "20"}});
        for (SliceId id = 0; id < 3; ++id)
        {
            expected[id] > 0 ? Load(AddUe(cell, id), DOWNLINK, {{"DataRate", "200Mbps"}}) : nullptr;
        }
        Simulate(0.1);
        for (SliceId id = 0; id < 3; ++id)
        {
            EXPECT_EQ(cell.frames.back().slices[id].report.link[DOWNLINK].usedRb, expected[id]);
        }
        Reset();
    }
}

TEST_F(SchedulerTest, BaselinePoliciesDivideABusyCellByTheirRule)
{
    // Slice 0 has a quarter of the RBs, three of the four UEs and the higher priority.
    for (auto [policy, share] : {std::pair{"StrictPriority", 1.0},
                                 {"NoSlicing", 0.75},
                                 {"NvsResource", 0.25},
                                 {"NvsRate", 0.25}})
    {
        auto& cell = AddCell(Sharing(policy));
        cell.AddSlice(12, {{"Priority", "5"}});
        cell.AddSlice(36);
        for (SliceId id : {0, 0, 0, 1})
        {
            Flood(AddUe(cell, id));
        }
        Simulate(2);
        EXPECT_NEAR(cell.UsedRb(0) / 51, share, 0.01) << policy;
        EXPECT_NEAR(cell.UsedRb(1) / 51, 1 - share, 0.01) << policy;
        Reset();
    }
}

} // namespace

} // namespace ns3::slicing
