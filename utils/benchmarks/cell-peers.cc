// SPDX-License-Identifier: GPL-2.0-only

// The traffic of the reference cell over two peers of the sliced cell: the floor, which is a device
// that only delays each packet, and ns-3's LTE module. cell.py times them.

#include "ns3/command-line.h"
#include "ns3/config.h"
#include "ns3/flow-monitor-helper.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/lte-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/point-to-point-epc-helper.h"
#include "ns3/point-to-point-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-flow-key.h"
#include "ns3/slicing-net-device.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"
#include "ns3/traffic-control-helper.h"
#include "ns3/uinteger.h"

#include <iostream>

using namespace ns3;
using namespace ns3::slicing;

namespace
{

/// Hands each packet to the device that the end of its address names, a fixed time later.
class FloorDevice : public RadioNetDevice
{
  public:
    explicit FloorDevice(const NetDeviceContainer* devices)
        : m_devices(devices)
    {
    }

    bool Send(Ptr<Packet> packet,
              const Address& /* destination */,
              uint16_t /* protocol */) override
    {
        const auto address = FlowKey::Read(*packet)->destination;
        StaticCast<RadioNetDevice>(m_devices->Get(address[14] * 256 + address[15] - 1))
            ->ReceiveAt(Simulator::Now() + m_delay, packet, GetMacAddress());
        return true;
    }

    Ptr<Channel> GetChannel() const override
    {
        return nullptr;
    }

  private:
    const NetDeviceContainer* m_devices;
    Time m_delay{MilliSeconds(2)};
};

/// \return the node behind which the UEs are reached
Ptr<Node>
BuildFloor(const NodeContainer& ues, const InternetStackHelper& stack, NetDeviceContainer& devices)
{
    NodeContainer nodes(CreateObject<Node>(), ues);
    stack.Install(nodes.Get(0));
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        auto device = CreateObject<FloorDevice>(&devices);
        (*node)->AddDevice(device);
        devices.Add(device);
    }
    Ipv4AddressHelper("7.0.0.0", "255.0.0.0").Assign(devices);
    return nodes.Get(0);
}

/// \return the node behind which the UEs are reached
Ptr<Node>
BuildLte(const NodeContainer& ues, Ptr<LteHelper> lte)
{
    Config::SetDefault("ns3::LteEnbRrc::SrsPeriodicity", UintegerValue(ues.GetN() < 40 ? 40 : 160));
    auto epc = CreateObject<PointToPointEpcHelper>();
    lte->SetEpcHelper(epc);
    lte->SetEnbDeviceAttribute("DlBandwidth", UintegerValue(100));
    lte->SetEnbDeviceAttribute("UlBandwidth", UintegerValue(100));

    NodeContainer enb(1);
    MobilityHelper mobility;
    mobility.Install(enb);
    mobility.SetPositionAllocator("ns3::RandomDiscPositionAllocator",
                                  "Rho",
                                  StringValue("ns3::ConstantRandomVariable[Constant=100]"));
    mobility.Install(ues);

    auto enbDevices = lte->InstallEnbDevice(enb);
    auto devices = lte->InstallUeDevice(ues);
    epc->AssignUeIpv4Address(devices);
    lte->Attach(devices, enbDevices.Get(0));
    return epc->GetPgwNode();
}

void
AddTraffic(Ptr<Node> server, const NodeContainer& ues)
{
    for (uint32_t i = 0; i < ues.GetN(); ++i)
    {
        const int kind = i < 5 ? 0 : i < 10 ? 1 : 2;
        TrafficHelper()
            .SetAttribute("PacketSize", UintegerValue(std::array{1400, 64, 100}[kind]))
            .SetAttribute("Interval", StringValue(std::array{"1.4ms", "1.988072ms", "100ms"}[kind]))
            .Install(server, NodeContainer(ues.Get(i)));
    }
}

} // namespace

int
main(int argc, char* argv[])
{
    bool useLte = false;
    uint32_t count = 30;
    double seconds = 10;
    CommandLine cmd(__FILE__);
    cmd.AddValue("lte", "Use the LTE module, with 100 RBs, in place of the floor", useLte);
    cmd.AddValue("ues", "The number of UEs; those beyond 10 are mMTC", count);
    cmd.AddValue("seconds", "The simulated time", seconds);
    cmd.Parse(argc, argv);

    // The stack and the link are those of CoreHelper.
    NodeContainer server(1);
    NodeContainer ues(count);
    InternetStackHelper stack;
    stack.SetIpv6StackInstall(false);
    stack.SetRoutingHelper(Ipv4StaticRoutingHelper());
    stack.Install(NodeContainer(server, ues));

    NetDeviceContainer devices;
    auto lte = CreateObject<LteHelper>();
    auto gateway = useLte ? BuildLte(ues, lte) : BuildFloor(ues, stack, devices);
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate(1000000000000000)));
    auto ends = link.Install(server.Get(0), gateway);
    auto interfaces = Ipv4AddressHelper("1.0.0.0", "255.0.0.0").Assign(ends);
    TrafficControlHelper().Uninstall(ends);
    Ipv4StaticRoutingHelper()
        .GetStaticRouting(interfaces.Get(0).first)
        ->AddNetworkRouteTo("7.0.0.0", "255.0.0.0", interfaces.GetAddress(1), 1);

    AddTraffic(server.Get(0), ues);
    FlowMonitorHelper flows;
    auto monitor = flows.InstallAll();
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
