// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/slicing-qoe.h"
#include "ns3/slicing-source-group.h"

#include <cmath>
#include <map>
#include <numeric>

namespace ns3::slicing
{

namespace
{

/// A first-in, first-out link of a fixed rate.
struct IdealLink
{
    /// \return the packets that the source sent
    Packets Carry(Ptr<Source> source, Nanos end)
    {
        Packets packets;
        for (Arrival a = source->Next(); a.time < end; a = source->Next())
        {
            if (a.time >= absent.first && a.time < absent.second)
            {
                source->NotifyWithheld(a.id);
                continue;
            }
            if (a.id == Arrival::WAKE_UP)
            {
                continue;
            }
            packets.emplace_back(a.time, a.payload);
            busyUntil = std::max(busyUntil, a.time) + std::llround(8e9 * a.payload / rate);
            if (random.Uniform() >= loss &&
                (busyUntil < outage.first || busyUntil >= outage.second))
            {
                source->NotifyDelivery(a.id, busyUntil - a.time);
            }
        }
        return packets;
    }

    double rate{1e9};
    double loss{0};
    std::pair<Nanos, Nanos> outage{0, 0};
    std::pair<Nanos, Nanos> absent{0, 0};
    Nanos busyUntil{0};
    Random random{1};
};

struct Moments
{
    explicit Moments(const std::vector<double>& values)
        : lowest(*std::min_element(values.begin(), values.end())),
          highest(*std::max_element(values.begin(), values.end()))
    {
        const auto count = static_cast<double>(values.size());
        mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
        for (double value : values)
        {
            deviation += (value - mean) * (value - mean) / count;
        }
        deviation = std::sqrt(deviation);
    }

    double lowest;
    double highest;
    double mean{0};
    double deviation{0};
};

Moments
GapsOf(const Packets& packets)
{
    std::vector<double> gaps;
    for (std::size_t i = 1; i < packets.size(); ++i)
    {
        gaps.push_back(static_cast<double>(packets[i].first - packets[i - 1].first) / MS);
    }
    return Moments(gaps);
}

TEST(ServiceSource, HasGaussianAndUniformArrivalsOnEachService)
{
    for (const char* service : {"Embb", "Urllc", "Mmtc"})
    {
        for (const auto& [arrivals, deviation] :
             {std::pair("Gaussian", 2.5), std::pair("Uniform", 20 / std::sqrt(12))})
        {
            const auto gaps =
                GapsOf(Until(MakeSource(service, {{"Interval", "10ms"}, {"Arrivals", arrivals}}),
                             200 * SECOND));
            EXPECT_NEAR(gaps.mean, 10, 5 * deviation / std::sqrt(20000));
            EXPECT_NEAR(gaps.deviation, deviation, 0.025 * deviation);
            EXPECT_LE(gaps.highest, 20);
        }
    }
}

TEST(ServiceSource, StartsUniformArrivalsInTheirSteadyState)
{
    std::vector<double> waits;
    waits.reserve(2000);
    for (int ue = 0; ue < 2000; ++ue)
    {
        waits.push_back(
            static_cast<double>(MakeSource("Mmtc", {{"Arrivals", "Uniform"}}, ue)->Next().time) /
            SECOND);
    }
    // The mean residual life, E[X^2] / 2 E[X], for gaps of up to 20 s.
    EXPECT_NEAR(Moments(waits).mean, 20.0 / 3, 0.5);
}

TEST(XrSource, HasTheSizesAndTheJitterOfTr38838)
{
    for (const char* type : {"Xr", "CloudGaming"})
    {
        std::map<Nanos, double> frames;
        for (const auto& [time, payload] : Until(MakeSource(type), 100 * SECOND))
        {
            frames[time] += payload;
        }
        ASSERT_NEAR(frames.size(), 6000, 1);
        std::vector<double> sizes;
        std::vector<double> offsets;
        for (const auto& [time, bytes] : frames)
        {
            offsets.push_back(static_cast<double>(time) / MS -
                              static_cast<double>(sizes.size()) * 1000 / 60);
            sizes.push_back(bytes / 62500);
        }
        EXPECT_NEAR(Moments(sizes).mean, 1, 0.007);
        EXPECT_NEAR(Moments(sizes).deviation, 0.105, 0.005);
        // A normal law that is truncated at two deviations keeps 0.8796 of its deviation.
        const Moments jitter(offsets);
        EXPECT_NEAR(jitter.deviation, 2 * 0.8796, 0.07);
        EXPECT_NEAR(jitter.highest - jitter.lowest, 7.95, 0.05);
    }
}

TEST(XrSource, SendsPosesInTheUplink)
{
    const auto source = MakeSource("XrPose");
    const auto packets = Until(source, SECOND);
    EXPECT_EQ(source->GetDirection(), UPLINK);
    EXPECT_EQ(PayloadOf(packets), 250 * 100U);
    EXPECT_EQ(GapsOf(packets).lowest, 4);
}

TEST(XrSource, CountsAFrameOnlyIfAllOfItIsInTime)
{
    auto carry = [](const char* type, IdealLink link) {
        const auto source = MakeSource(type, {{"DataRate", "6Mbps"}, {"Jitter", "false"}});
        link.Carry(source, 100 * SECOND);
        return *source->GetQoe();
    };
    // This link carries a frame one deviation above the mean in 10 ms.
    const double rate = 1.105 * 1e7;
    const auto xr = carry("Xr", {rate});
    EXPECT_NEAR(xr.GetOnTimeRatio(), 0.8413, 0.02);
    EXPECT_EQ(xr.GetSatisfiedRatio(), 0);
    EXPECT_GT(carry("CloudGaming", {rate}).GetOnTimeRatio(), 0.9999);
    // A frame has 9.43 packets on average.
    EXPECT_NEAR(carry("Xr", {1e9, 0.01}).GetOnTimeRatio(), std::pow(0.99, 9.43), 0.015);
    const auto away = carry("Xr", {1e9, 0, {}, {SECOND, 51 * SECOND}});
    EXPECT_NEAR(away.frames, 3000, 4);
    EXPECT_EQ(away.GetSatisfiedRatio(), 1);
}

TEST(VoipSource, TalksHalfOfTheTimeInSpurtsOfTwoSeconds)
{
    const auto source = MakeSource("Voip");
    const auto packets = IdealLink().Carry(source, 10000 * SECOND);
    std::vector<double> spurts;
    for (std::size_t i = 1; i < packets.size(); ++i)
    {
        const auto [before, payload] = std::pair(packets[i - 1].second, packets[i].second);
        const Nanos gap = packets[i].first - packets[i - 1].first;
        ASSERT_THAT(payload, testing::AnyOf(44, 19));
        ASSERT_TRUE(before == 44 ? gap == 20 * MS : payload == 44 || gap == 160 * MS);
        if (payload == 44)
        {
            (before == 44 && !spurts.empty() ? spurts.back() : spurts.emplace_back()) += 0.02;
        }
    }
    EXPECT_NEAR(spurts.size(), 2500, 150);
    EXPECT_NEAR(Moments(spurts).mean, 2, 0.16);
    EXPECT_NEAR(Moments(spurts).deviation, 2, 0.25);
    EXPECT_NEAR(source->GetQoe()->frames,
                std::accumulate(spurts.begin(), spurts.end(), 0.0) / 0.02,
                5);
    EXPECT_EQ(source->GetQoe()->lateFrames, 0);
}

TEST(FtpSource, Model3OnAFixedLinkIsAnMd1Queue)
{
    const auto source = MakeSource("Ftp3", {{"Size", Constant(12500)}, {"Interval", "20ms"}});
    IdealLink{1e7}.Carry(source, 400 * SECOND);
    const auto& qoe = *source->GetQoe();
    EXPECT_NEAR(qoe.files, 20000, 5 * std::sqrt(20000));
    // Pollaczek and Khinchine: 10 ms of service at a load of a half take 15 ms.
    EXPECT_NEAR(qoe.GetMeanFileTime(), 0.015, 0.0006);
    EXPECT_NEAR(qoe.waitSeconds, qoe.fileSeconds, 0.1);
}

TEST(FtpSource, PerceivesTheRateOfAnIdleLink)
{
    const auto source = MakeSource("Ftp3", {{"MaxFiles", "1"}});
    EXPECT_EQ(PayloadOf(IdealLink{4e7}.Carry(source, NEVER)), 500000U);
    EXPECT_DOUBLE_EQ(source->GetQoe()->GetMeanFileTime(), 0.1);
    EXPECT_DOUBLE_EQ(source->GetQoe()->GetMeanFileRate(), 4e7);
}

TEST(FtpSource, SendsLostBytesAgain)
{
    const auto source = MakeSource("Ftp3", {{"MaxFiles", "20"}, {"Window", "50000"}});
    EXPECT_NEAR(PayloadOf(IdealLink{1e8, 0.2}.Carry(source, NEVER)), 1e7 / 0.8, 2e5);
    EXPECT_EQ(source->GetQoe()->files, 20);
    EXPECT_EQ(source->GetQoe()->fileBytes, 1e7);
}

TEST(FtpSource, CountsTheWaitForFilesThatStarveButNotThatOfAnAbsentUe)
{
    const auto starved = MakeSource("Ftp3", {{"Interval", "1s"}});
    IdealLink{1e8, 1}.Carry(starved, 100 * SECOND);
    EXPECT_EQ(starved->GetQoe()->files, 0);
    EXPECT_NEAR(starved->GetQoe()->pendingFiles, 100, 40);
    EXPECT_GT(starved->GetQoe()->longestWait, 90);

    const auto away = MakeSource("Ftp3", {{"Interval", "1s"}});
    IdealLink{1e9, 0, {}, {0, 50 * SECOND}}.Carry(away, 100 * SECOND);
    EXPECT_NEAR(away->GetQoe()->files, 50, 25);
    EXPECT_NEAR(away->GetQoe()->GetMeanFileTime(), 0.004, 0.0002);
}

TEST(FtpSource, Model1HasOnePoissonProcessWhoseUsersTakeTheUesInTurn)
{
    SourceGroup group(7);
    Packets users;
    for (uint32_t ue = 0; ue < 7; ++ue)
    {
        const auto source = group.Add(MakeSource("Ftp1", {{"Size", Constant(1)}}, 10 * ue));
        for (const auto& [time, payload] : IdealLink().Carry(source, 2000 * SECOND))
        {
            users.emplace_back(time, ue);
        }
    }
    std::sort(users.begin(), users.end());
    EXPECT_NEAR(GapsOf(users).mean, 200, 10);
    EXPECT_NEAR(GapsOf(users).deviation, 200, 14);
    for (std::size_t i = 0; i < users.size(); ++i)
    {
        ASSERT_EQ(users[i].second, i % 7);
    }
}

TEST(FullBufferSource, FillsALinkAndRecoversFromOutageAndAbsence)
{
    for (IdealLink link :
         {IdealLink{1e6}, IdealLink{2e8, 0.01, {SECOND, 2 * SECOND}, {3 * SECOND, 4 * SECOND}}})
    {
        double late = 0;
        for (const auto& [time, payload] : link.Carry(MakeSource("FullBuffer"), 10 * SECOND))
        {
            late += time >= 5 * SECOND ? 8.0 * payload / 5 : 0;
        }
        EXPECT_NEAR(late, link.rate, 0.01 * link.rate);
        EXPECT_LT(static_cast<double>(link.busyUntil - 10 * SECOND) / SECOND,
                  8 * 500000 / link.rate);
    }
}

TEST(AdaptiveVideoSource, TakesTheHighestRateThatTheLinkCarries)
{
    for (const auto& [rate, chosen] :
         {std::pair(3e6, 2.5e6), std::pair(1e7, 8e6), std::pair(1e8, 16e6)})
    {
        const auto source = MakeSource("AdaptiveVideo");
        IdealLink{rate}.Carry(source, 200 * SECOND);
        const auto& qoe = *source->GetQoe();
        EXPECT_EQ(qoe.segmentRates, 1e6 + (qoe.segments - 1) * chosen);
        EXPECT_EQ(qoe.stalls, 0);
        EXPECT_NEAR(qoe.playSeconds, 197, 3);
        EXPECT_NEAR(2 * qoe.segments - qoe.playSeconds, 28, 2);
    }
}

TEST(AdaptiveVideoSource, StallsWhenItsBufferRunsOut)
{
    auto watch = [](IdealLink link) {
        const auto source =
            MakeSource("AdaptiveVideo", {{"Bitrates", "1Mbps"}, {"MaxBuffer", "10s"}});
        link.Carry(source, 200 * SECOND);
        return *source->GetQoe();
    };
    EXPECT_NEAR(watch({0.8e6}).GetStallRatio(), 0.2, 0.01);
    EXPECT_EQ(watch({1e8, 1}).GetStallRatio(), 1);
    const auto outage = watch({1e8, 0, {50 * SECOND, 80 * SECOND}});
    EXPECT_EQ(outage.stalls, 1);
    EXPECT_NEAR(outage.stallSeconds, 30 - 9, 1.3);
    EXPECT_EQ(watch({1e8, 0, {}, {50 * SECOND, 80 * SECOND}}).stalls, 0);
    EXPECT_THAT(
        [] {
            MakeSource("AdaptiveVideo", {{"Bitrates", "1Mbps,5"}});
        },
        FailsWith("Bitrates"));
}

TEST(SessionSource, IsAnMgInfinityQueue)
{
    const auto source =
        MakeSource("Session",
                   {{"Source", MakeSource("XrPose")},
                    {"Interval", "100ms"},
                    {"Duration", MakeLaw("Uniform", {{"Min", "0.1"}, {"Max", "0.7"}})}});
    EXPECT_EQ(source->GetDirection(), UPLINK);
    const auto packets = IdealLink().Carry(source, 200 * SECOND);
    EXPECT_TRUE(std::is_sorted(packets.begin(), packets.end()));
    // A session sends one packet in any 4 ms, and their number is Poisson with a mean of 4.
    std::vector<double> sessions(2000);
    for (const auto& [time, payload] : packets)
    {
        sessions[time / (100 * MS)] += time % (100 * MS) < 4 * MS ? 1 : 0;
    }
    EXPECT_NEAR(Moments(sessions).mean, 4, 0.4);
    EXPECT_NEAR(Moments(sessions).deviation, 2, 0.25);
    EXPECT_NEAR(source->GetQoe()->users, 2000, 200);
    EXPECT_EQ(source->GetQoe()->lateFrames, 0);
}

TEST(SessionSource, LetsASessionLeaveWhenItIsDone)
{
    const auto files = MakeSource("Ftp3", {{"MaxFiles", "2"}, {"Size", Constant(3000)}});
    const auto source =
        MakeSource("Session", {{"Source", files}, {"Interval", "20ms"}, {"Direction", "Uplink"}});
    IdealLink{1e8, 0.1}.Carry(source, 50 * SECOND);
    EXPECT_NEAR(source->GetQoe()->files, 5000, 400);
    EXPECT_THAT(
        [] {
            Until(MakeSource("Session", {{"Source", MakeSource("Mmtc")}, {"Interval", "1ms"}}),
                  NEVER);
        },
        FailsWith("give them a Duration"));
}

} // namespace

} // namespace ns3::slicing
