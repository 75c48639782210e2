// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using ProcessingTest = RadioTest;

TEST_F(ProcessingTest, IdleProcessingIsLentAtNoCostToItsOwner)
{
    for (const char* sharing : {"Isolation", "Lending"})
    {
        std::vector<std::vector<Watched::Fate>> lender;
        for (const std::string lends : {"false", "true"})
        {
            // The pool does 40.8 RBs a slot at this MCS.
            auto settings =
                Ideal({{"Sharing", "ns3::slicing::" + std::string(sharing) + "Sharing"}});
            settings.insert(settings.end(),
                            {{"ProcessingCapacity", "0.4"}, {"LendProcessing", lends}});
            auto& cell = AddCell(settings);
            Load(AddUe(cell, cell.AddSlice(5)),
                 DOWNLINK,
                 {{"Interval", "1ms"}, {"PacketSize", "400"}});
            Flood(AddUe(cell, cell.AddSlice(46)));
            cell.Wanted(0)[PROCESSING] = 0.75;
            cell.Wanted(1)[PROCESSING] = 0.25;
            Simulate(1);
            EXPECT_NEAR(cell.UsedRb(0), 2.5, 0.01);
            EXPECT_NEAR(cell.UsedRb(1), lends == "true" ? 40.8 - 2.5 : 10.2, 0.2) << sharing;
            lender.push_back(cell.Fates(0));
            Reset();
        }
        EXPECT_TRUE(lender[0] == lender[1]) << sharing;
    }
}

TEST_F(ProcessingTest, BorrowersShareWhatIsIdleEqually)
{
    auto& cell = AddCell(Ideal({{"ProcessingCapacity", "0.4"}, {"LendProcessing", "true"}}));
    const std::array<std::pair<double, double>, 3> slices{{{5, 0.1}, {23, 0.1}, {23, 0.2}}};
    for (auto [rbs, share] : slices)
    {
        const SliceId id = cell.AddSlice(rbs);
        Flood(AddUe(cell, id));
        cell.Wanted(id)[PROCESSING] = share;
    }
    Simulate(1);
    // The first needs little. The others have 4.08 and 8.16 RBs' worth, and halve the other 23.56.
    EXPECT_NEAR(cell.UsedRb(0), 5, 0.1);
    EXPECT_NEAR(cell.UsedRb(1), 4.08 + 11.78, 0.1);
    EXPECT_NEAR(cell.UsedRb(2), 8.16 + 11.78, 0.1);
}

TEST_F(ProcessingTest, AWeakUplinkTakesTheDecodersFourIterations)
{
    // MCS 16 is 16QAM with 2.57 bits, and MCS 28 is 64QAM with 5.55. The pool does 10.2 RBs of
    // that.
    auto time = [](double order, double bits, double iterations) {
        return 131.1 + 24.2 * order + 25.5 * bits * iterations;
    };
    for (auto [sinr, iterations] : {std::pair{40, 1}, {12, 4}})
    {
        auto& cell = AddCell(Ideal(
            {{"Mcs", "16"}, {"ProcessingCapacity", "0.1"}, {"ProcessingWork", "DecodingTime"}}));
        Flood(AddUe(cell, cell.AddSlice(51), {{"Sinr", Constant(sinr)}}), UPLINK);
        Simulate(2);
        EXPECT_NEAR(cell.UsedRb(0, UPLINK),
                    10.2 * time(6, 5.55, 1) / time(4, 2.57, iterations),
                    0.15);
        Reset();
    }
}

TEST_F(ProcessingTest, TheDirectionsTakeTurnsAtAShareThatIsLessThanAnRb)
{
    // The share does 0.204 RBs a slot in the downlink, and an RB of the weak uplink is more work.
    const double dearer = (131.1 + 24.2 * 6 + 25.5 * 5.55 * 4) / (131.1 + 24.2 * 6 + 25.5 * 5.55);
    for (const std::string pattern : {"FDD", "DDDSU"})
    {
        auto& cell = AddCell(Ideal({{"Pattern", pattern},
                                    {"ProcessingCapacity", "0.002"},
                                    {"ProcessingWork", "DecodingTime"}}));
        Flood(Flood(AddUe(cell, cell.AddSlice(51), {{"Sinr", Constant(12)}})), UPLINK);
        Simulate(2);
        const double uplink = cell.UsedRb(0, UPLINK);
        if (pattern == "FDD")
        {
            EXPECT_NEAR(uplink, 0.204 / (1 + dearer), 0.003);
            EXPECT_NEAR(cell.UsedRb(0), uplink, 0.003);
        }
        else
        {
            // Both RBs take 15 slots to save for, and a turn at most one more period of 5.
            EXPECT_THAT(uplink, testing::AllOf(testing::Gt(0.24), testing::Lt(0.35)));
        }
        Reset();
    }
}

TEST(ProcessingPool, DecodingTimeChangesOnlyTheUplink)
{
    Capacity capacity;
    capacity.rb = {51, 51};
    capacity.processing = 1;
    ProcessingPool pool;
    pool.Configure(capacity, GetMcsTable(1), 1, {ProcessingPool::DECODING_TIME, false});
    EXPECT_DOUBLE_EQ(pool.Work(DOWNLINK, 28, 100), 1.0 / 102);
    EXPECT_NEAR(pool.Work(UPLINK, 28, 1e9), 1.0 / 102, 1e-9);
    EXPECT_GT(pool.Work(UPLINK, 28, 200), 1.5 / 102);
    EXPECT_LT(pool.Work(UPLINK, 0, 200), 0.5 / 102);
}

} // namespace

} // namespace ns3::slicing
