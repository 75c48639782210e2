// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

#include <cmath>
#include <numeric>

namespace ns3::slicing
{

namespace
{

TEST(Fading, HasRayleighsLawAndClarkesAutocorrelation)
{
    constexpr int paths = 400;
    constexpr int samples = 200;
    constexpr double doppler = 50;
    for (double lagMs : {1.0, 4.0, 7.65, 12.2})
    {
        double mean = 0;
        double deep = 0;
        double covariance = 0;
        for (int path = 0; path < paths; ++path)
        {
            Fading fading(Random(7, path), doppler, 0);
            for (Nanos time = 0; time < samples * SECOND; time += SECOND)
            {
                double gain = fading.GetGain(time);
                mean += gain / (paths * samples);
                deep += (gain < 0.1) / double{paths * samples};
                covariance += (gain - 1) * (fading.GetGain(time + std::llround(lagMs * MS)) - 1) /
                              (paths * samples);
            }
        }
        EXPECT_NEAR(mean, 1, 0.015);
        EXPECT_NEAR(deep, 1 - std::exp(-0.1), 0.005);
        // That of the power is the square of that of the field. 32 waves fall short of it by up to
        // 3/64.
        EXPECT_NEAR(covariance, std::pow(j0(2 * M_PI * doppler * lagMs / 1000), 2), 0.06) << lagMs;
    }
}

TEST(Fading, ANewDopplerShiftChangesThePaceAlone)
{
    const Fading steady(Random(3), 10, 0);
    Fading faster = steady;
    faster.SetDoppler(50, 700 * MS);
    for (Nanos span : {0, 1, 20})
    {
        EXPECT_NEAR(faster.GetGain((700 + span) * MS), steady.GetGain((700 + 5 * span) * MS), 1e-4);
    }
}

TEST(Fading, HasRicesVariance)
{
    Fading fading(Random(3), 50, 4);
    double variance = 0;
    for (Nanos time = 0; time < 100000 * SECOND; time += SECOND)
    {
        variance += std::pow(fading.GetGain(time) - 1, 2) / 100000;
    }
    EXPECT_NEAR(variance, (1 + 2 * 4) / 25.0, 0.015);
}

/// \return the table of 52 RBs of 30 kHz, in RBGs of 4
std::shared_ptr<const FadingTable>
TableOf(DelayProfile profile, double spread, double k = 0)
{
    return FadingTable::Get({profile, spread, k, 52, 4, 360e3});
}

/// \return the mean product of two gains' distances from 1, so many rows and subbands apart
double
Covariance(const FadingTable& table, uint32_t rows, uint32_t subbands)
{
    double sum = 0;
    double count = 0;
    for (uint32_t row = 0; row < FadingTable::ROWS; row += 4)
    {
        for (uint32_t subband = subbands; subband < table.GetSubbands(); ++subband, ++count)
        {
            sum += (table.GetRow(row)[subband - subbands] - 1) *
                   (table.GetRow(row + rows)[subband] - 1);
        }
    }
    return sum / count;
}

TEST(SelectiveFading, HasClarkesAutocorrelation)
{
    for (uint32_t rows : {0, 8, 16, 24, 39})
    {
        EXPECT_NEAR(Covariance(*TableOf(TDL_C, 363e-9), rows, 0),
                    std::pow(j0(2 * M_PI * rows / FadingTable::ROWS_PER_PERIOD), 2),
                    0.05)
            << rows;
    }
}

TEST(SelectiveFading, DecorrelatesOverFrequencyAsItsDelaySpreadSays)
{
    // Whatever the profile, gains that are a small f apart differ by 2 (2 pi f spread)^2 in the
    // mean square.
    for (auto profile : {TDL_A, TDL_B, TDL_C})
    {
        const auto table = TableOf(profile, 5e-9);
        double square = 0;
        for (uint32_t row = 0; row < FadingTable::ROWS; ++row)
        {
            square +=
                std::pow(table->GetRow(row)[1] - table->GetRow(row)[0], 2) / FadingTable::ROWS;
        }
        EXPECT_NEAR(std::sqrt(square / 2) / (2 * M_PI * 1.44e6), 5e-9, 0.4e-9) << profile;
    }
    // The squared Fourier transform of table 7.7.2-3, at 1.44, 2.88 and 5.76 MHz.
    for (auto [subbands, expected] :
         {std::pair(1, 0.284), std::pair(2, 0.006), std::pair(4, 0.402)})
    {
        EXPECT_NEAR(Covariance(*TableOf(TDL_C, 363e-9), 0, subbands), expected, 0.04);
    }
}

TEST(SelectiveFading, ADirectPathGivesRicesVariance)
{
    // With all its taps, TDL-D has a K of 9 dB and TDL-E one of 9.3 dB (TR 38.901 clause 7.7.6).
    auto rice = [](double k) { return (1 + 2 * k) / ((1 + k) * (1 + k)); };
    EXPECT_NEAR(Covariance(*TableOf(TDL_D, 363e-9), 0, 0), rice(7.9), 0.02);
    EXPECT_NEAR(Covariance(*TableOf(TDL_E, 363e-9), 0, 0), rice(8.4), 0.02);
    EXPECT_NEAR(Covariance(*TableOf(TDL_C, 363e-9, 4), 0, 0), rice(4), 0.03);
}

TEST(SelectiveFading, AntennasGiveTheDiversityOfMaximumRatioCombining)
{
    for (uint32_t antennas : {1, 2, 4})
    {
        FastFading fading(Random(5), antennas, 100, TableOf(TDL_C, 363e-9));
        constexpr int samples = 100000;
        std::vector<float> gains(13 * samples);
        for (int sample = 0; sample < samples; ++sample)
        {
            fading.GetGains(sample * 17 * MS, &gains[13 * sample], 13);
        }
        // The sum has an Erlang distribution: the outage falls by a decade for each antenna and 10
        // dB.
        for (double level : {0.1 * antennas * antennas, 0.01 * antennas * antennas * antennas})
        {
            double outage = 1;
            for (uint32_t k = 0; k < antennas; ++k)
            {
                outage -= std::exp(-level) * std::pow(level, k) / std::tgamma(k + 1);
            }
            const double below = std::count_if(gains.begin(), gains.end(), [level](float gain) {
                return gain < level;
            });
            EXPECT_NEAR(below / gains.size(), outage, 0.1 * outage) << antennas << " " << level;
        }
    }
}

TEST(SelectiveFading, DependsOnTheTimeAlone)
{
    const FastFading first(Random(5), 2, 10, TableOf(TDL_C, 363e-9));
    FastFading quiet = first;
    FastFading busy = first;
    for (Nanos time : {500 * SECOND, -2 * MS, 90 * SECOND})
    {
        busy.GetGain(time);
    }
    EXPECT_EQ(busy.GetGain(SECOND), quiet.GetGain(SECOND));
    busy.SetDoppler(50, SECOND);
    EXPECT_EQ(busy.GetGain(SECOND + 20 * MS), quiet.GetGain(SECOND + 100 * MS));
}

class FadingCellTest : public RadioTest
{
  protected:
    UeChannel& Fade(Settings radio, double distance = 100)
    {
        radio.emplace_back("Fading", "true");
        auto& cell =
            AddCell({{"Environment", Make<Object>("RadioEnvironment", radio)}, At({0, 0, 25})});
        auto ue = AddUe(cell, cell.AddSlice(51), {At({distance, 0, 1.5})});
        Simulate(0.01);
        return ue->GetChannel();
    }

    /// \return the mean and the variance of the first subband's gain
    static std::pair<double, double> Moments(UeChannel& channel)
    {
        double sum = 0;
        double squares = 0;
        for (Nanos time = 0; time < 20000 * SECOND; time += SECOND)
        {
            const double gain =
                channel.GetSubbandSinrs(DOWNLINK, time)[0] / channel.GetMeanSinr(DOWNLINK);
            sum += gain / 20000;
            squares += gain * gain / 20000;
        }
        return {sum, squares - sum * sum};
    }
};

TEST_F(FadingCellTest, IsSelectiveWithTwoAntennasByDefault)
{
    UeChannel& channel = Fade({});
    ASSERT_EQ(channel.GetSubbands(UPLINK), 13U);
    const float* sinrs = channel.GetSubbandSinrs(UPLINK, SECOND);
    EXPECT_NE(sinrs[0], sinrs[12]);
    const double mean = std::accumulate(sinrs, sinrs + 13, 0.0) / 13;
    EXPECT_NEAR(channel.GetSinr(UPLINK, SECOND), mean, 1e-5 * mean);
    EXPECT_THAT(Moments(channel),
                testing::Pair(testing::DoubleNear(2, 0.05), testing::DoubleNear(2, 0.25)));
}

TEST_F(FadingCellTest, CanBeFlatWithOneAntenna)
{
    UeChannel& channel = Fade({{"DelayProfile", "Flat"}, {"ReceiveAntennas", "1"}});
    EXPECT_EQ(channel.GetSubbands(DOWNLINK), 1U);
    EXPECT_THAT(Moments(channel),
                testing::Pair(testing::DoubleNear(1, 0.03), testing::DoubleNear(1, 0.12)));
}

TEST_F(FadingCellTest, IsMildInLineOfSight)
{
    // Within 18 m there is always a line of sight, and at 5 km hardly ever.
    EXPECT_NEAR(Moments(Fade({{"PathLoss", "UMa"}}, 15)).second, 2 * 0.21, 0.06);
    Reset();
    EXPECT_NEAR(Moments(Fade({{"PathLoss", "UMa"}}, 5000)).second, 2, 0.25);
}

} // namespace

} // namespace ns3::slicing
