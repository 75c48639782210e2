// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-block-error.h"
#include "ns3/slicing-decoder.h"
#include "ns3/slicing-eesm.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-random.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

namespace ns3::slicing
{

namespace
{

TEST(BlockError, MatchesTheNormalApproximation)
{
    EXPECT_NEAR(CodeBlockErrorRate(1, 256, 288), 0.04439, 1e-5);
    EXPECT_NEAR(CodeBlockErrorRate(10, 3000, 900), 0.003008, 1e-6);
    const Mcs mcs = GetMcsTable(1)[20];
    EXPECT_NEAR(BlockErrorRate(9.2, mcs, 24000, 7200),
                1 - std::pow(1 - CodeBlockErrorRate(9.2, 8000, 2400), 3),
                1e-12);
}

using Model = BlockErrorModel;

TEST(BlockError, EveryCurveFallsWithTheSinrAndCanBeInverted)
{
    for (auto curves : {Model::LENA, Model::SIONNA, Model::NORMAL_APPROXIMATION})
    {
        for (uint32_t table : {1, 2, 3})
        {
            const Model model(curves, table);
            for (uint32_t mcs = 0; mcs < GetMcsTable(table).size(); ++mcs)
            {
                for (double bits : {24, 600, 8424, 200000})
                {
                    const double uses = bits / GetMcsTable(table)[mcs].Efficiency();
                    double before = 0;
                    for (double target : {0.5, 0.1, 1e-3, 1e-5, 1e-9})
                    {
                        const double sinr = model.GetSinr(target, mcs, bits, uses);
                        ASSERT_GT(sinr, before);
                        ASSERT_LT(model.GetRate(sinr * 1.001, mcs, bits, uses), target);
                        ASSERT_GT(model.GetRate(sinr / 1.001, mcs, bits, uses), target);
                        before = sinr;
                    }
                    ASSERT_EQ(model.GetRate(0, mcs, bits, uses), 1);
                    ASSERT_EQ(model.GetRate(1e-9, mcs, bits * 100, uses * 100), 1);
                }
            }
        }
    }
}

TEST(BlockError, NoFittedCodeBeatsAnIdealOneAndAHigherMcsNeedsMore)
{
    for (auto curves : {Model::LENA, Model::SIONNA})
    {
        for (uint32_t table : {1, 2, 3})
        {
            const Model model(curves, table);
            double before = 0;
            for (uint32_t index = 0; index < GetMcsTable(table).size(); ++index)
            {
                const Mcs mcs = GetMcsTable(table)[index];
                for (double target : {0.1, 1e-5})
                {
                    EXPECT_GT(model.GetSinr(target, index, 200, 0),
                              SinrForErrorRate(target, mcs, 200, 200 / mcs.Efficiency()));
                }
                const double sinr = model.GetSinr(0.1, index, 3000, 0);
                EXPECT_GT(sinr, before) << table << " " << index;
                before = sinr;
            }
        }
    }
}

TEST(BlockError, ABlockFailsIfAnyOfItsCodeBlocksDoes)
{
    const Model model(Model::LENA, 1);
    const double sinr = model.GetSinr(0.1, 20, 8000, 0);
    EXPECT_NEAR(model.GetRate(sinr, 20, 24000, 0), 1 - std::pow(0.9, 3), 1e-9);
}

TEST(BlockError, AGapSelectsTheNormalApproximation)
{
    const Mcs mcs = GetMcsTable(1)[10];
    EXPECT_DOUBLE_EQ(Model(Model::LENA, 1, 10).GetRate(16, 10, 1328, 1000),
                     BlockErrorRate(1.6, mcs, 1328, 1000));
    EXPECT_DOUBLE_EQ(Model(Model::NORMAL_APPROXIMATION, 1).GetRate(2.5, 10, 1328, 1000),
                     BlockErrorRate(2.5 / std::pow(10, 0.2), mcs, 1328, 1000));
    EXPECT_THROW(Model(Model::SIONNA, 1, 2), Error);
    EXPECT_THROW(Model(Model::LENA, 1, -0.5), Error);
}

/// Of a dead and a perfect subband, the effective SINR is beta ln 2.
double
BetaOf(uint32_t table, uint32_t mcs)
{
    const std::array<float, 2> sinrs{0, 1e9};
    return Eesm(table).GetEffectiveSinr(sinrs.data(), 0b11, mcs) / M_LN2;
}

TEST(Eesm, FollowsItsDefinitionForAnyMask)
{
    Random random(1);
    const Eesm eesm(2);
    for (int trial = 0; trial < 2000; ++trial)
    {
        const uint32_t mcs = random.Below(28);
        const double beta = BetaOf(2, mcs);
        const double mean = beta * std::pow(10, 3 * random.Uniform() - 2);
        const double share = random.Uniform();
        std::array<float, 64> sinrs{};
        uint64_t mask = 0;
        double sum = 0;
        for (std::size_t i = 0; i < sinrs.size(); ++i)
        {
            sinrs[i] = NAN;
            if (random.Uniform() < share || (i == 63 && mask == 0))
            {
                mask |= 1ULL << i;
                sinrs[i] = static_cast<float>(-mean * std::log(1 - random.Uniform()));
                sum += std::exp(-sinrs[i] / beta);
            }
        }
        const double exact = -beta * std::log(sum / __builtin_popcountll(mask));
        ASSERT_NEAR(eesm.GetEffectiveSinr(sinrs.data(), mask, mcs) / exact, 1, 1e-3);
    }
}

TEST(Eesm, AFlatChannelKeepsItsSinrHoweverHigh)
{
    for (float sinr : {1e-6F, 3.F, 1e9F})
    {
        const std::array<float, 5> sinrs{sinr, sinr, sinr, sinr, sinr};
        EXPECT_EQ(Eesm(1).GetEffectiveSinr(sinrs.data(), 0b11111, 0), sinr);
    }
}

TEST(Eesm, TheSameMcsHasTheSameBetaInEveryTable)
{
    EXPECT_FLOAT_EQ(BetaOf(1, 20), 14.96);
    EXPECT_FLOAT_EQ(BetaOf(2, 13), 14.96);
    EXPECT_FLOAT_EQ(BetaOf(3, 24), 14.96);
    EXPECT_FLOAT_EQ(BetaOf(2, 27), 132.54);
    EXPECT_FLOAT_EQ(BetaOf(3, 0), 1.6);
}

TEST(Decoder, RoundsSubbandsToTheCqiAsItDoesTheBand)
{
    const RadioParameters parameters = CreateObject<Gnb>()->GetParameters();
    const Carrier carrier(parameters, 51, 3.5e9);
    const Decoder decoder(parameters, carrier, DOWNLINK);
    std::vector<float> sinrs{0, 1e9F, 7};
    for (double threshold : decoder.GetCqiThresholds())
    {
        const auto near = static_cast<float>(threshold);
        sinrs.insert(sinrs.end(), {std::nextafter(near, 0.F), near, std::nextafter(near, 1e9F)});
    }
    std::vector<float> rounded = sinrs;
    decoder.RoundToCqi(rounded);
    for (std::size_t i = 0; i < sinrs.size(); ++i)
    {
        EXPECT_EQ(rounded[i], static_cast<float>(decoder.RoundToCqi(sinrs[i]))) << sinrs[i];
    }
}

} // namespace

} // namespace ns3::slicing
