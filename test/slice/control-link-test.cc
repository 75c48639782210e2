// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-frame-cell.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

namespace
{

using testing::ElementsAre;
using testing::Pair;

/// Asks for 10 RBs more than the number of the frame that it is shown.
struct Counter : Agent
{
    Allocation Decide(const CellState& state) override
    {
        decided.push_back(state.frame);
        Allocation allocation;
        for (const auto& s : state.slices)
        {
            allocation.SetRb(s.id, 10.0 + static_cast<double>(state.frame));
            allocation.Control(s.id).priority = 1;
        }
        for (const auto& s : state.asking)
        {
            allocation.Admit(s.id, s.slice->name != "unwanted");
        }
        return allocation;
    }

    void Observe(const CellState& state) override
    {
        observed.emplace_back(state.frame, state.TotalReward());
    }

    std::vector<uint64_t> decided;
    std::vector<std::pair<uint64_t, double>> observed;
};

/// Takes quotas in mid-frame, and keeps the time in milliseconds and the first slice's RBs.
struct ListeningCell : FrameCell
{
    Capacity Configure() override
    {
        Capacity capacity = FrameCell::Configure();
        capacity.hasPackets = true;
        return capacity;
    }

    void BeginFrame(const CellState& state) override
    {
        Reallocate(state);
    }

    void Reallocate(const CellState& state) override
    {
        quotas.emplace_back(Simulator::Now().GetMilliSeconds(), state.slices[0].quota.Rb(DOWNLINK));
    }

    std::vector<std::pair<int64_t, uint32_t>> quotas;
};

class Ric : public testing::Test
{
  protected:
    ~Ric() override
    {
        Simulator::Destroy();
    }

    void Build(const std::vector<Given>& settings, Ptr<Cell> cell = CreateObject<FrameCell>())
    {
        m_controller = Make<Controller>("Controller", settings);
        cell->SetAttribute("ResourceBlocks", UintegerValue(60));
        m_controller->SetCell(cell);
        m_controller->SetAgent(m_agent);
    }

    void Add(const std::string& name, std::vector<Given> settings = {})
    {
        settings.insert(settings.begin(), {{"Name", name}, {"Demand", Constant(14)}});
        m_controller->AddSlice(Make<Slice>("Slice", settings));
    }

    /// \return a slice's RBs in each frame; 0 where it is absent
    std::vector<uint32_t> Run(int frames, SliceId id = 0)
    {
        std::vector<uint32_t> rbs(frames);
        for (auto& held : rbs)
        {
            m_controller->BeginFrame();
            Simulator::Stop(MilliSeconds(10));
            Simulator::Run();
            for (const auto& s : m_controller->EndFrame().slices)
            {
                held += s.id == id ? s.quota.Rb(DOWNLINK) : 0;
            }
        }
        return rbs;
    }

    Ptr<Counter> m_agent = CreateObject<Counter>();
    Ptr<Controller> m_controller;
};

TEST_F(Ric, AnActionTakesEffectAfterItsDelayAndWeightsSplitTheCellUntilThen)
{
    Build({{"ActionDelay", "20ms"}});
    Add("a", {{"Weight", "2"}});
    Add("b");
    EXPECT_THAT(Run(5), ElementsAre(40, 40, 10, 11, 12));
    EXPECT_THAT(m_agent->decided, ElementsAre(0, 1, 2, 3, 4));
}

TEST_F(Ric, TheAgentSeesEachFrameOnceAndLate)
{
    Build({{"ReportDelay", "20ms"}});
    Add("a");
    EXPECT_THAT(Run(5), ElementsAre(10, 10, 10, 11, 12));
    EXPECT_THAT(m_agent->decided, ElementsAre(0, 1, 2));
    ASSERT_EQ(m_agent->observed.size(), 3);
    EXPECT_EQ(m_agent->observed.back().first, 2);
}

TEST_F(Ric, DelaysAddUpToATimeWithinAFrame)
{
    const auto cell = CreateObject<ListeningCell>();
    Build({{"ReportDelay", "6ms"}, {"ActionDelay", "7ms"}}, cell);
    Add("a");
    Run(3);
    EXPECT_THAT(cell->quotas,
                ElementsAre(Pair(0, 60), Pair(10, 60), Pair(13, 10), Pair(20, 10), Pair(23, 11)));
}

TEST_F(Ric, TheFrameModelTakesOnlyWholeFrames)
{
    Build({{"ActionDelay", "5ms"}});
    Add("a");
    EXPECT_THROW(m_controller->Validate(), Error);
}

TEST_F(Ric, ALateActionForASliceThatHasLeftDoesNoHarm)
{
    Build({{"ReportDelay", "10ms"}, {"ActionDelay", "10ms"}});
    Add("stays");
    Add("leaves", {{"Stop", "20ms"}});
    Add("comes", {{"Start", "20ms"}, {"MinRb", "3"}});
    EXPECT_THAT(Run(6, 2), ElementsAre(0, 0, 3, 3, 12, 13));
}

TEST_F(Ric, TheAgentAdmitsOrRefusesTheSlicesThatAsk)
{
    Build({{"AgentAdmits", "true"}});
    Add("first");
    Add("wanted", {{"Start", "10ms"}});
    Add("unwanted", {{"Start", "10ms"}});
    EXPECT_THAT(Run(4, 1), ElementsAre(0, 0, 12, 13));
    EXPECT_FALSE(m_controller->IsActive(2));
    EXPECT_EQ(m_controller->GetRefusals(2), 1);
}

TEST_F(Ric, ASliceWaitsForItsAnswerToComeBack)
{
    Build({{"AgentAdmits", "true"}, {"ReportDelay", "10ms"}, {"ActionDelay", "10ms"}});
    Add("first");
    Add("wanted", {{"Start", "10ms"}});
    Add("unwanted", {{"Start", "10ms"}});
    // It asks in frame 1, is seen in frame 2, and the answer is there in frame 3.
    EXPECT_THAT(Run(7, 1), ElementsAre(0, 0, 0, 0, 1, 1, 14));
    EXPECT_EQ(m_controller->GetRefusals(2), 1);
}

TEST_F(Ric, TheAgentLearnsFromARewardThatTheCallerSets)
{
    Build({});
    Add("a");
    m_controller->BeginFrame(m_controller->Decide());
    EXPECT_EQ(m_controller->Measure().slices[0].report.link[DOWNLINK].usedRb, 10);
    m_controller->SetReward(0, {42});
    m_controller->EndFrame();
    EXPECT_THAT(m_agent->observed, ElementsAre(Pair(0, 42)));
}

} // namespace

} // namespace ns3::slicing
