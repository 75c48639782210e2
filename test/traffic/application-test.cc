// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/boolean.h"
#include "ns3/config.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv6-address-helper.h"
#include "ns3/ipv6-l3-protocol.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-capture-source.h"
#include "ns3/slicing-qoe.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

namespace
{

/// A server with a point-to-point link to each of two UEs, under IPv4 and IPv6.
class Network : public testing::Test
{
  protected:
    Network()
    {
        InternetStackHelper().Install(NodeContainer(NodeContainer(m_server), m_ues));
        PointToPointHelper link;
        link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
        Ipv4AddressHelper v4("10.1.0.0", "255.255.255.0");
        Ipv6AddressHelper v6("2001:db8::", Ipv6Prefix(64));
        for (uint32_t i = 0; i < m_ues.GetN(); ++i)
        {
            auto devices = link.Install(m_server, m_ues.Get(i));
            v4.Assign(devices);
            v6.Assign(devices);
            v4.NewNetwork();
            v6.NewNetwork();
        }
    }

    ~Network() override
    {
        Simulator::Destroy();
    }

    /// Runs the applications for a second, once IPv6 has settled.
    static void Run(ApplicationContainer applications)
    {
        applications.Start(Seconds(2));
        applications.Stop(Seconds(3));
        Simulator::Stop(Seconds(4));
        Simulator::Run();
    }

    void OnTx(Ptr<const Packet> packet)
    {
        m_sent.emplace_back(Simulator::Now().GetNanoSeconds() - 2 * SECOND, packet->GetSize());
    }

    void OnIpv4(const Ipv4Header& header, Ptr<const Packet> /* packet */, uint32_t /* interface */)
    {
        m_marks.push_back(header.GetTos());
    }

    void OnIpv6(const Ipv6Header& header, Ptr<const Packet> /* packet */, uint32_t /* interface */)
    {
        if (header.GetNextHeader() == Ipv6Header::IPV6_UDP)
        {
            m_marks.push_back(header.GetTrafficClass());
        }
    }

    void Watch(Ptr<Application> application, const char* trace = "Tx")
    {
        application->TraceConnectWithoutContext(trace, MakeCallback(&Network::OnTx, this));
    }

    void WatchMarks(Ptr<Node> node)
    {
        node->GetObject<Ipv4>()->TraceConnectWithoutContext("LocalDeliver",
                                                            MakeCallback(&Network::OnIpv4, this));
        node->GetObject<Ipv6>()->TraceConnectWithoutContext("LocalDeliver",
                                                            MakeCallback(&Network::OnIpv6, this));
    }

    Ptr<Node> m_server = CreateObject<Node>();
    NodeContainer m_ues = {CreateObject<Node>(), CreateObject<Node>()};
    Packets m_sent;
    std::vector<int> m_marks;
};

TEST_F(Network, AnApplicationSendsExactlyThePacketsOfItsSource)
{
    const std::vector<Given> files{{"Size", Constant(5000)}, {"Arrivals", "Poisson"}};
    TrafficHelper helper;
    auto application = helper.Install(m_server, m_ues.Get(1), MakeSource("Embb", files));
    Watch(application);
    Run({application});
    EXPECT_EQ(m_sent, Until(MakeSource("Embb", files), SECOND));
    EXPECT_EQ(helper.GetSink(m_ues.Get(1))->GetTotalRx(), PayloadOf(m_sent));
}

TEST_F(Network, ADisabledApplicationKeepsItsPlaceInTheSource)
{
    auto application = TrafficHelper().Install(m_server, m_ues.Get(0), MakeSource("Urllc"));
    application->SetAttribute("Enabled", BooleanValue(false));
    Simulator::Schedule(Seconds(2.5), &TrafficApplication::SetEnabled, application, true);
    Watch(application);
    Run({application});
    const auto all = Until(MakeSource("Urllc"), SECOND);
    EXPECT_EQ(m_sent, Packets(all.begin() + 250, all.end()));
}

TEST_F(Network, ManyFlowsShareOneSink)
{
    TrafficHelper helper(MMTC);
    helper.SetAttribute("Interval", StringValue("100ms"));
    auto applications = helper.Install(m_server, m_ues.Get(0));
    applications.Add(TrafficHelper(helper).SetServerInterface(2).Install(m_server, m_ues.Get(1)));
    EXPECT_EQ(TrafficHelper::AssignStreams(applications, 5), 2);
    Run(applications);
    EXPECT_EQ(m_server->GetNApplications(), 1U);
    EXPECT_EQ(helper.GetSink(m_server)->GetTotalRx(), 2 * 10 * 100U);
}

TEST_F(Network, FlowsOnOneSocketKeepTheirOwnTos)
{
    ApplicationContainer applications;
    TrafficHelper helper(URLLC);
    helper.SetAttribute("MaxMessages", UintegerValue(1));
    applications.Add(helper.SetTos(184).Install(m_server, m_ues));
    applications.Add(helper.SetTos(0).Install(m_server, m_ues));
    applications.Add(helper.PreferIpv6().SetTos(40).Install(m_server, m_ues));
    WatchMarks(m_ues.Get(0));
    Run(applications);
    EXPECT_THAT(m_marks, testing::UnorderedElementsAre(184, 0, 40));
    EXPECT_EQ(helper.GetSink(m_ues.Get(0))->GetTotalRx(), 32U);
}

TEST_F(Network, AServicesApplicationWorksWithoutTheHelper)
{
    auto application = CreateObjectWithAttributes<UrllcApplication>(
        "Remote",
        AddressValue(InetSocketAddress("10.1.0.2", 9)));
    m_server->AddApplication(application);
    auto sinks =
        PacketSinkHelper("ns3::UdpSocketFactory", InetSocketAddress(Ipv4Address::GetAny(), 9))
            .Install(m_ues.Get(0));
    Run({application});
    EXPECT_EQ(DynamicCast<PacketSink>(sinks.Get(0))->GetTotalRx(), 500 * 32U);
}

TEST_F(Network, PacketsWithoutARouteAreTraced)
{
    auto applications = TrafficHelper(URLLC)
                            .SetAttribute("Direction", StringValue("Uplink"))
                            .Install(m_server, m_ues.Get(1));
    Watch(applications.Get(0), "TxFailed");
    Run(applications);
    EXPECT_EQ(m_sent.size(), 500U);
}

TEST_F(Network, EachPhoneHasOneShiftForBothWays)
{
    TextFile file("Time,Source,Destination,Length\n0,172.30.1.1,b,100\n9,b,172.30.1.1,100\n");
    auto applications = TrafficHelper("ns3::slicing::CaptureSource")
                            .SetAttribute("File", StringValue(file.path))
                            .InstallBothWays(m_server, m_ues);
    auto shift = [&](uint32_t i) {
        return DynamicCast<CaptureSource>(
                   DynamicCast<TrafficApplication>(applications.Get(i))->GetSource())
            ->GetShift();
    };
    EXPECT_EQ(applications.Get(0)->GetNode(), m_server);
    EXPECT_EQ(applications.Get(1)->GetNode(), m_ues.Get(0));
    EXPECT_EQ(shift(0), shift(1));
    EXPECT_NE(shift(1), shift(2));
}

TEST_F(Network, ASourceLearnsOfItsDeliveriesOverAnyLink)
{
    TrafficHelper helper("ns3::slicing::Ftp3Source");
    helper.SetAttribute("MaxFiles", UintegerValue(1)).SetAttribute("Interval", StringValue("1ms"));
    helper.SetAttribute("Window", UintegerValue(14000));
    auto applications = helper.InstallBothWays(m_server, m_ues.Get(0));
    applications.Add(helper.PreferIpv6().Install(m_server, m_ues.Get(1)));
    Run(applications);
    for (uint32_t i = 0; i < 3; ++i)
    {
        const auto& qoe =
            *DynamicCast<TrafficApplication>(applications.Get(i))->GetSource()->GetQoe();
        EXPECT_EQ(qoe.files, 1);
        // 36 windows, of which one leaves in each millisecond.
        EXPECT_NEAR(qoe.fileSeconds, 0.035, 0.0002);
    }
}

TEST_F(Network, OpensNoSocketBeforeItsApplicationsStart)
{
    // ConfigStore would save the socket's attributes, and find no socket when it loads them.
    const std::string sockets = "/NodeList/*/$ns3::UdpL4Protocol/SocketList/*";
    TrafficHelper helper;
    const auto applications = helper.Install(m_server, m_ues);
    EXPECT_EQ(Config::LookupMatches(sockets).GetN(), 0U);
    Run(applications);
    EXPECT_EQ(Config::LookupMatches(sockets).GetN(), 3U);
}

TEST_F(Network, MistakesAreErrors)
{
    EXPECT_THAT([] { TrafficHelper().SetAttribute("PaketSize", UintegerValue(1)); },
                FailsWith("did you mean 'PacketSize'"));
    EXPECT_THAT([] { TrafficHelper().SetAttribute("PacketSize", UintegerValue(0)); },
                FailsWith("out of range"));
    EXPECT_THAT(
        [&] {
            TrafficHelper()
                .SetAttribute("DataRate", StringValue("8Mbps"))
                .SetAttribute("Interval", StringValue("33ms"))
                .Install(m_server, NodeContainer(m_server));
        },
        FailsWith("only one of"));
    EXPECT_THAT([] { TrafficHelper("ns3::Node"); }, FailsWith("not the name of a traffic source"));
    EXPECT_THAT([&] { TrafficHelper().Install(m_server, CreateObject<Node>()); },
                FailsWith("no IP address"));
}

} // namespace

} // namespace ns3::slicing
