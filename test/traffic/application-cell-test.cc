// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include <nlohmann/json.hpp>

namespace ns3::slicing
{

namespace
{

/// Every application in a cell with fading, TDD, losses, overload, and UEs that come and go.
const std::string APPLICATIONS = R"(
[Run]
Frames = 200
[Cell]
ResourceBlocks = 24
Pattern = "DDDSU"
Sharing = "Isolation"
[Radio]
PathLoss = "UMa"
Fading = true
[[Slice]]
Name = "real-time"
DiscardTime = "30ms"
Ues = { Count = 2, Radius = 300, Speed = 10, Churn = { MeanOn = "500ms", MeanOff = "100ms" } }
Traffic = [{ Type = "Xr", DataRate = "1Mbps" }, { Type = "XrPose" },
           { Type = "Session", Source = "Voip", Direction = "Both", Interval = "200ms", Duration = 0.5 }]
[[Slice]]
Name = "files"
QueueLimit = 30000
Ues = { Count = 3, Radius = 300, Churn = { MeanOn = "500ms", MeanOff = "100ms" } }
Traffic = [{ Type = "Ftp1", Size = 40000, Interval = "100ms" }, { Type = "Ftp3", Size = 3000, Direction = "Uplink" }]
[[Slice]]
Name = "video"
Ues = { Count = 2, Radius = 300 }
Traffic = [{ Type = "AdaptiveVideo", SegmentDuration = "100ms", MaxBuffer = "1s", Bitrates = ["1Mbps", "2Mbps"] },
           { Type = "FullBuffer", Window = 20000 }]
)";

nlohmann::json
RunForJson(const std::string& text, const Texts& overrides = {})
{
    return nlohmann::json::parse(FormatJson(RunAll(FromText(text, overrides)), {}))["slices"];
}

TEST(Applications, FareAlikeOnSlotAndIpAndAtAnyFrameDuration)
{
    const auto expected = RunForJson(APPLICATIONS);
    EXPECT_GT(expected[0]["downlink"]["qoe"]["users"], 2);
    EXPECT_GT(expected[1]["downlink"]["qoe"]["completed_files"], 3);
    EXPECT_GT(expected[1]["downlink"]["dropped_packets"], 0);
    EXPECT_GT(expected[2]["downlink"]["qoe"]["video_rate_mbps"], 0.9);
    for (const Texts& overrides :
         {Texts{"Run.Model=ip"}, Texts{"Cell.FrameDuration=1s", "Run.Frames=2"}})
    {
        const auto slices = RunForJson(APPLICATIONS, overrides);
        for (std::size_t slice = 0; slice < 3; ++slice)
        {
            for (const char* direction : DIRECTION_NAMES)
            {
                const auto& link = expected[slice][direction];
                EXPECT_EQ(slices[slice][direction]["delivered_packets"], link["delivered_packets"])
                    << overrides[0];
                const auto qoe = link.value("qoe", nlohmann::json::object());
                for (const auto& [key, value] : qoe.items())
                {
                    const auto& other = slices[slice][direction]["qoe"][key];
                    EXPECT_NEAR(other.is_null() ? -1 : other.get<double>(),
                                value.is_null() ? -1 : value.get<double>(),
                                1e-9)
                        << overrides[0] << ' ' << slice << ' ' << direction << ' ' << key;
                }
            }
        }
    }
}

TEST(Applications, AFileGoesAtTheRateOfAFullBuffer)
{
    const std::string cell = "[Run]\nFrames = 500\n[Cell]\nMcs = 16\nBler = 0\n[[Slice]]\nName = "
                             "'a'\nDelayBound = '1s'\n";
    const double full =
        RunForJson(cell + "Traffic = { Type = 'FullBuffer' }")[0]["throughput_mbps"];
    const double saturated =
        RunForJson(cell + "Traffic = { DataRate = '100Mbps' }")[0]["throughput_mbps"];
    EXPECT_NEAR(full, saturated, 0.002 * saturated);

    const std::string file = cell + "Traffic = { Type = 'Ftp3', MaxFiles = 1, Size = 4000000 }\n";
    const auto met = RunForJson(file + "Qoe = { MaxFileTime = '2s' }")[0];
    EXPECT_NEAR(met["downlink"]["qoe"]["file_rate_mbps"].get<double>(),
                full * 1400 / 1428,
                0.005 * full);
    EXPECT_EQ(met["sla_violation_rate"], 0);
    // It is missed from half a second into the file until a window after its end.
    const double seconds = met["downlink"]["qoe"]["file_time_s"];
    EXPECT_NEAR(
        RunForJson(file + "Qoe = { MaxFileTime = '500ms' }")[0]["sla_violation_rate"].get<double>(),
        (seconds + 0.5) / 5,
        0.005);
}

TEST(Applications, RefuseALoadThatWouldNotScaleThem)
{
    for (const std::string source : {"'FullBuffer'", "'Session', Source = 'URLLC'"})
    {
        EXPECT_THAT(
            [&] {
                RunForJson(
                    "[Run]\nFrames = 1\n[[Slice]]\nName = 'a'\nLoad = 2\nTraffic = { Type = " +
                    source + " }");
            },
            FailsWith("a Load cannot scale"));
    }
}

TEST(Traffic, AboveTheMtuIsTheSameFragmentsOnSlotAndIp)
{
    const std::string text = "[Run]\nFrames = 100\n[[Slice]]\nName = 'a'\nTraffic = { Direction = "
                             "'Both', Interval = '100ms', PacketSize = 3000 }";
    for (const std::string model : {"slot", "ip"})
    {
        const auto packets =
            RunAll(FromText(text, {"Run.Model=" + model})).slices[0].BothDirections();
        EXPECT_EQ(packets.offered, 2 * 10 * 3U);
        EXPECT_EQ(packets.offeredBytes, 2 * 10 * (3000 + 8 + 3 * 20U));
    }
}

} // namespace

} // namespace ns3::slicing
