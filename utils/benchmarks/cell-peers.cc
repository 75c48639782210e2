// SPDX-License-Identifier: GPL-2.0-only

// The traffic of the reference cell over a radio that a script builds: the floor, which is a device
// that only delays each packet, ns-3's LTE module, or the sliced cell. cell.py times them.

#include "ns3/command-line.h"
#include "ns3/config.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/lte-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/on-off-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/point-to-point-epc-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"
#include "ns3/traffic-control-helper.h"
#include "ns3/uinteger.h"

#include <iostream>

using namespace ns3;
using namespace ns3::slicing;

namespace
{

/// The slice, payload and interval of the first five UEs, of the next five, and of the rest.
struct Load
{
    const char* slice;
    Service service;
    uint32_t bytes;
    const char* interval;
};

constexpr std::array<Load, 3> LOADS{{{"eMBB", EMBB, 1400, "1.4ms"},
                                     {"URLLC", URLLC, 64, "1.988072ms"},
                                     {"mMTC", MMTC, 100, "100ms"}}};

const Load&
LoadOf(uint32_t ue)
{
    return LOADS[std::min(ue / 5, 2U)];
}

/// The nodes of one cell. As in the ip model, each has a server of its own.
struct Cluster
{
    Ptr<Node> server;
    Ptr<Node> gnb;
    NodeContainer ues;
    NetDeviceContainer floor; //!< the gNB's device is the first
};

/// Hands each packet to the gNB, or from there to the UE that its address names, a fixed time
/// later.
class FloorDevice : public RadioNetDevice
{
  public:
    explicit FloorDevice(const NetDeviceContainer* devices)
        : m_devices(devices),
          m_isGnb(devices->GetN() == 0)
    {
    }

    bool Transmit(Ptr<Packet> packet, const FlowKey& key) override
    {
        const auto& address = key.destination;
        StaticCast<RadioNetDevice>(
            m_devices->Get(m_isGnb ? address[14] * 256 + address[15] - 1 : 0))
            ->ReceiveAt(Simulator::Now() + m_delay, packet, GetMacAddress());
        return true;
    }

    Ptr<Channel> GetChannel() const override
    {
        return nullptr;
    }

  private:
    const NetDeviceContainer* m_devices;
    bool m_isGnb;
    Time m_delay{MilliSeconds(2)};
};

Ptr<Ipv4StaticRouting>
RoutingOf(Ptr<Node> node)
{
    return Ipv4StaticRoutingHelper().GetStaticRouting(node->GetObject<Ipv4>());
}

/// Links the server to the node behind which its UEs are, by a link like that of CoreHelper.
void
Connect(const Cluster& cell, Ptr<Node> gateway, Ipv4Address radio, Ipv4AddressHelper& links)
{
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate(1000000000000000)));
    auto ends = link.Install(cell.server, gateway);
    auto interfaces = links.Assign(ends);
    links.NewNetwork();
    TrafficControlHelper().Uninstall(ends);
    RoutingOf(cell.server)->SetDefaultRoute(interfaces.GetAddress(1), 1);
    for (auto ue = cell.ues.Begin(); ue != cell.ues.End(); ++ue)
    {
        RoutingOf(*ue)->SetDefaultRoute(radio, 1);
    }
}

/// \return the address of the gNB
Ipv4Address
BuildFloor(Cluster& cell, Ipv4AddressHelper& subnets)
{
    NodeContainer nodes(cell.gnb, cell.ues);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        auto device = CreateObject<FloorDevice>(&cell.floor);
        (*node)->AddDevice(device);
        cell.floor.Add(device);
    }
    const auto interfaces = subnets.Assign(cell.floor);
    subnets.NewNetwork();
    return interfaces.GetAddress(0);
}

Ptr<EpcHelper>
BuildLte(const Cluster& cell, Ptr<LteHelper> lte)
{
    Config::SetDefault("ns3::LteEnbRrc::SrsPeriodicity",
                       UintegerValue(cell.ues.GetN() < 40 ? 40 : 160));
    auto epc = CreateObject<PointToPointEpcHelper>();
    lte->SetEpcHelper(epc);
    lte->SetEnbDeviceAttribute("DlBandwidth", UintegerValue(100));
    lte->SetEnbDeviceAttribute("UlBandwidth", UintegerValue(100));
    auto enbDevices = lte->InstallEnbDevice(cell.gnb);
    auto devices = lte->InstallUeDevice(cell.ues);
    epc->AssignUeIpv4Address(devices);
    lte->Attach(devices, enbDevices.Get(0));
    return epc;
}

void
BuildSliced(const std::vector<Cluster>& cells)
{
    SlicingHelper slicing;
    CoreHelper core;
    slicing.SetAgent("static");
    slicing.SetCellAttribute("Sharing", StringValue("ns3::slicing::LendingSharing"));
    for (const auto& load : LOADS)
    {
        slicing.AddSlice(load.slice, load.service);
    }
    for (const auto& cell : cells)
    {
        const auto gnb = slicing.InstallGnbs(cell.gnb);
        for (uint32_t i = 0; i < cell.ues.GetN(); ++i)
        {
            slicing.InstallUes(cell.ues.Get(i), LoadOf(i).slice, gnb.Get(0));
        }
        core.Install(cell.server, gnb);
    }
}

Cluster
PlaceCluster(double x, uint32_t ues)
{
    Cluster cell{CreateObject<Node>(), CreateObject<Node>(), NodeContainer(ues), {}};
    auto places = CreateObject<ListPositionAllocator>();
    places->Add(Vector(x, 0, 0));
    for (uint32_t i = 0; i < ues; ++i)
    {
        places->Add(Vector(x + 100 * std::cos(i), 100 * std::sin(i), 0));
    }
    MobilityHelper mobility;
    mobility.SetPositionAllocator(places);
    mobility.Install(NodeContainer(cell.gnb, cell.ues));
    return cell;
}

void
AddTraffic(const Cluster& cell, bool tcp)
{
    for (uint32_t i = 0; i < cell.ues.GetN(); ++i)
    {
        const auto& load = LoadOf(i);
        const auto ue = cell.ues.Get(i);
        if (!tcp)
        {
            TrafficHelper()
                .SetAttribute("PacketSize", UintegerValue(load.bytes))
                .SetAttribute("Interval", StringValue(load.interval))
                .Install(cell.server, NodeContainer(ue));
            continue;
        }
        const InetSocketAddress address(ue->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal(), 5000);
        PacketSinkHelper("ns3::TcpSocketFactory", address).Install(ue);
        OnOffHelper sender("ns3::TcpSocketFactory", address);
        sender.SetConstantRate(
            DataRate(std::llround(8 * load.bytes / Time(load.interval).GetSeconds())),
            load.bytes);
        sender.Install(cell.server);
    }
}

} // namespace

int
main(int argc, char* argv[])
{
    bool useLte = false;
    bool sliced = false;
    bool tcp = false;
    uint32_t cellCount = 1;
    uint32_t ues = 30;
    double seconds = 10;
    CommandLine cmd(__FILE__);
    cmd.AddValue("lte",
                 "Use one cell of the LTE module, with 100 RBs, in place of the floor",
                 useLte);
    cmd.AddValue("sliced", "Use the sliced cell in place of the floor", sliced);
    cmd.AddValue("tcp", "Send the same payload over TCP", tcp);
    cmd.AddValue("cells", "The number of cells, which are 20 km apart", cellCount);
    cmd.AddValue("ues", "The number of UEs in each; those beyond 10 are mMTC", ues);
    cmd.AddValue("seconds", "The simulated time", seconds);
    cmd.Parse(argc, argv);
    Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(LOADS[0].bytes));

    // The stack is that of CoreHelper.
    InternetStackHelper stack;
    stack.SetIpv6StackInstall(false);
    stack.SetRoutingHelper(Ipv4StaticRoutingHelper());
    std::vector<Cluster> cells;
    for (uint32_t i = 0; i < (useLte ? 1 : cellCount); ++i)
    {
        const auto& cell = cells.emplace_back(PlaceCluster(20e3 * i, ues));
        stack.Install(NodeContainer(cell.server, cell.ues));
    }

    Ipv4AddressHelper subnets("7.0.0.0", "255.255.0.0");
    Ipv4AddressHelper links("1.0.0.0", "255.255.255.0");
    auto lte = CreateObject<LteHelper>();
    if (sliced)
    {
        BuildSliced(cells);
    }
    else if (useLte)
    {
        const auto epc = BuildLte(cells[0], lte);
        Connect(cells[0], epc->GetPgwNode(), epc->GetUeDefaultGatewayAddress(), links);
    }
    else
    {
        for (auto& cell : cells)
        {
            stack.Install(cell.gnb);
            Connect(cell, cell.gnb, BuildFloor(cell, subnets), links);
        }
    }

    for (const auto& cell : cells)
    {
        AddTraffic(cell, tcp);
    }
    SliceFlowMonitorHelper flows;
    const auto monitor = flows.Install();
    Simulator::Stop(Seconds(seconds));
    Simulator::Run();

    uint64_t received = 0;
    for (const auto& [id, stats] : monitor->GetFlowStats())
    {
        received += stats.rxPackets;
    }
    std::cout << received << " packets received\n";
    Simulator::Destroy();
}
