// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using RlcTest = RadioTest;

TEST_F(RlcTest, DiscardSparesAHalfSentPacketSoOverloadKeepsItsGoodput)
{
    // By TS 38.214, 10 RBs carry 421 or more bytes at MCS 16: about 7 Mbit/s.
    for (auto direction : DIRECTIONS)
    {
        auto carry = [&](const char* discardTime, const char* rate) {
            auto& cell = AddCell(Ideal({{"Mcs", "16"}}));
            Load(AddUe(cell, cell.AddSlice(10, {{"DiscardTime", discardTime}})),
                 direction,
                 {{"DataRate", rate}});
            Simulate(5);
            const double mbps = cell.Mbps(0, direction);
            Reset();
            return mbps;
        };
        const double saturated = carry("0s", "8Mbps");
        EXPECT_NEAR(saturated, 7, 0.3);
        for (const char* rate : {"8Mbps", "20Mbps", "100Mbps"})
        {
            EXPECT_NEAR(carry("100ms", rate), saturated, 0.01) << rate;
        }
    }
}

TEST_F(RlcTest, AnUplinkWhoseOldestPacketsExpireBeforeEachGrantRecovers)
{
    for (const char* raw : {"false", "true"})
    {
        auto& cell = AddCell(Ideal({{"Mcs", "16"}, {"RawBufferReports", raw}}));
        Load(AddUe(cell, cell.AddSlice(0, {{"DiscardTime", "100ms"}, {"MinRb", "0"}})),
             UPLINK,
             {{"DataRate", "20Mbps"}});
        Simulate(1);
        EXPECT_EQ(cell.Mbps(0, UPLINK), 0);
        // These RBs carry about 7 Mbit/s, for half of the run.
        cell.Wanted(0)[DOWNLINK_RB] = 10;
        Simulate(1);
        EXPECT_NEAR(cell.Mbps(0, UPLINK), 3.5, 0.2) << raw;
        Reset();
    }
}

TEST_F(RlcTest, APacketExpiresAtItsOwnTimeWhateverTheFrame)
{
    for (const char* frame : {"500us", "10ms", "500ms"})
    {
        auto& cell = AddCell(Ideal({{"FrameDuration", frame}}));
        std::vector<PacketFate> drops;
        cell.gnb->TraceConnectWithoutContext(
            "Drop",
            MakeBoundCallback(
                +[](std::vector<PacketFate>* all, const PacketFate& packet, DropReason) {
                    all->push_back(packet);
                },
                &drops));
        auto ue = AddUe(cell, cell.AddSlice(1, {{"DiscardTime", "7300us"}}));
        Load(Load(ue, DOWNLINK, Poisson("1ms", 900)), UPLINK, Poisson("1ms", 900));
        Simulate(1);
        for (const auto& packet : NonEmpty(drops))
        {
            ASSERT_EQ(packet.time - packet.arrival, 7300000);
        }
        Reset();
    }
}

TEST_F(RlcTest, AcknowledgedModeLosesNothingAndKeepsTheOrder)
{
    for (auto direction : DIRECTIONS)
    {
        auto& cell =
            AddCell(Ideal({{"Bler", "0.5"}, {"HarqAttempts", "1"}, {"FirstGrantBytes", "469"}}));
        Load(AddUe(cell, cell.AddSlice(5)),
             direction,
             {{"Interval", "20ms"}, {"PacketSize", "1379"}, {"MaxMessages", "2000"}});
        Simulate(42);
        EXPECT_EQ(cell.Totals(0, direction).delivered, 2000U);
        EXPECT_TRUE(std::is_sorted(
            cell.delivered.begin(),
            cell.delivered.end(),
            [](const auto& a, const auto& b) { return a.arrival < b.arrival || a.time < b.time; }));
        // A packet fills three blocks, and each is sent 1 / (1 - p) times.
        double bytes = 0;
        for (const auto& grant : NonEmpty(cell.grants))
        {
            bytes += grant.bytes;
        }
        EXPECT_NEAR(bytes / (2000 * 3 * BYTES_OF_5_RBS), 2, 0.06);
        Reset();
    }
}

TEST_F(RlcTest, RetransmissionsShareTheirBlocksSoGoodputFallsOnlyByTheErrorRate)
{
    // Under TDD blocks differ in size, so what was lost has to be cut anew.
    std::vector<double> rates;
    for (const char* bler : {"0", "0.3"})
    {
        auto& cell = AddCell(Ideal({{"Bler", bler}, {"HarqAttempts", "1"}, {"Pattern", "DDDSU"}}));
        Flood(AddUe(cell, cell.AddSlice(5)));
        Simulate(10);
        rates.push_back(cell.Mbps(0));
        Reset();
    }
    EXPECT_NEAR(rates[1] / rates[0], 0.7, 0.015);
}

TEST_F(RlcTest, AcknowledgedModeGivesUpAfterItsAttemptsAndWaitsItsRoundTrip)
{
    auto& cell = AddCell(Ideal({{"Bler", "0.5"}, {"HarqAttempts", "1"}, {"RlcAttempts", "2"}}));
    Load(AddUe(cell, cell.AddSlice(5)),
         DOWNLINK,
         {{"Interval", "50ms"}, {"PacketSize", "100"}, {"RandomStart", "false"}});
    Simulate(400);
    EXPECT_NEAR(cell.Totals(0).droppedBy[BLOCK_ERROR] / 8000.0, 0.25, 0.015);
    // A third of the rest come a HARQ round trip of 2.5 ms and the RLC's 20 ms later.
    EXPECT_NEAR(cell.MeanDelayMs(0), 1.6 + 22.5 / 3, 0.4);
}

TEST_F(RlcTest, HeadersHaveTheSizesOfTheStandard)
{
    // A packet has 8 B of headers in acknowledged mode and 5 without, and one more above 255 B. A
    // block that continues one has 8 or 7, and an uplink block a report of 2.
    struct Case
    {
        const char* mode;
        Direction direction;
        uint32_t bytes;
        double perPacket;
        double perBlock;
    };

    for (const auto& [mode, direction, bytes, perPacket, perBlock] :
         {Case{"Acknowledged", DOWNLINK, 101, 8, 8},
          Case{"Acknowledged", UPLINK, 1400, 9, 10},
          Case{"Unacknowledged", DOWNLINK, 1400, 6, 7}})
    {
        auto& cell = AddCell(Ideal({{"Headers", "true"}}));
        Load(AddUe(cell, cell.AddSlice(5, {{"RlcMode", mode}})), direction, Poisson("50us", bytes));
        Simulate(10);
        const double expected = (BYTES_OF_5_RBS - perBlock) * bytes / (bytes + perPacket) * 0.016;
        EXPECT_NEAR(cell.Mbps(0, direction) / expected, 1, 0.0015) << mode << " " << bytes;
        Reset();
    }
}

TEST_F(RlcTest, AGrantSmallerThanItsHeadersStillMakesProgress)
{
    for (auto direction : DIRECTIONS)
    {
        auto& cell = AddCell(
            {{"Mcs", "0"}, {"Bler", "0"}, {"BlockHeader", "20"}, {"UplinkBlockHeader", "20"}});
        Load(AddUe(cell, cell.AddSlice(1)),
             direction,
             {{"Interval", "200ms"}, {"PacketSize", "40"}, {"RandomStart", "false"}});
        Simulate(2);
        EXPECT_EQ(cell.Totals(0, direction).delivered, 10U);
        // 68 B and 28 or 30 of headers are 25 or 26 RBs of 3.9 B at once, and 32 or 33 slots of 3
        // B.
        EXPECT_NEAR(cell.Mean(&LinkReport::demandRb, 0, direction) * 400, 25.5, 1);
        EXPECT_NEAR(cell.UsedRb(0, direction) * 400, 32.5, 0.6);
        Reset();
    }
}

TEST_F(RlcTest, AUeThatCannotBeReachedTakesNothingFromTheOthers)
{
    for (auto direction : DIRECTIONS)
    {
        auto& cell = AddCell({});
        cell.AddSlice(51);
        Load(AddUe(cell, 0, {{"Sinr", Constant(-15)}}), direction, {{"DataRate", "100kbps"}});
        Load(AddUe(cell, 0), direction, {{"DataRate", "60Mbps"}});
        Simulate(2);
        EXPECT_NEAR(cell.Mbps(0, direction), 60 * 1428 / 1400.0, 0.5);
        Reset();
    }
}

TEST_F(RlcTest, NothingIsSentAtCqi0)
{
    auto& cell = AddCell({});
    Flood(Flood(AddUe(cell, cell.AddSlice(51), {{"Cqi", Constant(0)}})), UPLINK);
    Simulate(0.2);
    EXPECT_GT(cell.Totals(0).offered, 1000U);
    EXPECT_TRUE(cell.grants.empty());
}

} // namespace

} // namespace ns3::slicing
