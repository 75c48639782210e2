// SPDX-License-Identifier: GPL-2.0-only

// Cells along a road, on a core built here. In each a viewer streams from the cloud, while a car
// that drives past them all is controlled from the edge.
//
//     cloud --20 ms-- edge --1 ms-- each gNB

#include "ns3/command-line.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"

using namespace ns3;
using namespace ns3::slicing;

namespace
{

constexpr double SPACING = 200; // metres between gNBs
constexpr double SPEED = 40;    // metres a second

void
Place(Ptr<Node> node, Vector position, const char* model = "ns3::ConstantPositionMobilityModel")
{
    MobilityHelper mobility;
    mobility.SetMobilityModel(model);
    mobility.Install(node);
    node->GetObject<MobilityModel>()->SetPosition(position);
}

void
WatchCar(uint32_t* serving, const CellState& cell, const SliceState& slice)
{
    if (slice.slice->name == "driving" && slice.report.ues > 0 && *serving != cell.cell)
    {
        *serving = cell.cell;
        std::cout << Simulator::Now().As(Time::S) << ": the car is in cell " << cell.cell << "\n";
    }
}

} // namespace

int
main(int argc, char* argv[])
try
{
    std::string agent = "proportional";
    uint32_t cells = 3;
    CommandLine cmd(__FILE__);
    cmd.AddValue("agent", "The agent of each cell", agent);
    cmd.AddValue("cells", "The number of cells", cells);
    cmd.Parse(argc, argv);

    auto cloud = CreateObject<Node>();
    auto edge = CreateObject<Node>();
    auto car = CreateObject<Node>();
    NodeContainer gnbs(cells);
    NodeContainer viewers(cells);
    for (uint32_t i = 0; i < cells; ++i)
    {
        Place(gnbs.Get(i), {SPACING * i, 0, 10});
        Place(viewers.Get(i), {SPACING * i, 30, 1.5});
    }
    Place(car, {0, 20, 1.5}, "ns3::ConstantVelocityMobilityModel");
    car->GetObject<ConstantVelocityMobilityModel>()->SetVelocity({SPEED, 0, 0});

    SlicingHelper slicing;
    slicing.SetAgent(agent);
    slicing.GetEnvironment()->SetAttribute("PathLoss", StringValue("UMi"));
    slicing.GetEnvironment()->SetAttribute("LineOfSight", StringValue("true"));
    slicing.AddSlice("video", EMBB, {{"MinRb", "8"}});
    slicing.AddSlice("driving", URLLC, {{"MinRb", "8"}});
    NetDeviceContainer radios = slicing.InstallGnbs(gnbs);
    slicing.InstallUes(viewers, "video");
    slicing.InstallUes(car, "driving");
    slicing.AssignStreams(1);

    InternetStackHelper().InstallAll();
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("10Gbps"));
    link.SetChannelAttribute("Delay", StringValue("20ms"));
    Ipv4AddressHelper addresses("192.168.0.0", "255.255.255.252");
    addresses.Assign(link.Install(cloud, edge));
    link.SetChannelAttribute("Delay", StringValue("1ms"));
    uint32_t serving = cells;
    for (uint32_t i = 0; i < cells; ++i)
    {
        addresses.NewNetwork();
        addresses.Assign(link.Install(edge, gnbs.Get(i)));
        Ipv4Address subnet(Ipv4Address("10.0.0.0").Get() + (i << 8));
        CoreHelper::AssignAddresses(radios.Get(i), subnet, "255.255.255.0");
        slicing.GetControllers()[i]->TraceConnectWithoutContext(
            "Report",
            MakeBoundCallback(&WatchCar, &serving));
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();

    TrafficHelper(EMBB).Install(cloud, viewers);
    TrafficHelper(URLLC).InstallBothWays(edge, car);

    SliceFlowMonitorHelper monitor;
    monitor.Install();
    Simulator::Stop(Seconds(SPACING * (cells - 1) / SPEED + 1));
    Simulator::Run();
    monitor.Print(std::cout);
    Simulator::Destroy();
    return 0;
}

catch (const Error& error)
{
    std::cerr << error.what() << "\n";
    return 1;
}
