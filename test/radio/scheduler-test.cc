// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using SchedulerTest = RadioTest;

Settings
Poisson(const char* interval, uint32_t ipBytes)
{
    return {{"Interval", interval},
            {"Arrivals", "Poisson"},
            {"PacketSize", std::to_string(ipBytes - HEADER_BYTES)}};
}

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
        for (const auto& grant : cell.grants)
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
        auto& cell = AddCell({{"BackhaulRate", "80Mbps"}, {"BufferSize", "500000"}});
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
            for (const auto& grant : cell.grants)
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
        for (const auto& grant : cell.grants)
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

TEST_F(SchedulerTest, HarqLosesPToTheNAndChargesRepeatsToTheSlice)
{
    for (auto direction : DIRECTIONS)
    {
        auto& cell = AddCell(Ideal({{"Bler", "0.5"}, {"HarqAttempts", "3"}}));
        Load(AddUe(cell, cell.AddSlice(5)),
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
        Simulate(5);
        EXPECT_EQ(cell.Totals(0).delivered, 100U) << order;
        EXPECT_EQ(cell.Totals(0, UPLINK).delivered, 100U) << order;
        Reset();
    }
}

TEST_F(SchedulerTest, EveryQueueDrainsOnceTrafficStops)
{
    for (const char* pattern : {"FDD", "DDDSU", "DDDDDDDSUU"})
    {
        auto& cell = AddCell({{"Pattern", pattern},
                              {"Bler", "0.3"},
                              {"HarqProcesses", "2"},
                              {"BackhaulRate", "30Mbps"}});
        for (const char* service : {"eMBB", "URLLC", "mMTC"})
        {
            for (const char* discard : {"0s", "7ms"})
            {
                SliceId id = cell.AddSlice(
                    8,
                    {{"Service", service}, {"DiscardTime", discard}, {"QueueLimit", "9000"}});
                for (int i = 0; i < 20; ++i)
                {
                    auto traffic = Poisson(i % 4 < 2 ? "1ms" : "15ms", 100 + 60 * i);
                    traffic.emplace_back("MaxMessages", "30");
                    Load(AddUe(cell, id), DIRECTIONS[i % 2], traffic);
                }
            }
        }
        Simulate(5);
        for (SliceId id = 0; id < 6; ++id)
        {
            for (auto direction : DIRECTIONS)
            {
                EXPECT_EQ(cell.Totals(id, direction).offered, 300U);
                EXPECT_EQ(cell.Totals(id, direction).underWay, 0U) << pattern << " " << id;
                EXPECT_TRUE(cell.frames.back().slices[id].report.link[direction].idle);
                EXPECT_EQ(cell.frames.back().slices[id].report.link[direction].backlogBytes, 0);
            }
        }
        Reset();
    }
}

TEST_F(SchedulerTest, EachDropHasItsReason)
{
    auto& cell = AddCell(Ideal(
        {{"BufferSize", "1000000"}, {"BackhaulRate", "400Mbps"}, {"BackhaulQueue", "50000"}}));
    const std::array reasons{QUEUE_FULL, EXPIRED, BUFFER_FULL, BACKHAUL_FULL};
    cell.AddSlice(5, {{"QueueLimit", "20000"}});
    cell.AddSlice(5, {{"DiscardTime", "10ms"}});
    cell.AddSlice(5);
    cell.AddSlice(5);
    for (SliceId id = 0; id < reasons.size(); ++id)
    {
        Flood(AddUe(cell, id));
        cell.Wanted(id)[BUFFER] = reasons[id] == BUFFER_FULL ? 0.05 : 0.3;
        cell.Wanted(id)[BACKHAUL] = reasons[id] == BACKHAUL_FULL ? 0.01 : 0.3;
    }
    Simulate(2);
    for (SliceId id = 0; id < reasons.size(); ++id)
    {
        EXPECT_GT(cell.Totals(id).Dropped(), 15000U);
        EXPECT_EQ(cell.Totals(id).Dropped(), cell.Totals(id).droppedBy[reasons[id]]);
    }
    const auto& last = cell.frames.back().slices;
    EXPECT_NEAR(last[2].report.usedBuffer, 0.05 - 0.0007, 0.0007);
    EXPECT_NEAR(last[3].report.usedBackhaul, 0.01, 1e-9);
    EXPECT_NEAR(cell.Mbps(3), 4, 0.02);
}

TEST_F(SchedulerTest, UesAndSlicesLeaveWithPacketsInFlight)
{
    auto& cell = AddCell({{"Bler", "0.4"}, {"BackhaulRate", "60Mbps"}});
    std::vector<Ptr<Ue>> ues;
    for (int i = 0; i < 3; ++i)
    {
        ues.push_back(Flood(Flood(AddUe(cell, cell.AddSlice(17))), UPLINK));
    }
    Simulator::Schedule(MicroSeconds(103300), &Gnb::Detach, cell.gnb, ues[0]);
    Simulator::Schedule(MicroSeconds(104700), &Ue::SetPresent, ues[1], false);
    Simulate(0.1);
    cell.controller->Leave(2);
    Simulate(1);
    for (SliceId id = 0; id < 3; ++id)
    {
        for (auto direction : DIRECTIONS)
        {
            EXPECT_GT(cell.Totals(id, direction).droppedBy[DEPARTED], 500U);
            EXPECT_EQ(cell.Totals(id, direction).underWay, 0U);
        }
    }

    ues[1]->SetPresent(true);
    cell.controller->Arrive(2);
    Simulate(0.1);
    for (auto direction : DIRECTIONS)
    {
        EXPECT_TRUE(cell.frames.back().slices[0].report.link[direction].idle);
        EXPECT_GT(cell.frames.back().slices[1].report.link[direction].servedBytes, 0U);
        EXPECT_GT(cell.frames.back().slices[2].report.link[direction].servedBytes, 0U);
    }
}

TEST_F(SchedulerTest, ThousandsOfDevicesComeAndGo)
{
    auto& cell = AddCell({});
    cell.AddSlice(51, {{"Service", "mMTC"}});
    const Settings weak{{"Sinr", Constant(5)}};
    std::deque<Ptr<Ue>> ues;
    for (int step = 0; step < 100; ++step)
    {
        for (int i = 0; i < 50; ++i)
        {
            ues.push_back(Load(AddUe(cell, 0, weak), UPLINK, Poisson("500ms", 128)));
        }
        Simulate(0.03);
        for (; ues.size() > (step < 99 ? 1000 : 0); ues.pop_front())
        {
            cell.gnb->Detach(ues.front());
        }
    }
    Simulate(0.02);
    const auto& totals = cell.Totals(0, UPLINK);
    EXPECT_GT(totals.delivered, 5000U);
    EXPECT_GT(totals.droppedBy[DEPARTED], 0U);
    EXPECT_EQ(totals.underWay, 0U);
    EXPECT_EQ(cell.frames.back().slices[0].report.ues, 0U);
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
