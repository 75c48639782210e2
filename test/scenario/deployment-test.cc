// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/slicing-area.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-suggest.h"

#include <cmath>
#include <numeric>

namespace ns3::slicing
{

namespace
{

/// \return the measurements of a run's UEs, one after each PathPeriod
std::vector<UeMeasurement>
Measure(const Scenario& scenario)
{
    std::vector<UeMeasurement> all;
    Simulation simulation(scenario, CreateAgents(scenario));
    auto keep =
        +[](std::vector<UeMeasurement>* to, const UeMeasurement& one) { to->push_back(one); };
    DynamicCast<Gnb>(simulation.GetControllers()[0]->GetCell())
        ->GetEnvironment()
        ->TraceConnectWithoutContext("Measurement", MakeBoundCallback(keep, &all));
    while (simulation.GetFrames() < scenario.run->frames)
    {
        simulation.Step();
    }
    return all;
}

using Calibration = testing::TestWithParam<std::string>;

TEST_P(Calibration, LiesInTheRangeOfTheCompanies)
{
    std::vector<double> gains;
    std::vector<double> sinrs;
    for (const auto& ue :
         Measure(LoadScenario("calibration-" + FoldName(GetParam()), {"Radio.PathPeriod=10ms"})))
    {
        gains.push_back(-ue.couplingLoss);
        sinrs.push_back(ue.sinr[DOWNLINK]);
    }
    ASSERT_EQ(gains.size(), 57U * 200);
    std::sort(gains.begin(), gains.end());
    std::sort(sinrs.begin(), sinrs.end());

    std::ifstream file(SLICING_REFERENCE "/tr38901.csv");
    int rows = 0;
    for (std::string line; std::getline(file, line);)
    {
        std::replace(line.begin(), line.end(), ',', ' ');
        std::istringstream fields(line);
        std::size_t percentile = 0;
        if (std::string name; !(fields >> name >> percentile) || name != GetParam())
        {
            continue;
        }
        ++rows;
        for (const auto& values : {gains, sinrs})
        {
            double mean = 0;
            double least = 0;
            double most = 0;
            fields >> mean >> least >> most;
            EXPECT_THAT(values[values.size() * percentile / 100],
                        testing::AllOf(testing::Ge(least), testing::Le(most)))
                << percentile;
        }
    }
    EXPECT_EQ(rows, 11);
}

INSTANTIATE_TEST_SUITE_P(Tr38901, Calibration, testing::Values("UMa", "UMi"));

const std::string SEVEN_CELLS = R"(
Run.Frames = 1
Layout.Cells = 7
Radio = { PathLoss = "UMa", DownlinkLoad = 1, PathPeriod = "10ms" }
Slice = [{ Name = "a", Ues = { Count = 30, Radius = 250, MinDistance = 35 } }]
)";

TEST(Deployment, AStillUeTakesItsBestCellAsOneThatCreepsDoes)
{
    const auto still = Measure(FromText(SEVEN_CELLS));
    const auto creeping = Measure(FromText(SEVEN_CELLS, {"Slice.a.Ues.Speed=0.01"}));
    const auto atHome = Measure(FromText(SEVEN_CELLS, {"Radio.Handover=false"}));
    ASSERT_EQ(still.size(), 210U);
    int moved = 0;
    for (std::size_t i = 0; i < still.size(); ++i)
    {
        EXPECT_EQ(creeping.at(i).cell, still[i].cell);
        EXPECT_NEAR(creeping[i].couplingLoss, still[i].couplingLoss, 0.1);
        EXPECT_EQ(atHome.at(i).cell, i / 30);
        EXPECT_LE(still[i].couplingLoss, atHome[i].couplingLoss);
        moved += still[i].cell != atHome[i].cell;
    }
    EXPECT_GT(moved, 20);
}

TEST(Deployment, UnderWrapAroundTheOuterCellsFareAsTheMiddleOne)
{
    auto middleLessOuter = [](const char* wrap) {
        double difference = 0;
        for (const auto& ue : Measure(FromText(
                 SEVEN_CELLS,
                 {wrap, "Radio.PathLoss=FreeSpace", "Slice.a.Ues={Count=60,Distance=200}"})))
        {
            difference += ue.sinr[DOWNLINK] / (ue.cell == 0 ? 60 : -360);
        }
        return difference;
    };
    EXPECT_NEAR(middleLessOuter("Layout.WrapAround=true"), 0, 0.05);
    EXPECT_LT(middleLessOuter("Layout.WrapAround=false"), -2);
}

TEST(Deployment, CellsThatAdjoinHaveDifferentReuseIndices)
{
    const auto layout = FromText(SEVEN_CELLS, {"Layout.Cells=37"}).layout;
    int pairs = 0;
    for (uint32_t a = 0; a < 37; ++a)
    {
        for (uint32_t b = 0; b < a; ++b)
        {
            if (CalculateDistance(layout->GetPosition(a), layout->GetPosition(b)) < 501)
            {
                ++pairs;
                EXPECT_NE(layout->GetReuseIndex(a), layout->GetReuseIndex(b));
            }
        }
    }
    EXPECT_EQ(pairs, 90);
}

TEST(Deployment, NeighboursThatUseDifferentPartsOfTheBandCarryMore)
{
    auto bytes = [](const char* interference, const char* stagger) {
        const auto series =
            Series(FromText(R"(
Run.Frames = 50
Layout.Cells = 3
Cell.ResourceBlocks = 48
Slice = [{ Name = "a", MaxRatio = 34, Ues = { Count = 4, Distance = 240 }, Traffic.DataRate = "10Mbps" }])",
                            {interference, stagger}),
                   [](const SliceState& s) { return s.report.link[DOWNLINK].deliveredBytes; });
        return std::accumulate(series.begin(), series.end(), 0.0);
    };
    const double spread = bytes("Radio.Interference=Wideband", "Layout.StaggerFirstRb=false");
    EXPECT_LT(bytes("Radio.Interference=ByRbg", "Layout.StaggerFirstRb=false"), 0.85 * spread);
    EXPECT_GT(bytes("Radio.Interference=ByRbg", "Layout.StaggerFirstRb=true"), 1.5 * spread);
}

/// \return where a UE is after it has gone so far
Vector
Walk(const UeArea& area, double metres)
{
    for (Vector from = area.GetPosition();;)
    {
        const Vector to = area.GetNext();
        const double share = metres / CalculateDistance(from, to);
        if (share <= 1)
        {
            return {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y), 0};
        }
        metres -= CalculateDistance(from, to);
        from = to;
    }
}

TEST(Deployment, MovingUesStaySpreadAsTheyWere)
{
    constexpr int ues = 3000;
    const double hexagon = std::sqrt(3) / 2 * 500 * 500;
    // The UEs, and the share of them within 150 m of the gNB.
    for (const auto& [group, share] : std::vector<std::pair<std::string, double>>{
             {"{Radius=300,MinDistance=100}", (150 * 150 - 100 * 100) / (300.0 * 300 - 100 * 100)},
             {"{Radius=200,MinDistance=0}", 0.5625},
             {"{WholeCell=true,MinDistance=35}",
              M_PI * (150 * 150 - 35 * 35) / (hexagon - M_PI * 35 * 35)},
             {"{Distance=151}", 0}})
    {
        for (const std::string sectors : {"1", "3"})
        {
            const auto scenario =
                FromText(SEVEN_CELLS,
                         {"Layout={Cells=3,Sectors=" + sectors + "}", "Slice.a.Ues=" + group});
            for (double metres : {0, 100, 3000})
            {
                double near = 0;
                double left = 0;
                for (int ue = 0; ue < ues; ++ue)
                {
                    const Vector at = Walk(UeArea(*scenario.layout,
                                                  0,
                                                  *scenario.slices[0].groups[0].ues,
                                                  0,
                                                  Random(1, ue)),
                                           metres);
                    const double degrees =
                        std::atan2(at.y, at.x) * 180 / M_PI - scenario.layout->GetBearing(0);
                    ASSERT_TRUE(sectors == "1" || std::abs(degrees) < 60.001) << group << degrees;
                    near += (at.GetLength() < 150) / double{ues};
                    left += (degrees > 0) / double{ues};
                }
                EXPECT_NEAR(near, share, 0.03) << group << sectors << " after " << metres;
                EXPECT_NEAR(left, 0.5, 0.035) << group << sectors << " after " << metres;
            }
        }
    }
}

TEST(Deployment, OneWordGivesWhatTheScenarioLeavesOut)
{
    const auto scenario =
        FromText("Layout = { Deployment = 'RMa', Cells = 21 }\nCell.TxPower = 40\n"
                 "Slice = [{ Name = 'a' }, { Name = 'b', Ues = [{ Radius = 90, Indoor = 'No' }] "
                 "}]\nRun.Frames = 2");
    EXPECT_EQ(scenario.layout->interSiteDistance, 1732);
    EXPECT_TRUE(scenario.layout->wrapAround);
    DoubleValue power;
    scenario.cell.CreateObject()->GetAttribute("TxPower", power);
    EXPECT_EQ(power.Get(), 40);
    const UeGroup& first = *scenario.slices[0].groups[0].ues;
    const UeGroup& second = *scenario.slices[1].groups[0].ues;
    EXPECT_EQ(std::tuple(first.wholeCell, first.indoorShare), std::tuple(true, 0.5));
    EXPECT_EQ(std::tuple(second.wholeCell, second.indoorShare, second.minDistance),
              std::tuple(false, 0.0, 35.0));
    EXPECT_EQ(Series(scenario, [](const SliceState& s) { return s.report.ues; }).size(),
              2U * 21 * 2);
}

TEST(Deployment, WhatMakesNoSenseIsRefusedByName)
{
    for (const auto& [overrides, message] : std::vector<std::pair<Texts, const char*>>{
             {{"Layout.Sectors=3"}, "a multiple of 3"},
             {{"Layout={Cells=2,Sectors=2}"}, "1 or 3 Sectors"},
             {{"Layout={Cells=5,WrapAround=true}"}, "7 or 19 Cells"},
             {{"Radio.WrapAround=true"}, "in [Layout]"},
             {{"Layout.WrapAround=true", "Radio.LossModel=ns3::FriisPropagationLossModel"},
              "no LossModel"},
             {{"Layout={Cells=3,Sectors=3}", "Cell.Bearing=10"}, "each sector has its own"},
             {{"Cell.Bearing=10"}, "needs an Antenna"},
             {{"Cell.Tilt=10"}, "AntennaRows"},
             {{"Radio.DelayProfile=TDL-D", "Radio.RicianK=3"}, "leave out RicianK"},
             {{"Radio.DelayProfile=Flat", "Radio.DelaySpread=30ns"}, "no DelaySpread"},
             {{"Radio.Interferers=0"}, "no DownlinkLoad"},
             {{"Radio.DownlinkLoad=-0.5"}, "from 0 to 1"},
             {{"Radio.PathLoss=FreeSpace", "Slice.a.Ues.IndoorShare=0.5"}, "IndoorShare needs"},
             {{"Radio.PathLoss=FreeSpace", "Slice.a.Ues.Indoor=LowLoss"}, "Indoor UE needs"},
             {{"Slice.a.Ues={Indoor='LowLoss',IndoorShare=0.5}"}, "not both"},
             {{"Slice.a.Ues.WholeCell=true"}, "WholeCell or a Radius"},
             {{"Slice.a.Ues={WholeCell=true,Distance=50}"}, "Distance or a WholeCell"},
             {{"Slice.a.Ues={WholeCell=true,MinDistance=290}"}, "leaves no room"}})
    {
        EXPECT_THAT(([&, &overrides = overrides] { RunAll(FromText(SEVEN_CELLS, overrides)); }),
                    FailsWith(message))
            << message;
    }
}

} // namespace

} // namespace ns3::slicing
