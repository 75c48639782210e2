// SPDX-License-Identifier: GPL-2.0-only

// End-to-end cases for ns-3's test.py. In a debug tree they put the module under ns-3's own
// asserts.

#include "ns3/bulk-send-helper.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/inet-socket-address.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/simulator.h"
#include "ns3/slicing-backhaul-queue-disc.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-flow-monitor-helper.h"
#include "ns3/slicing-helper.h"
#include "ns3/slicing-learning.h"
#include "ns3/slicing-scenario-agents.h"
#include "ns3/slicing-simulation.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"
#include "ns3/test.h"

namespace ns3::slicing
{

namespace
{

/**
 * TS 38.214 gives 469 B for 5 RBs at MCS 28 of table 1, and there are 2,000 slots in a second. A
 * block starts with a later segment, whose headers take 8 B, and in the uplink has a buffer status
 * report of 2 B. Each packet has 9 B of headers.
 * \return the bytes a second that these RBs carry of IP packets of a size
 */
double
ByteRate(double size, Direction direction)
{
    return (469 - 8 - (direction == UPLINK ? 2 : 0)) * 2000 * size / (size + 9);
}

/// Cells of 10 RBs with two isolated slices of 5 each, a UE in each slice, and a server.
class CellCase : public TestCase
{
  protected:
    explicit CellCase(const std::string& name)
        : TestCase(name)
    {
    }

    struct Network
    {
        Network(uint32_t cells, const std::string& backhaul)
        {
            slicing.SetCellAttribute("ResourceBlocks", StringValue("10"));
            slicing.SetCellAttribute("Mcs", StringValue("28"));
            slicing.SetCellAttribute("Bler", StringValue("0"));
            // The control channel of 10 RBs would carry only two of a slot's four grants.
            slicing.SetCellAttribute("ControlChannelElements", StringValue("0"));
            // Five interruptions of the default 40 ms would overflow a busy UE's queue.
            slicing.SetCellAttribute("HandoverInterruption", StringValue("10ms"));
            slicing.SetCellAttribute("ProcessingCapacity", StringValue("0"));
            slicing.SetCellAttribute("BackhaulRate", StringValue(backhaul));
            slicing.SetCellAttribute("BackhaulQueue", StringValue("20000"));
            slicing.SetAgent("static");
            slicing.AddSlice("0", EMBB, {{"QueueLimit", "150000"}});
            slicing.AddSlice("1", EMBB, {{"QueueLimit", "150000"}});
            for (uint32_t cell = 0; cell < cells; ++cell)
            {
                gnbs.Add(slicing.InstallGnbs(Place(200.0 * cell)));
            }
            ues.Add(slicing.InstallUes(Place(90), "0"));
            ues.Add(slicing.InstallUes(Place(90), "1"));
            CoreHelper().Install(server, gnbs);
        }

        static Ptr<Node> Place(double x)
        {
            auto mobility = CreateObject<ConstantPositionMobilityModel>();
            mobility->SetPosition({x, 0, 1.5});
            auto node = CreateObject<Node>();
            node->AggregateObject(mobility);
            return node;
        }

        /// Sends packets of 1,000 B of payload in both directions.
        void Stream(SliceId slice, const std::string& interval, int packets) const
        {
            TrafficHelper()
                .SetAttribute("PacketSize", StringValue("1000"))
                .SetAttribute("Interval", StringValue(interval))
                .SetAttribute("MaxMessages", StringValue(std::to_string(packets)))
                .InstallBothWays(server, ues.Get(slice)->GetNode());
        }

        const PacketTotals& Totals(SliceId slice, Direction direction, uint32_t cell = 0) const
        {
            return *slicing.GetControllers().at(cell)->GetCell()->GetTotals(slice, direction);
        }

        void Run(double seconds)
        {
            monitor.Install();
            Simulator::Stop(Seconds(seconds));
            Simulator::Run();
            for (const auto& controller : slicing.GetControllers())
            {
                controller->Flush();
            }
        }

        SlicingHelper slicing;
        NetDeviceContainer gnbs;
        NetDeviceContainer ues;
        Ptr<Node> server = CreateObject<Node>();
        SliceFlowMonitorHelper monitor;
    };

  private:
    void DoTeardown() override
    {
        Simulator::Destroy();
    }
};

struct OverloadCase : CellCase
{
    OverloadCase()
        : CellCase("A flooded slice gets its quota and no more, and FlowMonitor agrees")
    {
    }

    void DoRun() override
    {
        Network network(1, "0bps");
        network.Stream(0, "500us", 1000);
        network.Stream(1, "10ms", 40);
        network.Run(0.5);
        const auto groups = network.monitor.GetSlices();
        NS_TEST_ASSERT_MSG_EQ(groups.size(), 4U, "two slices in two directions");
        for (const auto& group : groups)
        {
            const auto& totals = network.Totals(std::stoi(group.slice), group.direction);
            NS_TEST_EXPECT_MSG_EQ(group.rxPackets, totals.delivered, "delivered packets");
            NS_TEST_EXPECT_MSG_EQ(group.lostPackets, totals.Dropped(), "dropped packets");
        }
        for (auto direction : DIRECTIONS)
        {
            const auto& flooded = network.Totals(0, direction);
            const double used = flooded.deliveredBytes / (0.5 * ByteRate(1028, direction));
            NS_TEST_EXPECT_MSG_EQ_TOL(used, 0.98, 0.02, "the share of the quota that was used");
            NS_TEST_EXPECT_MSG_GT(flooded.Dropped(), 0U, "the flood overflows its queue");
            NS_TEST_EXPECT_MSG_EQ(network.Totals(1, direction).delivered, 40U, "the other slice");
        }
    }
};

struct TcpCase : CellCase
{
    TcpCase()
        : CellCase("TCP fills a slice in either direction")
    {
    }

    static Ptr<PacketSink> Transfer(Ptr<Node> from, Ptr<Node> to)
    {
        const InetSocketAddress address(to->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal(), 80);
        BulkSendHelper("ns3::TcpSocketFactory", address).Install(from);
        return DynamicCast<PacketSink>(
            PacketSinkHelper("ns3::TcpSocketFactory", address).Install(to).Get(0));
    }

    void DoRun() override
    {
        Network network(1, "0bps");
        const std::array sinks{Transfer(network.server, network.ues.Get(0)->GetNode()),
                               Transfer(network.ues.Get(1)->GetNode(), network.server)};
        network.Run(0.5);
        for (auto direction : DIRECTIONS)
        {
            // ns-3's segments carry 536 B in 588. The handshake and slow start take the rest.
            const double used =
                sinks[direction]->GetTotalRx() / (0.5 * ByteRate(588, direction) * 536 / 588);
            NS_TEST_EXPECT_MSG_EQ_TOL(used, 0.95, 0.05, "the share of the quota that was used");
        }
    }
};

struct HandoverCase : CellCase
{
    HandoverCase()
        : CellCase("Handovers between cells with backhaul limits lose no packet")
    {
    }

    void DoRun() override
    {
        Network network(2, "20Mbps");
        network.Stream(0, "1ms", 300);
        for (int i = 1; i <= 5; ++i)
        {
            Simulator::Schedule(MicroSeconds(53300 * i),
                                &SlicingHelper::Handover,
                                network.ues.Get(0),
                                network.gnbs.Get(i % 2));
        }
        network.Run(0.5);
        for (const auto& receiver : {network.server, network.ues.Get(0)->GetNode()})
        {
            const auto sink = TrafficHelper().GetSink(receiver);
            NS_TEST_EXPECT_MSG_EQ(sink->GetTotalRx(), 300000U, "the bytes received");
        }
        for (auto direction : DIRECTIONS)
        {
            NS_TEST_EXPECT_MSG_GT(network.Totals(0, direction, 0).delivered, 50U, "the first cell");
            NS_TEST_EXPECT_MSG_GT(network.Totals(0, direction, 1).delivered, 50U, "the other cell");
        }
    }
};

struct BackhaulCase : CellCase
{
    BackhaulCase()
        : CellCase("The backhaul queue disc holds a slice to its share of the link")
    {
    }

    void DoRun() override
    {
        Network network(1, "8Mbps");
        const auto disc =
            CoreHelper::InstallBackhaul(network.server->GetDevice(1), network.gnbs.Get(0));
        network.Stream(0, "1ms", 500);
        network.Run(0.5);
        const auto& totals = network.Totals(0, DOWNLINK);
        NS_TEST_EXPECT_MSG_EQ_TOL(totals.deliveredBytes * 8 / 0.5, 4e6, 1e5, "half of the link");
        NS_TEST_EXPECT_MSG_GT(totals.Dropped(), 0U, "the queue overflows");
        NS_TEST_EXPECT_MSG_EQ(disc->GetStats().nTotalDroppedPackets, totals.Dropped(), "drops");
    }
};

/// Runs a built-in scenario twice. Where the module has no LibTorch, agents that need it are
/// refused.
class ScenarioCase : public TestCase
{
  public:
    ScenarioCase(const std::string& model, const std::string& agent, bool recurrent)
        : TestCase("One seed gives one result for " + agent + " on " + model),
          m_overrides{"Run.Model=" + model, "Agent.Type=" + agent},
          m_frames(model == "frame" ? 300 : 20),
          m_needsTorch(recurrent)
    {
        if (recurrent)
        {
            m_overrides.emplace_back("Agent.Network=Recurrent");
        }
    }

  private:
    double SumRewards() const
    {
        const Scenario scenario = LoadScenario("thesis-2", m_overrides);
        Simulation simulation(scenario, CreateAgents(scenario));
        double sum = 0;
        while (simulation.GetFrames() < m_frames)
        {
            sum += simulation.Step();
        }
        return sum;
    }

    void DoRun() override
    {
        std::string refusal;
        try
        {
            const double first = SumRewards();
            const double second = SumRewards();
            NS_TEST_EXPECT_MSG_NE(first, 0, "the rewards of a run");
            NS_TEST_EXPECT_MSG_EQ(second, first, "the rewards of the same run");
        }
        catch (const Error& error)
        {
            refusal = error.what();
        }
        if (m_needsTorch && !HasLearnLibrary())
        {
            NS_TEST_EXPECT_MSG_NE(refusal.find("needs LibTorch"), std::string::npos, refusal);
        }
        else
        {
            NS_TEST_EXPECT_MSG_EQ(refusal, "", "the run was refused");
        }
    }

    std::vector<std::string> m_overrides;
    uint64_t m_frames;
    bool m_needsTorch;
};

struct SlicingTestSuite : TestSuite
{
    SlicingTestSuite()
        : TestSuite("slicing")
    {
        AddTestCase(new OverloadCase);
        AddTestCase(new TcpCase);
        AddTestCase(new HandoverCase);
        AddTestCase(new BackhaulCase);
        AddTestCase(new ScenarioCase("frame", "double-dqn", true));
        AddTestCase(new ScenarioCase("frame", "actor-critic", false));
        AddTestCase(new ScenarioCase("frame", "q-learning", false));
        AddTestCase(new ScenarioCase("slot", "factored", false));
        AddTestCase(new ScenarioCase("ip", "proportional", false));
    }
};

SlicingTestSuite g_slicingTestSuite;

} // namespace

} // namespace ns3::slicing
