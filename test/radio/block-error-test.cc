// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/slicing-block-error.h"

#include <gtest/gtest.h>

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

} // namespace

} // namespace ns3::slicing
