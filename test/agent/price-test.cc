// SPDX-License-Identifier: GPL-2.0-only

// What agents make of prices, ratios and settings.

#include "agent-fixture.h"

#include "ns3/slicing-observation.h"

namespace ns3::slicing
{

namespace
{

TEST(Yardsticks, PlanAnewWhenAPriceChanges)
{
    for (const char* kind : {"Optimal", "Forecast"})
    {
        // Two slices want 30 RBs of 40. The penalties are p s^2, so s is in inverse proportion to
        // p.
        FrameRun run(MakeAgent(kind), ConstantLaws({30, 30}), 40, 1);
        auto reward = Make<RewardFunction>("QuadraticReward", {{"DelayPenalty", "0"}});
        run.controller->SetAttribute("Reward", PointerValue(reward));
        EXPECT_EQ(run.Steps(5).back(), (Rbs{20, 20})) << kind;
        run.slices[0]->rbPenaltyPrice = 3;
        EXPECT_EQ(run.Step(), (Rbs{25, 15})) << kind;
        run.slices[1]->feePrice = 2;
        run.Step();
        reward->SetAttribute("RbPenalty", StringValue("0"));
        EXPECT_EQ(run.Step(), (Rbs{10, 30})) << kind;
    }
}

TEST(Yardsticks, GiveOthersWhatARatioDenies)
{
    for (const char* kind : {"Optimal", "Forecast", "Static", "Proportional"})
    {
        FrameRun run(MakeAgent(kind), ConstantLaws({40, 40}), 40, 1);
        run.slices[0]->maxRatio = 10;
        EXPECT_EQ(run.Steps(5).back(), (Rbs{4, 36})) << kind;
    }
}

TEST(EpsilonGreedyAgent, RefusesAnEpsilonThatWasMeantForRandomActions)
{
    for (const char* start : {"1", "0"})
    {
        FrameRun run(MakeAgent("QLearning", {{"EpsilonStart", start}, {"EpsilonEnd", "0.05"}}),
                     ThesisLaws(1));
        EXPECT_THAT([&] { run.Step(); },
                    testing::ThrowsMessage<Error>(
                        testing::HasSubstr("set EpsilonStart = 0 and EpsilonEnd = 0.95")));
    }
}

TEST(Observation, TakesRawFieldsByName)
{
    FrameRun run(MakeAgent("Static"), ConstantLaws({30, 7}), 40, 1);
    run.Step();
    std::vector<float> values(12, -1);
    EncodeFields(*run.last, 3, FindSliceFields("demand_rb, used_rb,cqi"), values.data());
    EXPECT_THAT(values, testing::ElementsAre(1, 30, 20, 0, 1, 7, 7, 0, 0, 0, 0, 0));
    EXPECT_THAT([] { FindSliceFields("used_rbs"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("did you mean 'used_rb'")));
}

} // namespace

} // namespace ns3::slicing
