// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using MiniSlotTest = RadioTest;

/// Its interval is no multiple of a slot, so arrivals sweep all phases evenly.
const Settings SWEEPING{{"Interval", "5001us"}, {"PacketSize", "32"}};

TEST_F(MiniSlotTest, DelayIsTheWaitAndThreeMiniSlots)
{
    // The gaps between the mini-slots that carry data, in symbols; the first two symbols are
    // control. A packet waits sum(gap^2) / 28, two mini-slots go from decision to air, and one is
    // on air.
    struct Case
    {
        const char* length;
        double symbols;
    };

    for (const auto& [length, symbols] : {Case{"2", (5 * 4 + 16) / 28.0 + 6},
                                          Case{"7", 2 * 49 / 28.0 + 21},
                                          Case{"4", (36 + 16 + 16) / 28.0 + 14}})
    {
        for (const char* preemption : {"false", "true"})
        {
            auto& cell = AddCell(Ideal({{"MiniSlotSymbols", length}, {"Preemption", preemption}}));
            Load(AddUe(cell, cell.AddSlice(10, {{"Service", "URLLC"}})), DOWNLINK, SWEEPING);
            Simulate(5);
            EXPECT_NEAR(cell.MeanDelayMs(0), symbols * 0.5 / 14 + 0.1, 0.003) << length;
            Reset();
        }
    }
}

TEST_F(MiniSlotTest, TheUplinkSendsInTheNextMiniSlot)
{
    auto& cell = AddCell(Ideal({{"MiniSlotSymbols", "2"}, {"ConfiguredGrantPeriod", "0s"}}));
    Load(AddUe(cell, cell.AddSlice(10, {{"Service", "URLLC"}})), UPLINK, SWEEPING);
    Simulate(5);
    EXPECT_NEAR(cell.MeanDelayMs(0), (36 / 28.0 + 2) * 0.5 / 14 + 0.1, 0.002);
}

TEST_F(MiniSlotTest, ASliceKeepsToItsQuotaOfEachSlot)
{
    for (const char* preemption : {"false", "true"})
    {
        for (const char* rbgs : {"false", "true"})
        {
            auto& cell = AddCell(Ideal(
                {{"MiniSlotSymbols", "2"}, {"Preemption", preemption}, {"RbgScheduling", rbgs}}));
            Flood(Flood(AddUe(cell, cell.AddSlice(12, {{"Service", "URLLC"}}))), UPLINK);
            Flood(Flood(AddUe(cell, cell.AddSlice(36))), UPLINK);
            Simulate(1);
            for (auto direction : DIRECTIONS)
            {
                const auto& last = cell.frames.back().slices;
                EXPECT_NEAR(last[0].report.link[direction].usedRb, 12, 1e-6) << preemption << rbgs;
                EXPECT_EQ(last[1].report.link[direction].usedRb, 36);
            }
            Reset();
        }
    }
}

TEST_F(MiniSlotTest, UnderAnyPolicyAReservationIsServedAndCostsOthersOnlyItself)
{
    for (const std::string policy :
         {"Lending", "NoSlicing", "StrictPriority", "NvsResource", "NvsRate"})
    {
        for (double quota : {0, 5})
        {
            auto& cell = AddCell(Ideal({{"MiniSlotSymbols", "2"},
                                        {"ProcessingCapacity", "1"},
                                        {"Sharing", "ns3::slicing::" + policy + "Sharing"}}));
            // Under NVS a slice without a share wins no slot from a busy one.
            const bool isServed = quota > 0 || policy.rfind("Nvs", 0) != 0;
            Flood(AddUe(cell, cell.AddSlice(46)));
            cell.AddSlice(quota, {{"Service", "URLLC"}, {"MinRb", "0"}});
            Load(AddUe(cell, 1), DOWNLINK, SWEEPING);
            Flood(AddUe(cell, 1, {{"Cqi", Constant(0)}}));
            Simulate(0.5);
            EXPECT_GE(cell.UsedRb(0), 45.9) << policy << quota;
            EXPECT_GE(cell.Totals(1).delivered, isServed ? 98U : 0U) << policy << quota;
            Reset();
        }
    }
}

TEST_F(MiniSlotTest, PreemptionLendsTheBandButCostsThePuncturedBlock)
{
    // A block at the top MCS has a code rate of 0.93, so it cannot lose 3% of itself. One at MCS 10
    // has 0.33, and a margin of 30 dB.
    struct Case
    {
        const char* preemption;
        const char* mcs;
        double rbs;
        double retransmissions;
    };

    for (const auto& [preemption, mcs, rbs, retransmissions] :
         {Case{"false", "28", 41, 0}, Case{"true", "28", 51, 200}, Case{"true", "10", 51, 0}})
    {
        auto& cell = AddCell(Ideal({{"Sharing", "ns3::slicing::LendingSharing"},
                                    {"MiniSlotSymbols", "2"},
                                    {"Preemption", preemption},
                                    {"Mcs", mcs},
                                    {"Bler", "-1"}}));
        Load(AddUe(cell, cell.AddSlice(10, {{"Service", "URLLC"}})),
             DOWNLINK,
             {{"Interval", "5ms"}, {"PacketSize", "120"}, {"RandomStart", "false"}});
        Flood(AddUe(cell, cell.AddSlice(41)));
        Simulate(1);
        EXPECT_NEAR(cell.UsedRb(1), rbs, 0.05);
        const auto again = std::count_if(cell.grants.begin(),
                                         cell.grants.end(),
                                         [](const Grant& grant) { return grant.attempt > 1; });
        EXPECT_NEAR(static_cast<double>(again), retransmissions, 2) << preemption << " " << mcs;
        EXPECT_GE(cell.Totals(0).delivered, 199U);
        Reset();
    }
}

TEST_F(MiniSlotTest, TheAgentChoosesWhoseBlocksArePunctured)
{
    for (SliceId victim : {1, 2})
    {
        auto& cell = AddCell(Ideal({{"Sharing", "ns3::slicing::LendingSharing"},
                                    {"MiniSlotSymbols", "2"},
                                    {"Preemption", "true"},
                                    {"Bler", "-1"}}));
        Load(AddUe(cell, cell.AddSlice(11, {{"Service", "URLLC"}})),
             DOWNLINK,
             {{"Interval", "5ms"}, {"PacketSize", "120"}});
        Flood(AddUe(cell, cell.AddSlice(20)));
        Flood(AddUe(cell, cell.AddSlice(20)));
        cell.Control(victim).vulnerability = 1;
        Simulate(0.5);
        std::set<SliceId> punctured;
        for (const auto& grant : cell.grants)
        {
            grant.attempt > 1 ? void(punctured.insert(grant.slice)) : void();
        }
        EXPECT_THAT(punctured, testing::ElementsAre(victim));
        Reset();
    }
}

} // namespace

} // namespace ns3::slicing
