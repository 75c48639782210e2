// SPDX-License-Identifier: GPL-2.0-only

#include "device-fixture.h"
#include "non-empty.h"

#include "ns3/pcap-file.h"
#include "ns3/traffic-control-layer.h"

namespace ns3::slicing
{

namespace
{

/// A cell that loses packets in every way, with or without a limit on its backhaul.
class BusyCellTest : public DeviceTest, public testing::WithParamInterface<const char*>
{
  protected:
    static Settings CellSettings()
    {
        return {{"Pattern", "DDDSU"},
                {"Sharing", "ns3::slicing::LendingSharing"},
                {"TxPower", "5"},
                {"UeTxPower", "5"},
                {"HarqAttempts", "2"},
                {"Bler", "0.2"},
                {"AccessPreambles", "2"},
                {"AccessAttempts", "2"},
                {"BufferSize", "120000"},
                {"BackhaulRate", GetParam()},
                {"BackhaulQueue", "30000"}};
    }

    static void AddSlices(const Watched& cell)
    {
        cell.AddSlice(30, {{"Service", "eMBB"}, {"QueueLimit", "30000"}});
        cell.AddSlice(11, {{"Service", "URLLC"}, {"DiscardTime", "5ms"}});
        cell.AddSlice(10, {{"Service", "mMTC"}, {"Stop", "700ms"}});
    }

    static Settings TrafficOf(SliceId slice)
    {
        return {{"Arrivals", "Poisson"},
                {"PacketSize", "1000"},
                {"DataRate", std::array{"15Mbps", "2Mbps", "400kbps"}[slice]}};
    }

    static double PlaceOf(int ue)
    {
        return 30 + 7 * ue;
    }

    Watched& RunOverIp()
    {
        auto& cell = AddGnb({}, CellSettings());
        AddSlices(cell);
        for (int i = 0; i < 9; ++i)
        {
            m_phones.push_back(AddPhone(i % 3, PlaceOf(i)));
        }
        CoreHelper().Install(m_server, m_gnbs);
        for (int i = 0; i < 9; ++i)
        {
            for (auto direction : DIRECTIONS)
            {
                Stream(m_phones[i], direction, TrafficOf(i % 3));
            }
        }
        m_slicing.GetEnvironment()->SetAttribute("Fading", StringValue("true"));
        m_slicing.AssignStreams(1);
        m_monitor.Install();
        Simulate(1);
        return cell;
    }

    std::vector<Ptr<NetDevice>> m_phones;
};

TEST_P(BusyCellTest, FlowMonitorEqualsTheSinksAndTheCell)
{
    auto& cell = RunOverIp();
    auto groups = m_monitor.GetSlices();
    ASSERT_EQ(groups.size(), 6U);
    PerDirection<uint64_t> packets{};
    PacketTotals all;
    Time delaySum;
    for (const auto& group : groups)
    {
        const auto& totals = cell.Totals(std::stoi(group.slice), group.direction);
        EXPECT_EQ(group.txPackets, totals.offered);
        EXPECT_EQ(group.rxPackets, totals.delivered);
        EXPECT_EQ(group.rxBytes, totals.deliveredBytes);
        EXPECT_EQ(group.lostPackets, totals.Dropped());
        packets[group.direction] += group.rxPackets;
        all += totals;
        delaySum += group.delaySum;
    }
    for (auto reason : {QUEUE_FULL, EXPIRED, BLOCK_ERROR, ACCESS_FAILED, DEPARTED})
    {
        EXPECT_GT(all.droppedBy[reason], 0U) << DROP_REASON_NAMES[reason];
    }
    EXPECT_EQ(all.droppedBy[BACKHAUL_FULL] > 0, cell.gnb->HasBackhaulLimit());

    Nanos delays = 0;
    for (const auto& packet : NonEmpty(cell.delivered))
    {
        delays += packet.time < SECOND ? packet.time - packet.arrival : 0;
    }
    EXPECT_EQ(delaySum.GetNanoSeconds(), delays);

    uint64_t down = 0;
    for (const auto& phone : m_phones)
    {
        down += Received(phone->GetNode());
    }
    EXPECT_EQ(down, 1000 * packets[DOWNLINK]);
    EXPECT_EQ(Received(m_server), 1000 * packets[UPLINK]);
}

TEST_P(BusyCellTest, SlotEqualsIpPacketForPacket)
{
    const auto& overIp = RunOverIp();
    const std::array fates{overIp.Fates(0), overIp.Fates(1), overIp.Fates(2)};
    const auto frames = overIp.frames;
    Reset();

    auto settings = CellSettings();
    settings.emplace_back("Environment", Make<Object>("RadioEnvironment", {{"Fading", "true"}}));
    settings.push_back(At({0, 0, 10}));
    auto& cell = AddCell(settings);
    AddSlices(cell);
    for (int i = 0; i < 9; ++i)
    {
        auto ue = AddUe(cell, i % 3, {At({PlaceOf(i), 0, 1.5})});
        Load(Load(ue, DOWNLINK, TrafficOf(i % 3)), UPLINK, TrafficOf(i % 3));
    }
    Simulate(1);
    for (SliceId id = 0; id < 3; ++id)
    {
        EXPECT_GT(fates[id].size(), 100U);
        EXPECT_TRUE(cell.Fates(id) == fates[id]) << id;
    }
    for (std::size_t i = 0; i < frames.size(); ++i)
    {
        ASSERT_EQ(cell.frames[i].TotalReward(), frames[i].TotalReward()) << i;
    }
}

INSTANTIATE_TEST_SUITE_P(Backhaul, BusyCellTest, testing::Values("0bps", "35Mbps"));

TEST_F(DeviceTest, TheBackhaulIsAQueueDiscThatHoldsEachSliceToItsShare)
{
    auto& cell = AddGnb({25, 26}, Ideal({{"BackhaulRate", "20Mbps"}, {"BackhaulQueue", "20000"}}));
    cell.Wanted(0)[BACKHAUL] = 0.25;
    const std::array phones{AddPhone(0), AddPhone(1)};
    CoreHelper core;
    core.SetDelay(MilliSeconds(2));
    core.Install(m_server, m_gnbs);
    for (const auto& phone : phones)
    {
        Stream(phone, DOWNLINK, {{"DataRate", "20Mbps"}});
    }
    Simulate(1);
    EXPECT_NEAR(cell.Mbps(0), 5, 0.05);
    EXPECT_NEAR(cell.Mbps(1), 20 * 26 / 51.0, 0.1);
    auto disc = m_server->GetObject<TrafficControlLayer>()->GetRootQueueDiscOnDevice(
        m_server->GetDevice(1));
    EXPECT_EQ(disc->GetStats().nTotalDroppedPackets,
              cell.Totals(0).Dropped() + cell.Totals(1).Dropped());
}

TEST_F(DeviceTest, APacketThatMeetsTheBackhaulAsAFrameBeginsBelongsToThatFrame)
{
    auto& cell = AddGnb({25}, Ideal({{"BackhaulRate", "20Mbps"}}));
    auto phone = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    CoreHelper::InstallBackhaul(m_server->GetDevice(1), m_gnbs.Get(0));
    // Each is scheduled before the frame boundary that it falls on, and so runs before it.
    Stream(phone, DOWNLINK, {{"Interval", "30ms"}, {"RandomStart", "false"}});
    Simulate(0.1);
    for (int frame = 0; frame < 10; ++frame)
    {
        EXPECT_EQ(cell.frames[frame].slices[0].report.link[DOWNLINK].offeredPackets, frame % 3 == 0)
            << frame;
    }
    EXPECT_EQ(cell.Totals(0).delivered, 4U);
}

TEST_F(DeviceTest, PortsAndDscpsChooseAmongAUesSlices)
{
    auto& cell = AddGnb({17, 17, 17});
    auto phone = AddPhone(0);
    SlicingHelper::MapPort(phone, 6000, "1");
    SlicingHelper::MapDscp(phone, 46, "2");
    CoreHelper().Install(m_server, m_gnbs);
    for (auto direction : DIRECTIONS)
    {
        Stream(phone, direction, Burst(10));
        Stream(phone, direction, Burst(20), TrafficHelper().SetPort(6000));
        Stream(phone, direction, Burst(30), TrafficHelper().SetPort(7000).SetTos(46 << 2));
    }
    m_monitor.Install();
    Simulate(0.2);
    auto groups = m_monitor.GetSlices();
    EXPECT_EQ(groups.size(), 6U);
    for (const auto& group : groups)
    {
        SliceId id = std::stoi(group.slice);
        EXPECT_EQ(group.rxPackets, 10 * (id + 1));
        EXPECT_EQ(cell.Totals(id, group.direction).delivered, 10 * (id + 1));
    }

    Stream(phone,
           DOWNLINK,
           {{"PacketSize", "4000"}, {"Interval", "1ms"}, {"MaxMessages", "1"}},
           TrafficHelper().SetPort(6000));
    Simulate(0.1);
    EXPECT_EQ(cell.Totals(1).delivered, 20U + 3) << "fragments follow their first";
}

TEST_F(DeviceTest, PercentilesCountLostPacketsAndNeedEnoughOfThem)
{
    AddGnb({51},
           Ideal({{"Bler", "0.05"}, {"HarqAttempts", "1"}}),
           {{"DelayBound", "1ms"}, {"RlcMode", "Unacknowledged"}});
    auto phone = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(phone, DOWNLINK, Burst(2000, "1001us"));
    m_monitor.Install();
    Simulate(2.1);
    auto flows = m_monitor.GetSlices().at(0);
    // The wait for a slot is uniform over 0.5 ms.
    EXPECT_NEAR(flows.GetDelayPercentile(50).value_or(0), 1.6e-3 + 0.5e-3 * 0.5 / 0.95, 2e-5);
    EXPECT_EQ(flows.GetDelayPercentile(99), INFINITY);
    EXPECT_FALSE(flows.GetDelayPercentile(99.9));
    std::ostringstream table;
    m_monitor.Print(table);
    EXPECT_THAT(table.str(), testing::EndsWith("lost\n"));
}

class HandoverTest : public DeviceTest, public testing::WithParamInterface<const char*>
{
  protected:
    Ptr<NetDevice> Prepare(double speed)
    {
        for (int i = 0; i < 2; ++i)
        {
            AddGnb({10},
                   Ideal({{"Bler", "0.2"}, {"HarqAttempts", "32"}, {"BackhaulRate", GetParam()}}));
        }
        auto phone = AddPhone(0, 90, speed);
        CoreHelper core;
        core.SetDelay(MilliSeconds(1));
        core.Install(m_server, m_gnbs);
        for (auto direction : DIRECTIONS)
        {
            Stream(phone, direction, Burst(1000, "500us"));
        }
        m_monitor.Install();
        return phone;
    }

    void ExpectAllDelivered(Ptr<NetDevice> phone)
    {
        EXPECT_EQ(AddressOf(phone->GetNode()), "10.1.0.2");
        EXPECT_EQ(Received(phone->GetNode()), 1000U * 1000);
        EXPECT_EQ(Received(m_server), 1000U * 1000);
        for (const auto& group : NonEmpty(m_monitor.GetSlices()))
        {
            auto all = m_cells.front().Totals(0, group.direction);
            all += m_cells.back().Totals(0, group.direction);
            EXPECT_GT(m_cells.back().Totals(0, group.direction).delivered, 100U);
            EXPECT_EQ(all.offered, 1000U);
            EXPECT_EQ(all.delivered, 1000U);
            EXPECT_EQ(group.rxPackets, 1000U);
        }
    }
};

TEST_P(HandoverTest, ByCallKeepsTheAddressAndEveryPacket)
{
    auto phone = Prepare(0);
    for (int i = 1; i < 8; ++i)
    {
        Simulator::Schedule(MicroSeconds(103300 * i),
                            &SlicingHelper::Handover,
                            phone,
                            m_gnbs.Get(i % 2));
    }
    Simulate(4);
    ExpectAllDelivered(phone);
}

TEST_P(HandoverTest, ByMovingKeepsTheAddressAndEveryPacket)
{
    m_slicing.GetEnvironment()->SetAttribute("TimeToTrigger", StringValue("0s"));
    auto phone = Prepare(100);
    Simulate(4);
    EXPECT_EQ(DynamicCast<UeNetDevice>(phone)->GetUe()->GetGnb(), PeekPointer(m_cells.back().gnb));
    ExpectAllDelivered(phone);
}

INSTANTIATE_TEST_SUITE_P(Backhaul, HandoverTest, testing::Values("0bps", "20Mbps"));

TEST_F(DeviceTest, AUeThatLeavesHasItsPacketsReportedAsLost)
{
    auto& cell = AddGnb({5});
    auto phone = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    for (auto direction : DIRECTIONS)
    {
        Stream(phone, direction, Burst(300, "500us"));
    }
    m_monitor.Install();
    Simulator::Schedule(MicroSeconds(103300),
                        &Gnb::Detach,
                        cell.gnb,
                        DynamicCast<UeNetDevice>(phone)->GetUe());
    Simulate(0.3);
    for (const auto& group : NonEmpty(m_monitor.GetSlices()))
    {
        EXPECT_EQ(group.rxPackets, cell.Totals(0, group.direction).delivered);
        EXPECT_EQ(group.rxPackets + group.lostPackets, 300U);
    }
}

TEST_F(DeviceTest, PcapHoldsTheRawIpPacketsOfBothDirections)
{
    AddGnb({51});
    auto phone = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(phone, DOWNLINK, Burst(3));
    Stream(phone, UPLINK, Burst(2));
    TextFile file("");
    m_slicing.EnablePcap(file.path, phone, false, true);
    Simulate(0.1);
    phone = nullptr;
    m_gnbs = {};
    m_slicing = {};
    Reset();

    PcapFile pcap;
    pcap.Open(file.path, std::ios::in);
    EXPECT_EQ(pcap.GetDataLinkType(), PcapHelper::DLT_RAW);
    EXPECT_EQ(std::filesystem::file_size(file.path), 24U + 5 * (16 + 1028));
}

TEST_F(DeviceTest, AssignStreamsFixesTheChannel)
{
    auto run = [this](int64_t stream) {
        m_slicing = {};
        m_gnbs = {};
        m_server = CreateObject<Node>();
        m_slicing.GetEnvironment()->SetAttribute("PathLoss", StringValue("UMi"));
        m_slicing.GetEnvironment()->SetAttribute("Fading", StringValue("true"));
        auto& cell = AddGnb({51}, {{"TxPower", "20"}});
        auto phone = AddPhone(0, 80, 20);
        CoreHelper().Install(m_server, m_gnbs);
        Stream(phone, DOWNLINK, Burst(300));
        m_slicing.AssignStreams(stream);
        Simulate(0.4);
        auto fates = cell.Fates(0);
        Reset();
        return fates;
    };
    auto first = run(1);
    EXPECT_TRUE(run(1) == first);
    EXPECT_FALSE(run(500) == first);
}

TEST_F(DeviceTest, CellsShareOneLearnerOrHaveTheirOwn)
{
    m_slicing.AddSlice("a", EMBB, {{"MinRb", "20"}});
    m_slicing.AddSlice("b", URLLC, {{"MinRb", "20"}});
    m_slicing.SetAgent("q-learning");
    m_slicing.InstallGnbs(NodeContainer(2));

    m_slicing.SetAgent(Make<Agent>("QLearningAgent"));
    m_slicing.InstallGnbs(NodeContainer(2));

    // Epsilon rises by 0.0001 with each decision that a learner has made.
    std::array<double, 4> epsilons{};
    for (std::size_t i = 0; i < epsilons.size(); ++i)
    {
        auto keep = +[](double* to, double /* old */, double value) { *to = value; };
        m_slicing.GetControllers()[i]->GetAgent()->TraceConnectWithoutContext(
            "Epsilon",
            MakeBoundCallback(keep, &epsilons[i]));
    }
    Simulate(0.1);
    EXPECT_THAT(epsilons, testing::Pointwise(testing::DoubleEq(), {9e-4, 9e-4, 19e-4, 19e-4}));
}

TEST_F(DeviceTest, MistakesAreNamed)
{
    EXPECT_THAT([&] { m_slicing.SetCellAttribute("Patern", StringValue("DSU")); },
                FailsWith("did you mean 'Pattern'"));
    EXPECT_THAT([&] { m_slicing.SetCellAttribute("Layers", StringValue("9")); },
                FailsWith("out of range"));
    EXPECT_THAT(
        [&] {
            m_slicing.AddSlice("a", EMBB, {{"DelayBound", "soon"}});
        },
        FailsWith("DelayBound"));
    EXPECT_THAT([&] { m_slicing.SetAgent("statik"); }, FailsWith("statik"));
    EXPECT_THAT([&] { AddPhone(0); }, FailsWith("gNBs before the UEs"));
    AddGnb({51});
    EXPECT_THAT([&] { AddPhone(3); }, FailsWith("slice '3'"));
    EXPECT_THAT([&] { SlicingHelper::MapDscp(AddPhone(0), 184, "0"); }, FailsWith("divided by 4"));
    EXPECT_THAT([&] { SlicingHelper::Handover(m_gnbs.Get(0), m_gnbs.Get(0)); },
                FailsWith("UeNetDevice"));
    EXPECT_THAT([&] { CoreHelper().Install(m_server, AddPhone(0)); }, FailsWith("GnbNetDevice"));
}

} // namespace

} // namespace ns3::slicing
