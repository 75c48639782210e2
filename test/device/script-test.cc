// SPDX-License-Identifier: GPL-2.0-only

// What users' own scripts do and slicing-sim does not.

#include "device-fixture.h"

#include "ns3/inet-socket-address.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-recorder.h"
#include "ns3/udp-socket-factory.h"

namespace ns3::slicing
{

namespace
{

class ScriptTest : public DeviceTest
{
  protected:
    /// Offers 20 Mbit/s to a slice of 5 RBs. \return the cell
    Watched& Saturate(const Settings& slice = {})
    {
        auto& cell = AddGnb({5}, Ideal(), slice);
        auto phone = AddPhone(0);
        CoreHelper().Install(m_server, m_gnbs);
        Stream(phone, DOWNLINK, {{"Interval", "100us"}, {"PacketSize", "222"}});
        return cell;
    }

    static void RunFor(Time span)
    {
        Simulator::Stop(span);
        Simulator::Run();
    }
};

TEST_F(ScriptTest, ARecorderLeavesOutAWarmUp)
{
    auto& cell = Saturate({{"QueueLimit", "20000"}});
    RunFor(MilliSeconds(200));
    Recorder recorder;
    recorder.Attach(cell.controller);
    RunFor(MilliSeconds(100));

    const auto summary = recorder.Summarize();
    const auto& packets = summary.slices[0].packets[DOWNLINK];
    EXPECT_EQ(summary.frames, 10U);
    EXPECT_EQ(summary.firstFrame, 20U);
    EXPECT_DOUBLE_EQ(summary.Mbps(packets.offeredBytes), 20);
    EXPECT_NEAR(summary.Mbps(packets.deliveredBytes), BYTES_OF_5_RBS * 8 * 2000e-6, 0.02);
    EXPECT_EQ(packets.offered, packets.delivered + packets.Dropped() + packets.underWay);
    // The queue is full by now, and takes 21 ms to drain.
    EXPECT_GT(packets.delays.GetPercentile(0), 0.02);
}

TEST_F(ScriptTest, ASecondInstallOfTheCoreAndTheMonitorTakesInLaterUes)
{
    auto& cell = Saturate({{"QueueLimit", "20000"}});
    m_monitor.Install();
    Simulate(0.05);
    const auto late = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(late, UPLINK, Burst(10));
    m_monitor.Install();
    Simulate(0.15);

    EXPECT_EQ(AddressOf(late->GetNode()), Ipv4Address("10.1.0.3"));
    EXPECT_EQ(m_server->GetNDevices(), 2U) << "the loopback and one link";
    const auto groups = m_monitor.GetSlices();
    ASSERT_EQ(groups.size(), 2U);
    EXPECT_GT(groups[DOWNLINK].lostPackets, 1000U);
    EXPECT_EQ(groups[DOWNLINK].lostPackets, cell.Totals(0).Dropped());
    EXPECT_EQ(groups[UPLINK].rxPackets, 10U);
}

TEST_F(ScriptTest, TwoCoreHelpersGiveTheirCellsDifferentAddresses)
{
    AddGnb({51});
    AddGnb({51});
    const std::array phones{AddPhone(0, 10), AddPhone(0, 190)};
    for (uint32_t cell = 0; cell < 2; ++cell)
    {
        CoreHelper().Install(m_server, m_gnbs.Get(cell));
        Stream(phones[cell], DOWNLINK, Burst(10));
    }
    RunFor(MilliSeconds(100));
    EXPECT_EQ(AddressOf(phones[1]->GetNode()), Ipv4Address("10.2.0.2"));
    for (const auto& phone : phones)
    {
        EXPECT_EQ(Received(phone->GetNode()), 10U * 1000);
    }
}

TEST_F(ScriptTest, ACoreThatCannotWorkIsRefused)
{
    Saturate();
    CoreHelper core;
    EXPECT_THAT([&] { core.Install(CreateObject<Node>(), m_gnbs); }, FailsWith("one server"));
    EXPECT_THAT([&] { core.Install(nullptr, m_gnbs); }, FailsWith("as its server"));
    EXPECT_THAT([&] { core.SetDelay(MilliSeconds(-1)); }, FailsWith("cannot be negative"));
    EXPECT_THAT([&] { core.SetDataRate(DataRate(0)); }, FailsWith("a rate above 0"));
}

TEST_F(ScriptTest, APartOfAFrameAddsNothingToRates)
{
    Recorder recorder;
    recorder.Attach(Saturate().controller);
    RunFor(MilliSeconds(29));

    const auto summary = recorder.Summarize();
    const auto& packets = summary.slices[0].packets[DOWNLINK];
    EXPECT_EQ(summary.frames, 2U);
    EXPECT_DOUBLE_EQ(summary.Mbps(packets.offeredBytes), 20);
    EXPECT_LE(packets.deliveredBytes, 40 * BYTES_OF_5_RBS);
}

TEST_F(ScriptTest, APacketSentAsAFrameBeginsBelongsToThatFrame)
{
    auto& cell = AddGnb({5}, Ideal(), {{"Start", "20ms"}});
    auto phone = AddPhone(0)->GetNode();
    CoreHelper().Install(m_server, m_gnbs);
    auto socket = Socket::CreateSocket(phone, UdpSocketFactory::GetTypeId());
    socket->Connect(InetSocketAddress(AddressOf(m_server), 9));
    // These events are older than the controller's, so ns-3 runs them first.
    for (int ms : {20, 40})
    {
        Simulator::Schedule(
            MilliSeconds(ms),
            +[](Ptr<Socket> s) { s->Send(Create<Packet>(100)); },
            socket);
    }
    Simulate(0.05);

    std::vector<uint64_t> offered;
    for (std::size_t frame = 2; frame < 5; ++frame)
    {
        offered.push_back(cell.frames[frame].slices[0].report.link[UPLINK].offeredPackets);
    }
    EXPECT_EQ(offered, (std::vector<uint64_t>{1, 0, 1}));
    EXPECT_EQ(cell.Totals(0, UPLINK).Dropped(), 0U);
}

TEST_F(ScriptTest, AllCellsEndAFrameBeforeAnyBeginsTheNext)
{
    std::string order;
    for (int cell = 0; cell < 2; ++cell)
    {
        const auto controller = AddGnb({10}).controller;
        for (const std::string source : {"Allocation", "Reward"})
        {
            controller->TraceConnectWithoutContext(
                source,
                Callback<void, const CellState&, const SliceState&>(
                    [&order, source](const CellState& state, const SliceState&) {
                        order += source.front() + std::to_string(state.cell) + " ";
                    }));
        }
    }
    Simulator::Stop(MilliSeconds(15));
    Simulator::Run();
    EXPECT_EQ(order, "A0 A1 R0 R1 A0 A1 ");
}

TEST_F(ScriptTest, CellsOfTwoHelpersHaveDifferentNumbers)
{
    const auto first = AddGnb({5}).controller;
    SlicingHelper other;
    other.SetAgent("static");
    other.InstallGnbs(NodeAt({0, 0, 10}));
    EXPECT_EQ(first->GetCellId(), 0U);
    EXPECT_EQ(other.GetControllers()[0]->GetCellId(), 1U);
    EXPECT_EQ(AddGnb({5}).controller->GetCellId(), 2U);
}

TEST_F(ScriptTest, AHelperPassesAttributesToItsControllersAndAgents)
{
    SlicingHelper slicing;
    slicing.SetControllerAttribute("Reward", StringValue("ns3::slicing::SlaReward"));
    EXPECT_THROW(slicing.SetAgentAttribute("TotalRb", StringValue("20")), Error);
    slicing.SetAgent("static");
    slicing.SetAgentAttribute("TotalRb", StringValue("17"));
    slicing.AddSlice("idle", EMBB);
    slicing.InstallGnbs(NodeAt({0, 0, 10}));
    Watched cell(slicing.GetControllers()[0]);
    RunFor(MilliSeconds(15));
    const auto& slice = cell.frames.at(0).slices.at(0);
    EXPECT_EQ(slice.quota.Rb(DOWNLINK), 17U);
    // A third of the RBs and of the processing, at the default prices.
    EXPECT_NEAR(slice.reward.cost, (0.5 + 0.25 + 0.1) / 3, 1e-9);
}

TEST_F(ScriptTest, ALossTimerCountsALongWaitAsALoss)
{
    auto& cell = AddGnb({0}, Ideal(), {{"MinRb", "0"}});
    auto phone = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(phone, DOWNLINK, Burst(10));
    m_monitor.SetLossTimer(MilliSeconds(100));
    m_monitor.Install();
    Simulate(0.05);
    EXPECT_EQ(m_monitor.GetSlices().at(0).lostPackets, 0U);
    Simulate(0.1);
    EXPECT_EQ(m_monitor.GetSlices().at(0).lostPackets, 10U);
    EXPECT_EQ(cell.Totals(0).underWay, 10U);
}

TEST_F(ScriptTest, ARecorderRefusesCellsThatItCannotAddUp)
{
    Recorder recorder;
    const auto first = AddGnb({5}).controller;
    recorder.Attach(first);
    EXPECT_THROW(recorder.Attach(first), Error);
    EXPECT_THROW(recorder.Attach(AddGnb({5}, Ideal({{"FrameDuration", "20ms"}})).controller),
                 Error);
}

} // namespace

} // namespace ns3::slicing
