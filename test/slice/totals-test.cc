// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-totals.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ns3::slicing
{

namespace
{

constexpr Nanos MS = 1'000'000;
constexpr double HALF_BIN = 0.002;

TEST(DelayHistogram, KeepsEachDelayWithinHalfABin)
{
    for (Nanos delay = 1024; delay < 1'000'000'000 * MS; delay += delay / 7)
    {
        DelayHistogram histogram;
        histogram.Add(delay);
        EXPECT_NEAR(histogram.GetPercentile(50) * 1e9 / delay, 1, HALF_BIN);
    }
}

TEST(DelayHistogram, GivesNearestRanksWithLostPacketsLast)
{
    DelayHistogram histogram;
    EXPECT_EQ(histogram.GetPercentile(99), 0);
    for (Nanos ms = 10; ms > 0; --ms)
    {
        histogram.Add(ms * MS);
    }
    auto expect = [](double seconds, double ms) { EXPECT_NEAR(seconds * 1e3, ms, ms * HALF_BIN); };
    expect(histogram.GetPercentile(0), 1);
    expect(histogram.GetPercentile(50), 5);
    expect(histogram.GetPercentile(51), 6);
    expect(histogram.GetPercentile(100), 10);
    const auto bins = histogram.GetBins();
    expect(DelayPercentile(bins, 10, 50).delay, 10);
    EXPECT_EQ(DelayPercentile(bins, 10, 51).delay, INFINITY);
    EXPECT_TRUE(DelayPercentile(bins, 10, 50).hasTail);
    EXPECT_FALSE(DelayPercentile(bins, 10, 51).hasTail);
    EXPECT_EQ(DelayPercentile({}, 1, 0).delay, INFINITY);
    EXPECT_TRUE(std::isnan(DelayPercentile({}, 0, 50).delay));
}

TEST(DelayHistogram, ARankThatIsWholeOnPaperIsNotRoundedUp)
{
    DelayHistogram histogram;
    for (int packet = 0; packet < 41000; ++packet)
    {
        histogram.Add(packet < 41 ? 100 * MS : MS);
    }
    EXPECT_NEAR(histogram.GetPercentile(99.9), 0.001, 0.001 * HALF_BIN);
}

TEST(PacketTotals, AddUp)
{
    PacketTotals sum{3, 300, 1, 100, 1};
    sum.droppedBy[EXPIRED] = 1;
    sum.delays.Add(0);
    PacketTotals other{5, 50, 2, 20, 0};
    other.droppedBy[QUEUE_FULL] = 3;
    other.delays.Add(0);
    other.delays.Add(MS);
    sum += other;
    EXPECT_EQ(std::make_tuple(sum.offered,
                              sum.offeredBytes,
                              sum.delivered,
                              sum.deliveredBytes,
                              sum.underWay,
                              sum.Dropped()),
              std::make_tuple(8U, 350U, 3U, 120U, 1U, 4U));
    const auto bins = sum.delays.GetBins();
    ASSERT_EQ(bins.size(), 2U);
    EXPECT_EQ(bins[0].second, 2U);
    EXPECT_EQ(bins[1].second, 1U);
}

} // namespace

} // namespace ns3::slicing
