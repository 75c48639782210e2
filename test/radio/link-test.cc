// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

using LinkTest = RadioTest;

TEST_F(LinkTest, TddPatternsGiveTheStandardsShares)
{
    // TS 38.101-4 table A.1.2-2. With no overhead, capacity follows the symbols, up to 156 elements
    // an RB.
    struct Case
    {
        const char* pattern;
        const char* special;
        PerDirection<double> share;
    };

    for (const auto& [pattern, special, share] : {Case{"DDDSU", "10:2:2", {0.743, 0.229}},
                                                  Case{"DDDDDDDSUU", "6:4:4", {0.743, 0.229}},
                                                  Case{"DDDSUDDSUU", "10:2:2", {0.643, 0.329}},
                                                  Case{"DSUU", "12:2:0", {0.464, 0.5}}})
    {
        auto& cell = AddCell(Ideal({{"Pattern", pattern},
                                    {"SpecialSlot", special},
                                    {"ControlSymbols", "0"},
                                    {"DmrsElements", "0"}}));
        Flood(Flood(AddUe(cell, cell.AddSlice(51))), UPLINK);
        Simulate(3);
        const std::string slots = pattern;
        for (auto direction : DIRECTIONS)
        {
            auto whole =
                static_cast<double>(std::count(slots.begin(), slots.end(), "DU"[direction]));
            double elements =
                168 * share[direction] - 12 * whole / static_cast<double>(slots.size());
            double mbps = 51 * elements * 6 * 948 / 1024 * 2000 / 1e6;
            EXPECT_NEAR(cell.Mbps(0, direction) / mbps, 1, 0.02) << pattern;
            EXPECT_NEAR(cell.frames.back().slices[0].report.link[direction].usedRb, 51, 1e-9);
        }
        for (const auto& grant : NonEmpty(cell.grants))
        {
            Nanos onAir = grant.time / SLOT + (grant.direction == DOWNLINK ? 2 : 0);
            ASSERT_NE(slots[onAir % slots.size()], "UD"[grant.direction]);
        }
        Reset();
    }
}

TEST_F(LinkTest, UplinkAccessTakesHalfAPeriodAndItsFixedDelays)
{
    // Each is followed by a slot on air and the decoding: 0.6 ms.
    struct Case
    {
        const char* access;
        const char* pattern;
        const char* payload;
        double ms;
    };

    for (const auto& [access, pattern, payload, ms] :
         {Case{"ConfiguredGrant", "FDD", "100", 0.5},
          Case{"ConfiguredGrant", "DDDSU", "100", 1.25},
          Case{"SchedulingRequest", "FDD", "100", 2.5 + 2.5},
          Case{"SchedulingRequest", "FDD", "1400", 2.5 + 2.5 + 2.5},
          Case{"SchedulingRequest", "DDDDDDDDDU", "100", 2.5 + 5},
          Case{"RandomAccess", "FDD", "100", 2.5 + 10}})
    {
        auto& cell = AddCell(Ideal({{"Pattern", pattern}}));
        // The interval is no multiple of a period, so arrivals sweep all phases evenly.
        Load(AddUe(cell, cell.AddSlice(51, {{"UplinkAccess", access}})),
             UPLINK,
             {{"Interval", "20010us"}, {"PacketSize", payload}});
        Simulate(20);
        EXPECT_NEAR(cell.MeanDelayMs(0), ms + 0.6, 0.015) << access << " " << pattern;
        Reset();
    }
}

TEST_F(LinkTest, PreamblesCollideAsBirthdaysDo)
{
    auto& cell = AddCell(Ideal({{"AccessAttempts", "1"}}));
    cell.AddSlice(51, {{"Service", "mMTC"}});
    for (int i = 0; i < 30; ++i)
    {
        Load(AddUe(cell, 0),
             UPLINK,
             {{"Interval", "50ms"}, {"PacketSize", "20"}, {"RandomStart", "false"}});
    }
    Simulate(50);
    EXPECT_NEAR(cell.Totals(0, UPLINK).droppedBy[ACCESS_FAILED] / 3e4,
                1 - std::pow(53.0 / 54, 29),
                0.012);
}

TEST_F(LinkTest, TheBurstOfTr37868CongestsAccessBeyondItsCapacity)
{
    constexpr int devices = 5000;
    auto succeed = [this](const char* preambles, const char* attempts) {
        auto& cell = AddCell(Ideal({{"AccessPreambles", preambles}, {"AccessAttempts", attempts}}));
        cell.AddSlice(51, {{"Service", "mMTC"}});
        const Settings channel{{"Sinr", Constant(40)}};
        for (int i = 0; i < devices; ++i)
        {
            Load(AddUe(cell, 0, channel),
                 UPLINK,
                 {{"Interval", "10s"},
                  {"Arrivals", "Beta"},
                  {"MaxMessages", "1"},
                  {"PacketSize", "20"}});
        }
        Simulate(11);
        double share = static_cast<double>(cell.Totals(0, UPLINK).delivered) / devices;
        Reset();
        return share;
    };
    double alone = 0;
    for (int occasion = 0; occasion < 2000; ++occasion)
    {
        double t = (occasion + 0.5) / 2000;
        double chance = 60 * t * t * std::pow(1 - t, 3) / 2000;
        alone += chance * std::pow(1 - chance / 9, devices - 1);
    }
    EXPECT_NEAR(succeed("9", "1"), alone, 0.02);
    // The peak is 5.2 devices an occasion, and n preambles carry n / e.
    EXPECT_GT(succeed("27", "10"), 0.999);
    EXPECT_LT(succeed("9", "10"), 0.5);
}

TEST_F(LinkTest, TheOuterLoopReachesTheBlockErrorTarget)
{
    auto errorRate = [this](const char* target, const char* step) {
        auto air = Make<Object>("RadioEnvironment",
                                {{"Fading", "true"},
                                 {"Doppler", "30"},
                                 {"RicianK", "8"},
                                 {"DelayProfile", "Flat"},
                                 {"ReceiveAntennas", "1"}});
        auto& cell = AddCell({{"Environment", air},
                              At({0, 0, 0}),
                              {"TxPower", "5"},
                              {"OuterLoopStep", step},
                              {"OuterLoopLimit", "10"}});
        Load(AddUe(cell, cell.AddSlice(5, {{"BlerTarget", target}}), {At({100, 0, 0})}),
             DOWNLINK,
             {{"DataRate", "10Mbps"}});
        Simulate(30);
        std::array<double, 5> attempts{};
        for (const auto& grant : NonEmpty(cell.grants))
        {
            attempts[grant.attempt] += grant.rbs;
        }
        Reset();
        return attempts[2] / attempts[1];
    };
    EXPECT_NEAR(errorRate("0.1", "0.5"), 0.1, 0.003);
    EXPECT_NEAR(errorRate("0.01", "0.5"), 0.01, 0.001);
    EXPECT_GT(errorRate("0.01", "0"), 0.03);
}

TEST_F(LinkTest, ACqiTraceGivesTheStandardsMcsAfterTheReportDelay)
{
    TextFile file("2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n15\n");
    const std::array<uint32_t, 14> mcs{0, 2, 4, 6, 8, 11, 13, 15, 18, 20, 22, 24, 26, 28};
    auto& cell = AddCell({{"Bler", "0"}});
    Flood(AddUe(cell, cell.AddSlice(51), {{"Cqi", MakeLaw("Trace", {{"File", file.path}})}}));
    Simulate(0.14);
    for (const auto& grant : NonEmpty(cell.grants))
    {
        // The first report that is 2 ms into a row comes 5 ms into it.
        EXPECT_EQ(grant.mcs, mcs[std::max<Nanos>(0, grant.time - 5 * MS) / (10 * MS)]);
    }
}

TEST_F(LinkTest, ThroughputFollowsShannonLessTheGap)
{
    for (double sinr : {0, 8, 16})
    {
        auto& cell =
            AddCell({{"SinrGap", "2"}, {"OuterLoopStep", "0.1"}, {"OuterLoopLimit", "10"}});
        Flood(AddUe(cell, cell.AddSlice(51), {{"Sinr", Constant(sinr)}}));
        Simulate(2);
        double shannon = 51 * 132 * 2000e-6 * std::log2(1 + std::pow(10, (sinr - 2) / 10));
        EXPECT_THAT(cell.Mbps(0) / shannon, testing::AllOf(testing::Gt(0.75), testing::Lt(1)))
            << sinr;
        Reset();
    }
}

TEST_F(LinkTest, BadSettingsAreNamed)
{
    EXPECT_THAT([this] { AddCell({{"Pattern", "DDXU"}}); }, FailsWith("Pattern 'DDXU'"));
    EXPECT_THAT([this] { AddCell({{"Pattern", "DDDS"}}); }, FailsWith("no room for uplink"));
    EXPECT_THAT(
        [this] {
            AddCell({{"Pattern", "DSU"}, {"SpecialSlot", "10:2:3"}});
        },
        FailsWith("sum of 14"));
    EXPECT_THAT(
        [this] {
            AddCell({{"McsTable", "2"}, {"Mcs", "28"}});
        },
        FailsWith("ends at MCS 27"));
    EXPECT_THAT(
        [this] {
            AddCell({{"FrameDuration", "1200us"}});
        },
        FailsWith("whole number of slots"));
    auto& cell = AddCell();
    EXPECT_THAT([&] { AddUe(cell, 7); }, FailsWith("slice '7'"));
    AddUe(cell, cell.AddSlice(1), {});
    EXPECT_THAT(
        [&] {
            AddUe(cell, 0, {{"Sinr", Constant(1)}, {"Cqi", Constant(1)}});
        },
        FailsWith("set one"));
    EXPECT_THAT([&] { cell.controller->BeginFrame(); }, FailsWith("no mobility model"));
}

} // namespace

} // namespace ns3::slicing
