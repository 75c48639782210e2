// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-value-network.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

TEST(Options, AHigherOneNeverAsksForLess)
{
    Random random(1);
    auto draw = [&random](double most) { return static_cast<float>(most * random.Uniform()); };
    for (int trial = 0; trial < 500; ++trial)
    {
        const Need
            need{draw(80), draw(80), draw(900), 0, draw(50), draw(3), draw(4), 4 + draw(270)};
        float before = need.GetRequest(0);
        EXPECT_EQ(before, need.least);
        for (int tenths = 1; tenths <= 10 * LAST_OPTION; ++tenths)
        {
            const float request = need.GetRequest(static_cast<float>(tenths) / 10);
            ASSERT_GE(request, before) << trial << ' ' << tenths;
            before = request;
        }
        EXPECT_NEAR(before, need.most, 1e-3);
    }
}

TEST(Options, FollowingTheQueueSettlesWhereTheFluidModelSays)
{
    // With x = d / 4 + b / tau and x = d at rest, the backlog is 3/4 of tau frames of demand.
    Need need{20, 20, 0, 0, 40, 0, 0, 100};
    for (int frame = 0; frame < 300; ++frame)
    {
        need.backlog += 20 - need.GetRequest(5);
    }
    EXPECT_NEAR(need.backlog, 0.75 * 10 * 20, 0.01);
}

/**
 * A link is in the state "clear" or "missed". Under option 4 it alternates between them, and under
 * option 12 it gets clear and stays so. A step that begins in "missed" costs 1.
 */
TEST(ValueNetwork, LearnsTheValueOfHoldingAnOptionFromStepsThatSwitch)
{
    auto stateOf = [](bool missed) {
        LinkState state;
        state.need = {10, 10, 0, 0, 10, 0, 0, 50};
        state.horizon = 2;
        state.features[0] = missed ? 1 : -1;
        return state;
    };
    Random random(1);
    ValueNetwork network(1);
    Trajectory steps(17);
    bool missed = false;
    for (int update = 0; update < 1500; ++update)
    {
        for (Step& step : steps)
        {
            step = {stateOf(missed), random.Uniform() < 0.5 ? 4.F : 12.F, 1, {}};
            step.mean.costs[DELAY_MISSED] = missed;
            step.mean.rbs = step.option;
            missed = step.option == 4 && !missed;
        }
        network.Learn({&steps}, update < 1000 ? 0.003 : 0.0003);
    }

    const std::array states{stateOf(false), stateOf(true)};
    for (const float option : {4.F, 12.F})
    {
        network.Ask(states[0], option);
        network.Ask(states[1], option);
    }
    const auto& values = network.Predict();
    const double discount = std::exp(-0.5);
    EXPECT_NEAR(values[0].costs[DELAY_MISSED], discount / (1 + discount), 0.02);
    EXPECT_NEAR(values[1].costs[DELAY_MISSED], 1 / (1 + discount), 0.02);
    EXPECT_NEAR(values[2].costs[DELAY_MISSED], 0, 0.02);
    EXPECT_NEAR(values[3].costs[DELAY_MISSED], 1 - discount, 0.02);
    EXPECT_NEAR(values[0].rbs, 4, 0.3);
    EXPECT_NEAR(values[3].rbs, 12, 0.6);
}

} // namespace

} // namespace ns3::slicing::factored
