// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

namespace ns3::slicing
{

namespace
{

using Overhead = RadioTest;

TEST_F(Overhead, AHeaderComesOffEachBlock)
{
    const auto& cell = AddCell(Ideal({{"BlockHeader", "20"}, {"UplinkBlockHeader", "69"}}));
    auto ue = AddUe(cell, cell.AddSlice(5));
    Flood(Flood(ue), UPLINK);
    Simulate(0.1);
    const auto& link = cell.frames.back().slices[0].report.link;
    EXPECT_EQ(link[DOWNLINK].servedBytes, 20 * (BYTES_OF_5_RBS - 20));
    EXPECT_EQ(link[UPLINK].servedBytes, 20 * (BYTES_OF_5_RBS - 69));
}

TEST_F(Overhead, TheUplinksSendingDelayAddsItsSlots)
{
    std::vector<double> delays;
    for (const char* slots : {"0", "3"})
    {
        const auto& cell = AddCell(Ideal({{"UplinkSendingDelay", slots}}));
        Load(AddUe(cell, cell.AddSlice(51)),
             UPLINK,
             {{"Interval", "50ms"}, {"PacketSize", "100"}, {"RandomStart", "false"}});
        Simulate(0.2);
        delays.push_back(cell.MeanDelayMs(0));
        Reset();
    }
    EXPECT_NEAR(delays[1] - delays[0], 1.5, 1e-9);
}

} // namespace

} // namespace ns3::slicing
