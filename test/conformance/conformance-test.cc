// SPDX-License-Identifier: GPL-2.0-only

// What every model with packets must do, whatever simulates its radio.

#include "non-empty.h"
#include "scenario-fixture.h"

#include "ns3/inet-socket-address.h"
#include "ns3/ipv4.h"
#include "ns3/node-list.h"
#include "ns3/simulator.h"
#include "ns3/slicing-application.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-service-source.h"
#include "ns3/udp-socket-factory.h"

#include <regex>

namespace ns3::slicing
{

namespace
{

/// The hog offers more than the whole band carries, and the other slice about half of 10 RBs.
const std::string TWO_SLICES = R"(
[Cell]
ResourceBlocks = 30
Mcs = 10
Bler = 0
ProcessingCapacity = 0
[[Slice]]
Name = "hog"
MinRb = 0
QueueLimit = 30000
Ues = { Count = 2, Distance = 50 }
Traffic = { PacketSize = 1000, DataRate = "8Mbps", Arrivals = "Poisson" }
[[Slice]]
Name = "calm"
MinRb = 0
Ues = { Count = 1, Distance = 50 }
Traffic = { PacketSize = 200, DataRate = "1.5Mbps", Arrivals = "Poisson" }
)";

constexpr SliceId HOG = 0;
constexpr SliceId CALM = 1;

/// Frames in which UEs connect and queues fill.
constexpr int SETTLE = 8;

/// MCS 10 is 16QAM at rate 340/1024 (TS 38.214), on 132 elements, in 20 slots a frame.
constexpr double BYTES_PER_RB = 4 * 340 / 1024.0 * 132 / 8 * 20;

class Conformance : public testing::TestWithParam<std::tuple<std::string, Direction>>
{
  protected:
    using Frames = std::vector<LinkReport>;

    Scenario Load(Texts overrides) const
    {
        const std::string direction = m_direction == DOWNLINK ? "Downlink" : "Uplink";
        overrides.insert(overrides.begin(),
                         {"Run.Model=" + m_model,
                          "Slice.hog.Traffic.Direction=" + direction,
                          "Slice.calm.Traffic.Direction=" + direction});
        return FromText(TWO_SLICES, overrides);
    }

    void Begin(const Texts& overrides = {})
    {
        m_run.reset();
        m_run = std::make_unique<Simulation>(Load(overrides));
    }

    /// \return the reports, by slice id, of frames with these quotas
    std::array<Frames, 2> Step(int frames, double hog, double calm)
    {
        std::array<Frames, 2> reports;
        for (int frame = 0; frame < frames; ++frame)
        {
            Allocation allocation;
            for (const auto& slice : m_run->Prepare().slices)
            {
                allocation.SetRb(slice.id, slice.id == HOG ? hog : calm);
                allocation[slice.id][PROCESSING] = m_shares[slice.id];
            }
            m_run->Step({allocation});
            for (const auto& slice : m_run->GetState().slices)
            {
                reports[slice.id].push_back(slice.report.link[m_direction]);
            }
        }
        return reports;
    }

    template <typename Field>
    static double Mean(const Frames& frames, Field LinkReport::*field)
    {
        double sum = 0;
        for (const auto& frame : frames)
        {
            sum += static_cast<double>(frame.*field);
        }
        return sum / static_cast<double>(frames.size());
    }

    Ptr<Cell> GetCell() const
    {
        return m_run->GetControllers().front()->GetCell();
    }

    PacketTotals Totals(SliceId id) const
    {
        return *GetCell()->GetTotals(id, m_direction);
    }

    /// \return the sum of an attribute over the flows of flowmon.xml
    uint64_t SumOverFlows(const std::string& attribute) const
    {
        const auto xml = m_run->GetModel()->GetFlowMonitorXml();
        const std::regex pattern(" " + attribute + "=\"(\\d+)\"");
        uint64_t sum = 0;
        for (std::sregex_iterator match(xml.begin(), xml.end(), pattern), end; match != end;
             ++match)
        {
            sum += std::stoull((*match)[1]);
        }
        return sum;
    }

    void FloodFromStranger() const;

    const std::string m_model = std::get<0>(GetParam());
    const Direction m_direction = std::get<1>(GetParam());
    std::array<std::optional<double>, 2> m_shares;
    std::unique_ptr<Simulation> m_run;
};

TEST_P(Conformance, EveryPacketIsDeliveredDroppedOrUnderWay)
{
    // At this distance some blocks fail, and the two slices drop for different reasons.
    Begin({"Cell.Bler=-1",
           "Cell.Mcs=-1",
           "Cell.TxPower=23",
           "Cell.ProcessingCapacity=1",
           "Slice.hog.Ues.Distance=2500",
           "Slice.hog.Traffic.DataRate=16Mbps",
           "Slice.calm.DiscardTime=8ms",
           "Slice.calm.Traffic.DataRate=8Mbps"});
    const auto frames = Step(40, 27, 3);
    PacketTotals all;
    for (SliceId id : {HOG, CALM})
    {
        const auto totals = Totals(id);
        EXPECT_GT(totals.delivered, 20U);
        EXPECT_GT(totals.droppedBy[id == HOG ? QUEUE_FULL : EXPIRED], 20U);
        EXPECT_EQ(totals.offered, totals.delivered + totals.Dropped() + totals.underWay);
        EXPECT_DOUBLE_EQ(40 * Mean(frames[id], &LinkReport::offeredPackets), totals.offered);
        EXPECT_DOUBLE_EQ(40 * Mean(frames[id], &LinkReport::deliveredPackets), totals.delivered);
        EXPECT_GE(40 * Mean(frames[id], &LinkReport::servedBytes), totals.deliveredBytes - 0.5);
        all += totals;
    }
    if (m_model != "slot")
    {
        EXPECT_EQ(SumOverFlows("txPackets"), all.offered);
        EXPECT_EQ(SumOverFlows("rxPackets"), all.delivered);
        EXPECT_EQ(SumOverFlows("rxBytes"), all.deliveredBytes);
        EXPECT_EQ(SumOverFlows("lostPackets"), all.Dropped());
    }
}

TEST_P(Conformance, AnOverloadedSliceGetsItsQuotaAndHarmsNoOther)
{
    Begin({"Slice.hog.Traffic.DataRate=1bps"});
    Step(SETTLE + 20, 20, 10);
    const auto alone = Totals(CALM);

    Begin();
    Step(SETTLE, 20, 10);
    const auto frames = Step(20, 20, 10);
    for (const auto& frame : NonEmpty(frames[HOG]))
    {
        EXPECT_EQ(frame.usedRb, 20);
    }
    // Of a slot's 449 bytes, 5G-LENA spends 13 on each of two blocks, 4 on a packet and 1% on
    // rounding. The fast cell spends 8 on a segment, 9 on a packet and up to 5 on a BSR.
    const double share = Mean(frames[HOG], &LinkReport::servedBytes) / (20 * BYTES_PER_RB);
    EXPECT_GT(share, m_model == "nr" ? 0.92 : 0.96);
    EXPECT_LT(share, 1.01);
    EXPECT_EQ(Totals(CALM).delivered, alone.delivered);
    EXPECT_EQ(Totals(CALM).delays.GetBins(), alone.delays.GetBins());
}

TEST_P(Conformance, UnusedQuotaIsLent)
{
    Begin({"Cell.Sharing=Lending"});
    Step(SETTLE, 10, 20);
    const auto frames = Step(10, 10, 20);
    EXPECT_NEAR(Mean(frames[HOG], &LinkReport::usedRb) + Mean(frames[CALM], &LinkReport::usedRb),
                30,
                0.01);
    EXPECT_GT(Mean(frames[HOG], &LinkReport::usedRb), 18);
    EXPECT_LT(Totals(CALM).underWay, 20U);
}

TEST_P(Conformance, AZeroQuotaCarriesNothingUntilItIsRaised)
{
    Begin();
    const auto starved = Step(SETTLE + 5, 20, 0)[CALM];
    EXPECT_EQ(Mean(starved, &LinkReport::usedRb), 0);
    EXPECT_EQ(Totals(CALM).delivered, 0U);
    EXPECT_EQ(Totals(CALM).underWay, Totals(CALM).offered);
    EXPECT_GT(starved.back().delay, 0.04);

    Step(10, 0, 30);
    EXPECT_LT(Totals(CALM).underWay, 20U);
    EXPECT_EQ(Totals(CALM).Dropped(), 0U);
}

TEST_P(Conformance, ANewQuotaHoldsFromItsFirstFrame)
{
    Begin();
    Step(SETTLE, 20, 5);
    for (int quota : {6, 25, 0, 13, 25, 4})
    {
        EXPECT_EQ(Step(1, quota, 5)[HOG].front().usedRb, quota);
    }
}

TEST_P(Conformance, DemandIsWhatTheArrivalsNeed)
{
    Begin();
    Step(SETTLE, 20, 10);
    const auto hog = Step(5, 20, 10)[HOG];
    EXPECT_NEAR(Mean(hog, &LinkReport::offeredBytes) / Mean(hog, &LinkReport::demandRb) /
                    BYTES_PER_RB,
                1,
                0.03);
}

TEST_P(Conformance, AShareOfProcessingLimitsAndDelays)
{
    // At the top MCS, the whole pool processes 60 RBs a slot.
    const Texts top{"Cell.Mcs=28", "Slice.hog.Traffic.DataRate=20Mbps"};
    Begin(top);
    Step(SETTLE + 10, 20, 10);
    const double unprocessed = Totals(CALM).delays.GetPercentile(50);

    Begin({top[0], top[1], "Cell.ProcessingCapacity=1"});
    m_shares = {0.1, 0.1};
    Step(SETTLE, 20, 10);
    EXPECT_NEAR(Mean(Step(10, 20, 10)[HOG], &LinkReport::usedRb), 6, 0.05);
    // A packet takes 3 of the 6 RBs, and so half a slot.
    EXPECT_GT(Totals(CALM).delays.GetPercentile(50) - unprocessed, 0.15e-3);
}

void
Conformance::FloodFromStranger() const
{
    if (m_model == "slot")
    {
        auto stranger = CreateObject<Ue>();
        stranger->Join("calm");
        EXPECT_THROW(
            DynamicCast<Gnb>(GetCell())->AddSource(stranger, 0, CreateObject<EmbbSource>()),
            Error);
        return;
    }
    Ptr<Node> server;
    Ipv4Address lastUe;
    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
    {
        const auto address = (*node)->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal();
        (*node)->GetObject<MobilityModel>() ? void(lastUe = address) : void(server = *node);
    }
    auto socket = Socket::CreateSocket(server, UdpSocketFactory::GetTypeId());
    for (int i = 0; i < 500; ++i)
    {
        Simulator::ScheduleWithContext(server->GetId(), MicroSeconds(100 * i), [=] {
            ASSERT_EQ(socket->SendTo(Create<Packet>(1000),
                                     0,
                                     InetSocketAddress(Ipv4Address(lastUe.Get() + 1), 5000)),
                      1000);
        });
    }
}

TEST_P(Conformance, AnUnknownUeTakesNothingFromASlice)
{
    Begin();
    Step(SETTLE + 6, 20, 10);
    const auto undisturbed = Totals(CALM);

    Begin();
    Step(SETTLE, 20, 10);
    FloodFromStranger();
    EXPECT_EQ(Mean(Step(6, 20, 10)[HOG], &LinkReport::usedRb), 20);
    EXPECT_EQ(Totals(CALM).offered, undisturbed.offered);
    EXPECT_EQ(Totals(CALM).delays.GetBins(), undisturbed.delays.GetBins());
}

TEST_P(Conformance, AUeThatLeavesTakesItsPacketsAlong)
{
    Begin({"Slice.hog.Ues.Stop=100ms"});
    Step(10, 20, 10);
    const auto before = Totals(HOG);
    EXPECT_EQ(m_run->GetState().slices[HOG].report.ues, 2U);

    EXPECT_EQ(Mean(Step(5, 20, 10)[HOG], &LinkReport::usedRb), 0);
    const auto after = Totals(HOG);
    EXPECT_EQ(m_run->GetState().slices[HOG].report.ues, 0U);
    EXPECT_EQ(after.offered, before.offered);
    EXPECT_EQ(after.underWay, 0U);
    EXPECT_GT(after.droppedBy[DEPARTED], 50U);
    EXPECT_LT(Totals(CALM).underWay, 20U);
}

TEST_P(Conformance, ASliceThatLeftStartsAfreshWhenItReturns)
{
    Begin();
    Step(SETTLE, 20, 10);
    m_run->GetControllers().front()->Leave(HOG);
    Step(3, 20, 10);
    const auto away = Totals(HOG);
    EXPECT_EQ(away.underWay, 0U);

    m_run->GetControllers().front()->Arrive(HOG);
    EXPECT_EQ(Step(5, 20, 10)[HOG].back().usedRb, 20);
    EXPECT_GT(Totals(HOG).delivered, away.delivered + 20);
    EXPECT_EQ(Totals(HOG).droppedBy[BLOCK_ERROR], 0U);
}

TEST_P(Conformance, ARunRepeatsExactly)
{
    const auto scenario = Load({"Run.Frames=20",
                                "Agent.Type=random",
                                "Cell.Bler=-1",
                                "Cell.Mcs=-1",
                                "Slice.hog.Ues.Distance=2500"});
    auto figure = [this](const SliceState& slice) {
        return slice.report.link[m_direction].usedRb + slice.report.Delay();
    };
    const auto first = Series(scenario, figure);
    EXPECT_GT(std::set<double>(first.begin(), first.end()).size(), 20U);
    EXPECT_EQ(Series(scenario, figure), first);
}

TEST_P(Conformance, APolicyTrainedOnSlotLoads)
{
    const Folder folder;
    Texts settings{"Agent.Type=q-learning", "Run.Model=slot"};
    const auto trained = CreateAgents(Load(settings));
    {
        Simulation training(Load(settings), trained);
        while (training.GetFrames() < 200)
        {
            training.Step();
        }
    }
    trained.front()->Save(folder / "agent");

    const auto scenario = Load({settings.front(), "Agent.Learn=false"});
    const auto loaded = CreateAgents(scenario);
    loaded.front()->Load(folder / "agent");
    m_run = std::make_unique<Simulation>(scenario, loaded);
    while (m_run->GetFrames() < 10)
    {
        m_run->Step();
    }
    EXPECT_GT(Totals(HOG).delivered + Totals(CALM).delivered, 20U);
}

INSTANTIATE_TEST_SUITE_P(On,
                         Conformance,
                         testing::Combine(testing::ValuesIn(WithNr({"slot", "ip"})),
                                          testing::ValuesIn(DIRECTIONS)),
                         [](const auto& test) {
                             return std::get<0>(test.param) + "_" +
                                    DIRECTION_NAMES[std::get<1>(test.param)];
                         });

} // namespace

} // namespace ns3::slicing
