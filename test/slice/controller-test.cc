// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "traffic-fixture.h"

#include "ns3/simulator.h"
#include "ns3/slicing-controller.h"
#include "ns3/slicing-frame-cell.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

using testing::DoubleEq;
using testing::ElementsAre;

/// Asks the same for every slice, and keeps what it was shown.
struct Witness : Agent
{
    Allocation Decide(const CellState& state) override
    {
        log.emplace_back("decide");
        decided.push_back(state);
        Allocation allocation;
        for (const auto& s : state.slices)
        {
            allocation[s.id] = request;
        }
        return allocation;
    }

    void Observe(const CellState& state) override
    {
        log.emplace_back("observe");
        observed.push_back(state);
    }

    Request request{10};
    std::vector<std::string> log;
    std::vector<CellState> decided;
    std::vector<CellState> observed;
};

struct OneAtATime : AdmissionControl
{
    bool Admit(const Slice& /* candidate */, const CellState& state) override
    {
        return state.slices.empty();
    }
};

class Control : public testing::Test
{
  protected:
    Control()
    {
        m_controller->SetCell(Make<Cell>("FrameCell", {{"ResourceBlocks", "40"}}));
        m_controller->SetAgent(m_agent);
    }

    ~Control() override
    {
        Simulator::Destroy();
    }

    SliceId Add(const std::string& name, std::vector<Given> settings = {})
    {
        settings.insert(settings.begin(),
                        {{"Name", name}, {"MinRb", "8"}, {"Demand", Constant(14)}});
        return m_controller->AddSlice(Make<Slice>("Slice", settings));
    }

    void Run(int frames)
    {
        m_controller->Start();
        Simulator::Stop(MilliSeconds(10 * frames));
        Simulator::Run();
        m_controller->Flush();
    }

    const CellState& Step()
    {
        m_controller->BeginFrame();
        return m_controller->EndFrame();
    }

    /// Adds a trace source's name to the agent's log whenever it fires.
    template <typename... Arguments>
    void Log(const std::string& trace)
    {
        void (*note)(Witness*, std::string, Arguments...) =
            [](Witness* agent, std::string name, Arguments...) { agent->log.push_back(name); };
        ASSERT_TRUE(m_controller->TraceConnectWithoutContext(
            trace,
            MakeBoundCallback(note, PeekPointer(m_agent), trace)));
    }

    /// \return the names of the slices in each frame that was observed
    std::vector<std::string> Presence() const
    {
        std::vector<std::string> frames;
        for (const auto& state : m_agent->observed)
        {
            frames.emplace_back();
            for (const auto& s : state.slices)
            {
                frames.back() += s.slice->name;
            }
        }
        return frames;
    }

    Ptr<Witness> m_agent = CreateObject<Witness>();
    Ptr<Controller> m_controller = CreateObject<Controller>();
    TextFile m_demands{"10\n20\n30\n6\n"};
    Ptr<Law> m_trace = MakeLaw("Trace", {{"File", m_demands.path}});
};

TEST_F(Control, AFrameGoesInTheOrderOfTheContract)
{
    Log<SliceId, Ptr<const Slice>>("SliceAdmitted");
    for (const char* trace : {"Allocation", "Report", "Reward"})
    {
        Log<const CellState&, const SliceState&>(trace);
    }
    Log<const CellState&>("Frame");
    Add("a");
    Run(1);
    EXPECT_THAT(m_agent->log,
                ElementsAre("SliceAdmitted",
                            "decide",
                            "Allocation",
                            "Report",
                            "Reward",
                            "Frame",
                            "observe"));
}

TEST_F(Control, TheAgentSeesOnlyEarlierDemandAndTheEstimateOfEquation65)
{
    Add("a", {{"Demand", m_trace}});
    Run(5);
    std::vector<double> seen;
    std::vector<double> estimates;
    for (const auto& state : NonEmpty(m_agent->decided))
    {
        EXPECT_EQ(state.frame, seen.size());
        EXPECT_EQ(state.frameStart, MilliSeconds(10 * state.frame));
        seen.push_back(state.slices[0].report.link[DOWNLINK].demandRb);
        estimates.push_back(state.slices[0].report.link[DOWNLINK].estimatedRb);
    }
    EXPECT_THAT(seen, ElementsAre(0, 10, 20, 30, 6));
    EXPECT_THAT(estimates,
                ElementsAre(8, 10, DoubleEq(18 + 1), DoubleEq(27 + 1.5), DoubleEq(5.4 + 2)));
    ASSERT_EQ(m_agent->observed.size(), 5U);
    EXPECT_NEAR(m_agent->observed[0].TotalReward(), 0.1, 1e-12);
}

TEST_F(Control, WhatWasAskedIsKeptBesideWhatWasApplied)
{
    Add("a");
    m_agent->request = {100, std::nullopt, 0.5};
    EXPECT_EQ(Step().slices[0].asked[DOWNLINK_RB], 100);
    EXPECT_EQ(Step().slices[0].quota.Rb(DOWNLINK), 40U);
    EXPECT_EQ(Step().slices[0].quota.amount[PROCESSING], 0.5);
    m_controller->SetAttribute("TieProcessing", StringValue("true"));
    EXPECT_EQ(Step().slices[0].quota.amount[PROCESSING], 1);
}

TEST_F(Control, AnAnswerThatIsNotANumberNamesTheAgent)
{
    Add("video");
    for (double answer : {std::nan(""), HUGE_VAL})
    {
        m_agent->request = {answer};
        EXPECT_THAT([&] { Step(); },
                    testing::AllOf(FailsWith("Witness"), FailsWith("slice 'video'")));
    }
}

TEST_F(Control, ACallerMayDriveItAndTryAgain)
{
    Add("a");
    Allocation wrong;
    wrong.SetRb(3, 1);
    EXPECT_THAT([&] { m_controller->BeginFrame(wrong); },
                FailsWith("slice id 3, which is not active"));
    EXPECT_THAT([&] { m_controller->EndFrame(); }, FailsWith("no frame to end"));
    m_controller->BeginFrame(Allocation());
    EXPECT_THAT([&] { m_controller->BeginFrame(); }, FailsWith("has begun already"));
    EXPECT_EQ(m_controller->EndFrame().slices[0].quota.Rb(DOWNLINK), 8U);
    EXPECT_THAT(m_agent->log, testing::IsEmpty());
}

TEST_F(Control, ValidatingInMidFrameLeavesTheFrameAlone)
{
    Add("a");
    Simulator::Schedule(MilliSeconds(15), &Controller::Validate, m_controller);
    Run(3);
    ASSERT_EQ(m_agent->observed.size(), 3U);
    EXPECT_EQ(m_agent->observed[1].frameStart, MilliSeconds(10));
}

TEST_F(Control, SlicesComeAndGoBetweenFramesAndADepartureMakesRoom)
{
    Add("a", {{"Start", "25ms"}, {"MinRb", "30"}});
    Add("b");
    Add("c", {{"Start", "10ms"}, {"Stop", "30ms"}, {"MinRb", "30"}});
    Run(5);
    EXPECT_THAT(Presence(), ElementsAre("b", "bc", "bc", "ab", "ab"));
    EXPECT_EQ(m_agent->decided[3].slices[0].age, 0U);
    EXPECT_EQ(m_agent->decided[3].slices[1].age, 3U);
}

TEST_F(Control, ARefusedSliceStaysAwayUntilItAsksAgain)
{
    Log<SliceId, Ptr<const Slice>>("SliceRefused");
    Log<SliceId, Ptr<const Slice>>("SliceLeft");
    const SliceId a = Add("a", {{"MinRb", "32"}});
    const SliceId b = Add("b", {{"MinRb", "9"}});
    Add("c");
    Step();
    m_controller->Leave(a);
    Step();
    m_controller->Arrive(b);
    Step();
    EXPECT_THAT(Presence(), ElementsAre("ac", "c", "bc"));
    EXPECT_EQ(m_controller->GetRefusals(b), 1U);
    EXPECT_THAT(m_agent->log, testing::IsSupersetOf({"SliceRefused", "SliceLeft"}));
}

TEST_F(Control, AdmissionCanBeStricter)
{
    m_controller->SetAttribute("Admission", PointerValue(CreateObject<OneAtATime>()));
    Add("a");
    const SliceId b = Add("b");
    EXPECT_EQ(Step().slices.size(), 1U);
    EXPECT_FALSE(m_controller->IsActive(b));
}

TEST_F(Control, ASliceThatReturnsStartsAfreshAtThePresentDemand)
{
    const SliceId a = Add("a", {{"Demand", m_trace}});
    Step();
    m_controller->Leave(a);
    EXPECT_TRUE(Step().slices.empty());
    m_controller->Arrive(a);
    EXPECT_EQ(Step().slices[0].report.link[DOWNLINK].estimatedRb, 30);
    EXPECT_EQ(m_agent->decided.size(), 2U) << "an empty cell needs no decision";
}

TEST_F(Control, BadSlicesAreRefused)
{
    Add("a");
    EXPECT_THAT([&] { Add("a"); }, FailsWith("two slices are named 'a'"));
    EXPECT_THAT([&] { Add("b", {{"Start", "2s"}, {"Stop", "1s"}}); }, FailsWith("not after Start"));
    EXPECT_THAT([&] { Add("b", {{"Demand", Constant(-1)}}); }, FailsWith("negative"));
    EXPECT_THAT(
        [&] {
            Add("b", {{"MinRatio", "50"}, {"MaxRatio", "40"}});
        },
        FailsWith("must nest"));
    EXPECT_EQ(m_controller->GetNSlices(), 1U);
}

TEST_F(Control, IsFreedWithItsSimulation)
{
    Add("a");
    Run(2);
    m_controller = nullptr;
    Simulator::Destroy();
    EXPECT_EQ(m_agent->GetReferenceCount(), 1U);
}

TEST_F(Control, StopsWhenDisposedOf)
{
    Add("a");
    Simulator::Schedule(MilliSeconds(25), &Controller::Dispose, m_controller);
    m_controller->Start();
    Simulator::Run();
    EXPECT_EQ(m_agent->observed.size(), 2U);
}

} // namespace

} // namespace ns3::slicing
