// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

#include <cmath>
#include <set>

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

TEST_F(ChannelTest, NorDoesOneFromARandomVariableThatUesShare)
{
    std::vector<std::vector<double>> runs;
    for (bool busy : {false, true})
    {
        auto& cell = AddCell({});
        const Settings channel{
            {"Sinr", MakeLaw("Variable", {{"Variable", "ns3::UniformRandomVariable[Max=20]"}})}};
        auto ue = AddUe(cell, cell.AddSlice(51), channel);
        auto other = AddUe(cell, 0, channel);
        busy ? Flood(ue) : ue;
        auto& sinrs = runs.emplace_back();
        for (int i = 0; i < 3; ++i)
        {
            Simulate(0.53);
            sinrs.insert(sinrs.end(), {Decibels(ue), Decibels(other)});
        }
        Reset();
    }
    EXPECT_EQ(runs[0], runs[1]);
    EXPECT_EQ(std::set(runs[0].begin(), runs[0].end()).size(), 6U);
}

TEST_F(ChannelTest, AnSinrThatIsSetInMidRunHoldsFromThen)
{
    auto& cell = AddCell({At({0, 0, 0})});
    auto ue = AddUe(cell, cell.AddSlice(51), {At({100, 0, 0})});
    for (double sinr : {7, 12})
    {
        Simulate(0.01);
        ue->SetAttribute("Sinr", PointerValue(Constant(sinr)));
        EXPECT_NEAR(Decibels(ue), sinr, 1e-9);
    }
}

TEST_F(ChannelTest, ValuesThatAreNoCqiOrSinrAreRefused)
{
    auto& cell = AddCell({});
    cell.AddSlice(51);
    EXPECT_THAT([&] { AddUe(cell, 0, {{"Cqi", Constant(-95)}}); }, FailsWith("not a CQI"));
    EXPECT_THAT([&] { AddUe(cell, 0, {{"Sinr", Constant(900)}}); }, FailsWith("not an SINR"));
    auto outOfRange = AddUe(cell, 0, {{"Cqi", Constant(0)}});
    Simulate(0.01);
    EXPECT_EQ(outOfRange->GetChannel().GetSinr(DOWNLINK, 0), 0);
    const auto variable =
        MakeLaw("Variable", {{"Variable", "ns3::UniformRandomVariable[Min=-99|Max=-90]"}});
    EXPECT_THAT([&] { outOfRange->SetAttribute("Cqi", PointerValue(variable)); },
                FailsWith("not a CQI"));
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
        auto air = Make<Object>("RadioEnvironment",
                                {{"PathLoss", "UMi"}, {"Fading", "true"}, {"TimeToTrigger", "0s"}});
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
            EXPECT_NEAR(
                m_left.gnb->GetEnvironment()->GetNeighbourLoad(m_left.gnb->GetSite())[direction],
                rbs / 51,
                1e-9);
            // The interferer is three times as far away.
            EXPECT_NEAR(Decibels(victim, direction), 10 * std::log10(9 * 51 / rbs), 0.02);
        }
    }
}

TEST_F(TwoCellsTest, UplinkInterferenceFollowsThePowerThatIsSent)
{
    auto victim = AddUe(m_left, 0, {At({50, 0, 0})});
    auto& other = AddUe(m_right, 0, {At({150, 0, 0})})->GetChannel();
    Simulate(0.01);
    const double alone = 1 / victim->GetChannel().GetMeanSinr(UPLINK);
    auto disturb = [&](const Occupancy& grant) {
        other.Occupy(UPLINK, grant);
        Simulate(0.01);
        return 1 / victim->GetChannel().GetMeanSinr(UPLINK) - alone;
    };
    // One RB of the 51 in 20 slots, from three times as far away.
    const double oneRb = 1.0 / 51 / 20 / 9;
    EXPECT_NEAR(disturb({10, 0, 0.5}) / oneRb, 5, 1e-6);
    EXPECT_NEAR(disturb({200}) / oneRb, other.GetFullPowerRbs(), 1e-6);
}

TEST_F(TwoCellsTest, InterferenceCanFallOnTheRbgsInUse)
{
    m_air->SetAttribute("Interference", StringValue("ByRbg"));
    auto& victim = AddUe(m_left, 0, {At({50, 0, 0})})->GetChannel();
    auto& other = AddUe(m_right, 0, {At({150, 0, 0})})->GetChannel();
    Simulate(0.01);
    const PerDirection<double> alone{victim.GetMeanSinr(DOWNLINK), victim.GetMeanSinr(UPLINK)};
    for (int slot = 0; slot < 10; ++slot)
    {
        // The last RBG has 3 RBs.
        other.Occupy(DOWNLINK, {7, 0b1000000000010});
        other.Occupy(UPLINK, {7, 0b1000000000010});
    }
    Simulate(0.01);
    for (auto direction : DIRECTIONS)
    {
        ASSERT_EQ(victim.GetSubbands(direction), 13U);
        const float* sinrs = victim.GetSubbandSinrs(direction, 0);
        for (uint32_t rbg = 0; rbg < 13; ++rbg)
        {
            const double expected =
                1 / (1 / alone[direction] + (rbg == 1 || rbg == 12 ? 0.5 / 9 : 0));
            EXPECT_NEAR(sinrs[rbg] / expected, 1, 1e-5) << rbg;
        }
    }
}

TEST_F(TwoCellsTest, AFixedLoadDisturbsFromTheStart)
{
    m_air->SetAttribute("DownlinkLoad", StringValue("0.25"));
    auto victim = AddUe(m_left, 0, {At({50, 0, 0})});
    Simulate(0.001);
    EXPECT_NEAR(Decibels(victim), 10 * std::log10(9 * 4), 0.01);
}

template <typename T>
void
Listen(Ptr<Object> air, const char* source, std::vector<T>& all)
{
    air->TraceConnectWithoutContext(source, MakeBoundCallback(&Watched::Keep<T>, &all));
}

TEST_F(TwoCellsTest, OnlyAUeThatWasGivenNoCellSelectsOne)
{
    std::vector<CellChange> changes;
    Listen(m_air, "Handover", changes);
    // The other cell is better by 0.2 dB.
    auto placed = AddUe(m_left, 0, {At({101, 0, 0})});
    auto free = AddUe(m_left, 0, {At({101, 0, 0})});
    free->GetChannel().SelectCellAtStart();
    Simulate(0.01);
    EXPECT_EQ(placed->GetGnb(), PeekPointer(m_left.gnb));
    EXPECT_EQ(free->GetGnb(), PeekPointer(m_right.gnb));
    EXPECT_TRUE(changes.empty());
}

TEST_F(TwoCellsTest, AStillUeChangesCellIfItStaysWhereItWasPut)
{
    auto ue = AddUe(m_left, 0, {At({50, 0, 0})});
    for (double x : {50, 150, 50, 150})
    {
        ue->GetChannel().GetMobility()->SetPosition({x, 0, 0});
        Simulate(0.4);
        EXPECT_EQ(ue->GetGnb(), PeekPointer(m_left.gnb));
    }
    Simulate(0.2);
    EXPECT_EQ(ue->GetGnb(), PeekPointer(m_right.gnb));
}

TEST_F(TwoCellsTest, EachUeIsMeasuredOnceAPeriod)
{
    std::vector<UeMeasurement> measurements;
    Listen(m_air, "Measurement", measurements);
    auto ue = AddUe(m_right, 0, {At({100, 0, 0})});
    Simulate(0.3);
    ASSERT_EQ(measurements.size(), 3U);
    EXPECT_EQ(measurements[2].ue, ue->GetId());
    EXPECT_EQ(measurements[2].cell, 1U);
    EXPECT_NEAR(measurements[2].couplingLoss, 83.33, 0.01);
    EXPECT_NEAR(measurements[2].sinr[DOWNLINK], 43 - 83.33 - UE_NOISE, 0.01);
}

TEST_F(ChannelTest, ACarPastFourCellsChangesCellAboutThreeTimes)
{
    constexpr int cars = 50;
    std::vector<CellChange> changes;
    auto air = Make<Object>("RadioEnvironment", {{"PathLoss", "UMi"}, {"LineOfSight", "true"}});
    Listen(air, "Handover", changes);
    for (double x : {0, 200, 400, 600})
    {
        AddCell({{"Environment", air}, At({x, 0, 10})}).AddSlice(51);
    }
    for (int car = 0; car < cars; ++car)
    {
        AddUe(m_cells.front(), 0, {At({0, 20, 1.5}, 20)});
    }
    Simulate(30);
    EXPECT_GE(changes.size(), 3U * cars);
    EXPECT_LT(changes.size(), 4.5 * cars);
}

TEST_F(TwoCellsTest, AMovingUeChangesCellAfterTheTimeToTriggerAndKeepsItsPackets)
{
    std::vector<CellChange> changes;
    Listen(m_air, "Handover", changes);
    auto ue = AddUe(m_left, 0, {At({100, 0, 0}, 10)});
    for (auto direction : DIRECTIONS)
    {
        Load(ue, direction, {{"DataRate", "60Mbps"}, {"MaxMessages", "13000"}});
    }
    // In free space, 3 dB is a ratio of 1.413 between the distances: x = 117.1 m, which the sample
    // of 1.8 s is the first beyond. The first that is 480 ms later is that of 2.3 s.
    Simulate(2.3);
    ASSERT_EQ(changes.size(), 1U);
    EXPECT_EQ(std::tuple(changes[0].time, changes[0].ue, changes[0].from, changes[0].to),
              std::tuple(2300 * MS - 1, ue->GetId(), 0U, 1U));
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
