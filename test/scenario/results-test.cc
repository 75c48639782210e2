// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/slicing-csv-output.h"

#include <nlohmann/json.hpp>

#include <numeric>

namespace ns3::slicing
{

TEST(Results, NamesStayTextInCsv)
{
    EXPECT_EQ(CsvText("video"), "video");
    EXPECT_EQ(CsvText("a,\"b\"\nc"), "\"a,\"\"b\"\"\nc\"");
    EXPECT_EQ(CsvText("a;=1"), "\"a;=1\"");
    for (const std::string formula : {"=1+1", "+1", "-1", "@A1", "'90s"})
    {
        EXPECT_EQ(CsvText(formula), "'" + formula);
    }
}

TEST(Results, ASliceThatHasLeftHasAbandonedItsFiles)
{
    // None of the three files can arrive in the second that the run lasts.
    for (const auto& [stop, abandoned] : {std::pair{"200ms", 3}, {"2s", 0}})
    {
        Folder out;
        RunAll(FromText("[Run]\nFrames = 100\n[[Slice]]\nName = 'a'\n"
                        "Traffic = { Type = 'Ftp3', Size = 1e9, Interval = '1ms', MaxFiles = 3 }\n"
                        "Stop = '" +
                        std::string(stop) + "'"),
               out.path);
        const auto json = nlohmann::json::parse(out.Read("summary.json"));
        const auto& qoe = json["slices"][0]["downlink"]["qoe"];
        EXPECT_EQ(qoe["abandoned_files"], abandoned);
        EXPECT_EQ(qoe["pending_files"], 3 - abandoned);
    }
}

TEST(Results, FilesHoldFiguresWorkedOutByHand)
{
    // 12 RBs are wanted and 10 given: the fee is 0.1, the RB penalty 0.04, and D = 1/e + 0.2.
    Folder out;
    RunAll(FromText("[Run]\nModel = 'frame'\nFrames = 3\n[Cell]\nResourceBlocks = 10\n"
                    "[[Slice]]\nName = \"=\\\"é\\u0001\"\nDemand = 12\nStart = '10ms'"),
           out.path);
    const std::string figures =
        ",0,\"'=\"\"é\x01\",12,10,10,1,0.5678794411714423,0.1,0.04,0,0."
        "060000000000000005,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0.16666666666666663\n";
    const std::string header =
        "frame,time_s,cell,slice,demand_rb,allocated_rb,used_rb,processing,delay,fee,rb_penalty,"
        "delay_penalty,reward,uplink_demand_rb,uplink_allocated_rb,uplink_used_rb,buffer,backhaul,"
        "cost,sla_violated,offered_bytes,delivered_bytes,backlog_bytes,dropped_packets,late_"
        "packets,uplink_offered_bytes,uplink_delivered_bytes,uplink_backlog_bytes,uplink_dropped_"
        "packets,uplink_late_packets,sla_shortfall\n";
    EXPECT_EQ(out.Read("frames.csv"), header + ("1,0.01" + figures) + "2,0.02" + figures);
    const auto json = nlohmann::json::parse(out.Read("summary.json"));
    EXPECT_EQ(json["frames"], 3);
    EXPECT_EQ(json["simulated_s"], 0.03);
    EXPECT_DOUBLE_EQ(json["mean_reward"], 0.04);
    EXPECT_EQ(json["slices"][0]["name"], "=\"é\x01");
    EXPECT_EQ(json["slices"][0]["mean_allocated_rb"], 10);
    EXPECT_EQ(json["slices"][0]["sla_violation_rate"], 1);
}

TEST(Results, ARunWithoutADescriptionIsNamedForTheReport)
{
    Folder out;
    const auto scenario = LoadScenario("thesis-1", {"Agent.Type=static"});
    Simulation simulation(scenario, CreateAgents(scenario));
    Recorder recorder(out.path);
    recorder.Attach(simulation.GetControllers().front());
    simulation.Step();
    recorder.Finish();
    const auto json = nlohmann::json::parse(out.Read("summary.json"));
    EXPECT_EQ(json["scenario"], "script");
    EXPECT_EQ(json["agent"], "ns3::slicing::StaticAgent");
}

TEST(Results, TheLastFifthIsExactInALongRun)
{
    const auto scenario = LoadScenario("thesis-2", {"Run.Frames=12347", "Agent.Type=random"});
    const auto rewards = Series(scenario, [](const SliceState& s) { return s.reward.Total(); });
    EXPECT_NEAR(RunAll(scenario).meanRewardLastFifth,
                std::accumulate(rewards.end() - 3 * 2470, rewards.end(), 0.0) / 2470,
                1e-9);
}

TEST(Results, LostPacketsRankLastAndCellsAreMerged)
{
    // In each cell, 100 packets come a second, and a tenth of them is lost.
    Folder out;
    const auto summary = RunAll(
        FromText("[Run]\nFrames = 1000\n[Layout]\nCells = 2\n[Cell]\nBler = 0.1\nHarqAttempts = 1\n"
                 "[[Slice]]\nName = 'a'\nRlcMode = 'Unacknowledged'\n"
                 "Traffic = { Interval = '10ms', PacketSize = 97 }"),
        out.path);
    const auto slices = nlohmann::json::parse(out.Read("summary.json"))["slices"];
    ASSERT_EQ(slices.size(), 1U);
    const auto& slice = slices[0];
    EXPECT_EQ(slice["offered_packets"], 2000);
    EXPECT_DOUBLE_EQ(slice["offered_mbps"], 0.2);
    EXPECT_NEAR(slice["drops"]["block_error"], 200, 55);
    EXPECT_EQ(slice["delay_p99_ms"], 200);
    EXPECT_LT(slice["delivered_delay_p99_ms"], 3);
    EXPECT_EQ(slice["downlink"]["dropped_packets"], slice["dropped_packets"]);
    EXPECT_TRUE(slice["uplink"]["delay_p50_ms"].is_null());
    EXPECT_THAT(FormatTable(summary), testing::HasSubstr(" lost\n"));

    std::istringstream delays(out.Read("delays.csv"));
    std::string row;
    std::getline(delays, row);
    uint64_t packets = 0;
    while (std::getline(delays, row))
    {
        EXPECT_THAT(row, testing::StartsWith("a,downlink,"));
        packets += std::stoul(row.substr(row.rfind(',') + 1));
    }
    EXPECT_EQ(packets, slice["delivered_packets"]);
}

TEST(Results, FadingFollowsTheSpeedOfAUeThatStartsAtRest)
{
    auto delivered = [](const std::string& doppler) {
        const auto summary = RunAll(FromText(
            "[Run]\nFrames = 300\n[Radio]\nFading = true\n[Cell]\nTxPower = 0\n[[Slice]]\n"
            "Name = 'a'\nUes = { Distance = 300, Speed = 30 }\nTraffic = { DataRate = '80Mbps' }",
            {"Radio.Doppler=" + doppler, "Radio.DelayProfile=Flat", "Radio.ReceiveAntennas=1"}));
        return static_cast<double>(summary.slices[0].packets[DOWNLINK].delivered);
    };
    // 30 m/s at 3.5 GHz is 350 Hz, which channel reports cannot follow; walking is 10 Hz.
    const double bySpeed = delivered("0");
    EXPECT_NEAR(bySpeed / delivered("350"), 1, 0.25);
    EXPECT_LT(bySpeed / delivered("10"), 0.6);
}

TEST(Results, TheTableSaysWhenPacketsAreTooFew)
{
    EXPECT_THAT(FormatTable(RunAll(FromText("[Run]\nFrames = 10\n[[Slice]]\nName = 'a'"))),
                testing::HasSubstr(" too few\n"));
}

} // namespace ns3::slicing
