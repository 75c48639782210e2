// SPDX-License-Identifier: GPL-2.0-only

#include "device-fixture.h"
#include "non-empty.h"

#include "ns3/bulk-send-helper.h"
#include "ns3/csma-helper.h"
#include "ns3/inet-socket-address.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/ipv6-address-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/yans-wifi-helper.h"

namespace ns3::slicing
{

namespace
{

using CompositionTest = DeviceTest;

TEST_F(CompositionTest, TcpFillsItsSliceInEitherDirection)
{
    AddGnb({5, 5}, Ideal({{"Bler", "0.05"}}));
    const PerDirection<Ptr<Node>> phones{AddPhone(0)->GetNode(), AddPhone(1)->GetNode()};
    CoreHelper().Install(m_server, m_gnbs);
    auto transfer = [](Ptr<Node> from, Ptr<Node> to) {
        InetSocketAddress address(AddressOf(to), 80);
        BulkSendHelper("ns3::TcpSocketFactory", address).Install(from);
        return DynamicCast<PacketSink>(
            PacketSinkHelper("ns3::TcpSocketFactory", address).Install(to).Get(0));
    };
    const std::array sinks{transfer(m_server, phones[DOWNLINK]),
                           transfer(phones[UPLINK], m_server)};
    Simulate(2);
    for (const auto& sink : NonEmpty(sinks))
    {
        // ns-3's segments carry 536 B in 588.
        EXPECT_NEAR(sink->GetTotalRx() / (BYTES_OF_5_RBS * 4000 * 0.95 * 536 / 588), 0.98, 0.025);
    }
}

TEST_F(CompositionTest, Ipv4AndIpv6FlowsShareACellAndStayApartInFlowMonitor)
{
    auto& cell = AddGnb({25, 26}, Ideal({{"BackhaulRate", "100Mbps"}}), {{"QueueLimit", "5000"}});
    auto phone = AddPhone(0);
    SlicingHelper::MapPort(phone, 6000, "1");
    InternetStackHelper().InstallAll();
    auto gnb = m_gnbs.Get(0);
    CoreHelper().Install(m_server, gnb);
    CoreHelper::AssignAddresses(gnb, "fd00:1::");
    auto ends =
        Ipv6AddressHelper("fd00::", 64)
            .Assign(NetDeviceContainer(m_server->GetDevice(1), gnb->GetNode()->GetDevice(2)));
    ends.SetDefaultRoute(0, 1);
    // Duplicate address detection takes a second.
    Simulate(1.5);
    for (auto direction : DIRECTIONS)
    {
        Stream(phone, direction, Burst(40, "5ms"));
        Stream(phone,
               direction,
               Burst(70, direction == UPLINK ? "100us" : "5ms"),
               TrafficHelper().SetPort(6000).PreferIpv6());
    }
    m_monitor.Install();
    Simulate(0.5);

    EXPECT_EQ(cell.Totals(1).deliveredBytes, 70U * 1048);
    EXPECT_GT(cell.Totals(1, UPLINK).Dropped(), 0U);
    auto groups = m_monitor.GetSlices();
    EXPECT_EQ(groups.size(), 4U);
    for (const auto& group : groups)
    {
        const auto& totals = cell.Totals(std::stoi(group.slice), group.direction);
        EXPECT_EQ(group.txPackets, group.slice == "0" ? 40U : 70U);
        EXPECT_EQ(group.rxPackets, totals.delivered);
        EXPECT_EQ(group.lostPackets, totals.Dropped());
    }
}

TEST_F(CompositionTest, GlobalRoutingCrossesWifiCsmaPointToPointAndTwoCells)
{
    AddGnb({51});
    AddGnb({51});
    const std::array phones{AddPhone(0, 20), AddPhone(0, 30), AddPhone(0, 190)};
    auto router = NodeAt({0, 500, 1});
    auto laptop = NodeAt({0, 505, 1});
    InternetStackHelper().InstallAll();

    Ipv4AddressHelper addresses("192.168.0.0", "255.255.255.0");
    addresses.Assign(CsmaHelper().Install(
        NodeContainer(m_server, m_gnbs.Get(0)->GetNode(), m_gnbs.Get(1)->GetNode())));
    addresses.NewNetwork();
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
    addresses.Assign(link.Install(m_server, router));
    addresses.NewNetwork();
    YansWifiPhyHelper phy;
    phy.SetChannel(YansWifiChannelHelper::Default().Create());
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    addresses.Assign(wifi.Install(phy, WifiMacHelper(), NodeContainer(router, laptop)));
    CoreHelper::AssignAddresses(m_gnbs.Get(0), "10.1.0.0", "255.255.255.0");
    CoreHelper::AssignAddresses(m_gnbs.Get(1), "10.2.0.0", "255.255.255.0");
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();

    // Each takes the server's part for the next: Wi-Fi to a UE, to its neighbour, to the other
    // cell, and back.
    const std::array ring{laptop,
                          phones[0]->GetNode(),
                          phones[1]->GetNode(),
                          phones[2]->GetNode(),
                          laptop};
    for (std::size_t i = 1; i < ring.size(); ++i)
    {
        TrafficHelper().Install(ring[i - 1],
                                ring[i],
                                Traffic(DOWNLINK, Burst(20, "30ms"), m_stream += 10));
    }
    Simulate(1);
    for (const auto& node : ring)
    {
        EXPECT_EQ(Received(node), 20U * 1000);
    }
    EXPECT_EQ(m_cells.front().Totals(0).delivered, 40U);
    EXPECT_EQ(m_cells.front().Totals(0, UPLINK).delivered, 40U);
    EXPECT_EQ(m_cells.back().Totals(0, UPLINK).delivered, 20U);
}

TEST_F(CompositionTest, AUeInstalledInMidRunGetsAnAddressAndItsPackets)
{
    AddGnb({51});
    CoreHelper().Install(m_server, m_gnbs);
    Simulate(0.1);
    auto phone = AddPhone(0);
    InternetStackHelper().Install(phone->GetNode());
    CoreHelper::AssignAddresses(m_gnbs.Get(0), "10.1.0.0", "255.255.0.0");
    Stream(phone, DOWNLINK, Burst(10));
    Stream(phone, UPLINK, Burst(10));
    Simulate(0.1);
    EXPECT_EQ(Received(phone->GetNode()), 10U * 1000);
    EXPECT_EQ(Received(m_server), 10U * 1000);
}

} // namespace

} // namespace ns3::slicing
