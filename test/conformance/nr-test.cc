// SPDX-License-Identifier: GPL-2.0-only

// What only a script with 5G-LENA can show. Built where the nr module is.

#include "scenario-fixture.h"

#include "ns3/ideal-beamforming-helper.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/nr-channel-helper.h"
#include "ns3/nr-gnb-phy.h"
#include "ns3/nr-helper.h"
#include "ns3/nr-point-to-point-epc-helper.h"
#include "ns3/nr-ue-phy.h"
#include "ns3/slicing-nr-helper.h"
#include "ns3/slicing-population.h"
#include "ns3/slicing-traffic-helper.h"
#include "ns3/string.h"

namespace ns3::slicing
{

namespace
{

/// Gives slices 0 and 1 fixed quotas.
struct FixedAgent : Agent
{
    Allocation Decide(const CellState& /* state */) override
    {
        Allocation allocation;
        allocation.SetRb(0, 6);
        allocation.SetRb(1, 12);
        return allocation;
    }
};

/// A cell of 26 RBs with three UEs in different directions, each of which offers more than that.
class NrScript : public testing::TestWithParam<std::tuple<std::string, Direction, bool>>
{
  protected:
    void Build(TypeId scheduler, bool beams)
    {
        m_nr->SetEpcHelper(m_epc);
        m_nr->SetSchedulerTypeId(scheduler);
        m_nr->SetGnbPhyAttribute("Pattern", StringValue("DL|UL|"));
        m_nr->SetGnbPhyAttribute("Numerology", StringValue("1"));
        m_nr->SetGnbPhyAttribute("TxPower", StringValue("30"));
        m_nr->SetSchedulerAttribute("EnableSrsInUlSlots", StringValue("false"));
        for (const std::string link : {"Dl", "Ul"})
        {
            m_nr->SetSchedulerAttribute("FixedMcs" + link, StringValue("true"));
            m_nr->SetSchedulerAttribute("StartingMcs" + link, StringValue("8"));
        }
        if (beams)
        {
            auto beamforming = CreateObject<IdealBeamformingHelper>();
            beamforming->SetAttribute("BeamformingMethod", StringValue("ns3::CellScanBeamforming"));
            m_nr->SetBeamformingHelper(beamforming);
        }
        m_band = CcBwpCreator().CreateOperationBandContiguousCc({3.5e9, 10e6, 1});
        auto channel = CreateObject<NrChannelHelper>();
        channel->ConfigureFactories("UMi", "LOS");
        channel->AssignChannelsToBands({m_band});
        const auto parts = CcBwpCreator::GetAllBwps({m_band});

        m_gnb = m_nr->InstallGnbDevice(StandAt({0, 0, 10})->GetObject<Node>(), parts);
        for (double y : {-20, 0, 20})
        {
            m_nodes.Add(StandAt({15, y, 1.5})->GetObject<Node>());
        }
        m_ues = m_nr->InstallUeDevice(m_nodes, parts);
        m_server = m_epc->SetupRemoteHost("100Gb/s", 2500, Seconds(0)).first;
        InternetStackHelper().Install(m_nodes);
        m_epc->AssignUeIpv4Address(m_ues);
        m_nr->AttachToClosestGnb(m_ues, m_gnb);
        m_slicing.SetAgent(CreateObject<FixedAgent>());
        m_slicing.AddSlice("a", EMBB);
        m_slicing.AddSlice("b", EMBB);
    }

    void TearDown() override
    {
        Simulator::Destroy();
    }

    Ptr<NrPointToPointEpcHelper> m_epc{CreateObject<NrPointToPointEpcHelper>()};
    Ptr<NrHelper> m_nr{CreateObject<NrHelper>()};
    OperationBandInfo m_band;
    NodeContainer m_nodes;
    Ptr<Node> m_server;
    NetDeviceContainer m_gnb;
    NetDeviceContainer m_ues;
    NrSlicingHelper m_slicing;
};

TEST_P(NrScript, ThePhyCarriesTheRbsThatAreReported)
{
    const auto [kind, direction, beams] = GetParam();
    Build(NrSlicingHelper::GetSchedulerType(kind), beams);
    m_slicing.InstallGnbs(m_gnb);
    m_slicing.InstallUes(m_ues.Get(0), "a");
    m_slicing.InstallUes(m_ues.Get(1), "b");
    TrafficHelper(EMBB)
        .SetAttribute("Direction", StringValue(direction == DOWNLINK ? "Downlink" : "Uplink"))
        .SetAttribute("DataRate", StringValue("8Mbps"))
        .Install(m_server, m_nodes)
        .Start(MilliSeconds(50));

    // From 100 to 200 ms there are 100 slots of 13 data symbols in each direction.
    auto isMeasured = [] { return Simulator::Now() >= MilliSeconds(100); };
    std::map<uint16_t, double> onAir;
    std::set<uint32_t> lengths;
    std::set<std::pair<uint16_t, Time>> seen;
    const Callback<void, RxPacketTraceParams> receive([&](RxPacketTraceParams block) {
        // The trace fires for each PDU, and an uplink block also holds a buffer report.
        if (isMeasured() && seen.emplace(block.m_rnti, Simulator::Now()).second)
        {
            onAir[block.m_rnti] += block.m_rbAssignedNum * block.m_numSym / 1300.0;
            lengths.insert(block.m_numSym);
        }
    });
    NrHelper::GetGnbPhy(m_gnb.Get(0), 0)
        ->GetSpectrumPhy()
        ->TraceConnectWithoutContext("RxPacketTraceGnb", receive);
    for (uint32_t i = 0; i < m_ues.GetN(); ++i)
    {
        NrHelper::GetUePhy(m_ues.Get(i), 0)
            ->GetSpectrumPhy()
            ->TraceConnectWithoutContext("RxPacketTraceUe", receive);
    }
    std::array<double, 2> reported{};
    m_slicing.GetControllers().front()->TraceConnectWithoutContext(
        "Report",
        Callback<void, const CellState&, const SliceState&>(
            [&, direction = direction](const CellState& cell, const SliceState& slice) {
                reported[slice.id] += (cell.frame >= 10) * slice.report.link[direction].usedRb / 10;
            }));
    Simulator::Stop(MilliSeconds(200));
    Simulator::Run();
    m_slicing.GetControllers().front()->Flush();

    // Beams take turns by whole symbols, each of which is worth 2 RBs.
    const double shortfall = beams ? 2 : 1e-9;
    EXPECT_EQ(*lengths.begin() < 13, beams);
    const std::array<double, 3> due{6, 12, 8};
    for (uint32_t i = 0; i < m_ues.GetN(); ++i)
    {
        const double rbs = onAir[NrHelper::GetUePhy(m_ues.Get(i), 0)->GetRnti()];
        EXPECT_LE(rbs, due[i] + 1e-9);
        EXPECT_GE(rbs, due[i] - shortfall);
        if (i < reported.size())
        {
            EXPECT_NEAR(reported[i], rbs, 0.011);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(With,
                         NrScript,
                         testing::Combine(testing::Values("RR", "PF", "Qos"),
                                          testing::ValuesIn(DIRECTIONS),
                                          testing::Bool()));

TEST_F(NrScript, AUeInTwoSlicesIsRefused)
{
    Build(NrSlicingHelper::GetSchedulerType(), false);
    m_slicing.InstallGnbs(m_gnb);
    m_slicing.InstallUes(m_ues, "a");
    EXPECT_THAT([this] { m_slicing.InstallUes(m_ues.Get(0), "b"); }, FailsWith("one slice only"));
}

TEST_F(NrScript, AStockSchedulerIsRefused)
{
    Build(TypeId::LookupByName("ns3::NrMacSchedulerOfdmaPF"), false);
    EXPECT_THAT([this] { m_slicing.InstallGnbs(m_gnb); }, FailsWith("GetSchedulerType"));
}

} // namespace

} // namespace ns3::slicing
