// SPDX-License-Identifier: GPL-2.0-only

#include "network-fixture.h"
#include "non-empty.h"

#include "ns3/bulk-send-helper.h"
#include "ns3/error-model.h"
#include "ns3/inet-socket-address.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/ipv4-route.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/slicing-host-routing.h"

namespace ns3::slicing
{
namespace
{

/// A UE at home in the first of three cells, which changes cell only when it is told to.
class PathSwitchTest : public NetworkTest
{
  protected:
    void SetUp() override
    {
        m_slicing.GetEnvironment()->SetAttribute("Handover", StringValue("false"));
        for (int cell = 0; cell < 3; ++cell)
        {
            AddGnb({51}, Ideal({{"Bler", "0.1"}, {"HarqAttempts", "32"}}));
        }
        m_phone = AddPhone(0);
    }

    void MoveAfter(int milliseconds, uint32_t cell)
    {
        Simulator::Schedule(MicroSeconds(1000 * milliseconds + 137),
                            &SlicingHelper::Handover,
                            m_phone,
                            m_gnbs.Get(cell));
    }

    void Cut(uint32_t cell)
    {
        for (uint32_t end = 0; end < 2; ++end)
        {
            const auto loss = CreateObject<RateErrorModel>();
            loss->SetUnit(RateErrorModel::ERROR_UNIT_PACKET);
            loss->SetRate(1);
            m_links[cell].Get(end)->SetAttribute("ReceiveErrorModel", PointerValue(loss));
        }
    }

    /// Notes the uids of the packets that reach a node, which rise in the order of sending.
    void WatchOrder(Ptr<Node> node, const TrafficHelper& helper = TrafficHelper())
    {
        helper.GetSink(node)->TraceConnectWithoutContext(
            "Rx",
            Callback<void, Ptr<const Packet>, const Address&>(
                [&uids = m_orders.emplace_back()](Ptr<const Packet> packet, const Address&) {
                    uids.push_back(packet->GetUid());
                }));
    }

    void ExpectInOrder() const
    {
        for (const auto& uids : NonEmpty(m_orders))
        {
            EXPECT_TRUE(std::is_sorted(NonEmpty(uids).begin(), uids.end()));
        }
    }

    static Ptr<Ipv4StaticRouting> StaticRoutingOf(Ptr<Node> node)
    {
        return Ipv4StaticRoutingHelper().GetStaticRouting(node->GetObject<Ipv4>());
    }

    static std::size_t CountRoutes(Ptr<Node> node)
    {
        return StaticRoutingOf(node)->GetNRoutes() +
               HostRouting::Of(node->GetObject<Ipv4>())->GetNRoutes();
    }

    /// \return the server's device towards the UE, for a socket that is bound to one or to none
    Ptr<NetDevice> FindExit(Ptr<NetDevice> bound = nullptr) const
    {
        Ipv4Header header;
        header.SetDestination(AddressOf(m_phone->GetNode()));
        Socket::SocketErrno error{};
        const auto routing = m_server->GetObject<Ipv4>()->GetRoutingProtocol();
        const auto route = routing->RouteOutput(Create<Packet>(), header, bound, error);
        return route ? route->GetOutputDevice() : nullptr;
    }

    Ptr<NetDevice> m_phone;
    std::list<std::vector<uint64_t>> m_orders;
};

TEST_F(PathSwitchTest, EveryPacketArrivesAndTheDownlinkInOrder)
{
    // By a shorter path, later packets would overtake those that are on the old one.
    AddCore({"20ms", "1ms", "8ms"});
    const auto host = AddHostBehind(m_phone);
    const auto routes = CountRoutes(m_server);
    for (const auto& node : {m_phone->GetNode(), host})
    {
        StreamAll(node, 1000);
        WatchOrder(node);
        WatchOrder(node, TrafficHelper().PreferIpv6());
    }
    int time = 0;
    for (uint32_t cell : {1, 2, 0, 2, 1, 0})
    {
        MoveAfter(time += 150, cell);
    }
    Simulate(4);

    ExpectInOrder();
    for (const auto& helper : {TrafficHelper(), TrafficHelper().PreferIpv6()})
    {
        EXPECT_EQ(helper.GetSink(m_phone->GetNode())->GetTotalRx(), 1000U * 1000);
        EXPECT_EQ(helper.GetSink(host)->GetTotalRx(), 1000U * 1000);
        EXPECT_EQ(helper.GetSink(m_server)->GetTotalRx(), 2000U * 1000);
    }
    EXPECT_EQ(CountRoutes(m_server), routes) << "a UE at home needs no route of its own";
}

TEST_F(PathSwitchTest, AUeAndItsNetworkNoLongerNeedTheHomeLink)
{
    AddCore({"2ms", "2ms", "2ms"});
    const auto host = AddHostBehind(m_phone);
    // The end markers are lost too.
    Cut(0);
    MoveAfter(0, 1);
    Simulate(0.2);
    StreamAll(host, 100);
    Simulate(0.5);
    ExpectReceived(host, 100);
}

TEST_F(PathSwitchTest, TcpLivesOnTheServingLinkAlone)
{
    AddCore({"2ms", "2ms", "2ms"});
    const InetSocketAddress address(AddressOf(m_phone->GetNode()), 80);
    const auto sink = DynamicCast<PacketSink>(
        PacketSinkHelper("ns3::TcpSocketFactory", address).Install(m_phone->GetNode()).Get(0));
    BulkSendHelper("ns3::TcpSocketFactory", address).Install(m_server);
    auto receive = [&] {
        Simulate(0.2);
        const uint64_t before = sink->GetTotalRx();
        Simulate(0.1);
        return static_cast<double>(sink->GetTotalRx() - before);
    };
    const double atHome = receive();
    EXPECT_GT(atHome, 2e5);
    MoveAfter(0, 1);
    Simulate(0.1);
    Cut(0);
    EXPECT_NEAR(receive() / atHome, 1, 0.2);
    Cut(1);
    EXPECT_EQ(receive(), 0);
}

TEST_F(PathSwitchTest, ACoreWithGlobalRoutingSwitchesWhereThePathsPart)
{
    // server - router - gNB 0 - gNB 1, and router - gNB 2
    const auto router = CreateObject<Node>();
    InternetStackHelper().InstallAll();
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
    Ipv4AddressHelper addresses("192.168.0.0", "255.255.255.252");
    const std::array near{router, m_gnbs.Get(0)->GetNode(), router};
    for (uint32_t cell = 0; cell < 3; ++cell)
    {
        link.SetChannelAttribute("Delay", TimeValue(MilliSeconds(cell < 2 ? 10 : 1)));
        addresses.Assign(
            m_links.emplace_back(link.Install(near[cell], m_gnbs.Get(cell)->GetNode())));
        addresses.NewNetwork();
        CoreHelper::AssignAddresses(m_gnbs.Get(cell),
                                    Ipv4Address(Ipv4Address("10.0.0.0").Get() + (cell << 8)),
                                    "255.255.255.0");
    }
    addresses.Assign(link.Install(m_server, router));
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    for (auto direction : DIRECTIONS)
    {
        Stream(m_phone, direction, Burst(1000));
    }
    WatchOrder(m_phone->GetNode());
    const auto routes = CountRoutes(m_server);
    MoveAfter(200, 1);
    MoveAfter(400, 2);
    Simulate(0.6);
    Cut(0);
    Simulate(1);

    EXPECT_EQ(Received(m_phone->GetNode()), 1000U * 1000);
    EXPECT_EQ(Received(m_server), 1000U * 1000);
    ExpectInOrder();
    EXPECT_EQ(CountRoutes(m_server), routes);
}

TEST_F(PathSwitchTest, AUeAwayFromHomeAddsNothingToTheRoutesThatAreSearchedOneByOne)
{
    CoreHelper().Install(m_server, m_gnbs);
    MoveAfter(10, 1);
    Simulate(0.1);

    // The loopback, each interface's network, and then each cell's subnet or the default route.
    EXPECT_EQ(StaticRoutingOf(m_server)->GetNRoutes(), 1U + 3 + 3);
    for (uint32_t cell = 0; cell < 3; ++cell)
    {
        EXPECT_EQ(StaticRoutingOf(m_gnbs.Get(cell)->GetNode())->GetNRoutes(), 1U + 2 + 1);
    }
    const auto home = m_server->GetDevice(1);
    EXPECT_EQ(FindExit(), m_server->GetDevice(2));
    EXPECT_EQ(FindExit(home), home);
    std::ostringstream table;
    const auto ip = m_server->GetObject<Ipv4>();
    ip->GetRoutingProtocol()->PrintRoutingTable(Create<OutputStreamWrapper>(&table));
    EXPECT_THAT(table.str(), testing::HasSubstr("10.1.0.2 via 172.16.0.6 on interface 2\n"));
    ip->SetDown(2);
    EXPECT_EQ(FindExit(), home);
}

TEST_F(PathSwitchTest, AScriptsOwnRouteToAUeYieldsWhileTheUeIsAway)
{
    CoreHelper().Install(m_server, m_gnbs);
    StaticRoutingOf(m_server)->AddHostRouteTo(AddressOf(m_phone->GetNode()), "172.16.0.2", 1);
    const auto routes = CountRoutes(m_server);
    Stream(m_phone, DOWNLINK, Burst(400));
    MoveAfter(50, 1);
    MoveAfter(200, 0);
    Simulate(0.6);
    EXPECT_EQ(Received(m_phone->GetNode()), 400U * 1000);
    EXPECT_EQ(CountRoutes(m_server), routes);
}

TEST_F(PathSwitchTest, ACoreWithStaticRoutingAloneSwitchesToo)
{
    InternetStackHelper stack;
    stack.SetRoutingHelper(Ipv4StaticRoutingHelper());
    stack.InstallAll();
    CoreHelper().Install(m_server, m_gnbs);
    Stream(m_phone, DOWNLINK, Burst(200));
    MoveAfter(50, 1);
    Simulate(0.5);
    EXPECT_EQ(FindExit(), m_server->GetDevice(2));
    EXPECT_EQ(Received(m_phone->GetNode()), 200U * 1000);
}

TEST_F(NetworkTest, SectorsOnOneNodeCountTheOldBackhaulsPacketsOnce)
{
    m_slicing.GetEnvironment()->SetAttribute("Handover", StringValue("false"));
    AddGnb({51}, Ideal({{"BackhaulRate", "4Mbps"}}));
    m_gnbs.Add(m_slicing.InstallGnbs(m_gnbs.Get(0)->GetNode()));
    m_slicing.GetControllers().back()->AddSlice(m_cells.front().controller->GetSlice(0));
    const auto phone = AddPhone(0);
    CoreHelper core;
    core.SetDelay(MilliSeconds(2));
    core.Install(m_server, m_gnbs);
    // At twice the backhaul's rate, a queue of 200 ms has built up by the handover.
    Stream(phone, DOWNLINK, Burst(300));
    Simulator::Schedule(MilliSeconds(200), &SlicingHelper::Handover, phone, m_gnbs.Get(1));
    Simulate(1.5);

    EXPECT_EQ(Received(phone->GetNode()), 300U * 1000);
    uint64_t offered = 0;
    for (const auto& controller : m_slicing.GetControllers())
    {
        const auto& totals = *controller->GetCell()->GetTotals(0, DOWNLINK);
        offered += totals.offered;
        EXPECT_EQ(totals.offered, totals.delivered);
    }
    EXPECT_EQ(offered, 300U);
}

TEST_F(PathSwitchTest, AHandoverInterruptsBothDirectionsForItsTime)
{
    CoreHelper().Install(m_server, m_gnbs);
    for (auto direction : DIRECTIONS)
    {
        Stream(m_phone, direction, Burst(200));
    }
    MoveAfter(50, 1);
    Simulate(0.5);
    const auto& target = *std::next(m_cells.begin());
    for (auto direction : DIRECTIONS)
    {
        const auto first =
            std::find_if(target.grants.begin(), target.grants.end(), [&](const auto& grant) {
                return grant.direction == direction;
            });
        ASSERT_NE(first, target.grants.end());
        // The default is 40 ms, and a grant is on air a few slots after it is made.
        EXPECT_THAT(first->time, testing::AllOf(testing::Ge(90 * MS), testing::Le(94 * MS)));
    }
    EXPECT_EQ(Received(m_phone->GetNode()), 200U * 1000);
    EXPECT_EQ(Received(m_server), 200U * 1000);
}

TEST_F(PathSwitchTest, ACellThatHasNotAdmittedTheSliceTakesNoUe)
{
    m_slicing.GetEnvironment()->SetAttribute("Handover", StringValue("true"));
    m_phone = AddPhone(0, 50, 1);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(m_phone, DOWNLINK, Burst(900));
    const auto& target = *std::next(m_cells.begin());
    target.controller->Leave(0);
    MoveAfter(20, 1);
    Simulate(0.05);
    m_phone->GetNode()->GetObject<MobilityModel>()->SetPosition({200, 10, 1.5});
    Simulate(1);
    const auto ue = DynamicCast<UeNetDevice>(m_phone)->GetUe();
    EXPECT_EQ(ue->GetGnb(), PeekPointer(m_cells.front().gnb));
    EXPECT_EQ(m_cells.front().Totals(0).offered, 900U);

    target.controller->Arrive(0);
    Simulate(1);
    EXPECT_EQ(ue->GetGnb(), PeekPointer(target.gnb));
}

TEST_F(PathSwitchTest, ACoreThatTakesNoRoutesIsRefused)
{
    InternetStackHelper stack;
    stack.SetRoutingHelper(Ipv4GlobalRoutingHelper());
    const auto router = CreateObject<Node>();
    stack.Install(router);
    CoreHelper().Install(m_server, m_gnbs);
    PointToPointHelper().Install(m_server, router);
    MoveAfter(10, 1);
    EXPECT_THAT([this] { Simulate(0.1); }, FailsWith("needs static routing"));
}

TEST_F(PathSwitchTest, WithoutACommonCoreTrafficStaysWithTheHomeGnb)
{
    CoreHelper core;
    core.Install(m_server, m_gnbs.Get(0));
    core.Install(CreateObject<Node>(), m_gnbs.Get(1));
    for (auto direction : DIRECTIONS)
    {
        Stream(m_phone, direction, Burst(200));
    }
    MoveAfter(50, 1);
    Simulate(0.5);
    EXPECT_EQ(Received(m_phone->GetNode()), 200U * 1000);
    EXPECT_EQ(Received(m_server), 200U * 1000);
    EXPECT_GT(std::next(m_cells.begin())->Totals(0).delivered, 140U);
}

} // namespace
} // namespace ns3::slicing
