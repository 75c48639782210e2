// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "traffic-fixture.h"

#include "ns3/slicing-demand-source.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

TEST(ServiceSource, HasTheDefaultsOfItsService)
{
    const std::vector<Given> atOnce{{"RandomStart", "false"}};
    EXPECT_EQ(Until(MakeSource("Embb", atOnce), 2 * MS), (Packets{{0, 1400}, {1'400'000, 1400}}));
    EXPECT_EQ(Until(MakeSource("Urllc", atOnce), 3 * MS), (Packets{{0, 32}, {2 * MS, 32}}));
    EXPECT_EQ(Until(MakeSource("Mmtc", atOnce), 11 * SECOND),
              (Packets{{0, 100}, {10 * SECOND, 100}}));
    EXPECT_EQ(MakeSource("Embb")->GetDirection(), DOWNLINK);
    EXPECT_EQ(MakeSource("Mmtc")->GetDirection(), UPLINK);
    EXPECT_EQ(MakeSource("Urllc", {{"Direction", "Uplink"}})->GetDirection(), UPLINK);
}

TEST(ServiceSource, KeepsARateWhoseGapIsNoWholeNanosecond)
{
    auto source = MakeSource("Urllc", {{"DataRate", "3Gbps"}});
    EXPECT_NEAR(PayloadOf(Until(source, 50 * MS)), 3e9 / 8 * 0.05, 32);
}

TEST(ServiceSource, KeepsARateWhenSizesVary)
{
    auto sizes = MakeLaw("Uniform", {{"Min", "100"}, {"Max", "3000"}});
    EXPECT_NEAR(PayloadOf(Until(MakeSource("Embb", {{"Size", sizes}}), 10 * SECOND)), 1e7, 3000);
}

TEST(ServiceSource, StartsAtAUniformPhase)
{
    std::array<int, 4> quarters{};
    for (int ue = 0; ue < 1000; ++ue)
    {
        ++quarters.at(MakeSource("Mmtc", {}, ue)->Next().time * 4 / (10 * SECOND));
    }
    EXPECT_THAT(quarters, testing::Each(testing::AllOf(testing::Gt(190), testing::Lt(310))));
}

TEST(ServiceSource, HasTheMeanRateOfItsGapFromTheStart)
{
    // A stationary renewal process has t / mean arrivals in any time t.
    for (const auto& law : {MakeLaw("Exponential", {{"Mean", "10"}}),
                            MakeLaw("Uniform", {{"Min", "0"}, {"Max", "20"}}),
                            Constant(10)})
    {
        std::size_t packets = 0;
        for (int ue = 0; ue < 2000; ++ue)
        {
            packets += Until(MakeSource("Mmtc", {{"Gap", law}}, 2 * ue), 2 * SECOND).size();
        }
        EXPECT_NEAR(packets, 400, 4 * std::sqrt(400)) << law->GetInstanceTypeId().GetName();
    }
}

TEST(ServiceSource, PoissonArrivalsHaveExponentialGaps)
{
    for (const auto& source :
         {MakeSource("Urllc", {{"Arrivals", "Poisson"}}),
          MakeSource("Embb", {{"Gap", MakeLaw("Exponential", {{"Mean", "0.002"}})}})})
    {
        const auto packets = Until(source, 200 * SECOND);
        EXPECT_NEAR(packets.size(), 1e5, 5 * std::sqrt(1e5));
        double longer = 0;
        for (std::size_t i = 1; i < packets.size(); ++i)
        {
            longer += packets[i].first - packets[i - 1].first > 2 * MS;
        }
        EXPECT_NEAR(longer / packets.size(), std::exp(-1), 0.008);
    }
}

TEST(ServiceSource, SendsAnFtpFileAtOnce)
{
    auto source = MakeSource("Embb",
                             {{"Size", Constant(500000)},
                              {"Interval", "200ms"},
                              {"Arrivals", "Poisson"},
                              {"MaxMessages", "1"}});
    const auto packets = Until(source, NEVER);
    ASSERT_EQ(packets.size(), 358U);
    EXPECT_EQ(packets.front().second, 1400U);
    EXPECT_EQ(packets.back(), std::make_pair(packets.front().first, 200U));
    EXPECT_EQ(source->Next().time, NEVER);
}

TEST(ServiceSource, SpreadsARowOfBytesOverItsInterval)
{
    TextFile file("DL\n5000\n0\n60.5\n0.5\n");
    auto source = MakeSource("Embb",
                             {{"Bytes", MakeLaw("Trace", {{"File", file.path}, {"Column", "DL"}})},
                              {"Interval", "1s"},
                              {"RandomStart", "false"}});
    EXPECT_EQ(Until(source, 4001 * MS),
              (Packets{{0, 1400},
                       {250 * MS, 1400},
                       {500 * MS, 1400},
                       {750 * MS, 800},
                       {2 * SECOND, 60},
                       {3 * SECOND, 1},
                       {4 * SECOND, 1400}}));
}

TEST(ServiceSource, TheBurstOfTr37868IsBeta34)
{
    const auto packets =
        Until(MakeSource("Mmtc", {{"Arrivals", "Beta"}, {"MaxMessages", "50000"}}), NEVER);
    ASSERT_EQ(packets.size(), 50000U);
    double sum = 0;
    double early = 0;
    for (std::size_t i = 0; i < packets.size(); ++i)
    {
        ASSERT_EQ(packets[i].first / (10 * SECOND), static_cast<Nanos>(i));
        const double time = static_cast<double>(packets[i].first % (10 * SECOND)) / SECOND;
        sum += time;
        early += time < 5;
    }
    EXPECT_NEAR(sum / 50000, 30.0 / 7, 0.04);
    EXPECT_NEAR(early / 50000, 42.0 / 64, 0.01);
}

TEST(ServiceSource, IsNotAffectedByAnotherThatSharesItsLaw)
{
    auto law = MakeLaw("Poisson", {{"Mean", "200"}});
    const auto alone = Until(MakeSource("Urllc", {{"Size", law}}, 10), SECOND);
    auto source = MakeSource("Urllc", {{"Size", law}}, 10);
    EXPECT_NE(PayloadOf(Until(MakeSource("Urllc", {{"Size", law}}, 20), SECOND)), PayloadOf(alone));
    EXPECT_EQ(Until(source, SECOND), alone);
}

TEST(ServiceSource, EndsIfItHasNothingToSend)
{
    EXPECT_EQ(MakeSource("Embb", {{"DataRate", "0bps"}})->Next().time, NEVER);
    EXPECT_EQ(MakeSource("Urllc", {{"Bytes", Constant(0)}})->Next().time, NEVER);
    EXPECT_EQ(MakeSource("Embb", {{"Size", Constant(0.1)}})->Next().time, NEVER);
    EXPECT_EQ(Until(MakeSource("Embb", {{"Gap", Constant(1e12)}, {"RandomStart", "false"}}), NEVER)
                  .size(),
              1U);
}

TEST(ServiceSource, RefusesFloodsAndContradictions)
{
    auto refused = [](const std::vector<Given>& settings) {
        return [settings] { Until(MakeSource("Urllc", settings), SECOND); };
    };
    EXPECT_THAT(refused({{"Gap", Constant(0)}}), FailsWith("always 0"));
    EXPECT_THAT(refused({{"Interval", "0s"}}), FailsWith("always 0"));
    EXPECT_THAT(refused({{"Gap", MakeLaw("Exponential", {{"Mean", "1e-15"}})}}),
                FailsWith("a million packets"));
    EXPECT_THAT(refused({{"Size", Constant(1e12)}}), FailsWith("a million packets"));
    EXPECT_THAT(refused({{"Size", Constant(-5)}}), FailsWith("negative"));
    EXPECT_THAT(refused({{"DataRate", "1Mbps"}, {"Interval", "1s"}}),
                FailsWith("only one of DataRate"));
    EXPECT_THAT(refused({{"Size", Constant(1)}, {"Bytes", Constant(1)}}),
                FailsWith("only one of Size"));
    EXPECT_THAT(refused({{"DataRate", "1Mbps"}, {"Bytes", Constant(1)}}),
                FailsWith("need an Interval"));
}

TEST(ServiceSource, RefusesAPoissonLawForAGapBelowASecond)
{
    const auto poisson = MakeLaw("Poisson", {{"Mean", "0.01"}});
    for (const auto& law : {poisson,
                            MakeLaw("Daily", {{"Law", poisson}}),
                            MakeLaw("Drifting", {{"Law", poisson}, {"Min", "0.01"}}),
                            MakeLaw("Bursty", {{"On", poisson}, {"Off", Constant(1)}})})
    {
        EXPECT_THAT(
            [&] {
                MakeSource("Urllc", {{"Gap", law}});
            },
            FailsWith(R"(Interval = "0.01s" and Arrivals = "Poisson")"));
    }
    EXPECT_NO_THROW(MakeSource("Urllc", {{"Gap", MakeLaw("Poisson", {{"Mean", "30"}})}}));
}

TEST(Arrival, BecomesTheFragmentsOfRfc791)
{
    auto split = [](const Arrival& arrival) {
        std::vector<uint32_t> sizes;
        ForEachIpPacket(arrival, [&sizes](uint32_t bytes) { sizes.push_back(bytes); });
        return sizes;
    };
    EXPECT_THAT(split({0, 1472}), testing::ElementsAre(1500));
    EXPECT_THAT(split({0, 1473}), testing::ElementsAre(1500, 21));
    EXPECT_THAT(split({0, 3000}), testing::ElementsAre(1500, 1500, 68));
    EXPECT_THAT(split({0, 0, Arrival::WAKE_UP}), testing::IsEmpty());
}

TEST(DemandSource, SpreadsALongPeriodOverBursts)
{
    TextFile file("1\n0\n2\n");
    auto source =
        DemandSource::Spread(MakeLaw("Trace", {{"File", file.path}}), MilliSeconds(20), 256).at(0);
    EXPECT_EQ(Until(source, 60 * MS),
              (Packets{{0, 100}, {10 * MS, 100}, {40 * MS, 228}, {50 * MS, 228}}));
}

TEST(DemandSource, SendsFullPacketsThenAShorterOne)
{
    auto source = DemandSource::Spread(Constant(3), MilliSeconds(10), 1000).at(0);
    EXPECT_EQ(Until(source, 11 * MS),
              (Packets{{0, 1400},
                       {0, 1400},
                       {0, 116},
                       {10 * MS, 1400},
                       {10 * MS, 1400},
                       {10 * MS, 116}}));
}

TEST(DemandSource, CarriesOverWhatIsTooSmallForAPacket)
{
    auto source = DemandSource::Spread(Constant(1), MilliSeconds(10), 1428 + 14).at(0);
    EXPECT_EQ(
        Until(source, 31 * MS),
        (Packets{{0, 1400}, {10 * MS, 1400}, {20 * MS, 1400}, {20 * MS, 14}, {30 * MS, 1400}}));
}

TEST(DemandSource, ManyUesShareTheDrawsOfTheFrameModel)
{
    constexpr int FRAMES = 1000;
    auto poisson = [] { return MakeLaw("Poisson", {{"Mean", "2"}}); };
    std::vector<double> bytes(FRAMES);
    for (const auto& source : DemandSource::Spread(poisson(), MilliSeconds(10), 922.5, 3))
    {
        for (const auto& [time, payload] : Until(source, FRAMES * 10 * MS))
        {
            bytes.at(time / (10 * MS)) += payload + HEADER_BYTES;
        }
    }
    auto law = poisson();
    double owed = 0;
    for (int frame = 0; frame < FRAMES; ++frame)
    {
        owed += law->DrawWhole(frame) * 922.5 - bytes[frame];
        ASSERT_GE(owed, 0);
        ASSERT_LT(owed, 3 * (HEADER_BYTES + 1));
    }
}

TEST(DemandSource, EndsIfTheDemandIsAlwaysZero)
{
    for (double value : {0.0, 0.4})
    {
        for (const auto& source :
             NonEmpty(DemandSource::Spread(Constant(value), MilliSeconds(10), 900, 100)))
        {
            EXPECT_EQ(source->Next().time, NEVER);
        }
    }
}

} // namespace

} // namespace ns3::slicing
