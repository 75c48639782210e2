// SPDX-License-Identifier: GPL-2.0-only

// An ordinary 5G-LENA script, with the 3GPP channel and beamforming. The lines that end in
// "// slicing" are all that slicing adds to it.

#include "ns3/core-module.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/mobility-helper.h"
#include "ns3/nr-module.h"
#include "ns3/slicing-nr-helper.h"
#include "ns3/slicing-recorder.h"
#include "ns3/slicing-traffic-helper.h"

using namespace ns3;
using namespace ns3::slicing;

int
main(int argc, char* argv[])
{
    std::string agent = "proportional";
    std::string scheduler = "PF";
    Time duration = Seconds(0.5);
    CommandLine cmd(__FILE__);
    cmd.AddValue("agent", "The agent, such as static, double-dqn or a TypeId", agent);
    cmd.AddValue("scheduler", "The order of UEs within a slice: RR, PF or Qos", scheduler);
    cmd.AddValue("duration", "The simulated time", duration);
    cmd.Parse(argc, argv);

    NodeContainer gnbNode(1);
    NodeContainer viewerNodes(2);
    NodeContainer robotNodes(2);
    NodeContainer ueNodes(viewerNodes, robotNodes);
    auto places = CreateObject<ListPositionAllocator>();
    for (const Vector& place :
         {Vector(0, 0, 10), {40, 0, 1.5}, {30, 50, 1.5}, {60, -40, 1.5}, {20, 20, 1.5}})
    {
        places->Add(place);
    }
    MobilityHelper mobility;
    mobility.SetPositionAllocator(places);
    mobility.Install(NodeContainer(gnbNode, ueNodes));

    auto epc = CreateObject<NrPointToPointEpcHelper>();
    auto nr = CreateObject<NrHelper>();
    nr->SetEpcHelper(epc);
    nr->SetBeamformingHelper(CreateObject<IdealBeamformingHelper>());
    nr->SetGnbPhyAttribute("Numerology", UintegerValue(1));
    nr->SetGnbPhyAttribute("Pattern", StringValue("DL|DL|DL|S|UL|"));
    nr->SetGnbPhyAttribute("TxPower", DoubleValue(30));
    nr->SetSchedulerTypeId(NrSlicingHelper::GetSchedulerType(scheduler)); // slicing

    auto band = CcBwpCreator().CreateOperationBandContiguousCc({3.5e9, 20e6, 1});
    auto channel = CreateObject<NrChannelHelper>();
    channel->ConfigureFactories("UMi", "LOS");
    channel->AssignChannelsToBands({band});
    const auto parts = CcBwpCreator::GetAllBwps({band});
    NetDeviceContainer gnb = nr->InstallGnbDevice(gnbNode, parts);
    NetDeviceContainer viewers = nr->InstallUeDevice(viewerNodes, parts);
    NetDeviceContainer robots = nr->InstallUeDevice(robotNodes, parts);
    NetDeviceContainer ues(viewers, robots);

    Ptr<Node> server = epc->SetupRemoteHost("100Gb/s", 2500, Seconds(0)).first;
    InternetStackHelper().Install(ueNodes);
    epc->AssignUeIpv4Address(ues);
    nr->AttachToClosestGnb(ues, gnb);

    NrSlicingHelper slicing;                              // slicing
    slicing.SetAgent(agent);                              // slicing
    slicing.AddSlice("video", EMBB, {{"MinRb", "8"}});    // slicing
    slicing.AddSlice("control", URLLC, {{"MinRb", "8"}}); // slicing
    slicing.InstallGnbs(gnb);                             // slicing
    slicing.InstallUes(viewers, "video");                 // slicing
    slicing.InstallUes(robots, "control");                // slicing
    Recorder recorder;                                    // slicing
    recorder.Attach(slicing.GetControllers().front());    // slicing

    TrafficHelper(EMBB).Install(server, viewerNodes).Start(MilliSeconds(50));
    TrafficHelper(URLLC).Install(server, robotNodes).Start(MilliSeconds(50));

    Simulator::Stop(duration);
    Simulator::Run();
    std::cout << FormatTable(recorder.Finish()); // slicing
    Simulator::Destroy();
    return 0;
}
