// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-changing-laws.h"

#include <cmath>
#include <numeric>

namespace ns3::slicing
{

namespace
{

using testing::DoubleNear;
using testing::ElementsAre;

constexpr int DRAWS = 100000;

std::vector<double>
Draws(Ptr<Law> law, int count)
{
    std::vector<double> draws;
    draws.reserve(count);
    for (int step = 0; step < count; ++step)
    {
        draws.push_back(law->Draw(step));
    }
    return draws;
}

/// Within five standard errors, for a law whose kurtosis is at most the exponential's.
void
ExpectMoments(Ptr<Law> law, double mean, double variance)
{
    double sum = 0;
    double squares = 0;
    for (double x : Draws(law, DRAWS))
    {
        sum += x - mean;
        squares += (x - mean) * (x - mean);
    }
    EXPECT_NEAR(sum / DRAWS, 0, 5 * std::sqrt(variance / DRAWS));
    EXPECT_NEAR(squares / DRAWS, variance, 5 * variance * std::sqrt(8.0 / DRAWS));
}

void
ExpectDrawsToFollowProbabilities(Ptr<Law> law, uint64_t step)
{
    const auto probabilities = law->GetProbabilities(step);
    EXPECT_NEAR(std::accumulate(probabilities.begin(), probabilities.end(), 0.0), 1, 1e-12);
    std::vector<double> counts(probabilities.size());
    for (int i = 0; i < DRAWS; ++i)
    {
        ++counts.at(static_cast<std::size_t>(law->DrawWhole(step)));
    }
    for (std::size_t k = 0; k < probabilities.size(); ++k)
    {
        EXPECT_NEAR(counts[k],
                    probabilities[k] * DRAWS,
                    5 * std::sqrt(probabilities[k] * DRAWS) + 2)
            << k;
    }
}

Ptr<Law>
Bursty(const std::string& onSteps, const std::string& offSteps)
{
    return MakeLaw(
        "Bursty",
        {{"On", Constant(1)}, {"Off", Constant(0)}, {"OnSteps", onSteps}, {"OffSteps", offSteps}});
}

TEST(Law, HasItsMeanAndVariance)
{
    ExpectMoments(Constant(-3), -3, 0);
    ExpectMoments(MakeLaw("Gaussian", {{"Mean", "14"}, {"StdDev", "0.5"}}), 14, 0.25);
    ExpectMoments(MakeLaw("Uniform", {{"Min", "10"}, {"Max", "12"}}), 11, 1.0 / 3);
    ExpectMoments(MakeLaw("Exponential", {{"Mean", "3"}}), 3, 9);
    ExpectMoments(MakeLaw("Variable", {{"Variable", "ns3::ErlangRandomVariable[K=4|Lambda=2]"}}),
                  8,
                  16);
    for (double mean : {0.0, 0.3, 9.9, 17.0, 1e4, 1e11})
    {
        ExpectMoments(MakeLaw("Poisson", {{"Mean", std::to_string(mean)}}), mean, mean);
    }
}

TEST(Law, ProbabilitiesAreThoseOfTheTables)
{
    auto gaussian = MakeLaw("Gaussian", {{"Mean", "14"}, {"StdDev", "0.5"}})->GetProbabilities(0);
    EXPECT_NEAR(gaussian[14], 0.682689492, 1e-9);
    EXPECT_NEAR(gaussian[15], 0.157305356, 1e-9);
    EXPECT_THAT(MakeLaw("Uniform", {{"Min", "-1"}, {"Max", "3"}})->GetProbabilities(0),
                ElementsAre(0.375, 0.25, 0.25, 0.125));
    auto poisson = MakeLaw("Poisson", {{"Mean", "3"}})->GetProbabilities(0);
    EXPECT_NEAR(poisson[0], std::exp(-3), 1e-15);
    EXPECT_NEAR(poisson[4], std::exp(-3) * 81 / 24, 1e-15);
    EXPECT_NEAR(MakeLaw("Poisson", {{"Mean", "1e4"}})->GetProbabilities(0)[10000],
                0.00398939,
                1e-8);
    EXPECT_THAT(Constant(2.5)->GetProbabilities(0), ElementsAre(0, 0, 0, 1));
    EXPECT_THAT(MakeLaw("Gaussian", {{"Mean", "1.5"}, {"StdDev", "0"}})->GetProbabilities(0),
                ElementsAre(0, 0, 1));
    EXPECT_THAT(MakeLaw("Uniform", {{"Min", "1"}, {"Max", "1"}})->GetProbabilities(0),
                ElementsAre(0, 1));
    EXPECT_THAT(MakeLaw("Poisson", {{"Mean", "0"}})->GetProbabilities(0), ElementsAre(1));
}

TEST(Law, DrawsFollowTheProbabilities)
{
    auto poisson = MakeLaw("Poisson", {{"Mean", "17"}});
    auto uniform = MakeLaw("Uniform", {{"Min", "10"}, {"Max", "12"}});
    for (const auto& law : {poisson,
                            uniform,
                            MakeLaw("Gaussian", {{"StdDev", "2"}}),
                            MakeLaw("Exponential", {{"Mean", "4"}}),
                            MakeLaw("Drifting", {{"Law", uniform}}),
                            MakeLaw("Daily", {{"Law", poisson}, {"Period", "100"}}),
                            MakeLaw("Bursty", {{"On", poisson}, {"Off", uniform}})})
    {
        ExpectDrawsToFollowProbabilities(law, 12345);
    }
}

TEST(Law, FollowsItsStreamAndRngRun)
{
    auto draw = [](int64_t stream) { return Draws(MakeLaw("Gaussian", {}, stream), 5); };
    const auto first = draw(7);
    EXPECT_EQ(draw(7), first);
    EXPECT_NE(draw(8), first);
    RngSeedManager::SetRun(2);
    EXPECT_NE(draw(7), first);
    RngSeedManager::SetRun(1);
}

TEST(Law, GivesTwoCallersIndependentDrawsForOneStep)
{
    auto law = MakeLaw("Gaussian", {{"Mean", "0"}});
    double product = 0;
    for (int step = 0; step < DRAWS; ++step)
    {
        product += law->Draw(step) * law->Draw(step);
    }
    EXPECT_NEAR(product / DRAWS, 0, 5 / std::sqrt(DRAWS));
}

TEST(DriftingLaw, HoldsEachMeanForAPeriodWhateverIsDrawn)
{
    auto law = MakeLaw("Drifting", {{"Law", Constant(0)}, {"Period", "10"}});
    const double late = law->Draw(995);
    const auto draws = Draws(law, 1000);
    EXPECT_EQ(draws[990], late);
    for (int step = 1; step < 1000; ++step)
    {
        EXPECT_EQ(draws[step] == draws[step - 1], step % 10 != 0);
        EXPECT_EQ(law->GetEpoch(step) == law->GetEpoch(step - 1), step % 10 != 0);
    }
    ExpectMoments(MakeLaw("Drifting", {{"Law", Constant(0)}, {"Period", "1"}}), 14, 12);
}

TEST(DailyLaw, FollowsACosine)
{
    auto law = MakeLaw("Daily", {{"Law", Constant(10)}, {"Period", "4"}, {"Peak", "1"}});
    EXPECT_THAT(Draws(law, 6), testing::Pointwise(DoubleNear(1e-12), {10, 15, 10, 5, 10, 15}));
}

TEST(BurstyLaw, IsAMarkovChainWithTheGivenStays)
{
    for (auto [on, off] : {std::pair(20.0, 80.0), std::pair(2.0, 2.0), std::pair(7.5, 3.0)})
    {
        auto law = Bursty(std::to_string(on), std::to_string(off));
        const auto states = Draws(law, 2 * DRAWS);
        std::array<double, 2> visits{};
        std::array<double, 2> exits{};
        for (std::size_t step = 1; step < states.size(); ++step)
        {
            ++visits[states[step - 1] > 0];
            exits[states[step - 1] > 0] += states[step] != states[step - 1];
            ASSERT_EQ(law->GetEpoch(step) == law->GetEpoch(step - 1),
                      states[step] == states[step - 1]);
        }
        EXPECT_NEAR(visits[1] / exits[1], on, 5 * on / std::sqrt(exits[1]));
        EXPECT_NEAR(visits[0] / exits[0], off, 5 * off / std::sqrt(exits[0]));
    }
}

TEST(BurstyLaw, GivesEachOwnerItsOwnBurstsFromTheFirstStep)
{
    auto law = Bursty("20", "80");
    Random seeds(1);
    double on = 0;
    for (int owner = 0; owner < 10000; ++owner)
    {
        Dice dice(seeds());
        on += law->Roll(0, dice);
    }
    EXPECT_NEAR(on, 2000, 5 * 40);
}

TEST(TraceLaw, SkipsShiftsHoldsScalesAndRepeats)
{
    TextFile file("t,rb\n0,junk\n1,2\n2,4\n3,6\n");
    auto law = MakeLaw("Trace",
                       {{"File", file.path},
                        {"Column", "rb"},
                        {"SkipRows", "1"},
                        {"Offset", "1"},
                        {"StepsPerRow", "2"},
                        {"Scale", "0.5"}});
    EXPECT_THAT(Draws(law, 7), ElementsAre(2, 2, 3, 3, 1, 1, 2));
    EXPECT_TRUE(law->GetProbabilities(0).empty());
}

TEST(TraceLaw, LetsEachOwnerStartAtItsOwnRow)
{
    TextFile file("0\n1\n2\n");
    auto law = MakeLaw("Trace", {{"File", file.path}, {"RandomStart", "true"}});
    Dice one(7);
    Dice other(8);
    EXPECT_NE(law->Roll(0, one), law->Roll(0, other));
    EXPECT_EQ(law->Roll(1, one), std::fmod(law->Roll(0, one) + 1, 3));
}

TEST(TraceLaw, ReadsAFileAgainOnceItHasChanged)
{
    TextFile file("1\n");
    auto before = MakeLaw("Trace", {{"File", file.path}});
    std::ofstream(file.path) << "22\n";
    EXPECT_EQ(MakeLaw("Trace", {{"File", file.path}})->Draw(0), 22);
    EXPECT_EQ(before->Draw(0), 1);
}

TEST(Law, NamesTheFirstValueOutsideARange)
{
    const Law::Range cqi{0, 15, "a CQI"};
    TextFile file("CQI,RSRP\n12,-95\n900,-97\n11,-94\n");
    auto check = [&](const char* column, const char* scale) {
        return [&, column, scale] {
            MakeLaw("Trace", {{"File", file.path}, {"Column", column}, {"Scale", scale}})
                ->ValidateRange(cqi);
        };
    };
    EXPECT_THAT(
        check("RSRP", "1"),
        FailsWith("load.csv:2: '-95' in column 'RSRP' is not a CQI, which is from 0 to 15"));
    EXPECT_THAT(check("CQI", "1"), FailsWith("load.csv:3: '900'"));
    EXPECT_NO_THROW(check("CQI", "0.01")());
    EXPECT_THAT([&] { Constant(16)->ValidateRange(cqi); }, FailsWith("is not a CQI"));
    EXPECT_THAT(
        [&] {
            MakeLaw("Drifting", {{"Law", Constant(1)}})->ValidateRange(cqi);
        },
        FailsWith("the mean, 20, is not a CQI"));
}

TEST(Law, RefusesWhatMakesNoSense)
{
    TextFile file("sinr\n3\n-2\n");
    auto trace = MakeLaw("Trace", {{"File", file.path}, {"Column", "sinr"}});
    EXPECT_EQ(trace->Draw(1), -2);
    EXPECT_THAT([&] { trace->ValidateRange(Law::AMOUNT); },
                FailsWith("load.csv:3: '-2' in column 'sinr' is negative"));
    EXPECT_THAT([] { Constant(-1)->ValidateRange(Law::AMOUNT); }, FailsWith("negative"));
    EXPECT_THAT([] { MakeLaw("Uniform", {{"Min", "2"}}); }, FailsWith("below Min"));
    EXPECT_THAT([&] { MakeLaw("Drifting", {{"Law", trace}}); }, FailsWith("needs a Law"));
    EXPECT_THAT([] { MakeLaw("Bursty"); }, FailsWith("On and Off"));
    EXPECT_THAT([] { MakeLaw("Variable"); }, FailsWith("needs its Variable"));
    EXPECT_THAT([] { MakeLaw("Trace"); }, FailsWith("needs a File"));
}

} // namespace

} // namespace ns3::slicing
