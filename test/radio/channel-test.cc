// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

using ChannelTest = RadioTest;

double
Decibels(Ptr<Ue> ue, Direction direction = DOWNLINK)
{
    return 10 * std::log10(ue->GetChannel().GetSinr(direction, Simulator::Now().GetNanoSeconds()));
}

/// The noise of a UE over 51 RBs, in dBm.
const double UE_NOISE = -174 + 7 + 10 * std::log10(51 * 360e3);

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

TEST_F(ChannelTest, ARandomSinrDoesNotDependOnTheTraffic)
{
    std::vector<double> sinrs;
    for (bool busy : {false, true})
    {
        auto& cell = AddCell({});
        const Settings channel{{"Sinr", MakeLaw("Gaussian")}};
        auto ue = AddUe(cell, cell.AddSlice(51), channel);
        auto other = AddUe(cell, 0, channel);
        busy ? Flood(ue) : ue;
        Simulate(0.2);
        sinrs.push_back(Decibels(ue));
        EXPECT_NE(Decibels(other), Decibels(ue));
        Reset();
    }
    EXPECT_EQ(sinrs[0], sinrs[1]);
}

TEST_F(ChannelTest, FreeSpaceGivesFriisSnr)
{
    auto& cell = AddCell({At({0, 0, 0})});
    auto ue = AddUe(cell, cell.AddSlice(51), {At({100, 0, 0})});
    Simulate(0.01);
    EXPECT_NEAR(Decibels(ue), 43 - 83.33 - UE_NOISE, 0.01);
}

TEST_F(ChannelTest, AUeSetsItsPowerByTs38213)
{
    auto& cell = AddCell({At({0, 0, 0}), {"UplinkP0", "-80"}, {"UplinkAlpha", "0.9"}});
    auto near = AddUe(cell, cell.AddSlice(51), {At({100, 0, 0})});
    auto far = AddUe(cell, 0, {At({10000, 0, 0})});
    Simulate(0.01);
    const double noise = -174 + 5 + 10 * std::log10(360e3);
    const double power = -80 + 3.01 + 0.9 * 83.33;
    EXPECT_NEAR(near->GetChannel().GetCouplingLoss(), 83.33, 0.01);
    EXPECT_NEAR(Decibels(near, UPLINK), power - 83.33 - noise, 0.01);
    EXPECT_NEAR(10 * std::log10(near->GetChannel().GetFullPowerRbs()), 23 - power, 0.01);
    EXPECT_NEAR(Decibels(far, UPLINK), 23 - 123.33 - noise, 0.01);
    EXPECT_EQ(far->GetChannel().GetFullPowerRbs(), 1);
}

TEST_F(ChannelTest, AGnbThatIsPutElsewhereIsHeardFromThere)
{
    auto& cell = AddCell({At({0, 0, 0})});
    cell.AddSlice(51);
    auto ue = AddUe(cell, 0, {At({100, 0, 0})});
    Simulate(0.05);
    const double before = Decibels(ue);
    cell.gnb->GetSite().GetMobility()->SetPosition({-900, 0, 0});
    Simulate(0.1);
    EXPECT_NEAR(Decibels(ue), before - 20, 1e-6);
}

TEST_F(ChannelTest, AMovingUeFollowsTr38901)
{
    auto air = Make<Object>("RadioEnvironment",
                            {{"PathLoss", "UMa"}, {"LineOfSight", "true"}, {"Shadowing", "false"}});
    auto& cell = AddCell({{"Environment", air}, At({0, 0, 25})});
    auto ue = AddUe(cell, cell.AddSlice(51), {At({50, 0, 1.5}, 100)});
    for (double x = 150; x < 1000; x += 100)
    {
        Simulate(1);
        // Table 7.4.1-1, whose break point is at 560 m here.
        double d = std::log10(std::hypot(x, 23.5));
        double loss = 28 + 20 * std::log10(3.5) +
                      (x < 560 ? 22 * d : 40 * d - 18 * std::log10(std::hypot(560, 23.5)));
        EXPECT_NEAR(Decibels(ue), 43 - loss - UE_NOISE, 0.01) << x;
    }
}

TEST_F(ChannelTest, ShadowingHasTheSpreadOfTr38901)
{
    auto air = Make<Object>("RadioEnvironment", {{"PathLoss", "UMa"}, {"LineOfSight", "true"}});
    auto& cell = AddCell({{"Environment", air}, At({0, 0, 25})});
    cell.AddSlice(51);
    std::vector<Ptr<Ue>> ues(1000);
    std::generate(ues.begin(), ues.end(), [&] { return AddUe(cell, 0, {At({200, 0, 1.5})}); });
    Simulate(0.01);
    const double mean =
        43 - (28 + 20 * std::log10(3.5) + 22 * std::log10(std::hypot(200, 23.5))) - UE_NOISE;
    double variance = 0;
    for (const auto& ue : ues)
    {
        variance += std::pow(Decibels(ue) - mean, 2) / 1000;
    }
    EXPECT_NEAR(std::sqrt(variance), 4, 0.3);
}

TEST_F(ChannelTest, FrameDurationChangesNeitherPathsNorInterferenceNorHandovers)
{
    std::vector<std::vector<Watched::Fate>> fates;
    for (const char* frame : {"10ms", "0.5ms", "250ms", "1s"})
    {
        auto air = Make<Object>("RadioEnvironment", {{"PathLoss", "UMi"}, {"Fading", "true"}});
        std::vector<Watched*> cells;
        for (double x : {0, 150})
        {
            auto& cell = AddCell({{"Environment", air}, {"FrameDuration", frame}, At({x, 0, 10})});
            cell.AddSlice(51);
            Load(AddUe(cell, 0, {At({x + 20, 20, 1.5}, 120 - x)}), DOWNLINK, Poisson("2ms", 1000));
            Load(AddUe(cell, 0, {At({x + 40, 30, 1.5})}), UPLINK, Poisson("4ms", 500));
            cells.push_back(&cell);
        }
        Simulate(1);
        auto& all = fates.emplace_back(cells[0]->Fates(0));
        const auto more = cells[1]->Fates(0);
        all.insert(all.end(), more.begin(), more.end());
        EXPECT_GT(all.size(), 1000U);
        EXPECT_TRUE(all == fates.front()) << frame;
        Reset();
    }
}

class TwoCellsTest : public RadioTest
{
  protected:
    Watched& AddSite(double x)
    {
        auto& cell = AddCell(Ideal(
            {{"Environment", m_air}, {"UplinkP0", "2.9"}, {"UplinkAlpha", "0"}, At({x, 0, 0})}));
        cell.AddSlice(51);
        return cell;
    }

    Ptr<Object> m_air = Make<Object>("RadioEnvironment");
    Watched& m_left = AddSite(0);
    Watched& m_right = AddSite(200);
};

TEST_F(TwoCellsTest, InterferenceFollowsTheNeighboursLoad)
{
    auto victim = AddUe(m_left, 0, {At({50, 0, 0})});
    Flood(Flood(AddUe(m_right, 0, {At({150, 0, 0})})), UPLINK);
    for (double rbs : {51, 25, 10})
    {
        m_right.Wanted(0)[DOWNLINK_RB] = rbs;
        Simulate(0.1);
        for (auto direction : DIRECTIONS)
        {
            // The interferer is three times as far away.
            EXPECT_NEAR(Decibels(victim, direction), 10 * std::log10(9 * 51 / rbs), 0.02);
        }
    }
}

TEST_F(TwoCellsTest, AMovingUeChangesCellAtTheMarginAndKeepsItsPackets)
{
    auto ue = AddUe(m_left, 0, {At({100, 0, 0}, 10)});
    for (auto direction : DIRECTIONS)
    {
        Load(ue, direction, {{"DataRate", "75Mbps"}, {"MaxMessages", "13000"}});
    }
    // In free space, 3 dB is a ratio of 1.413 between the distances: x = 117.1 m.
    Simulate(1.7);
    EXPECT_EQ(ue->GetGnb(), PeekPointer(m_left.gnb));
    Simulate(0.1);
    EXPECT_EQ(ue->GetGnb(), PeekPointer(m_right.gnb));
    Simulate(1);
    for (auto direction : DIRECTIONS)
    {
        EXPECT_EQ(m_left.Totals(0, direction).delivered + m_right.Totals(0, direction).delivered,
                  13000U);
        EXPECT_EQ(m_left.Totals(0, direction).offered + m_right.Totals(0, direction).offered,
                  13000U);
    }
}

} // namespace

} // namespace ns3::slicing
