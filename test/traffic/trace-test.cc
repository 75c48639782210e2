// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"

namespace ns3::slicing
{

namespace
{

using testing::DoubleNear;
using testing::ElementsAre;

std::vector<double>
Play(const std::string& text, std::vector<Given> keys, uint64_t steps, Nanos step = 10 * MS)
{
    TextFile file(text);
    keys.emplace_back("File", file.path);
    const auto law = MakeLaw("Trace", keys);
    law->SetStepDuration(NanoSeconds(step));
    std::vector<double> draws;
    while (draws.size() < steps)
    {
        draws.push_back(law->Draw(draws.size()));
    }
    return draws;
}

auto
Playing(const std::string& text, const std::vector<Given>& keys)
{
    return [=] { Play(text, keys, 1); };
}

TEST(Trace, TakesNoRowOfDataForAHeader)
{
    for (const char* text :
         {"0\t30\n1\t30\n2\t30\n", "a,1,30\nb,2,30\n", "t,rb\n0,30\n1,30\n2,30\n", "5,6\n"})
    {
        EXPECT_THAT(Playing(text, {{"Column", "1"}}), FailsWith("ColumnNumber")) << text;
    }
    EXPECT_THAT(Play("time,1,2\n0,5,6\n", {{"Column", "2"}}, 1), ElementsAre(6));
}

TEST(Trace, PicksAColumnByItsPlace)
{
    for (const char* text : {"0\t1.5\n1\t20\n",
                             "0,1.5\r\r\n1,20\r\r\n",
                             "0,1;1,5\n0,2;20\n",
                             "  0   1.5\n 10  20 \n",
                             "2020-01-01 10:00,1.5\n2020-01-01 10:01,20\n",
                             "# Load\n,\n0,1.5\n1,20\n",
                             "Load in May\nt,rb\n0,1.5\n1,20\n"})
    {
        EXPECT_THAT(Play(text, {{"ColumnNumber", "2"}}, 3), ElementsAre(1.5, 20, 1.5)) << text;
    }
    EXPECT_THAT(Play("t,rb\n0,4\n1,5\n", {{"ColumnNumber", "2"}, {"SkipRows", "1"}}, 2),
                ElementsAre(4, 5));
    EXPECT_THAT(Play("1,5\n0,5\n", {{"ColumnNumber", "1"}, {"Delimiter", "Tab"}}, 2),
                ElementsAre(1.5, 0.5));
    EXPECT_THAT(Playing("0,1\n", {{"ColumnNumber", "3"}}), FailsWith("no column 3 in rows of 2"));
    EXPECT_THAT(Playing("0 1\n", {}), FailsWith("ColumnNumber"));
    EXPECT_THAT(Playing("0\t1\n", {}), FailsWith("ColumnNumber"));
}

TEST(Trace, ReadsColumnsBetweenSpaces)
{
    const std::vector<Given> rbs{{"Column", "rbs"}};
    EXPECT_THAT(Play("time rbs\n0.0 20\n0.5   10\n", rbs, 2), ElementsAre(20, 10));
    EXPECT_THAT(Playing("t rbs x\n0 1 2\n1 3\n2 4 5\n", rbs),
                FailsWith("load.csv:3: the row has 2 fields"));
    EXPECT_THAT(Playing("rbs down,rbs up\n1,2\n", rbs), FailsWith("no column 'rbs'"));
}

TEST(Trace, LosesNoMissingValue)
{
    for (const char* text : {"DL\n9\n\"\"\n11\n",
                             "DL\n9\n\n11\n\n",
                             "DL,UL\n9,1\n,\n11,1\n,\n",
                             "t,DL\n0,9\n1,-\n2,11\n",
                             "t,DL\n0,9\n1,\n2,11\n",
                             "t DL\n0 9\n1 nan\n2 11\n"})
    {
        auto play = [text](const char* missing) {
            return Play(text, {{"Column", "DL"}, {"Missing", missing}}, 4);
        };
        EXPECT_THAT([&] { play("Refuse"); },
                    testing::AllOf(FailsWith("load.csv:3: "), FailsWith("set Missing")))
            << text;
        EXPECT_THAT(play("Hold"), ElementsAre(9, 9, 11, 9)) << text;
        EXPECT_THAT(play("Zero"), ElementsAre(9, 0, 11, 9)) << text;
        EXPECT_THAT(play("Skip"), ElementsAre(9, 11, 9, 11)) << text;
    }
    EXPECT_THAT(Play("-\n7\n8\n\n9\n", {{"Missing", "Hold"}}, 5), ElementsAre(7, 7, 8, 8, 9));
    EXPECT_THAT(Play("t,DL\n0,9\n\n1,10\n2,11\n", {{"Column", "DL"}}, 3), ElementsAre(9, 10, 11));
    EXPECT_THAT(Playing("-\n-\n", {{"Missing", "Hold"}}), FailsWith("no value"));
    EXPECT_THAT(Playing("1\nten\n", {{"Missing", "Zero"}}), FailsWith("load.csv:2: 'ten'"));
}

TEST(Trace, DoesNotPlayARowThatIsCut)
{
    for (const char* text : {"t,DL,UL\n1,10,5\n2,20,5\n3,3", "t,DL,UL\n1,10,5\n2,20,5\n3\r\n"})
    {
        EXPECT_THAT(Playing(text, {{"Column", "DL"}}),
                    FailsWith("load.csv:4: the last row is cut"));
        EXPECT_THAT(Play(text, {{"Column", "DL"}, {"Missing", "Hold"}}, 3),
                    ElementsAre(10, 20, 10));
    }
    EXPECT_THAT(Play("t,DL,note\n1,10,a\n2,20\n3,30", {{"Column", "DL"}}, 3),
                ElementsAre(10, 20, 30));
}

TEST(Trace, PicksRowsAndConvertsToDecibels)
{
    const std::string text = "cell\tue\tsinr\nA\t1\t40\nA\t2\t20\nB\t1\t0\nA\t1.0\t100\nA\t1\t1\n";
    auto keys = [](const char* where) {
        return std::vector<Given>{{"Column", "sinr"},
                                  {"Where", where},
                                  {"ToDecibels", "true"},
                                  {"MaxRows", "2"}};
    };
    EXPECT_THAT(Play(text, keys("cell=A, ue=1"), 3),
                testing::Pointwise(DoubleNear(1e-4), {16.0206, 20.0, 16.0206}));
    EXPECT_THAT(Playing(text, keys("ue=1")),
                FailsWith("load.csv:4: '0' in column 'sinr' is not above 0"));
    EXPECT_THAT(Playing(text, keys("ue=3")), FailsWith("no row meets Where"));
    EXPECT_THAT(Playing(text, keys("ue")), FailsWith("not of the form"));
}

TEST(Trace, FollowsItsTimeStamps)
{
    const std::string text = "ms,rbs\n1000,20\n1010,20\n1020,0\n1090,20\n";
    std::vector<Given> keys{{"Column", "rbs"}, {"TimeColumn", "ms"}};
    EXPECT_THAT(Playing(text, keys), FailsWith("needs a TimeUnit"));
    keys.emplace_back("TimeUnit", "1ms");
    EXPECT_THAT(Play(text, keys, 11), ElementsAre(20, 20, 0, 0, 0, 0, 0, 0, 0, 20, 20));
    EXPECT_THAT(Play(text, keys, 3, 40 * MS), ElementsAre(10, 0, 15));
    EXPECT_THAT(Play(text, keys, 1, 250 * MS), ElementsAre((2 * 600 + 400) / 250.0));
    EXPECT_THAT([&] { Play(text, keys, 1, 0); }, FailsWith("steps of a fixed length"));
    keys.emplace_back("Offset", "3");
    EXPECT_THAT(Play(text, keys, 4), ElementsAre(20, 20, 20, 0));
}

TEST(Trace, ReadsDates)
{
    std::vector<Given> keys{{"Column", "v"}, {"TimeColumn", "t"}};
    EXPECT_THAT(
        Play("t,v\n2020-02-29 23:59:59,1\n2020-03-01T00:00:00.5Z,3\n2020-03-01T01:00:02+01:00,5\n",
             keys,
             4,
             SECOND),
        ElementsAre(1, 2, 3, 5));
    const std::string text = "t,v\n2019.11.25_15.34.59,1\n2019.11.25_15.35.01,2\n";
    EXPECT_THAT(Playing(text, keys), FailsWith("a TimeFormat"));
    keys.emplace_back("TimeFormat", "%Y.%m.%d_%H.%M.%S");
    EXPECT_THAT(Play(text, keys, 5, SECOND), ElementsAre(1, 1, 2, 2, 1));
    EXPECT_THAT(Playing(text + "2019.13.01_00.00.00,1\n", keys), FailsWith("load.csv:4: "));
}

TEST(Trace, JoinsTheRowsOfOneTimeOnlyWhenTold)
{
    const std::string text = "1\t0\t\n1\t0\t2\n1\t0\t4\n1\t20\t7\n1\t10\t\n2\t0\t99\n";
    auto keys = [](const char* aggregate, const char* missing) {
        return std::vector<Given>{{"ColumnNumber", "3"},
                                  {"Where", "1=1"},
                                  {"TimeColumn", "2"},
                                  {"TimeUnit", "1ms"},
                                  {"Aggregate", aggregate},
                                  {"Missing", missing}};
    };
    EXPECT_THAT(
        Playing(text, keys("None", "Zero")),
        testing::AllOf(FailsWith("load.csv:2: "), FailsWith("Where"), FailsWith("Aggregate")));
    EXPECT_THAT(Play(text, keys("Sum", "Zero"), 4), ElementsAre(6, 0, 7, 6));
    EXPECT_THAT(Play(text, keys("Mean", "Hold"), 4), ElementsAre(3, 3, 7, 3));
}

TEST(Trace, GivesEveryModelTheDemandOfItsTimeStamps)
{
    TextFile file("ms,rbs\n0,20\n10,20\n20,0\n90,20\n");
    const std::string text =
        "[Run]\nFrames = 5\n[Cell]\nFrameDuration = '20ms'\nMcs = 16\nBler = 0\n[[Slice]]\nName = "
        "'a'\n"
        "Demand = { Type = 'Trace', Column = 'rbs', TimeColumn = 'ms', TimeUnit = '1ms', File = '" +
        file.path + "' }";
    for (const std::string model : {"frame", "slot"})
    {
        EXPECT_THAT(Series(FromText(text, {"Run.Model=" + model}),
                           [](const SliceState& s) { return s.report.link[DOWNLINK].demandRb; }),
                    testing::Pointwise(DoubleNear(1), {20, 0, 0, 0, 10}))
            << model;
    }
}

TEST(Trace, EverySliceOfTheScenariosOnRealDataSends)
{
    const char* data = std::getenv("SLICING_DATA");
    if (!data)
    {
        GTEST_SKIP() << "SLICING_DATA is not set";
    }
    for (const auto& [name, folder] : {std::pair("sla-tractor-kpi", "/tractor-kpi"),
                                       std::pair("sla-korea-5g", "/korea-5g"),
                                       std::pair("sla-tractor", "/tractor-packets")})
    {
        for (uint32_t run : {5, 4, 2, 1})
        {
            RngSeedManager::SetRun(run);
            const auto scenario = LoadScenario(name,
                                               {"Run.Frames=2000", "Agent.Type=static"},
                                               data + std::string(folder));
            const auto offered = Series(scenario, [](const SliceState& s) {
                return s.report.link[DOWNLINK].offeredPackets;
            });
            std::array<double, 3> sums{};
            for (std::size_t i = 0; i < offered.size(); ++i)
            {
                sums[i % 3] += offered[i];
            }
            EXPECT_THAT(sums, testing::Each(testing::Gt(20))) << name << ' ' << run;
        }
    }
}

} // namespace

} // namespace ns3::slicing
