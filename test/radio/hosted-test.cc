// SPDX-License-Identifier: GPL-2.0-only

// The cell that 5G-LENA drives, driven here by a toy host.

#include "traffic-fixture.h"

#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-hosted-cell.h"
#include "ns3/string.h"

namespace ns3::slicing
{

namespace
{

using testing::ElementsAre;

constexpr uint32_t SYMBOLS = 12;
constexpr uint32_t OVERHEAD = 2;
constexpr uint32_t TOP_MCS = 28;

/// 20 RBs, of which slice a has 4 and slice b has 10. Each has one UE.
class Hosted : public testing::Test
{
  protected:
    using Contenders = std::vector<HostedCell::Contender>;

    void Begin(const std::string& sharing = "Isolation", std::optional<double> processing = {})
    {
        m_cell->SetAttribute("Sharing", StringValue("ns3::slicing::" + sharing + "Sharing"));
        m_cell->SetGrid({{20, 20}, 1000000, 1, 1}, {1, 1});
        m_controller->SetCell(m_cell);
        for (const auto* name : {"a", "b"})
        {
            auto slice = CreateObject<Slice>();
            slice->name = name;
            slice->queueLimit = 300;
            slice->discardTime = MilliSeconds(4);
            m_controller->AddSlice(slice);
        }
        m_a = &m_cell->AddUe("a");
        m_b = &m_cell->AddUe("b");
        m_a->bytesPerRb = [](Direction) { return 50; };
        m_a->reportedBytes = [] { return 0; };
        m_a->dropped = [this](Ptr<const Packet>) { ++m_dropped; };
        m_queue = m_a->queues.emplace_back(
            std::make_shared<HostedQueue>(*m_cell, *m_a, DOWNLINK, OVERHEAD));

        Allocation allocation;
        allocation.SetRb(0, 4);
        allocation.SetRb(1, 10);
        allocation[0][PROCESSING] = processing;
        const CellState& state = m_controller->Prepare();
        m_controller->BeginFrame(allocation);
        m_state = state;
    }

    void TearDown() override
    {
        Simulator::Destroy();
    }

    static void Wait(int milliseconds)
    {
        Simulator::Stop(MilliSeconds(milliseconds));
        Simulator::Run();
    }

    /// Offers RBs to each contender in turn. \return how many each took
    std::vector<uint32_t> Schedule(Contenders contenders, uint32_t symbols = SYMBOLS)
    {
        m_cell->Divide(symbols, contenders);
        std::vector<uint32_t> rbs;
        for (auto& contender : contenders)
        {
            for (m_cell->Allow(symbols, contenders);
                 contender.allowed && contender.taken < contender.need * symbols;
                 m_cell->Allow(symbols, contenders))
            {
                contender.taken += symbols;
            }
            rbs.push_back(contender.taken / symbols);
        }
        for (std::size_t i = 0; i < rbs.size(); ++i)
        {
            if (contenders[i].ue)
            {
                m_cell->Book(*contenders[i].ue, {rbs[i], symbols, TOP_MCS, 0, 1, 0});
            }
        }
        return rbs;
    }

    static HostedCell::Contender Needs(HostedUe* ue, uint32_t rbs)
    {
        return {ue, false, TOP_MCS, rbs};
    }

    /// Pushes packets of 100 bytes, with keys from 0.
    void Push(int count)
    {
        while (count-- > 0)
        {
            m_queue->Push(Create<Packet>(100 + OVERHEAD), m_keys++);
        }
    }

    const PacketTotals& Totals() const
    {
        return *m_cell->GetTotals(0, DOWNLINK);
    }

    Ptr<HostedCell> m_cell{CreateObject<HostedCell>()};
    Ptr<Controller> m_controller{CreateObject<Controller>()};
    CellState m_state; //!< of the frame that has begun
    HostedUe* m_a{};
    HostedUe* m_b{};
    std::shared_ptr<HostedQueue> m_queue;
    uint32_t m_keys{0};
    uint32_t m_dropped{0};
};

TEST_F(Hosted, RefusesControlsThatOnlyTheHostCouldFollow)
{
    Begin();
    CellState state = m_state;
    auto control = std::make_shared<SliceControl>();
    state.slices[1].control = control;
    control->priority = 1;
    m_cell->Reallocate(state);
    control->maxMcs[UPLINK] = 10;
    EXPECT_THAT([&] { m_cell->Reallocate(state); }, FailsWith("set for slice 'b'"));
}

TEST_F(Hosted, ALateQuotaHoldsFromTheNextSlot)
{
    Begin();
    CellState state = m_state;
    state.slices[0].quota.amount[DOWNLINK_RB] = 7;
    m_cell->Reallocate(state);
    m_cell->BeginSlot(DOWNLINK);
    EXPECT_EQ(Schedule({Needs(m_a, 20)}).front(), 7U);
}

TEST_F(Hosted, DescribesAUesQueue)
{
    Begin();
    Push(2);
    Wait(3);
    m_queue->Release(40 + OVERHEAD);
    m_queue->Send(40 + OVERHEAD, 0);
    CellState state = m_state;
    m_cell->DescribeUes(state, true);
    const auto& link = state.slices[0].ues.at(0).link[DOWNLINK];
    EXPECT_EQ(link.backlogBytes, 160);
    EXPECT_DOUBLE_EQ(link.headOfLineDelay, 0.003);
}

TEST_F(Hosted, AUeInNoSliceGetsWhatNoSliceIsGranted)
{
    Begin();
    m_cell->BeginSlot(DOWNLINK);
    EXPECT_THAT(Schedule({Needs(nullptr, 20), Needs(m_a, 20), Needs(m_b, 7)}),
                ElementsAre(9, 4, 7));
}

TEST_F(Hosted, LendsWhatASliceDoesNotNeed)
{
    Begin("Lending");
    m_cell->BeginSlot(DOWNLINK);
    EXPECT_THAT(Schedule({Needs(nullptr, 20), Needs(m_a, 20), Needs(m_b, 7)}),
                ElementsAre(0, 13, 7));
}

TEST_F(Hosted, SignallingIsNeverHeldBack)
{
    Begin("Lending");
    m_cell->BeginSlot(UPLINK);
    EXPECT_EQ(Schedule({{nullptr, true, 0, 2}, Needs(m_a, 20)}).front(), 2U);
}

TEST_F(Hosted, ARepeatIsChargedToItsSlice)
{
    Begin();
    m_cell->BeginSlot(DOWNLINK);
    m_cell->SetSymbols(SYMBOLS);
    m_cell->Book(*m_a, {6, SYMBOLS / 2, TOP_MCS, 0, 2, 0});
    // That was 3 of slice a's 4 RBs. The last one is 2 RBs in the half of the slot that is left.
    EXPECT_THAT(Schedule({Needs(m_a, 20), Needs(m_b, 20)}, SYMBOLS / 2), ElementsAre(2, 10));
    Wait(10);
    const auto& slices = m_controller->EndFrame().slices;
    // One of the frame's ten slots was run.
    EXPECT_EQ(slices[0].report.link[DOWNLINK].usedRb, 0.4);
    EXPECT_EQ(slices[1].report.link[DOWNLINK].usedRb, 0.5);
}

TEST_F(Hosted, BothDirectionsShareOneSlotsProcessing)
{
    // The pool does 40 RBs a slot, so this share does 6.
    Begin("Isolation", 0.15);
    for (int slot = 0; slot < 3; ++slot, Wait(1))
    {
        m_cell->BeginSlot(UPLINK);
        EXPECT_THAT(Schedule({Needs(m_a, 20)}), ElementsAre(4));
        m_cell->BeginSlot(DOWNLINK);
        EXPECT_THAT(Schedule({Needs(m_a, 20)}), ElementsAre(2));
    }
}

TEST_F(Hosted, ProcessingDelaysADelivery)
{
    Begin("Isolation", 0.2);
    Push(1);
    m_cell->BeginSlot(DOWNLINK);
    Schedule({Needs(m_a, 2)});
    m_queue->Release(102);
    m_queue->Send(102, 0);
    // 2 of the 8 RBs that the share does in a slot of 1 ms.
    EXPECT_NEAR(m_queue->Receive(0).value(), 250000, 1);
}

TEST_F(Hosted, PacketsLeaveOnlyAsTheyAreNeeded)
{
    Begin();
    Push(4);
    EXPECT_EQ(m_dropped, 1U);
    EXPECT_EQ(m_queue->Release(110).size(), 2U);
    m_queue->Send(110, 0);
    EXPECT_EQ(m_queue->Release(50).size(), 0U);
    EXPECT_EQ(m_queue->GetBacklog().bytes, 3 * 102 - 110U);

    Wait(3);
    EXPECT_EQ(m_queue->Receive(0), 0);
    Wait(7);
    const auto& link = m_controller->EndFrame().slices[0].report.link[DOWNLINK];
    EXPECT_EQ(link.servedBytes, 106U);
    EXPECT_EQ(link.backlogBytes, 94);
    EXPECT_EQ(link.demandRb, 400.0 / 50 / 10);
    EXPECT_NEAR(Totals().delays.GetPercentile(50), 3e-3, 2e-5);
    EXPECT_EQ(Totals().droppedBy[QUEUE_FULL], 1U);
    // The second packet is half sent, so only the third has expired.
    EXPECT_EQ(Totals().droppedBy[EXPIRED], 1U);
    EXPECT_EQ(m_dropped, 2U);
}

TEST_F(Hosted, APacketThatIsOvertakenWasLost)
{
    Begin();
    Push(3);
    m_queue->Release(306);
    m_queue->Send(306, 0);
    EXPECT_TRUE(m_queue->Receive(2));
    Wait(10);
    m_controller->EndFrame();
    EXPECT_EQ(Totals().droppedBy[BLOCK_ERROR], 2U);
    EXPECT_EQ(Totals().underWay, 0U);
}

TEST_F(Hosted, WhatAUeLeftBehindIsNeverDelivered)
{
    Begin();
    Push(3);
    m_queue->Release(150);
    m_queue->Send(150, 0);
    HostedCell::SetPresent(*m_a, false);
    EXPECT_EQ(m_dropped, 3U);

    HostedCell::SetPresent(*m_a, true);
    Push(1);
    m_queue->Release(156);
    m_queue->Send(156, 0);
    EXPECT_FALSE(m_queue->Receive(0));
    EXPECT_FALSE(m_queue->Receive(1));
    EXPECT_TRUE(m_queue->Receive(3));
    Wait(10);
    EXPECT_EQ(m_controller->EndFrame().slices[0].report.link[DOWNLINK].backlogBytes, 0);
    EXPECT_EQ(Totals().droppedBy[DEPARTED], 3U);
    EXPECT_EQ(Totals().delivered, 1U);
}

} // namespace

} // namespace ns3::slicing
