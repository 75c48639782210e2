// SPDX-License-Identifier: GPL-2.0-only

// What a handover costs. Cars cross seven cells behind a routed core. Each has XR from the edge and
// a call, and is the router of a laptop that downloads from the cloud over TCP. The drive is made
// twice, with and without the handover's interruption.
//
//     cloud --10 ms-- router --1 ms-- each gNB ~~ car -- laptop
//                       |
//                      edge

#include "ns3/bulk-send-helper.h"
#include "ns3/command-line.h"
#include "ns3/config.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <cmath>

using namespace ns3;
using namespace ns3::slicing;

namespace
{

constexpr double SPACING = 200; // metres between gNBs
constexpr double SPEED = 14;    // metres a second
constexpr uint16_t XR_PORT = 6000;
constexpr uint16_t VOICE_PORT = 5060;

struct Options
{
    uint32_t cars{3};
    Time duration{Seconds(6)};
    std::string agent{"static"};
};

Vector
Polar(double length, double angle, double height)
{
    return {length * std::cos(angle), length * std::sin(angle), height};
}

/// One gNB stands in the middle of six. The cars leave it, each towards another.
void
Place(const NodeContainer& gnbs, const NodeContainer& cars)
{
    MobilityHelper mobility;
    mobility.Install(gnbs);
    for (uint32_t i = 0; i < gnbs.GetN(); ++i)
    {
        const Vector site = Polar(i > 0 ? SPACING : 0, i * M_PI / 3, 10);
        gnbs.Get(i)->GetObject<MobilityModel>()->SetPosition(site);
    }
    mobility.SetMobilityModel("ns3::ConstantVelocityMobilityModel");
    mobility.Install(cars);
    for (uint32_t i = 0; i < cars.GetN(); ++i)
    {
        const double heading = 0.1 + i * 2 * M_PI / cars.GetN();
        const auto car = cars.Get(i)->GetObject<ConstantVelocityMobilityModel>();
        car->SetPosition(Polar(SPACING / 4, heading, 1.5));
        car->SetVelocity(Polar(SPEED, heading, 0));
    }
}

/// Links two nodes in the next subnet. \return the address of the second
Ipv4Address
Link(Ptr<Node> first, Ptr<Node> second, const char* delay, Ipv4AddressHelper& addresses)
{
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("10Gbps"));
    link.SetChannelAttribute("Delay", StringValue(delay));
    addresses.NewNetwork();
    return addresses.Assign(link.Install(first, second)).GetAddress(1);
}

void
CountHandover(uint32_t* count, const CellChange& /* change */)
{
    ++*count;
}

void
Drive(const Options& options, Time interruption)
{
    const auto cloud = CreateObject<Node>();
    const auto router = CreateObject<Node>();
    const auto edge = CreateObject<Node>();
    const NodeContainer gnbs(7);
    const NodeContainer cars(options.cars);
    const NodeContainer laptops(options.cars);
    Place(gnbs, cars);

    SlicingHelper slicing;
    slicing.SetAgent(options.agent);
    slicing.SetCellAttribute("ResourceBlocks", UintegerValue(106));
    slicing.SetCellAttribute("HandoverInterruption", TimeValue(interruption));
    slicing.GetEnvironment()->SetAttribute("PathLoss", StringValue("UMi"));
    slicing.GetEnvironment()->SetAttribute("LineOfSight", StringValue("true"));
    // An early handover on a smooth channel leaves the interruption as its only cost.
    slicing.GetEnvironment()->SetAttribute("Shadowing", StringValue("false"));
    slicing.GetEnvironment()->SetAttribute("HandoverMargin", StringValue("1"));
    slicing.GetEnvironment()->SetAttribute("TimeToTrigger", StringValue("40ms"));
    slicing.AddSlice("internet", EMBB);
    slicing.AddSlice("xr", EMBB, {{"DelayBound", "10ms"}, {"MinRb", "60"}});
    slicing.AddSlice("voice", URLLC, {{"DelayBound", "50ms"}});
    const NetDeviceContainer radios = slicing.InstallGnbs(gnbs);
    const NetDeviceContainer modems = slicing.InstallUes(cars, "internet");
    SlicingHelper::MapPort(modems, XR_PORT, "xr");
    SlicingHelper::MapPort(modems, VOICE_PORT, "voice");
    int64_t stream = slicing.AssignStreams(0);
    uint32_t handovers = 0;
    slicing.GetEnvironment()->TraceConnectWithoutContext(
        "Handover",
        MakeBoundCallback(&CountHandover, &handovers));

    InternetStackHelper().InstallAll();
    Ipv4AddressHelper addresses("192.168.0.0", "255.255.255.252");
    Link(cloud, router, "10ms", addresses);
    Link(edge, router, "0.1ms", addresses);
    for (uint32_t i = 0; i < gnbs.GetN(); ++i)
    {
        Link(router, gnbs.Get(i), "1ms", addresses);
        const Ipv4Address subnet(Ipv4Address("10.0.0.0").Get() + (i << 8));
        CoreHelper::AssignAddresses(radios.Get(i), subnet, "255.255.255.0");
    }
    for (uint32_t i = 0; i < options.cars; ++i)
    {
        const InetSocketAddress laptop(Link(cars.Get(i), laptops.Get(i), "0.1ms", addresses), 443);
        PacketSinkHelper("ns3::TcpSocketFactory", laptop).Install(laptops.Get(i));
        BulkSendHelper("ns3::TcpSocketFactory", laptop).Install(cloud);
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();

    TrafficHelper xr("ns3::slicing::XrSource");
    xr.SetPort(XR_PORT).SetAttribute("DataRate", StringValue("3Mbps"));
    stream += TrafficHelper::AssignStreams(xr.Install(edge, cars), stream);
    TrafficHelper voice("ns3::slicing::VoipSource");
    TrafficHelper::AssignStreams(voice.SetPort(VOICE_PORT).InstallBothWays(edge, cars), stream);

    SliceFlowMonitorHelper monitor;
    monitor.Install();
    Simulator::Stop(options.duration);
    Simulator::Run();

    std::cout << handovers << " handovers, each with an interruption of "
              << interruption.GetMilliSeconds() << " ms:\n";
    monitor.Print(std::cout);
    for (const auto& group : monitor.GetSlices())
    {
        if (group.direction == DOWNLINK && !group.delays.empty())
        {
            std::cout << "The longest downlink delay of " << group.slice << " is "
                      << std::round(group.delays.rbegin()->first * 1e3) << " ms.\n";
        }
    }
    std::cout << '\n';
    Simulator::Destroy();
}

} // namespace

int
main(int argc, char* argv[])
try
{
    Options options;
    Time interruption = MilliSeconds(40);
    Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(1400));
    Config::SetDefault("ns3::TcpSocket::RcvBufSize", UintegerValue(32768));
    CommandLine cmd(__FILE__);
    cmd.AddValue("agent", "The agent of each cell", options.agent);
    cmd.AddValue("cars", "The number of cars", options.cars);
    cmd.AddValue("duration", "The length of each drive", options.duration);
    cmd.AddValue("interruption", "The time without service after a handover", interruption);
    cmd.Parse(argc, argv);

    Drive(options, Seconds(0));
    Drive(options, interruption);
    return 0;
}

catch (const Error& error)
{
    std::cerr << error.what() << "\n";
    return 1;
}
