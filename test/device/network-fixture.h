// SPDX-License-Identifier: GPL-2.0-only

#ifndef NETWORK_FIXTURE_H
#define NETWORK_FIXTURE_H

#include "device-fixture.h"

#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/ipv6-address-helper.h"
#include "ns3/ipv6-static-routing-helper.h"

namespace ns3::slicing
{

/// Cells behind a core with IPv4 and IPv6, and networks behind their UEs.
class NetworkTest : public DeviceTest
{
  protected:
    /// Links the server to each gNB with one of the delays.
    void AddCore(const std::vector<const char*>& delays)
    {
        InternetStackHelper().InstallAll();
        CoreHelper core;
        for (uint32_t cell = 0; cell < m_gnbs.GetN(); ++cell)
        {
            const auto gnb = m_gnbs.Get(cell);
            core.SetDelay(Time(delays.at(cell)));
            core.Install(m_server, gnb);
            m_links.emplace_back(m_server->GetDevice(cell + 1), gnb->GetNode()->GetDevice(2));

            const std::string number = std::to_string(cell + 1);
            const Ipv6Address network(("fd00:" + number + "::").c_str());
            CoreHelper::AssignAddresses(gnb, network);
            auto ends =
                Ipv6AddressHelper(("fd01:" + number + "::").c_str(), 64).Assign(m_links.back());
            ends.SetForwarding(0, true);
            ends.SetForwarding(1, true);
            ends.SetDefaultRoute(1, 0);
            Ipv6StaticRoutingHelper()
                .GetStaticRouting(m_server->GetObject<Ipv6>())
                ->AddNetworkRouteTo(network, 64, ends.GetAddress(1, 1), ends.GetInterfaceIndex(0));
        }
    }

    /// \return a host that is linked to a UE, in 192.168.7.0/24 and fd07::/64, once IPv6 is up
    Ptr<Node> AddHostBehind(Ptr<NetDevice> ue)
    {
        const auto host = CreateObject<Node>();
        InternetStackHelper().Install(host);
        PointToPointHelper link;
        link.SetDeviceAttribute("DataRate", StringValue("1Gbps"));
        const auto lan = link.Install(ue->GetNode(), host);
        Ipv4AddressHelper("192.168.7.0", "255.255.255.0").Assign(lan);
        Ipv4StaticRoutingHelper()
            .GetStaticRouting(host->GetObject<Ipv4>())
            ->SetDefaultRoute("192.168.7.1", 1);
        Ipv6AddressHelper("fd07::", 64).Assign(lan).SetDefaultRoute(1, 0);
        CoreHelper::RouteBehind(ue, "192.168.7.0", "255.255.255.0");
        CoreHelper::RouteBehind(ue, "fd07::");
        Simulate(1.5);
        return host;
    }

    /// Sends so many packets each way, over each IP version.
    void StreamAll(Ptr<Node> node, int packets)
    {
        for (auto direction : DIRECTIONS)
        {
            for (const auto& helper : {TrafficHelper(), TrafficHelper().PreferIpv6()})
            {
                helper.Install(m_server, node, Traffic(direction, Burst(packets), m_stream += 10));
            }
        }
    }

    void ExpectReceived(Ptr<Node> node, uint64_t packets) const
    {
        for (const auto& end : {node, m_server})
        {
            EXPECT_EQ(TrafficHelper().GetSink(end)->GetTotalRx(), packets * 1000);
            EXPECT_EQ(TrafficHelper().PreferIpv6().GetSink(end)->GetTotalRx(), packets * 1000);
        }
    }

    std::vector<NetDeviceContainer> m_links; //!< of each cell, with the server's end first
};

} // namespace ns3::slicing

#endif // NETWORK_FIXTURE_H
