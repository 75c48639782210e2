// SPDX-License-Identifier: GPL-2.0-only

#include "agent-fixture.h"
#include "scenario-fixture.h"

#include "ns3/pointer.h"
#include "ns3/slicing-feasibility.h"
#include "ns3/slicing-sla-reward.h"

namespace ns3::slicing
{

namespace
{

using testing::Each;
using testing::ElementsAre;

/// Pays for service with diminishing returns, twice as much to slice b, and charges for RBs.
class LogReward : public RewardFunction
{
    Reward Evaluate(const Slice& slice,
                    const Capacity& /* capacity */,
                    const Quota& quota,
                    const SliceReport& report) const override
    {
        return {(slice.name == "b" ? 2 : 1) * std::log1p(report.link[DOWNLINK].usedRb) -
                0.05 * quota.amount[DOWNLINK_RB]};
    }
};

/// The SLA reward with a constant for each slice, or as one sum that the slices share equally.
class RestatedReward : public SlaReward
{
  public:
    RestatedReward(double constant, bool summed)
        : m_constant(constant),
          m_summed(summed)
    {
    }

  private:
    void EvaluateCell(CellState& state) override
    {
        SlaReward::EvaluateCell(state);
        const double mean = state.TotalReward() / static_cast<double>(state.slices.size());
        for (auto& s : state.slices)
        {
            s.reward = {m_constant + (m_summed ? mean : s.reward.Total())};
        }
    }

    double m_constant;
    bool m_summed;
};

/// Hides from an agent all that a learner must not know.
class Blindfold : public Agent
{
  public:
    Allocation Decide(const CellState& state) override
    {
        return m_agent->Decide(Hide(state));
    }

    void Observe(const CellState& state) override
    {
        m_agent->Observe(Hide(state));
    }

  private:
    static CellState Hide(CellState state)
    {
        state.rewardFunction = nullptr;
        for (auto& s : state.slices)
        {
            auto slice = CopyObject(s.slice);
            slice->demand = nullptr;
            s.slice = slice;
        }
        return state;
    }

    Ptr<Agent> m_agent{MakeAgent("Factored")};
};

/// Means over the slices' frames.
struct Result
{
    double reward{0}; //!< of a frame, summed over slices
    std::map<SliceId, double> missed;
    std::map<SliceId, PerResource<double>> quota;
    std::vector<PerResource<double>> quotas;
};

Result
Play(const Scenario& scenario, Ptr<Agent> agent, uint64_t frames, uint64_t skipped = 0)
{
    Simulation simulation(scenario, {agent});
    Result result;
    const auto counted = static_cast<double>(frames - skipped);
    while (simulation.GetFrames() < frames)
    {
        const double reward = simulation.Step();
        if (simulation.GetFrames() <= skipped)
        {
            continue;
        }
        result.reward += reward / counted;
        for (const auto& s : simulation.GetState().slices)
        {
            result.missed[s.id] += s.report.SlaViolated() / counted;
            result.quotas.push_back(s.quota.amount);
            for (auto resource : RESOURCES)
            {
                result.quota[s.id][resource] += s.quota.amount[resource] / counted;
            }
        }
    }
    return result;
}

auto
Meets(double missedAtMost)
{
    return Each(testing::Pair(testing::_, testing::Le(missedAtMost)));
}

/// Two slices with constant demands under the SLA reward.
Scenario
TwoSlices(int first, int second, Texts overrides = {})
{
    overrides.push_back("Slice.a.Demand.Value=" + std::to_string(first));
    overrides.push_back("Slice.b.Demand.Value=" + std::to_string(second));
    return FromText(R"(
[Cell]
ResourceBlocks = 40
[Controller]
Reward = { Type = "Sla" }
[[Slice]]
Name = "a"
Demand = { Type = "Constant", Value = 1 }
[[Slice]]
Name = "b"
Demand = { Type = "Constant", Value = 1 }
)",
                    overrides);
}

TEST(Factored, IsTheDefault)
{
    EXPECT_EQ(LoadScenario("default", {}).agentName, "factored");
}

TEST(Factored, ComesCloseToTheOptimumOfTheThesis)
{
    for (int test : {1, 2})
    {
        const double best = FrameRun(MakeAgent("Optimal"), ThesisLaws(test)).MeanReward(5000);
        EXPECT_GT(FrameRun(MakeAgent("Factored"), ThesisLaws(test)).MeanReward(5000), best - 0.003);
    }
}

TEST(Factored, NeedsNeitherTheLawsNorTheFormula)
{
    EXPECT_EQ(FrameRun(CreateObject<Blindfold>(), ThesisLaws(2)).Steps(300),
              FrameRun(MakeAgent("Factored"), ThesisLaws(2)).Steps(300));
}

TEST(Factored, LearnsARewardOfTheUsersOwn)
{
    auto earn = [](const char* kind) {
        auto law = [] { return Make<Law>("PoissonLaw", {{"Mean", "20"}}); };
        FrameRun run(MakeAgent(kind), {law(), law()}, 30, 1);
        run.controller->SetAttribute("Reward", PointerValue(CreateObject<LogReward>()));
        run.Steps(2000);
        return run.MeanReward(1000);
    };
    const double best = earn("Optimal");
    EXPECT_LT(best - earn("Factored"), (best - earn("Proportional")) / 4);
}

TEST(Factored, ReservesWhatIsNeededAndNoMore)
{
    auto result = Play(TwoSlices(5, 12), MakeAgent("Factored"), 600, 200);
    EXPECT_THAT(result.missed, Meets(0));
    EXPECT_NEAR(result.quota[0][DOWNLINK_RB], 5.5, 0.6);
    EXPECT_NEAR(result.quota[1][DOWNLINK_RB], 12.5, 0.6);
    EXPECT_EQ(result.quotas.back()[UPLINK_RB], 1);
}

TEST(Factored, FindsThePricesBehindAConstantAndInASum)
{
    for (const auto& [constant, summed] : {std::pair{100.0, false}, {-100.0, false}, {0.0, true}})
    {
        Simulation simulation(TwoSlices(5, 12), {MakeAgent("Factored")});
        simulation.GetControllers().front()->SetAttribute(
            "Reward",
            PointerValue(CreateObject<RestatedReward>(constant, summed)));
        double reward = 0;
        while (simulation.GetFrames() < 600)
        {
            const double earned = simulation.Step() - 2 * constant;
            reward += simulation.GetFrames() > 300 ? earned / 300 : 0;
        }
        // The 17 RBs that are needed cost 0.25, and the whole cell 0.85.
        EXPECT_GT(reward, -0.33) << constant << ' ' << summed;
    }
}

TEST(Factored, HandsOutRbsThatCostNothing)
{
    auto result = Play(TwoSlices(5, 12, {"Controller.Reward={Type='Sigmoid'}"}),
                       MakeAgent("Factored"),
                       300,
                       200);
    EXPECT_NEAR(result.quota[0][DOWNLINK_RB] + result.quota[1][DOWNLINK_RB], 40, 1e-9);
}

TEST(Factored, ReservesNothingThatItCanBorrow)
{
    auto result = Play(TwoSlices(5, 12, {"Cell.Sharing=Lending"}), MakeAgent("Factored"), 600, 200);
    EXPECT_THAT(result.missed, Meets(0));
    EXPECT_LT(result.quota[1][DOWNLINK_RB], 1.5);
}

TEST(Factored, FindsWhatABoundShorterThanAFrameTakes)
{
    // 3.5 of the 5 ms are left for sending, so a frame's 6 RBs need about 17.
    auto result =
        Play(TwoSlices(6, 2, {"Slice.a.DelayBound=5ms"}), MakeAgent("Factored"), 1500, 500);
    EXPECT_THAT(result.missed, Meets(0));
    EXPECT_LT(result.quota[0][DOWNLINK_RB], 24);
}

TEST(Factored, GivesUpTheCheaperSliceInOverload)
{
    auto result =
        Play(TwoSlices(25, 25, {"Slice.*.DiscardTime=300ms", "Slice.a.DelayPenaltyPrice=5"}),
             MakeAgent("Factored"),
             1500,
             1000);
    EXPECT_EQ(result.missed[0], 0);
    EXPECT_LT(result.quota[1][DOWNLINK_RB], 2);
}

TEST(Factored, ClearsTheBacklogThatAnOverloadLeaves)
{
    auto result = Play(TwoSlices(25, 25, {"Slice.b.Stop=3s"}), MakeAgent("Factored"), 1000, 700);
    EXPECT_THAT(result.missed, Meets(0));
}

TEST(Factored, ServesAnUplinkThatWakesLate)
{
    auto result = Play(
        TwoSlices(
            5,
            5,
            {"Slice.b.Ues=[{}, {Start='1s', Traffic={Direction='Uplink', DataRate='8Mbps'}}]"}),
        MakeAgent("Factored"),
        500,
        150);
    EXPECT_THAT(result.missed, Meets(0));
    EXPECT_GT(result.quota[1][UPLINK_RB], 5);
}

TEST(Factored, SetsTheSharesThatBind)
{
    // Processing carries 24 RBs, and the backhaul 24 RBs of 1.44 Mbit/s each.
    for (const auto& [resource, limit] : {std::pair{PROCESSING, "Cell.ProcessingCapacity=0.3"},
                                          {BACKHAUL, "Cell.BackhaulRate=34.6Mbps"}})
    {
        auto result = Play(TwoSlices(4, 16, {limit}), MakeAgent("Factored"), 600, 200);
        EXPECT_THAT(result.missed, Meets(0)) << limit;
        EXPECT_NEAR(result.quota[1][resource], 16.5 / 24, 0.05) << limit;
    }
    // A frame's demands are 7 and 29 kB, and arrive at once.
    auto result =
        Play(TwoSlices(4, 16, {"Cell.BufferSize=55000"}), MakeAgent("Factored"), 600, 200);
    EXPECT_THAT(result.missed, Meets(0));
    EXPECT_GT(result.quota[1][BUFFER], 29.0 / 55);
}

TEST(Factored, KnowsThatPacketsComeAllThroughAFrame)
{
    // The control slice needs 20 RBs. All of a frame's packets within its bound would take 67.
    const auto scenario = FromText(R"(
[Cell]
BlockHeader = 20
[[Slice]]
Name = "control"
Service = "URLLC"
DelayBound = "3ms"
Ues = { Count = 40 }
Traffic = { Interval = "1ms", PacketSize = 32 }
[[Slice]]
Name = "video"
Traffic = { DataRate = "25Mbps" }
)");
    auto result = Play(scenario, MakeAgent("Factored"), 400, 200);
    EXPECT_EQ(result.missed[1], 0);
    EXPECT_LT(result.quota[0][DOWNLINK_RB], 34);
}

TEST(Factored, IsLevelWithTheRulesUnderFadingDelayAndScarceProcessing)
{
    const std::string slices = R"(
[[Slice]]
Name = "video"
Ues = { Count = 2, Radius = 300, Speed = 3 }
Traffic = { DataRate = "4Mbps", Arrivals = "Poisson" }
[[Slice]]
Name = "control"
Service = "URLLC"
Ues = { Count = 2, Radius = 300, Speed = 3 }
Traffic = { DataRate = "500kbps", Arrivals = "Poisson", PacketSize = 200 }
)";
    const Texts faded{"Radio.PathLoss=UMa", "Radio.Fading=true", "Controller.Reward={Type='Sla'}"};
    auto with = [](Texts overrides, const std::string& more) {
        overrides.push_back(more);
        return overrides;
    };
    for (const auto& [overrides, frames] : {std::pair{with(faded, "Cell.FrameDuration=250ms"), 200},
                                            {with(faded, "Cell.FrameDuration=1ms"), 10000},
                                            {with(faded, "Controller.ActionDelay=20ms"), 2000},
                                            {{"Cell.ProcessingCapacity=0.15"}, 1000}})
    {
        const auto scenario = FromText(slices, overrides);
        const double own = Play(scenario, MakeAgent("Factored"), frames).reward;
        for (const char* rival : {"Static", "Proportional", "Margin"})
        {
            EXPECT_GT(own, Play(scenario, MakeAgent(rival), frames).reward - 0.02)
                << rival << " with " << overrides.back();
        }
    }
}

TEST(Factored, BuysNoRbsAgainstLossesThatTheyCannotCure)
{
    // Each block that fails is lost, so the slice misses its SLA with any quota.
    auto result = Play(
        TwoSlices(5, 5, {"Cell.Bler=0.1", "Cell.HarqAttempts=1", "Slice.a.RlcMode=Unacknowledged"}),
        MakeAgent("Factored"),
        3000,
        1000);
    EXPECT_GT(result.missed[0], 0.999);
    EXPECT_LT(result.quota[0][DOWNLINK_RB], 10);
}

TEST(Factored, GainsFromPretrainingInRandomCells)
{
    double lead = 0;
    for (int cell = 201; cell <= 203; ++cell)
    {
        const auto scenario = LoadScenario("random-" + std::to_string(cell));
        lead += Play(scenario, MakeAgent("Factored"), 200).reward -
                Play(scenario, MakeAgent("Factored", {{"Pretrained", "false"}}), 200).reward;
    }
    EXPECT_GT(lead, 0.3);
}

TEST(Factored, ServesANewSliceFromItsFirstFrames)
{
    auto result = Play(TwoSlices(5, 12, {"Slice.b.Start=3s", "Slice.b.DelayBound=20ms"}),
                       MakeAgent("Factored"),
                       450);
    EXPECT_THAT(result.missed, Meets(0));
}

TEST(Factored, WorksFrozenOnAWiderCellWithMoreSlices)
{
    auto agent = MakeAgent("Factored");
    Play(LoadScenario("sla-bursty", {}), agent, 2000);
    agent->SetAttribute("Learn", StringValue("false"));
    int steps = 0;
    agent->TraceConnectWithoutContext("Loss",
                                      MakeBoundCallback(
                                          +[](int* n, double) { ++*n; },
                                          &steps));

    const auto wide = LoadScenario("sla-wide", {});
    const auto result = Play(wide, agent, 600);
    EXPECT_GT(result.reward, Play(wide, MakeAgent("Proportional"), 600).reward);
    EXPECT_EQ(steps, 0);
    EXPECT_EQ(Play(wide, agent, 600).quotas, result.quotas);
}

TEST(Factored, ServesMoreSlicesThanASlotHasGrants)
{
    // They need 14 of the 25 RBs, and the 8 grants of a slot would carry 8 in quotas of one RB.
    std::string text = "[Cell]\nResourceBlocks = 25\n[Controller]\nReward = 'Sla'\n";
    for (int slice = 0; slice < 48; ++slice)
    {
        text += "[[Slice]]\nName = 's" + std::to_string(slice) + "'\nMinRb = 0\n" +
                "Traffic = { DataRate = '300kbps', Arrivals = 'Poisson', PacketSize = 500 }\n";
    }
    for (const char* setting : {"Controller.ActionDelay=0ms",
                                "Controller.ActionDelay=20ms",
                                "Slice.*.Traffic.Direction=Uplink"})
    {
        const auto result = Play(FromText(text, {setting}), MakeAgent("Factored"), 800, 600);
        EXPECT_THAT(result.missed, Meets(0.05)) << setting;
    }
}

TEST(Factored, GoesOnAlikeOnceLoaded)
{
    // Two cells share the agent, and slices come and go.
    const auto scenario = FromText(BUSY, {"Cell.BufferSize=50000", "Cell.ProcessingCapacity=0.5"});
    const Scratch scratch;
    auto play = [&](bool reload) {
        auto agent = MakeAgent("Factored");
        Simulation simulation(scenario, {agent});
        std::vector<double> rewards;
        for (int frame = 0; frame < 300; ++frame)
        {
            if (reload && frame % 70 == 0)
            {
                agent->Save(scratch.file);
                agent = MakeAgent("Factored", {}, 7);
                agent->Load(scratch.file);
                for (const auto& controller : simulation.GetControllers())
                {
                    controller->SetAgent(agent);
                }
            }
            rewards.push_back(simulation.Step());
        }
        agent->Save(scratch.file);
        std::ifstream saved(scratch.file, std::ios::binary);
        return std::pair{rewards, std::string(std::istreambuf_iterator<char>(saved), {})};
    };
    EXPECT_TRUE(play(true) == play(false));
}

TEST(Factored, TakesOverInMidFrame)
{
    FrameRun run(MakeAgent("Static"), ConstantLaws({10, 25}));
    run.controller->BeginFrame();
    run.controller->SetAgent(MakeAgent("Factored"));
    run.controller->EndFrame();
    EXPECT_THAT(run.Steps(100).back(), ElementsAre(testing::Ge(10), testing::Ge(25)));
}

TEST(Factored, TakesReportsThatCountNoBytes)
{
    // A caller's own cell, with queues: it tells of RBs alone.
    FrameRun run(nullptr, ConstantLaws({5, 12}), 40, 1);
    CellState state = run.controller->Prepare();
    state.capacity.hasPackets = true;
    auto agent = MakeAgent("Factored");
    for (; state.frame < 500; ++state.frame)
    {
        TakeRequests(agent->Decide(state), state);
        MakeFeasible(state.capacity, state.slices);
        for (auto& s : state.slices)
        {
            LinkReport& link = s.report.link[DOWNLINK];
            const double waiting = link.backlogRb + (link.demandRb = s.slice->demand->Draw(0));
            link.usedRb = std::min(waiting, s.quota.amount[DOWNLINK_RB]);
            link.backlogRb = waiting - link.usedRb;
            s.reward = {link.usedRb, 0, 0, 0.5 * s.quota.amount[DOWNLINK_RB]};
            ++s.age;
        }
        agent->Observe(state);
    }
    EXPECT_NEAR(state.slices[0].quota.Rb(DOWNLINK), 5, 1);
    EXPECT_NEAR(state.slices[1].quota.Rb(DOWNLINK), 12, 1);
}

TEST(Factored, CopesWithExtremeCells)
{
    EXPECT_THAT(FrameRun(MakeAgent("Factored"), ConstantLaws({0, 0}), 1, 0).Steps(50).back(),
                testing::SizeIs(2));
    EXPECT_THAT(FrameRun(MakeAgent("Factored"), ConstantLaws({1000000}), 275, 0).Steps(50).back(),
                ElementsAre(275));
    EXPECT_THAT(FrameRun(MakeAgent("Factored"), ConstantLaws({30, 30}), 16).Steps(50).back(),
                ElementsAre(8, 8));
}

TEST(Factored, TracesValuesThatPeakAtTheDemand)
{
    auto agent = MakeAgent("Factored");
    std::vector<double> values;
    auto keep = +[](std::vector<double>* kept,
                    const CellState&,
                    SliceId id,
                    Direction direction,
                    const std::vector<double>& traced) {
        if (id == 1 && direction == DOWNLINK)
        {
            *kept = traced;
        }
    };
    ASSERT_TRUE(agent->TraceConnectWithoutContext("Value", MakeBoundCallback(keep, &values)));
    Play(TwoSlices(5, 12), agent, 300);
    EXPECT_NEAR(std::max_element(values.begin(), values.end()) - values.begin(), 12, 1);
}

TEST(Factored, RefusesBadLayers)
{
    EXPECT_THAT(
        [] {
            Play(TwoSlices(1, 1), MakeAgent("Factored", {{"Layers", "wide"}}), 1);
        },
        FailsWith("Layers"));
}

} // namespace

} // namespace ns3::slicing
