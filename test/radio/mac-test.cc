// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

class MacTest : public RadioTest
{
  protected:
    /// \return a cell at the origin whose UEs, wherever they are, have this path loss in dB
    Watched& AddCellWithLoss(double loss, Settings settings)
    {
        auto model = CreateObject<MatrixPropagationLossModel>();
        model->SetDefaultLoss(loss);
        settings.push_back(
            {"Environment", Make<Object>("RadioEnvironment", {{"LossModel", model}})});
        settings.push_back(At({0, 0, 25}));
        return AddCell(settings);
    }

    /// \return the most grants of one slot
    static uint32_t CountMostGrants(const Watched& cell)
    {
        std::map<Nanos, uint32_t> grants;
        uint32_t most = 0;
        for (const auto& grant : cell.grants)
        {
            most = std::max(most, ++grants[grant.time]);
        }
        return most;
    }
};

TEST_F(MacTest, ARetransmissionFollowsItsNack)
{
    // The first attempt is on air in slot 2. In DDDDDDDSUU with 6:4:4 the NACK goes up in slot 7,
    // and what is decided in slot 8 is on air in slot 10. Under FDD it is on air in slot 7.
    for (auto [pattern, ms] : {std::pair{"DDDDDDDSUU", 5.6}, {"FDD", 4.1}})
    {
        auto& cell = AddCell(Ideal({{"Pattern", pattern},
                                    {"SpecialSlot", "6:4:4"},
                                    {"Bler", "0.5"},
                                    {"HarqAttempts", "2"}}));
        Load(AddUe(cell, cell.AddSlice(51, {{"Service", "URLLC"}})),
             DOWNLINK,
             {{"Interval", "20ms"}, {"RandomStart", "false"}});
        Simulate(2);
        std::set<Nanos> delays;
        for (const auto& packet : cell.delivered)
        {
            delays.insert(packet.time - packet.arrival);
        }
        EXPECT_THAT(delays, testing::ElementsAre(1600000, std::llround(ms * MS)));
        Reset();
    }
}

TEST_F(MacTest, AnUplinkGrantWaitsForADownlinkSlot)
{
    // A request in slot 1 of DUUUUUUUUU is answered in slot 10, for data in slot 14.
    auto& cell = AddCell(Ideal({{"Pattern", "DUUUUUUUUU"}, {"RequestPeriod", "0s"}}));
    Load(AddUe(cell, cell.AddSlice(51)),
         UPLINK,
         {{"Interval", "20ms"}, {"PacketSize", "100"}, {"RandomStart", "false"}});
    Simulate(0.1);
    EXPECT_NEAR(cell.MeanDelayMs(0), 15 * 0.5 + 0.1, 1e-9);
}

TEST_F(MacTest, OneHarqProcessStopsAndWaits)
{
    for (uint32_t processes : {1, 2, 5})
    {
        auto& cell = AddCell(Ideal({{"HarqProcesses", std::to_string(processes)}}));
        Flood(AddUe(cell, cell.AddSlice(5)));
        Simulate(1);
        EXPECT_NEAR(cell.UsedRb(0), 5.0 * processes / 5, 0.01);
        Reset();
    }
}

TEST_F(MacTest, TheOuterLoopLearnsOnlyFromFeedbackThatHasArrived)
{
    // The channel falls at 10 ms, and no report tells of it.
    TextFile file("20\n0\n0\n0\n0\n");
    auto& cell = AddCell({{"HarqRoundTrip", "12"},
                          {"HarqAttempts", "1"},
                          {"CqiPeriod", "1s"},
                          {"CqiDelay", "0s"},
                          {"OuterLoopStep", "3"}});
    Flood(AddUe(cell, cell.AddSlice(51), {{"Sinr", MakeLaw("Trace", {{"File", file.path}})}}));
    Simulate(0.03);
    const auto& first = NonEmpty(cell.grants).front();
    const auto lowered =
        std::find_if(cell.grants.begin(), cell.grants.end(), [&](const Grant& grant) {
            return grant.time >= 9 * MS && grant.mcs < first.mcs;
        });
    ASSERT_NE(lowered, cell.grants.end());
    // The first block to fail is decided in slot 18, and its NACK is there 12 slots later.
    EXPECT_EQ(lowered->time, 30 * SLOT);
}

TEST_F(MacTest, TheControlChannelLimitsTheGrantsOfASlot)
{
    // Two symbols of 48 RBs hold 16 CCEs. A grant takes 1 at 20 dB, 2 at 2 dB and 4 at -2 dB.
    for (auto [sinr, most] : {std::pair{20.0, 16U}, {2.0, 8U}, {-2.0, 4U}})
    {
        auto& cell = AddCell({{"Mcs", "28"}, {"Bler", "0"}});
        cell.AddSlice(51);
        for (int i = 0; i < 100; ++i)
        {
            Load(AddUe(cell, 0, {{"Sinr", Constant(sinr)}}), DIRECTIONS[i % 2], Poisson("4ms", 30));
        }
        Simulate(0.2);
        EXPECT_EQ(CountMostGrants(cell), most);
        Reset();
    }
}

TEST_F(MacTest, ConfiguredAndSemiPersistentGrantsSpareTheControlChannel)
{
    for (auto direction : DIRECTIONS)
    {
        auto& cell = AddCell({{"Bler", "0"}});
        cell.AddSlice(51, {{"Service", "URLLC"}, {"SemiPersistentPeriod", "1ms"}});
        for (int i = 0; i < 80; ++i)
        {
            Load(AddUe(cell, 0),
                 direction,
                 {{"Interval", "1ms"}, {"PacketSize", "32"}, {"RandomStart", "false"}});
        }
        Simulate(0.1);
        EXPECT_EQ(CountMostGrants(cell), 40U);
        // Half of the UEs have their occasion at once, and half a slot later.
        EXPECT_NEAR(cell.MeanDelayMs(0), direction == DOWNLINK ? 1.85 : 0.85, 0.25);
        Reset();
    }
}

TEST_F(MacTest, ASliceWithManyUesShutsNoOtherOutOfTheControlChannel)
{
    // Slice 1 has half of the RBs, and so 8 CCEs a slot. Its UE at -10 dB needs all 16.
    for (auto [sinr, share] : {std::pair{20.0, 1.0}, {-10.0, 1.0 / 3}})
    {
        auto& cell = AddCell({{"Mcs", "28"}, {"Bler", "0"}});
        cell.AddSlice(25);
        cell.AddSlice(25);
        for (int i = 0; i < 100; ++i)
        {
            Load(AddUe(cell, 0), DOWNLINK, Poisson("3ms", 30));
        }
        Flood(AddUe(cell, 1, {{"Sinr", Constant(sinr)}}));
        Simulate(1);
        EXPECT_NEAR(cell.UsedRb(1) / 25, share, 0.02) << sinr;
        EXPECT_LE(CountMostGrants(cell), 16U);
        Reset();
    }
}

TEST_F(MacTest, AUeThatFillsTheControlChannelLeavesOthersTheirPartOfIt)
{
    // At -10 dB a UE takes all 16 CCEs, here for one RB. Among four UEs it may in one slot of four.
    for (const char* policy : {"IsolationSharing", "NoSlicingSharing"})
    {
        auto& cell = AddCell(
            {{"Mcs", "28"}, {"Bler", "0"}, {"Sharing", std::string("ns3::slicing::") + policy}});
        cell.AddSlice(51);
        Load(AddUe(cell, 0, {{"Sinr", Constant(-10)}}),
             DOWNLINK,
             {{"Interval", "500us"}, {"PacketSize", "1"}});
        for (int i = 0; i < 3; ++i)
        {
            Flood(AddUe(cell, 0));
        }
        Simulate(1);
        EXPECT_NEAR(cell.UsedRb(0), (3 * 51 + 2) / 4.0, 0.3) << policy;
        Reset();
    }
}

TEST_F(MacTest, AReservedGrantIsChargedWithOrWithoutData)
{
    for (bool sends : {false, true})
    {
        auto& cell = AddCell(Ideal({{"ConfiguredGrantPeriod", "2ms"}}));
        cell.AddSlice(51, {{"Service", "URLLC"}, {"ConfiguredGrantRbs", "5"}});
        for (int i = 0; i < 6; ++i)
        {
            auto ue = AddUe(cell, 0);
            sends ? Flood(ue, UPLINK) : nullptr;
        }
        Simulate(2);
        EXPECT_NEAR(cell.UsedRb(0, UPLINK), 6 * 5 / 4.0, 0.01);
        EXPECT_NEAR(cell.Mbps(0, UPLINK), sends * 6 * BYTES_OF_5_RBS * 8 / 2e3, 0.05);
        Reset();
    }
}

TEST_F(MacTest, RepetitionsTakeTheirRbsAndLosePToTheK)
{
    auto& cell = AddCell(Ideal({{"Bler", "0.5"}, {"HarqAttempts", "1"}}));
    Load(AddUe(cell, cell.AddSlice(5, {{"Service", "URLLC"}, {"Repetitions", "3"}})),
         DOWNLINK,
         {{"Interval", "10ms"}, {"PacketSize", "441"}, {"RandomStart", "false"}});
    Simulate(100);
    EXPECT_NEAR(cell.Totals(0).droppedBy[BLOCK_ERROR] / 1e4, 0.125, 0.01);
    EXPECT_NEAR(cell.UsedRb(0), 3 * 5 / 20.0, 1e-6);
    // Of those that arrive, 4 in 7 do so at once, 2 a slot later and 1 two slots later.
    EXPECT_NEAR(cell.MeanDelayMs(0), 1.6 + 0.5 * 4 / 7, 0.02);
}

TEST_F(MacTest, AWiderCarrierCutsNoWeakUplinkOff)
{
    // 23 dBm less 130 dB is 1.4 dB above the noise of 2 RBs, and 16 dB below that of 106.
    std::vector<double> rates;
    for (const char* band : {"11", "25", "106", "273"})
    {
        auto& cell = AddCellWithLoss(130, {{"ResourceBlocks", band}});
        Load(AddUe(cell, cell.AddSlice(std::stod(band)), {At({100, 0, 1.5})}),
             UPLINK,
             {{"DataRate", "2Mbps"}});
        Simulate(2);
        EXPECT_EQ(cell.Totals(0, UPLINK).droppedBy[BLOCK_ERROR], 0U);
        EXPECT_LT(cell.UsedRb(0, UPLINK), 7);
        rates.push_back(cell.Mbps(0, UPLINK));
        Reset();
    }
    // Shannon's limit for its power is 1.43 Mbit/s on any band; the code is 4 to 6 dB from that.
    EXPECT_THAT(rates, testing::Each(testing::AllOf(testing::Gt(0.2), testing::Lt(0.57))));
    EXPECT_THAT(rates, testing::Each(testing::Ge(0.99 * rates.front())));
}

TEST_F(MacTest, UesThatAreShortOfPowerSendSideBySide)
{
    // Each of n UEs puts its whole power into 1/n of the band, which is as good as n times the
    // power.
    auto carry = [this](int ues, double loss, const char* rbgs) {
        auto& cell = AddCellWithLoss(
            loss,
            {{"RbgScheduling", rbgs}, {"ResourceBlocks", "48"}, {"UplinkAlpha", "1"}});
        cell.AddSlice(48);
        for (int i = 0; i < ues; ++i)
        {
            Load(AddUe(cell, 0, {At({100, 0, 1.5})}), UPLINK, {{"DataRate", "30Mbps"}});
        }
        Simulate(1);
        const double mbps = cell.Mbps(0, UPLINK);
        Reset();
        return mbps;
    };
    for (const char* rbgs : {"false", "true"})
    {
        EXPECT_NEAR(carry(4, 113, rbgs) / carry(1, 107, rbgs), 1, 0.08) << rbgs;
    }
}

TEST_F(MacTest, SettingsThatMakeNoSenseAreNamed)
{
    auto refuses = [this](const Settings& cell, const Settings& slice, const char* message) {
        EXPECT_THAT([&] { AddCell(cell).AddSlice(1, slice); }, FailsWith(message));
        Reset();
    };
    refuses({{"MiniSlotSymbols", "3"}}, {}, "2, 4 or 7");
    refuses({{"Preemption", "true"}}, {}, "needs MiniSlotSymbols");
    refuses({{"ChannelAwareSharing", "true"}}, {}, "needs RbgScheduling");
    refuses({{"ResourceBlocks", "273"}, {"RbgSize", "2"}}, {}, "more than 64 RBGs");
    refuses({{"FirstRb", "51"}}, {}, "beyond the cell's 51");
    refuses({}, {{"Scheduling", "MiniSlot"}}, "no MiniSlotSymbols");
    refuses({}, {{"ConfiguredGrantRbs", "2"}}, "needs UplinkAccess");
    refuses({}, {{"Service", "URLLC"}, {"ConfiguredGrantRbs", "52"}}, "than the uplink's 51");
}

} // namespace

} // namespace ns3::slicing
