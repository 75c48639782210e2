// SPDX-License-Identifier: GPL-2.0-only

// That a scenario's radio means the same on nr as on slot. Built where 5G-LENA is.

#include "scenario-fixture.h"

namespace ns3::slicing
{

namespace
{

const std::string ONE_UE = R"(
[Run]
Frames = 40
[Cell]
Bler = 0
[[Slice]]
Name = "a"
QueueLimit = 50000
Ues = { Start = "50ms" }
Traffic = { DataRate = "50Mbps" }
)";

/// \return the Mbit/s of the first slice, once its link has adapted
double
Throughput(const std::string& text, const Texts& overrides, Direction direction)
{
    double bytes = 0;
    const auto scenario = FromText(text, overrides);
    const auto series = Series(scenario, [direction](const SliceState& slice) {
        return static_cast<double>(slice.report.link[direction].servedBytes);
    });
    for (std::size_t frame = 10; frame < series.size(); ++frame)
    {
        bytes += series[frame];
    }
    return bytes * 8e-4 / static_cast<double>(series.size() - 10);
}

TEST(NrRadio, PowerControlMakesUpForThePathLossInEitherBandwidthPart)
{
    // This P0 is 10.7 dB above the noise of 180 kHz, which is enough for MCS 14 or 15: 29 or 32
    // Mbit/s.
    for (const std::string direction : {"Uplink", "Both"})
    {
        for (const std::string distance : {"50", "400"})
        {
            const double mbps = Throughput(ONE_UE,
                                           {"Run.Model=nr",
                                            "Cell.UplinkP0=-106",
                                            "Cell.UplinkAlpha=1",
                                            "Cell.NoiseFigure=4.7",
                                            "Cell.TxPower=40.9",
                                            "Slice.a.Traffic.Direction=" + direction,
                                            "Slice.a.Ues.Distance=" + distance},
                                           UPLINK);
            EXPECT_NEAR(mbps, 30.5, 2.5) << direction << " at " << distance;
        }
    }
}

TEST(NrRadio, ReceiveAntennasGainAsOnTheFastCell)
{
    for (auto direction : DIRECTIONS)
    {
        for (const std::string antennas : {"1", "2"})
        {
            auto on = [&](const std::string& model) {
                return Throughput(ONE_UE,
                                  {"Run.Model=" + model,
                                   "Radio.Fading=true",
                                   "Radio.ReceiveAntennas=" + antennas,
                                   "Cell.TxPower=0",
                                   "Cell.UeTxPower=-2",
                                   "Slice.a.Ues.Speed=20",
                                   direction == UPLINK ? "Slice.a.Traffic.Direction=Uplink"
                                                       : "Slice.a.Traffic.Direction=Downlink"},
                                  direction);
            };
            EXPECT_NEAR(on("nr") / on("slot"), 1, 0.15)
                << DIRECTION_NAMES[direction] << ", " << antennas;
        }
    }
}

TEST(NrRadio, FadingUesMayReportInTheFirstFrame)
{
    const auto scenario =
        LoadScenario("reference-cell", {"Run.Model=nr", "Run.Frames=3", "Radio.Fading=true"});
    EXPECT_EQ(RunAll(scenario).frames, 3U);
}

TEST(NrRadio, UesStartInTheCellsThatTheyChooseOnTheFastCell)
{
    auto count = [](const std::string& model) {
        const auto series = Series(FromText(ONE_UE,
                                            {"Run.Model=" + model,
                                             "Run.Frames=10",
                                             "Layout.Cells=3",
                                             "Radio.PathLoss=UMa",
                                             "Slice.a.Ues.Count=5",
                                             "Slice.a.Ues.Distance=400",
                                             "Slice.a.Traffic.DataRate=1kbps"}),
                                   [](const SliceState& slice) { return slice.report.ues; });
        return std::vector(series.end() - 3, series.end());
    };
    ASSERT_NE(count("slot"), std::vector<double>(3, 5));
    EXPECT_EQ(count("nr"), count("slot"));
}

} // namespace

} // namespace ns3::slicing
