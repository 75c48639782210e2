// SPDX-License-Identifier: GPL-2.0-only

// A cell with three slices, an agent that divides it, and FlowMonitor.

#include "ns3/command-line.h"
#include "ns3/mobility-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"

using namespace ns3;
using namespace ns3::slicing;

int
main(int argc, char* argv[])
try
{
    std::string agent = "proportional";
    Time duration = Seconds(5);
    CommandLine cmd(__FILE__);
    cmd.AddValue("agent", "The agent, such as static, double-dqn or a TypeId", agent);
    cmd.AddValue("duration", "The simulated time", duration);
    cmd.Parse(argc, argv);

    NodeContainer server(1);
    NodeContainer gnb(1);
    NodeContainer viewers(2);
    NodeContainer robots(5);
    NodeContainer meters(20);
    MobilityHelper mobility;
    mobility.Install(gnb);
    mobility.SetPositionAllocator("ns3::UniformDiscPositionAllocator", "rho", StringValue("200"));
    mobility.Install(NodeContainer(viewers, robots, meters));

    SlicingHelper slicing;
    slicing.SetAgent(agent);
    slicing.AddSlice("video", EMBB, {{"MinRb", "8"}});
    slicing.AddSlice("control", URLLC, {{"MinRb", "4"}, {"DelayBound", "5ms"}});
    slicing.AddSlice("meters", MMTC, {{"MinRb", "2"}});
    NetDeviceContainer cell = slicing.InstallGnbs(gnb);
    slicing.InstallUes(viewers, "video");
    slicing.InstallUes(robots, "control");
    slicing.InstallUes(meters, "meters");
    CoreHelper().Install(server.Get(0), cell);

    TrafficHelper(EMBB).Install(server.Get(0), viewers);
    TrafficHelper(URLLC).Install(server.Get(0), robots);
    TrafficHelper(MMTC).SetAttribute("Interval", StringValue("1s")).Install(server.Get(0), meters);

    SliceFlowMonitorHelper monitor;
    monitor.Install();
    Simulator::Stop(duration);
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
