// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/simulator.h"
#include "ns3/slicing-gnb.h"

#include <nlohmann/json.hpp>

#include <set>
#include <tuple>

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

TEST(Applications, CountTheCoresDelayOnSlotAsOnIp)
{
    const std::string text = R"(
Run = { Frames = 100 }
Cell = { Mcs = 16, Bler = 0 }
[[Slice]]
Name = "a"
Traffic = [{ Type = "Xr", DataRate = "1Mbps", DelayBudget = "20ms" }, { Type = "XrPose", DelayBudget = "20ms" },
           { Type = "Ftp3", Size = 1000, Interval = "20ms", MaxFiles = 5 },
           { Type = "Ftp3", Size = 1000, Interval = "20ms", MaxFiles = 5, Direction = "Uplink" }]
)";
    for (const auto& [ms, onTime] : {std::pair(4, 1), std::pair(20, 0)})
    {
        const std::string delay = "Core.Delay=" + std::to_string(ms) + "ms";
        const auto slot = RunForJson(text, {delay})[0];
        const auto ip = RunForJson(text, {delay, "Run.Model=ip"})[0];
        for (const char* direction : DIRECTION_NAMES)
        {
            SCOPED_TRACE(delay + ' ' + direction);
            EXPECT_EQ(slot[direction]["qoe"]["on_time_ratio"], onTime);
            EXPECT_EQ(ip[direction]["qoe"]["on_time_ratio"], onTime);
            const double seconds = slot[direction]["qoe"]["file_time_s"];
            EXPECT_GT(seconds, ms * 1e-3);
            EXPECT_NEAR(seconds, ip[direction]["qoe"]["file_time_s"].get<double>(), 1e-6);
        }
    }
}

TEST(Applications, CountInTheCellThatServesThem)
{
    const std::string text = R"(
Run = { Frames = 200 }
Layout = { Cells = 3, InterSiteDistance = 100 }
Radio = { PathLoss = "UMi" }
[[Slice]]
Name = "a"
Ues = { Count = 8, Radius = 150, Speed = 80, Cells = [0] }
Traffic = { Type = "XrPose", DelayBudget = "1us" }
Qoe = { MinFramesOnTime = 99, Window = "10ms" }
)";
    for (const char* model : {"Run.Model=slot", "Run.Model=ip"})
    {
        const Scenario scenario = FromText(text, {model});
        Simulation simulation(scenario, CreateAgents(scenario));
        std::set<double> uesOfFirstCell;
        double frames = 0;
        while (simulation.GetFrames() < scenario.run->frames)
        {
            simulation.Step();
            for (std::size_t cell = 0; cell < 3; ++cell)
            {
                const auto& report = simulation.GetState(cell).slices[0].report;
                const QoeCounts qoe = report.link[UPLINK].qoe.value_or(QoeCounts());
                frames += qoe.frames;
                if (simulation.GetFrames() > 1)
                {
                    ASSERT_EQ(qoe.users, report.ues) << model << ' ' << simulation.GetFrames();
                    ASSERT_TRUE(report.ues == 0 || report.link[UPLINK].sla.delayMissed);
                    ASSERT_TRUE(report.ues > 0 || qoe.frames == 0);
                }
            }
            uesOfFirstCell.insert(simulation.GetState(0).slices[0].report.ues);
        }
        EXPECT_GT(uesOfFirstCell.size(), 1U) << "no UE was handed over";
        EXPECT_NEAR(frames, 8 * 2 / 0.004, 8);
    }
}

TEST(Applications, ForgetTheWarmUpInWhoIsSatisfied)
{
    // One user overloads the cell for the first half second.
    const std::string text = R"(
Run = { Frames = 200 }
Cell = { Mcs = 16, Bler = 0 }
[[Slice]]
Name = "a"
Ues = [{ Count = 2, Traffic = { Type = "Xr", DataRate = "1Mbps" } },
       { Stop = "500ms", Traffic = { Type = "Xr", DataRate = "200Mbps" } },
       { Traffic = { Type = "Session", Source = "XrPose", Interval = "100ms", Duration = 0.05 } }]
)";
    auto last = [&text](const std::string& warmUp, Direction direction, double QoeCounts::*count) {
        return Series(FromText(text, {"Run.WarmUpFrames=" + warmUp}), [=](const SliceState& s) {
            return s.report.link[direction].qoe.value().*count;
        });
    };
    EXPECT_EQ(last("0", DOWNLINK, &QoeCounts::users).back(), 3);
    EXPECT_LT(last("0", DOWNLINK, &QoeCounts::satisfiedUsers).back(), 3);
    EXPECT_EQ(last("100", DOWNLINK, &QoeCounts::users).back(), 2);
    EXPECT_EQ(last("100", DOWNLINK, &QoeCounts::satisfiedUsers).back(), 2);
    // The sessions that are left are the later ones, and any under way as the warm-up ends.
    const auto all = last("0", UPLINK, &QoeCounts::users);
    ASSERT_GT(all[99], 3);
    const double later = last("100", UPLINK, &QoeCounts::users).back();
    EXPECT_GE(later, all.back() - all[99]);
    EXPECT_LE(later, all.back() - all[93]);
}

TEST(Applications, CountTheFilesThatTheirUsersAbandon)
{
    const std::string cell = "Run = { Frames = 100 }\n[[Slice]]\nName = 'a'\n";
    const std::string files = "{ Type = 'Ftp3', Size = 1e9, Interval = '1ms', MaxFiles = 3 }";
    for (const char* model : {"Run.Model=slot", "Run.Model=ip"})
    {
        auto run = [&](const std::string& slice) {
            return RunForJson(cell + slice, {model})[0]["downlink"]["qoe"];
        };
        const auto left = run("Ues = { Stop = '200ms' }\nTraffic = " + files);
        EXPECT_EQ(left["abandoned_files"], 3);
        EXPECT_EQ(left["pending_files"], 0);
        EXPECT_EQ(run("Ues = { Start = '900ms' }\nTraffic = " + files)["abandoned_files"], 0);
    }
    const auto sessions = RunForJson(
        cell + "Traffic = { Type = 'Session', Interval = '100ms', Duration = 0.05, Source = " +
        files + " }")[0]["downlink"]["qoe"];
    EXPECT_GT(sessions["abandoned_files"], sessions["pending_files"]);
    EXPECT_EQ(sessions["abandoned_files"].get<int>() % 3, 0);
}

TEST(Applications, RefuseATargetThatNoneOfThemMeasures)
{
    for (const auto& [target, value, wrong, right] :
         {std::tuple("MinFramesOnTime", "99", "'eMBB'", "'XrPose'"),
          std::tuple("MinSatisfiedUsers", "90", "'Ftp3'", "'Session', Source = 'Voip'"),
          std::tuple("MaxFileTime", "'1s'", "'Session', Source = 'Voip'", "'Ftp1'"),
          std::tuple("MinFileRate", "'1Mbps'", "'Xr'", "'Ftp3'"),
          std::tuple("MaxStallTime", "0", "'FullBuffer'", "'AdaptiveVideo'")})
    {
        const std::string text =
            std::string("Run = { Frames = 1 }\n[[Slice]]\nName = 'a'\nQoe = { ") + target + " = " +
            value + " }\nTraffic = { Type = ";
        const std::string refused = text + wrong + " }";
        EXPECT_THAT([&] { RunForJson(refused); },
                    FailsWith(std::string("slice 'a' has the Qoe target ") + target));
        EXPECT_NO_THROW(RunForJson(text + right + " }")) << target;
    }
}

TEST(Applications, AScriptMustFollowTheSourcesOfATarget)
{
    const auto controller = CreateObject<Controller>();
    controller->SetCell(CreateObject<Gnb>());
    const auto slice = CreateObject<Slice>();
    slice->name = "a";
    slice->qoe = Make<QoeSla>("QoeSla", {{"MinFramesOnTime", "99"}});
    controller->AddSlice(slice);
    controller->Start();
    EXPECT_THAT([] { Simulator::Run(); }, FailsWith("FollowQoe"));
    controller->Dispose();
    Simulator::Destroy();
}

TEST(Traffic, ALoadOnADemandIsNotRoundedWithPackets)
{
    const std::string text = "Run = { Frames = 100 }\n[[Slice]]\nName = 'a'\nDemand = 4\n";
    for (const char* model : {"Run.Model=slot", "Run.Model=ip"})
    {
        auto bytes = [&](const std::string& load) {
            return static_cast<double>(
                RunAll(FromText(text + load, {model})).slices[0].BothDirections().offeredBytes);
        };
        const double whole = bytes("");
        EXPECT_NEAR(bytes("Load = 0.1") / whole, 0.1, 0.001);
        EXPECT_NEAR(bytes("Load = 0.625") / whole, 0.625, 0.001);
    }
    EXPECT_EQ(Series(FromText(text + "Load = 0.625", {"Run.Model=frame"}),
                     [](const SliceState& s) { return s.report.link[DOWNLINK].demandRb; })
                  .back(),
              2);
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
