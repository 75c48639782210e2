// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

#include "ns3/three-gpp-antenna-model.h"
#include "ns3/three-gpp-propagation-loss-model.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

Ptr<MobilityModel>
Standing(Vector position)
{
    return NodeAt(position)->GetObject<MobilityModel>();
}

std::shared_ptr<ThreeGppPaths>
MakePaths(PathLossKind kind, bool lineOfSight, bool shadowing)
{
    return std::make_shared<ThreeGppPaths>(
        ThreeGppPaths::Settings{kind, 3.5e9, lineOfSight, shadowing, 1, 1});
}

using PathTest = RadioTest;

TEST_F(PathTest, TheLineOfSightIsAsLikelyAsInTheModelsOfNs3)
{
    constexpr int ues = 1500;
    const std::vector<std::tuple<PathLossKind, const char*, Vector>> cases{
        {URBAN_MACRO, "ns3::ThreeGppUmaChannelConditionModel", {80, 0, 1.5}},
        {URBAN_MACRO, "ns3::ThreeGppUmaChannelConditionModel", {200, 0, 22.5}},
        {URBAN_MICRO, "ns3::ThreeGppUmiStreetCanyonChannelConditionModel", {50, 0, 1.5}},
        {RURAL_MACRO, "ns3::ThreeGppRmaChannelConditionModel", {900, 0, 1.5}}};
    for (const auto& [kind, name, position] : cases)
    {
        auto theirs = ObjectFactory(name).Create<ChannelConditionModel>();
        theirs->AssignStreams(1);
        auto paths = MakePaths(kind, false, false);
        const auto gnb = Standing({0, 0, kind == URBAN_MICRO ? 10.0 : 25.0});
        double difference = 0;
        for (int i = 0; i < ues; ++i)
        {
            const auto ue = Standing(position);
            difference += paths->Sample(gnb, {}, ue, NOT_INDOOR).direct -
                          theirs->GetChannelCondition(gnb, ue)->IsLos();
        }
        EXPECT_NEAR(difference / ues, 0, 0.055) << name;
    }
}

TEST_F(PathTest, UesThatDriveAwayLoseTheirLineOfSight)
{
    constexpr int ues = 1000;
    auto paths = MakePaths(URBAN_MACRO, false, true);
    const auto gnb = Standing({0, 0, 25});
    int atTheEnd = 0;
    int changes = 0;
    for (int i = 0; i < ues; ++i)
    {
        const auto ue = Standing({20, 0, 1.5});
        bool direct = true;
        for (double x = 20; x <= 500; x += 2)
        {
            ue->SetPosition({x, 0, 1.5});
            const bool now = paths->Sample(gnb, {}, ue, NOT_INDOOR).direct;
            changes += std::exchange(direct, now) != now;
        }
        atTheEnd += direct;
    }
    // Table 7.4.2-1 gives 3.6% at 500 m. Independent draws would change some 50 times on the way.
    EXPECT_NEAR(atTheEnd, 36, 18);
    EXPECT_LT(changes, 7 * ues);
}

TEST_F(PathTest, ShadowingFallsToOneOverEAtItsCorrelationDistance)
{
    constexpr int ues = 3000;
    auto plain = MakePaths(URBAN_MACRO, true, false);
    auto paths = MakePaths(URBAN_MACRO, true, true);
    const auto gnb = Standing({0, 0, 25});
    double covariance = 0;
    for (int i = 0; i < ues; ++i)
    {
        const auto ue = Standing({200, 0, 1.5});
        auto shadowingAt = [&](double y) {
            ue->SetPosition({200, y, 1.5});
            return paths->Sample(gnb, {}, ue, NOT_INDOOR).loss -
                   plain->Sample(gnb, {}, ue, NOT_INDOOR).loss;
        };
        const double first = shadowingAt(0);
        ASSERT_EQ(shadowingAt(0), first);
        shadowingAt(5);
        covariance += first * shadowingAt(37) / ues;
    }
    EXPECT_NEAR(covariance / 16, std::exp(-1), 0.06);
}

TEST_F(PathTest, TheLossModelForOtherSimulatorsGivesTheSamePaths)
{
    auto paths = MakePaths(URBAN_MACRO, false, true);
    auto model = MakePaths(URBAN_MACRO, false, true)->MakeLossModel();
    ASSERT_TRUE(DynamicCast<ThreeGppPropagationLossModel>(model));
    const auto gnb = Standing({0, 0, 25});
    for (double x = 20; x < 400; x += 20)
    {
        const auto ue = Standing({x, 7, 1.5});
        const double loss = paths->Sample(gnb, {}, ue, NOT_INDOOR).loss;
        EXPECT_NEAR(model->CalcRxPower(0, ue, gnb), -loss, 1e-9);
        EXPECT_NEAR(model->CalcRxPower(0, gnb, ue), -loss, 1e-9);
    }
}

TEST_F(PathTest, ABuildingAddsOneLossToAllPaths)
{
    constexpr int ues = 3000;
    auto paths = MakePaths(URBAN_MACRO, true, false);
    const auto left = Standing({0, 0, 25});
    const auto right = Standing({500, 0, 25});
    // Table 7.4.3-2 at 3.5 GHz. The lesser of two depths has a mean of 25/3 m and a deviation
    // of 5.9 m.
    for (auto [walls, wallLoss, deviation] :
         {std::tuple(LOW_LOSS_BUILDING, 12.7, 4.4), std::tuple(HIGH_LOSS_BUILDING, 26.8, 6.5)})
    {
        const double mean = wallLoss + 0.5 * 25 / 3;
        double sum = 0;
        double variance = 0;
        for (int i = 0; i < ues; ++i)
        {
            const auto ue = Standing({200, 0, 1.5});
            auto added = [&, walls = walls](Ptr<MobilityModel> gnb) {
                return paths->Sample(gnb, {}, ue, walls).loss -
                       paths->Sample(gnb, {}, ue, NOT_INDOOR).loss;
            };
            ASSERT_NEAR(added(left), added(right), 1e-9);
            sum += added(left) / ues;
            variance += std::pow(added(left) - mean, 2) / ues;
        }
        EXPECT_NEAR(sum, mean, 0.4);
        EXPECT_NEAR(std::sqrt(variance), std::hypot(deviation, 0.5 * 5.9), 0.3);
    }
}

TEST_F(PathTest, ALossModelOfNs3KeepsItsShadowingWhileNothingMoves)
{
    auto air = Make<Object>("RadioEnvironment",
                            {{"LossModel", CreateObject<ThreeGppUmaPropagationLossModel>()}});
    auto& cell = AddCell({{"Environment", air}, At({0, 0, 25})});
    auto& channel = AddUe(cell, cell.AddSlice(51), {At({200, 0, 1.5})})->GetChannel();
    Simulate(0.01);
    const double loss = channel.GetCouplingLoss();
    channel.GetMobility()->SetPosition({200, 0, 1.5});
    Simulate(0.2);
    EXPECT_EQ(channel.GetCouplingLoss(), loss);
}

TEST_F(PathTest, SectorsShareAPathAndHaveThePatternOfTr38901)
{
    auto air = Make<Object>("RadioEnvironment", {{"PathLoss", "UMa"}});
    // 12 degrees below the horizon, and 30 from the x axis.
    const double ground = 23.5 / std::tan(12 * M_PI / 180);
    const Given place = At({ground * std::cos(M_PI / 6), ground * std::sin(M_PI / 6), 1.5});
    auto add = [&](Settings antenna) -> UeChannel& {
        antenna.insert(antenna.end(), {{"Environment", air}, At({0, 0, 25})});
        auto& cell = AddCell(antenna);
        return AddUe(cell, cell.AddSlice(51), {place})->GetChannel();
    };
    auto sector = [&](const char* bearing, const char* tilt) -> UeChannel& {
        return add({{"Antenna", CreateObject<ThreeGppAntennaModel>()},
                    {"AntennaRows", "10"},
                    {"Bearing", bearing},
                    {"Tilt", tilt}});
    };
    UeChannel& isotropic = add({});
    UeChannel& ahead = sector("30", "12");
    UeChannel& aside = sector("-35", "12");
    UeChannel& behind = sector("210", "12");
    UeChannel& level = sector("30", "0");
    Simulate(0.01);
    auto gain = [&](UeChannel& ue) { return isotropic.GetCouplingLoss() - ue.GetCouplingLoss(); };
    const double element = 8 - 12 * std::pow(12.0 / 65, 2);
    EXPECT_NEAR(gain(ahead), element + 10, 1e-6);
    EXPECT_NEAR(gain(aside), element + 10 - 12, 1e-6);
    EXPECT_NEAR(gain(behind), 8 - 30 + 10, 1e-6);
    // The first null of 10 elements is 11.5 degrees from their beam.
    EXPECT_LT(gain(level), element + 10 - 25);
}

TEST_F(PathTest, UnderWrapAroundAUeHearsTheNearestCopy)
{
    auto air = Make<Object>("RadioEnvironment", {{"WrapAround", "1000:0:0"}});
    auto& cell = AddCell({{"Environment", air}, At({0, 0, 0})});
    auto near = AddUe(cell, cell.AddSlice(51), {At({100, 0, 0})});
    auto wrapped = AddUe(cell, 0, {At({-400, 500 * std::sqrt(3), 0})});
    Simulate(0.01);
    EXPECT_NEAR(wrapped->GetChannel().GetCouplingLoss(),
                near->GetChannel().GetCouplingLoss(),
                1e-6);
}

} // namespace

} // namespace ns3::slicing
