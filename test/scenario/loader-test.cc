// SPDX-License-Identifier: GPL-2.0-only

#include "non-empty.h"
#include "scenario-fixture.h"

#include "ns3/slicing-built-in.h"

#include <boost/algorithm/string/replace.hpp>

namespace ns3::slicing
{

namespace
{

/// Six lines.
const std::string ONE_SLICE =
    "[Run]\nModel = 'frame'\nFrames = 10\n[[Slice]]\nName = 'a'\nDemand = 5\n";

std::vector<double>
Demands(const Scenario& scenario)
{
    return Series(scenario, [](const SliceState& s) { return s.report.link[DOWNLINK].demandRb; });
}

} // namespace

TEST(Loader, EachBadInputNamesItsLineAndCause)
{
    const std::vector<std::array<std::string, 3>> cases{
        {"MinRB = 3", "s.toml:7", "did you mean 'MinRb'"},
        {"UEs = {}", "s.toml:7", "did you mean 'Ues'"},
        {"MinRb = -3", "s.toml:7", "negative"},
        {"MinRb = [3]", "s.toml:7", "a single value, not an array"},
        {"Weight = nan", "s.toml:7", "not a finite number"},
        {"Start = 20s", "s.toml:7", "double quotes"},
        {"Start = 00:00:20", "s.toml:7", "time of day"},
        {"Name = 'b'", "s.toml:7", "redefine"},
        {"Start = '9s'\nStop = '2s'", "s.toml:4", "not after Start"},
        {"MinRb = 52", "s.toml:4", "the cell has 51"},
        {"MinRb = 30\n[[Slice]]\nName = 'b'\nDemand = 1\nMinRb = 30", "s.toml:8", "come to 60 RBs"},
        {"[[Slice]]\nName = 'a'\nDemand = 1", "s.toml:7", "two slices are named 'a'"},
        {"[[Slice]]\nDemand = 1", "s.toml:7", "needs a Name"},
        {"[[Slice]]\nName = 'b'", "s.toml:7", "has no Demand"},
        {"[[Slice]]\nName = 'b'\nDemand = -1", "s.toml:7", "negative"},
        {"[[Slice]]\nDemand = { Mean = 1 }", "s.toml:8", "needs the key 'Type'"},
        {"[[Slice]]\nDemand = { Type = 'Poison' }", "s.toml:8", "did you mean 'Poisson'"},
        {"Traffic = { Type = 'Capture', File = 'none.csv' }", "s.toml:7", "--data"},
        {"Traffic = { DataRate = '8Mbps', Interval = '33ms' }", "s.toml:7", "only one of"},
        {"Traffic = 5", "s.toml:7", "must be a table"},
        {"Ues = { Speed = 1e-300 }", "s.toml:7", "at least 0.01 m/s"},
        {"Ues = { Count = 0 }", "s.toml:7", "out of range"},
        {"Ues = { Distance = 5, Radius = 50 }", "s.toml:7", "not both"},
        {"Ues = { Start = '2s', Stop = '1s' }", "s.toml:7", "not after"},
        {"Ues = { Count = 2000 }\n[Layout]\nCells = 1000", "s.toml:4", "1000000 in all"},
        {"DelayPercentile = 0.99", "s.toml:4", "not a fraction"},
        {"[Cell]\nBandwidth = 20\nResourceBlocks = 40", "s.toml:8", "not both"},
        {"[Cell]\nBandwidth = 21", "s.toml:8", "no Bandwidth of 21 MHz"},
        {"[Cel]", "s.toml:7", "did you mean 'Cell'"},
        {"[Cell]\nNumerologie = 1", "s.toml:8", "did you mean 'Numerology'"},
        {"[Cell]\nNumerology = 9", "s.toml:8", "out of range"},
        {"[Cell]\nEnvironment = {}", "s.toml:8", "cannot be set here"},
        {"[Agent]\nTotalRbs = 1", "s.toml:8", "did you mean 'TotalRb'"},
        {"x" + std::string(20000, '.'), "s.toml:7", "longer than"},
        {"x = " + std::string(50, '[') + std::string(50, ']'), "s.toml:7", "nested"},
        {std::string(1 << 20, '\n'), "s.toml", "at most"},
        {std::string(1, '\0'), "s.toml", "UTF-8"}};
    for (const auto& bad : cases)
    {
        EXPECT_THAT([&] { RunAll(FromText(ONE_SLICE + bad[0])); },
                    testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(bad[1] + ":"),
                                                                 testing::HasSubstr(bad[2]))))
            << bad[0].substr(0, 80);
    }
    EXPECT_THAT([] { FromText(""); }, FailsWith("no [[Slice]]"));
    EXPECT_THAT([] { LoadScenario("thesis1"); }, FailsWith("did you mean 'thesis-1'"));
    EXPECT_THAT([] { FromText(ONE_SLICE, {"Agent.Type=ratios"}); }, FailsWith("--model=slot"));
}

TEST(Loader, BandwidthSetsTheRbsOfEveryModel)
{
    auto rbs = [](const std::string& cell, const std::vector<std::string>& overrides) {
        return RunAll(FromText(ONE_SLICE + "[Cell]\n" + cell, overrides)).resourceBlocks;
    };
    for (const std::string model : {"Run.Model=frame", "Run.Model=slot"})
    {
        EXPECT_EQ(rbs("Bandwidth = 20\nNumerology = 0", {model}), 106U);
        EXPECT_EQ(rbs("Bandwidth = 20", {model, "Cell.ResourceBlocks=40"}), 40U);
        EXPECT_EQ(rbs("ResourceBlocks = 40", {model, "Cell.Bandwidth=100"}), 273U);
        EXPECT_EQ(rbs("Bandwidth = 100\nNumerology = 3", {model}), 66U);
        EXPECT_EQ(rbs("Bandwidth = 100\nNumerology = 2", {model, "Radio.Frequency=28e9"}), 132U);
        EXPECT_THAT(
            [&] {
                rbs("Bandwidth = 100\nNumerology = 3", {model, "Radio.Frequency=2e9"});
            },
            FailsWith("that channel is in FR2"));
    }
}

TEST(Loader, MinimumsMayExceedTheCellIfASliceComesLater)
{
    const auto summary = RunAll(FromText(
        ONE_SLICE + "MinRb = 30\n[[Slice]]\nName = 'b'\nDemand = 1\nMinRb = 30\nStart = '20ms'"));
    EXPECT_EQ(summary.slices[1].refusals, 1U);
    EXPECT_EQ(summary.slices[1].sums.frames, 0U);
}

TEST(Loader, ByteOrderMarkAndCrLfChangeNothing)
{
    EXPECT_EQ(Demands(FromText("\xEF\xBB\xBF" + boost::replace_all_copy(ONE_SLICE, "\n", "\r\n"))),
              std::vector<double>(10, 5));
}

TEST(Loader, FilesAreBesideTheScenarioOrElseUnderData)
{
    Folder home;
    Folder data;
    const auto file = home.Write("s.toml",
                                 ONE_SLICE + "[[Slice]]\nName = 'b'\nDemand = { Type = 'Trace', "
                                             "File = 'load.csv', Column = 'rb', Scale = 0.5 }");
    const Texts overrides{"Run.Frames=3", "Agent.Type=static"};
    data.Write("load.csv", "rb\n2\n4\n");
    EXPECT_THAT(Demands(LoadScenario(file, overrides, data.path)),
                testing::ElementsAre(5, 1, 5, 2, 5, 1));
    home.Write("load.csv", "rb\n6\n");
    EXPECT_THAT(Demands(LoadScenario(file, overrides, data.path)),
                testing::ElementsAre(5, 3, 5, 3, 5, 3));
    home.Write("load.csv", "rb\n6\nsix\n");
    EXPECT_THAT([&] { Demands(LoadScenario(file, overrides)); }, FailsWith("load.csv:3"));
}

TEST(Loader, OverridesReachAnyKey)
{
    const std::string text =
        ONE_SLICE + "[[Slice]]\nName = 'a.b'\nDemand = { Type = 'Constant', Value = 2 }";
    auto demands = [&text](const std::string& assignment) {
        return Demands(FromText(text, {"Run.Frames=1", assignment}));
    };
    EXPECT_THAT(demands("Slice.a.Demand=7"), testing::ElementsAre(7, 2));
    EXPECT_THAT(demands("Slice.a.b.Demand.Value=9"), testing::ElementsAre(5, 9));
    EXPECT_THAT(demands("Slice.*.Demand={ Type = 'Uniform', Min = 2.9, Max = 3.1 }"),
                testing::ElementsAre(3, 3));
    EXPECT_THAT(demands("Slice.a.Demand=ns3::ConstantRandomVariable[Constant=4]"),
                testing::ElementsAre(4, 2));
    EXPECT_THAT([&] { demands("Slice.video.MinRb=1"); }, FailsWith("has no entry 'video'"));
    EXPECT_THAT([&] { demands("Cell.ResourceBlocks=0"); }, FailsWith("Cell.ResourceBlocks=0: "));
    EXPECT_THAT([&] { demands("Cell.ResourceBlocks"); }, FailsWith("Path.Key=value"));
}

TEST(Loader, KeysOfAnotherAgentAreCheckedLeftOutAndNoted)
{
    const std::string text = ONE_SLICE + "[Agent]\nType = 'static'\nTotalRb = 20\nLearn = false";
    EXPECT_EQ(RunAll(FromText(text)).slices[0].sums.allocatedRb[DOWNLINK], 10 * 20);
    const auto other = FromText(text, {"Agent.Type=proportional", "Agent.SearchFrames=5"});
    EXPECT_THAT(
        other.notes,
        testing::ElementsAre(testing::HasSubstr("s.toml:9: TotalRb is for the agent static"),
                             testing::HasSubstr("SearchFrames is for the agent best-")));
    EXPECT_FALSE(CreateAgents(other)[0]->IsLearning());
    EXPECT_THAT([&] { FromText(text + "\nTotalRB = 1", {"Agent.Type=random"}); },
                FailsWith("s.toml:11"));
}

TEST(Loader, BuiltInScenariosRun)
{
    const std::map<std::string, std::string> folders{{"tractor", "tractor-packets"},
                                                     {"tractor-kpi", "tractor-kpi"},
                                                     {"korea-5g", "korea-5g"},
                                                     {"sla-tractor", "tractor-packets"},
                                                     {"sla-tractor-kpi", "tractor-kpi"},
                                                     {"sla-korea-5g", "korea-5g"}};
    const char* data = std::getenv("SLICING_DATA");
    for (const auto& [name, text] : NonEmpty(GetBuiltInScenarios()))
    {
        const bool needsData = folders.count(name) > 0;
        for (const std::string model : {"frame", "slot", "ip"})
        {
            if ((data || !needsData) &&
                (model != "frame" || text.find("Traffic") == std::string::npos))
            {
                Texts overrides{"Run.Frames=20", "Run.Model=" + model, "Agent.Type=proportional"};
                if (text.find("Deployment") != std::string::npos)
                {
                    overrides.emplace_back("Slice.*.Ues.Count=1");
                }
                const auto scenario =
                    LoadScenario(name, overrides, needsData ? data + ("/" + folders.at(name)) : "");
                EXPECT_EQ(RunAll(scenario).hasPackets, model != "frame") << name;
            }
        }
    }
    if (!data)
    {
        GTEST_SKIP() << "the scenarios with real data need SLICING_DATA";
    }
}

TEST(Loader, AnObjectAsTextIsReadAsItsTableIs)
{
    Folder folder;
    const std::string data = folder.Write("load.csv", "rb\n3\n");
    const std::string file = folder.Write(
        "s.toml",
        boost::replace_all_copy(ONE_SLICE, "= 5", "= 'Trace[File=load.csv|Column=rb|Scale=2]'"));
    const auto scenario = LoadScenario(file, {"Agent.Type=static"});
    EXPECT_THAT(scenario.files, testing::ElementsAre(data));
    EXPECT_THAT(Demands(scenario), testing::Each(6));
    EXPECT_THAT(
        Demands(LoadScenario(file, {"Agent.Type=static", "ns3::slicing::TraceLaw::Scale=3"})),
        testing::Each(9));
}

TEST(Loader, AScenarioKeepsItsParsedFilesUntilTheyChange)
{
    Folder folder;
    const std::string data = folder.Write("load.csv", "3\n");
    const auto scenario = FromText(ONE_SLICE, {"Slice.a.Demand=Trace[File=" + data + "]"});
    EXPECT_THAT(Demands(scenario), testing::Each(3));
    const auto written = std::filesystem::last_write_time(data);
    std::filesystem::last_write_time(folder.Write("load.csv", "4\n"), written);
    EXPECT_THAT(Demands(scenario), testing::Each(3));
    std::filesystem::last_write_time(data, written + std::chrono::seconds(1));
    EXPECT_THAT(Demands(scenario), testing::Each(4));
}

} // namespace ns3::slicing
