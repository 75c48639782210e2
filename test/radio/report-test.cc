// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using ReportTest = RadioTest;

const Settings STEADY{{"Interval", "1ms"}, {"PacketSize", "972"}, {"RandomStart", "false"}};

TEST_F(ReportTest, DemandIsTheRbsForTheArrivalsAtTheUesMcs)
{
    // By TS 38.214, 1,000 B take 11 RBs at MCS 28 and 46 at MCS 10. They come in every other slot.
    for (auto [mcs, rbs] : {std::pair{"28", 11.0}, {"10", 46.0}})
    {
        auto& cell = AddCell(Ideal({{"Mcs", mcs}}));
        Load(Load(AddUe(cell, cell.AddSlice(1)), DOWNLINK, STEADY), UPLINK, STEADY);
        Simulate(0.5);
        for (auto direction : DIRECTIONS)
        {
            EXPECT_NEAR(cell.Mean(&LinkReport::demandRb, 0, direction), rbs / 2, 1e-9);
        }
        Reset();
    }
}

TEST_F(ReportTest, DelayCountsDeliveredWaitingAndDroppedPackets)
{
    auto& cell = AddCell();
    Load(AddUe(cell, cell.AddSlice(20)), DOWNLINK, STEADY);
    Load(AddUe(cell, cell.AddSlice(0, {{"MinRb", "0"}})), DOWNLINK, STEADY);
    Load(AddUe(cell, cell.AddSlice(0, {{"MinRb", "0"}, {"QueueLimit", "1"}})), DOWNLINK, STEADY);
    Simulate(0.1);
    const auto& last = cell.frames.back().slices;
    // Ten took 1.6 ms, and one has been under way for 1 ms.
    EXPECT_NEAR(last[0].report.Delay(), 17e-3 / 11, 1e-12);
    EXPECT_EQ(last[0].report.link[DOWNLINK].satisfaction, 1);
    // Their ages are 1 to 100 ms.
    EXPECT_NEAR(last[1].report.Delay(), 50.5e-3, 1e-12);
    EXPECT_EQ(last[1].report.link[DOWNLINK].backlogBytes, 100000);
    EXPECT_NEAR(last[2].report.Delay(), 2 * 0.1, 1e-12);
}

TEST_F(ReportTest, AnAgentSeesOnlyTheUplinkBacklogThatWasReported)
{
    auto& cell = AddCell();
    Load(AddUe(cell, cell.AddSlice(0, {{"MinRb", "0"}})), UPLINK, STEADY);
    Simulate(0.1);
    EXPECT_EQ(cell.frames.back().slices[0].report.link[UPLINK].backlogBytes, 512);
}

TEST_F(ReportTest, AViolationLastsAsLongAsItIsInTheWindow)
{
    auto& cell = AddCell();
    cell.AddSlice(51,
                  {{"MinRb", "0"},
                   {"DelayBound", "10ms"},
                   {"DelayPercentile", "99"},
                   {"QueueLimit", "50000"}});
    Load(AddUe(cell, 0), DOWNLINK, STEADY);
    auto status = [&] { return cell.frames.back().slices[0].report.link[DOWNLINK].sla; };
    Simulate(2);
    EXPECT_FALSE(cell.frames.back().slices[0].report.SlaViolated());

    // Of the 101 packets up to the next grant, the queue holds 50 and all are late.
    cell.Wanted(0)[DOWNLINK_RB] = 0;
    Simulate(0.1);
    cell.Wanted(0)[DOWNLINK_RB] = 51;
    Simulate(0.8);
    EXPECT_NEAR(status().lateRatio, 0.101, 1e-9);
    EXPECT_NEAR(status().lossRatio, 0.051, 1e-9);
    EXPECT_TRUE(status().delayMissed && status().lossMissed);
    Simulate(0.25);
    EXPECT_FALSE(cell.frames.back().slices[0].report.SlaViolated());
}

TEST(SlaWindow, APercentileThatIsJustMetIsNoViolation)
{
    Sla sla;
    sla.delayPercentile = 99.9;
    SlaWindow window(sla, 1, 10 * MS);
    SlaWindow::Counts counts;
    counts.due = 1000;
    counts.late = 1;
    EXPECT_FALSE(window.Add(counts, {}).delayMissed);
    counts.late = 2;
    EXPECT_TRUE(window.Add(counts, {}).delayMissed);
}

TEST_F(ReportTest, TheRateOwedIsNeverMoreThanWasOffered)
{
    auto& cell = AddCell();
    Load(AddUe(cell, cell.AddSlice(20, {{"MinRate", "20Mbps"}})), DOWNLINK, STEADY);
    Flood(AddUe(cell, cell.AddSlice(5, {{"MinRate", "20Mbps"}})));
    Simulate(2);
    for (const auto& frame : cell.frames)
    {
        EXPECT_FALSE(frame.slices[0].report.SlaViolated());
    }
    EXPECT_NEAR(cell.frames.back().slices[1].report.link[DOWNLINK].sla.rateRatio,
                BYTES_OF_5_RBS * 0.016 / 20,
                0.001);
}

class FarmingTest : public RadioTest
{
  protected:
    struct Case
    {
        Request quota{20, 20, 1, 1, 1};
        Settings traffic{{"DataRate", "20Mbps"}, {"Arrivals", "Poisson"}}; //!< about 14 RBs
        Settings slice{};
        Settings cell{};
    };

    /// \return the mean reward before cost, with one resource of the quota cut to a share
    double Earn(const std::string& form, Resource resource, double share, Case setup)
    {
        setup.cell.insert(
            setup.cell.begin(),
            {{"ProcessingCapacity", "0.5"}, {"BufferSize", "200000"}, {"BackhaulRate", "70Mbps"}});
        // Under a bound near the delay of a scheduling request, a queue that never empties is
        // early.
        setup.slice.insert(setup.slice.begin(),
                           {{"MinRb", "0"}, {"DelayBound", "30ms"}, {"MinRate", "10Mbps"}});
        auto& cell = AddCell(Ideal(setup.cell));
        cell.controller->SetAttribute("Reward", StringValue("ns3::slicing::" + form + "Reward"));
        cell.AddSlice(0, setup.slice);
        cell.Wanted(0) = setup.quota;
        cell.Wanted(0)[resource] = share * cell.controller->GetCapacity().Total(resource);
        Load(AddUe(cell, 0), resource == UPLINK_RB ? UPLINK : DOWNLINK, setup.traffic);
        Simulate(2);
        double sum = 0;
        for (const auto& frame : cell.frames)
        {
            sum += frame.TotalReward() + frame.slices[0].reward.cost;
        }
        Reset();
        return sum / 200;
    }
};

TEST_F(FarmingTest, WithholdingAResourceDoesNotRaiseTheReward)
{
    for (const char* form : {"Sigmoid", "Quadratic", "Sla"})
    {
        for (auto resource : RESOURCES)
        {
            const double full = Earn(form, resource, 1, {});
            double previous = full;
            for (double share : {0.6, 0.35, 0.3, 0.25, 0.2, 0.1, 0.05, 0.02, 0.0})
            {
                double reward = Earn(form, resource, share, {});
                EXPECT_LE(reward, previous + 1e-9)
                    << form << " " << RESOURCE_NAMES[resource] << " " << share;
                previous = reward;
            }
            EXPECT_LT(previous, full);
        }
    }
}

TEST_F(RadioTest, ASourceTakesANewRateInMidRun)
{
    auto& cell = AddCell();
    cell.AddSlice(51);
    auto source = Traffic(DOWNLINK, {{"DataRate", "1Mbps"}, {"PacketSize", "1250"}}, 1);
    cell.gnb->AddSource(AddUe(cell, 0), 0, source);
    Simulate(1);
    source->SetAttribute("DataRate", StringValue("10Mbps"));
    Simulate(1);
    // The packet that was drawn already keeps its gap, of ten of the new ones.
    EXPECT_NEAR(cell.Totals(0).offered, 100 + 1000, 20);
    source->SetAttribute("DataRate", StringValue("0bps"));
    Simulate(1);
    EXPECT_NEAR(cell.Totals(0).offered, 100 + 1000, 20);
    EXPECT_THROW(source->SetAttribute("DataRate", StringValue("1Mbps")), Error);
}

TEST_F(RadioTest, AnAttributeThatWasReadOnceRefusesAnotherValue)
{
    auto& cell = AddCell();
    auto environment = cell.gnb->GetEnvironment();
    cell.gnb->SetAttribute("TxPower", StringValue("43"));
    EXPECT_THAT(
        [&] { cell.gnb->SetAttribute("TxPower", StringValue("30")); },
        testing::ThrowsMessage<Error>(testing::HasSubstr("TxPower of this ns3::slicing::Gnb")));
    EXPECT_THROW(cell.gnb->SetAttribute("ResourceBlocks", StringValue("24")), Error);
    auto slice = ConstCast<Slice>(cell.controller->GetSlice(cell.AddSlice(5)));
    EXPECT_THROW(slice->SetAttribute("QueueLimit", StringValue("1")), Error);
    slice->SetAttribute("FeePrice", StringValue("2"));
    environment->SetAttribute("Frequency", StringValue("2e9"));
    Simulate(0.01);
    EXPECT_THROW(environment->SetAttribute("Frequency", StringValue("3e9")), Error);
    environment->SetAttribute("HandoverMargin", StringValue("1"));
    cell.controller->Dispose();
    slice->SetAttribute("QueueLimit", StringValue("1"));
}

} // namespace

} // namespace ns3::slicing
