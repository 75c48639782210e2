// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/config.h"
#include "ns3/ipv4.h"
#include "ns3/mobility-helper.h"
#include "ns3/on-off-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/packet-sink.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-helper.h"
#include "ns3/slicing-sla-reward.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <gtest/gtest.h>

namespace ns3::slicing
{

namespace
{

constexpr double STREAMING_SECONDS = 8;

struct Streamed
{
    double reward{0}; //!< of a frame
    double mbps{0};
};

/// Two slices with two UEs each, to which a server streams 2 and 6 Mbit/s.
Streamed
StreamOver(const std::string& sockets, const std::string& agent)
{
    Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(1400));
    const NodeContainer server(1);
    const NodeContainer gnb(1);
    const NodeContainer near(2);
    const NodeContainer far(2);
    const NodeContainer ues(near, far);
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", StringValue("50"));
    mobility.Install(NodeContainer(gnb, ues));

    SlicingHelper slicing;
    slicing.SetAgent(agent);
    slicing.SetControllerAttribute("Reward", PointerValue(CreateObject<SlaReward>()));
    slicing.AddSlice("near", EMBB, {{"DelayBound", "30ms"}});
    slicing.AddSlice("far", EMBB);
    const NetDeviceContainer cell = slicing.InstallGnbs(gnb);
    slicing.InstallUes(near, "near");
    slicing.InstallUes(far, "far");
    CoreHelper().Install(server.Get(0), cell);
    slicing.AssignStreams(1);

    ApplicationContainer sinks;
    for (uint32_t i = 0; i < ues.GetN(); ++i)
    {
        const InetSocketAddress to(ues.Get(i)->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal(), 80);
        sinks.Add(PacketSinkHelper(sockets, to).Install(ues.Get(i)));
        OnOffHelper sender(sockets, to);
        sender.SetConstantRate(DataRate(i < near.GetN() ? "2Mbps" : "6Mbps"), 1400);
        sender.Install(server);
    }
    Streamed streamed;
    slicing.GetControllers().front()->TraceConnectWithoutContext(
        "Frame",
        MakeBoundCallback(
            +[](Streamed* sum, const CellState& state) {
                sum->reward +=
                    state.TotalReward() * state.frameDuration.GetSeconds() / STREAMING_SECONDS;
            },
            &streamed));
    Simulator::Stop(Seconds(STREAMING_SECONDS));
    Simulator::Run();
    for (auto sink = sinks.Begin(); sink != sinks.End(); ++sink)
    {
        streamed.mbps += 8e-6 * static_cast<double>(DynamicCast<PacketSink>(*sink)->GetTotalRx()) /
                         STREAMING_SECONDS;
    }
    Simulator::Destroy();
    Config::Reset();
    return streamed;
}

TEST(Factored, NeitherStarvesNorOverfeedsTcp)
{
    for (const std::string protocol : {"Udp", "Tcp"})
    {
        const Streamed own = StreamOver("ns3::" + protocol + "SocketFactory", "factored");
        const Streamed rule = StreamOver("ns3::" + protocol + "SocketFactory", "margin");
        RecordProperty(protocol + "Lead", std::to_string(own.reward - rule.reward));
        EXPECT_GT(own.mbps, 0.95 * 16) << protocol;
        EXPECT_GT(own.reward, rule.reward) << protocol;
    }
}

} // namespace

} // namespace ns3::slicing
