// SPDX-License-Identifier: GPL-2.0-only

// The reports of single UEs, and the files that they reach.

#include "scenario-fixture.h"

#include <boost/algorithm/string.hpp>

#include <cmath>

namespace ns3::slicing
{

namespace
{

using Table = std::vector<std::map<std::string, std::string>>;

/// Reads a CSV file that has no quoted fields.
Table
ReadTable(const std::string& text)
{
    Texts lines;
    Texts names;
    boost::split(lines, boost::trim_copy(text), boost::is_any_of("\n"));
    boost::split(names, lines.front(), boost::is_any_of(","));
    Table table;
    for (std::size_t line = 1; line < lines.size(); ++line)
    {
        Texts values;
        boost::split(values, lines[line], boost::is_any_of(","));
        EXPECT_EQ(values.size(), names.size());
        auto& row = table.emplace_back();
        for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i)
        {
            row[names[i]] = values[i];
        }
    }
    return table;
}

double
Sum(const Table& table, const std::string& column)
{
    double sum = 0;
    for (const auto& row : table)
    {
        sum += std::stod(row.at(column));
    }
    return sum;
}

/// Runs a scenario with all that a recorder can write.
Summary
RunInDetail(const Scenario& scenario, const Folder& out)
{
    Simulation simulation(scenario, CreateAgents(scenario));
    Recorder recorder(out.path);
    recorder.AddFields("all");
    recorder.WriteUeFrames();
    for (const auto& controller : simulation.GetControllers())
    {
        recorder.Attach(controller);
    }
    while (simulation.GetFrames() < scenario.run->frames)
    {
        simulation.Step();
    }
    return recorder.Finish();
}

TEST(UeResults, HoldFiguresWorkedOutByHand)
{
    // Each UE is sent 1 Mbit/s of IP packets. The second is there for half of the run.
    Folder out;
    RunAll(FromText("[Run]\nFrames = 200\n[[Slice]]\nName = 'a'\n"
                    "Ues = [{ Distance = 100 }, { Sinr = 12, Start = '1s' }]\n"
                    "Traffic = { Interval = '10ms', PacketSize = 1222 }"),
           out.path);
    EXPECT_THAT(out.Read("ues.csv"),
                testing::StartsWith("cell,slice,ue,x_m,y_m,coupling_loss_db,sinr_db,throughput_"
                                    "mbps,uplink_throughput_mbps,"));
    const auto ues = ReadTable(out.Read("ues.csv"));
    ASSERT_EQ(ues.size(), 2U);
    auto get = [&ues](int ue, const char* column) { return std::stod(ues[ue].at(column)); };
    EXPECT_NEAR(std::hypot(get(0, "x_m"), get(0, "y_m")), 100, 1e-6);
    // Friis at 3.5 GHz, over 100 m and the difference in height.
    EXPECT_NEAR(get(0, "coupling_loss_db"), 83.3, 0.3);
    EXPECT_NEAR(get(1, "sinr_db"), 12, 1e-6);
    for (int ue : {0, 1})
    {
        EXPECT_NEAR(get(ue, "throughput_mbps"), 1, 0.011);
        EXPECT_EQ(get(ue, "uplink_throughput_mbps"), 0);
        EXPECT_EQ(get(ue, "present_s"), 2 - ue);
        EXPECT_EQ(get(ue, "offered_packets"), 200 - 100 * ue);
    }
    EXPECT_GT(get(0, "mcs"), get(1, "mcs"));
    EXPECT_GT(get(0, "cqi"), get(1, "cqi"));
    EXPECT_FALSE(std::filesystem::exists(out / "ue_frames.csv"));
}

TEST(UeResults, RatesAreOverTheTimePresentAtAnyFrameDuration)
{
    const std::string text =
        "[Layout]\nCells = 3\nInterSiteDistance = 100\n[Agent]\nType = 'static'\n"
        "[[Slice]]\nName = 'a'\nUes = [{ Radius = 100, Speed = 30 }, "
        "{ Radius = 100, Speed = 30, Churn = { MeanOn = '1s', MeanOff = '1s' } }]\n"
        "Traffic = { Interval = '1ms', PacketSize = 97 }";
    Folder brief;
    Folder lengthy;
    RunInDetail(FromText(text, {"Run.Frames=1000"}), brief);
    RunInDetail(FromText(text, {"Run.Frames=10", "Cell.FrameDuration=1s"}), lengthy);
    const auto expected = ReadTable(brief.Read("ues.csv"));
    const auto ues = ReadTable(lengthy.Read("ues.csv"));
    ASSERT_EQ(ues.size(), 6U);
    for (std::size_t i = 0; i < ues.size(); ++i)
    {
        const double present = std::stod(ues[i].at("present_s"));
        const bool churns = std::stoi(ues[i].at("ue")) % 2 == 0;
        EXPECT_NEAR(present, std::stod(expected.at(i).at("present_s")), 1e-6);
        EXPECT_EQ(present < 10, churns) << present;
        EXPECT_NEAR(std::stod(ues[i].at("offered_packets")), 1000 * present, 10);
        EXPECT_NEAR(std::stod(ues[i].at("throughput_mbps")), 1, 0.05);
    }
}

TEST(UeResults, AStarvedUesOldestPacketAges)
{
    Folder out;
    RunInDetail(FromText("[Run]\nFrames = 20\n[[Slice]]\nName = 'a'\nMinRb = 0\nMaxRatio = 0\n"
                         "Traffic = { Direction = 'Both', Interval = '10ms', PacketSize = 972, "
                         "RandomStart = false }"),
                out);
    for (const char* file : {"frames.csv", "ue_frames.csv"})
    {
        const auto last = ReadTable(out.Read(file)).back();
        for (const std::string prefix : {"", "uplink_"})
        {
            EXPECT_NEAR(std::stod(last.at(prefix + "head_of_line_delay_s")), 0.2, 1e-9) << file;
            EXPECT_NEAR(std::stod(last.at(prefix + "backlog_bytes")), 20000, 200) << file;
            EXPECT_EQ(last.at(prefix + "mcs"), "");
        }
    }
}

TEST(UeResults, AddUpToTheSlicesThroughHandoversAndChurn)
{
    for (const std::string model : {"slot", "ip"})
    {
        Folder out;
        const auto summary = RunInDetail(FromText(BUSY,
                                                  {"Run.Model=" + model,
                                                   "Radio.Handover=true",
                                                   "Layout.InterSiteDistance=100",
                                                   "Cell.Pattern=DDDSU",
                                                   "Cell.FrameDuration=2ms",
                                                   "Run.Frames=1000"}),
                                         out);
        const auto frames = ReadTable(out.Read("frames.csv"));
        const auto ueFrames = ReadTable(out.Read("ue_frames.csv"));
        const auto ues = ReadTable(out.Read("ues.csv"));
        EXPECT_EQ(ues.size(), 12U);
        for (const std::string prefix : {"", "uplink_"})
        {
            for (const char* name :
                 {"offered_bytes", "delivered_bytes", "dropped_packets", "retransmissions"})
            {
                const double total = Sum(frames, prefix + name);
                EXPECT_GT(total, 0) << prefix << name;
                EXPECT_EQ(Sum(ueFrames, prefix + name), total) << prefix << name;
                EXPECT_EQ(Sum(ues, prefix + name), total) << prefix << name;
            }
            EXPECT_NEAR(Sum(ueFrames, prefix + "used_rb"), Sum(frames, prefix + "used_rb"), 1e-6);
            EXPECT_GT(Sum(frames, prefix + "neighbour_load"), 0);
        }
        // Forwarded packets are offered once.
        EXPECT_EQ(Sum(frames, "offered_bytes"),
                  summary.slices[0].packets[DOWNLINK].offeredBytes +
                      summary.slices[1].packets[DOWNLINK].offeredBytes);
        EXPECT_EQ(Sum(frames, "late_packets"),
                  summary.slices[0].sums.latePackets[DOWNLINK] +
                      summary.slices[1].sums.latePackets[DOWNLINK]);
    }
}

TEST(UeResults, AreMeasuredOnlyOnRequestAndChangeNothing)
{
    auto run = [](const char* asked, auto figure) {
        return Series(
            FromText(BUSY, {std::string("Cell.UeReports=") + asked, "Radio.Handover=true"}),
            figure);
    };
    auto delay = [](const SliceState& s) { return s.report.Delay(); };
    EXPECT_EQ(run("true", delay), run("false", delay));
    const std::string drawn =
        "[Run]\nFrames = 200\n[[Slice]]\nName = 'a'\nTraffic = { Interval = '50ms' }\n"
        "Ues = { Sinr = 'ns3::UniformRandomVariable[Min=0|Max=20]' }";
    EXPECT_EQ(Series(FromText(drawn, {"Cell.UeReports=true"}), delay),
              Series(FromText(drawn), delay));
    auto reports = [](const SliceState& s) { return s.ues.size(); };
    EXPECT_THAT(run("false", reports), testing::Each(0));
    EXPECT_THAT(run("true", reports), testing::Contains(3));
}

} // namespace

} // namespace ns3::slicing
