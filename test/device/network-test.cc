// SPDX-License-Identifier: GPL-2.0-only

// Networks behind a UE, and ns-3's usual tools.

#include "network-fixture.h"
#include "non-empty.h"

#include "ns3/config.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/output-stream-wrapper.h"
#include "ns3/traffic-control-helper.h"

namespace ns3::slicing
{
namespace
{

TEST_F(NetworkTest, AHostBehindAUeGetsAllItsPacketsThroughTheUesSlice)
{
    auto& cell = AddGnb({5, 46}, Ideal({{"BackhaulRate", "100Mbps"}}));
    AddPhone(0);
    const auto router = AddPhone(1);
    AddCore({"1ms"});
    const auto host = AddHostBehind(router);
    StreamAll(host, 100);
    m_monitor.Install();
    Simulate(0.5);

    ExpectReceived(host, 100);
    const auto groups = m_monitor.GetSlices();
    EXPECT_EQ(groups.size(), 2U);
    for (const auto& group : groups)
    {
        EXPECT_EQ(group.slice, "1");
        EXPECT_EQ(group.rxPackets, 200U);
        EXPECT_EQ(cell.Totals(1, group.direction).delivered, 200U);
        EXPECT_EQ(m_monitor.GetUeNode(group.flows.at(0), group.direction), router->GetNode());
    }
}

TEST_F(NetworkTest, GlobalRoutingFindsAHostBehindAUe)
{
    AddGnb({51});
    const auto router = AddPhone(0)->GetNode();
    const auto host = CreateObject<Node>();
    InternetStackHelper().InstallAll();
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
    Ipv4AddressHelper("192.168.1.0", "255.255.255.0").Assign(link.Install(router, host));
    Ipv4AddressHelper("192.168.2.0", "255.255.255.0")
        .Assign(link.Install(m_server, m_gnbs.Get(0)->GetNode()));
    CoreHelper::AssignAddresses(m_gnbs.Get(0), "10.1.0.0", "255.255.255.0");
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
    TrafficHelper().Install(m_server, host, Traffic(DOWNLINK, Burst(100), 1));
    Simulate(0.5);
    EXPECT_EQ(Received(host), 100U * 1000);
}

TEST_F(NetworkTest, AQueueDiscOnARadioIsRefusedWithWhatToUse)
{
    AddGnb({51});
    AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    TrafficControlHelper discs;
    discs.SetRootQueueDisc("ns3::FqCoDelQueueDisc");
    discs.Install(m_gnbs);
    EXPECT_THAT([this] { Simulate(0.1); }, FailsWith("DiscardTime"));
}

TEST_F(NetworkTest, FlowMonitorFollowsPacketsThatChangeSlice)
{
    // The first slice is overloaded, so it delivers and drops long after the flows have left it.
    auto& cell = AddGnb({2, 4, 10}, Ideal(), {{"QueueLimit", "30000"}});
    const auto phone = AddPhone(0);
    SlicingHelper::MapDscp(phone, 46, "2");
    CoreHelper().Install(m_server, m_gnbs);
    for (auto direction : DIRECTIONS)
    {
        Stream(phone, direction, Burst(600), TrafficHelper().SetPort(6000));
        // These share the first one's ports, and so its flow.
        Stream(phone, direction, Burst(50, "7ms"), TrafficHelper().SetPort(6000).SetTos(46 * 4));
    }
    m_monitor.Install();
    Simulate(0.2);
    SlicingHelper::MapPort(phone, 6000, "1");
    Simulate(0.3);

    const auto groups = m_monitor.GetSlices();
    EXPECT_EQ(groups.size(), 6U);
    for (const auto& group : groups)
    {
        const SliceId id = std::stoi(group.slice);
        const auto& own = cell.Totals(id, group.direction);
        EXPECT_EQ(std::tuple(group.txPackets, group.rxPackets, group.lostPackets, group.rxBytes),
                  std::tuple(own.offered, own.delivered, own.Dropped(), own.deliveredBytes));
        EXPECT_EQ(group.lostPackets > 0, id < 2);
        Nanos delays = 0;
        for (const auto& [arrival, time, direction, ue, bytes] : cell.Fates(id))
        {
            const bool counts = direction == group.direction && time < 500 * MS;
            delays += counts ? time - arrival : 0;
        }
        EXPECT_EQ(group.delaySum, NanoSeconds(delays));
        uint64_t binned = 0;
        for (const auto& [end, packets] : group.delays)
        {
            binned += packets;
        }
        EXPECT_EQ(binned, group.rxPackets);
    }
}

TEST_F(NetworkTest, AnAsciiTraceHasALineForEachSendReceiptAndDrop)
{
    auto& cell = AddGnb({1}, Ideal(), {{"QueueLimit", "3000"}});
    const auto phone = AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(phone, DOWNLINK, Burst(20));
    std::ostringstream text;
    m_slicing.EnableAsciiAll(Create<OutputStreamWrapper>(&text));
    Simulate(0.2);

    std::map<char, uint64_t> lines;
    std::istringstream trace(text.str());
    for (std::string line; std::getline(trace, line); ++lines[line.at(0)])
    {
        const auto node = line[0] == 'r' ? phone->GetNode() : m_gnbs.Get(0)->GetNode();
        EXPECT_THAT(line, testing::HasSubstr(" /NodeList/" + std::to_string(node->GetId()) + "/"));
    }
    const auto& totals = cell.Totals(0);
    EXPECT_EQ(
        lines,
        (std::map<char, uint64_t>{{'+', 20}, {'d', totals.Dropped()}, {'r', totals.delivered}}));
}

TEST_F(NetworkTest, AGrantLeadsToItsNode)
{
    auto& cell = AddGnb({10});
    AddPhone(0);
    const auto busy = AddPhone(0);
    AddPhone(0);
    CoreHelper().Install(m_server, m_gnbs);
    Stream(busy, DOWNLINK, Burst(5));
    Simulate(0.1);
    for (const auto& grant : NonEmpty(cell.grants))
    {
        EXPECT_EQ(m_slicing.GetUeNode(grant.ue), busy->GetNode());
    }
    EXPECT_THAT([this] { m_slicing.GetUeNode(99); }, FailsWith("no UE 99"));
}

TEST_F(NetworkTest, ConfigConnectReachesTheReward)
{
    AddGnb({10});
    std::vector<std::string> contexts;
    Config::Connect("/NodeList/*/DeviceList/*/$ns3::slicing::GnbNetDevice/Controller/Reward",
                    Callback<void, std::string, const CellState&, const SliceState&>(
                        [&contexts](std::string context, const CellState&, const SliceState&) {
                            contexts.push_back(std::move(context));
                        }));
    Simulate(0.02);
    const auto path = "/NodeList/1/DeviceList/0/$ns3::slicing::GnbNetDevice/Controller/Reward";
    EXPECT_THAT(contexts, testing::ElementsAre(path, path));
}

} // namespace
} // namespace ns3::slicing
