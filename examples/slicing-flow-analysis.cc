// SPDX-License-Identifier: GPL-2.0-only

// FlowMonitor by slice. Each phone is in two slices, told apart by port; its downloads overload
// one of them, and its calls in the other do not notice.

#include "ns3/command-line.h"
#include "ns3/mobility-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"

#include <fstream>

using namespace ns3;
using namespace ns3::slicing;

int
main(int argc, char* argv[])
{
    std::string xml = "slicing-flow-analysis.xml";
    Time duration = Seconds(3);
    CommandLine cmd(__FILE__);
    cmd.AddValue("xml", "Where FlowMonitor's XML goes", xml);
    cmd.AddValue("duration", "The simulated time", duration);
    cmd.Parse(argc, argv);

    auto server = CreateObject<Node>();
    NodeContainer gnb(1);
    NodeContainer phones(4);
    MobilityHelper mobility;
    mobility.Install(gnb);
    mobility.SetPositionAllocator("ns3::UniformDiscPositionAllocator", "rho", StringValue("200"));
    mobility.Install(phones);

    constexpr uint16_t callPort = 5060;
    SlicingHelper slicing;
    slicing.SetAgent("static");
    slicing.AddSlice("downloads", EMBB, {{"QueueLimit", "100000"}});
    slicing.AddSlice("calls", URLLC);
    NetDeviceContainer cell = slicing.InstallGnbs(gnb);
    SlicingHelper::MapPort(slicing.InstallUes(phones, "downloads"), callPort, "calls");
    CoreHelper().Install(server, cell);

    TrafficHelper(EMBB).SetAttribute("DataRate", StringValue("12Mbps")).Install(server, phones);
    TrafficHelper(URLLC).SetPort(callPort).InstallBothWays(server, phones);

    SliceFlowMonitorHelper monitor;
    monitor.Install();
    Simulator::Stop(duration);
    Simulator::Run();

    monitor.Print(std::cout);
    std::cout << "\n";
    for (const SliceFlows& slice : monitor.GetSlices())
    {
        std::cout << slice.slice << " " << DIRECTION_NAMES[slice.direction] << ": "
                  << static_cast<double>(slice.rxBytes) * 8e-6 / duration.GetSeconds()
                  << " Mbit/s, 99.9% within ";
        auto tail = slice.GetDelayPercentile(99.9);
        tail ? std::cout << *tail * 1e3 << " ms\n" : std::cout << "? (too few packets)\n";
    }

    std::ofstream file(xml);
    monitor.WriteXml(file);
    Simulator::Destroy();
    if (!file.flush())
    {
        std::cerr << "cannot write " << xml << "\n";
        return 1;
    }
    return 0;
}
