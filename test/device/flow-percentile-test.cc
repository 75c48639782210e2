// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-flow-monitor-helper.h"

#include <gtest/gtest.h>

namespace ns3::slicing
{

TEST(SliceFlows, TheRankOfAFractionalPercentileIsExact)
{
    // 99.9% of 41,000 is 40,959, so the last quick packet is the percentile.
    SliceFlows flows;
    flows.rxPackets = 41000;
    flows.delays = {{0.001, 40959}, {0.002, 41}};
    EXPECT_EQ(flows.GetDelayPercentile(99.9), 0.001);
}

TEST(SliceFlows, PacketsOfDepartedUesDoNotRank)
{
    SliceFlows flows;
    flows.rxPackets = 1000;
    flows.delays = {{0.001, 1000}};
    flows.lostPackets = 100;
    EXPECT_EQ(flows.GetDelayPercentile(99), INFINITY);
    flows.departedPackets = 95;
    EXPECT_EQ(flows.GetDelayPercentile(99), 0.001);
}

} // namespace ns3::slicing
