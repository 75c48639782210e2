// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/slicing-csv-reader.h"

#include <numeric>

namespace ns3::slicing
{

namespace
{

using testing::ElementsAre;

std::vector<double>
ReadFile(const std::string& file, const std::string& column)
{
    std::vector<double> values;
    for (CsvFileReader reader(file, {column}); reader.NextRow();)
    {
        values.push_back(reader.GetNumber(0));
    }
    return values;
}

std::vector<double>
Read(const std::string& text, const std::string& column = "load")
{
    return ReadFile(TextFile(text).path, column);
}

TEST(CsvFileReader, ReadsAFileAsPeopleSaveIt)
{
    for (const char* text : {
             "t,load\n0,1.5\n1,2000\n",
             "t,load\n0,+1.5\n1,2E+03",
             "\xEF\xBB\xBFload,t\r\n1.5,0\r\n2000,1\r\n",
             "t,load\r0,1.5\r1,2000\r",
             "t\tx\tload\n0\t\t1.5\n1\t\t2000\n",
             "t;load\n0,1;1,5\n0,2;2000\n",
             "sep=;\nt;load\n0;1.5\n1;2000\n",
             "\"t\";\"load\"\n\"a;\n\"\"b\";\"1,5\"\n\"1\";\" 2000 \"\n",
             "t,load\n0,\"1,5\"\n1,2000\n",
             "Load\nThe 5\" phone, in May; by day\n\nt,load\n0,1.5\n1,2000\n",
             "\nt,load,\n\n0,1.5,\n,,\n  \n1,2000,,\n\n",
             " T , LOAD \n 0 , 1.5 \n1, 2000\n",
             "link,load\ntotal,1.5\ntotal,2000\n",
             "load\n1,5\n2000\n",
         })
    {
        EXPECT_THAT(Read(text), ElementsAre(1.5, 2000)) << text;
    }
    EXPECT_THAT(Read("Dl Rate\n1\n", "DL_rate"), ElementsAre(1));
    EXPECT_THAT(Read("1.5\n-2\n", ""), ElementsAre(1.5, -2));
    EXPECT_THAT(Read("t;load\n0;1,234\n"), ElementsAre(1.234));
    EXPECT_THAT(Read("t\tload\n0\t1,234\n1\t0,500\n"), ElementsAre(1.234, 0.5));
}

TEST(CsvFileReader, NamesThePlaceAndTheCause)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"Title\r\nt,load\r\n\r\n\"a\r\nb\",1\r\n1,n/a\r\n",
         "load.csv:6: 'n/a' in column 'load' is not a finite"},
        {"t,load\r0,1\r\r1,x", "load.csv:4: 'x'"},
        {"t,load\n0,1\n1,\"2", "load.csv:3: a quote"},
        {"t,load\n0,nan\n", "load.csv:2: 'nan'"},
        {"t,load\n0,1e999\n", "load.csv:2: '1e999'"},
        {"t,load\n0,12 kB\n", "load.csv:2: '12 kB'"},
        {"t,load\n0,\n", "load.csv:2: ''"},
        {"t,load\n0,1,5\n", "load.csv:2: the row has 3 fields instead of 2"},
        {"t,load\n\"0,1\n1,2\n", "load.csv:2: a quote"},
        {"t,load\n0,\"1,234\"\n", "load.csv:2: '1,234' in column 'load' is ambiguous"},
        {"t;load\n0;12\n0;1.234\n", "load.csv:3: '1.234' in column 'load' is ambiguous"},
        {"t;load\n0;1,5\n0;1.234\n", "one decimal mark"},
        {"Title\nt;laod\n0;1\n", "load.csv:2: there is no column 'load'; did you mean 'laod'?"},
        {"t,load\n0,1\nTotal,1\n", "load.csv:3: the row is a total"},
        {"t,load\n0,1\nAverage,1\n", "load.csv:3: the row is a total or a mean"},
        {"t,load\n0,1\n1,2\n,\n1,3\n", "load.csv:5: the last row stands apart"},
        {"load,Load\n0,1\n", "two columns"},
        {"t,load\n", "no rows of data"},
        {"", "no header"},
        {std::string("\xFF\xFEl\0o\0", 6), "UTF-16"},
    };
    for (const auto& pair : cases)
    {
        EXPECT_THAT([&] { Read(pair.first); }, FailsWith(pair.second));
    }
    EXPECT_THAT([] { Read("rb\n1\n", ""); }, FailsWith("name the Column"));
    EXPECT_THAT([] { ReadFile("absent.csv", "load"); }, FailsWith("absent.csv: cannot be read"));
}

TEST(CsvFileReader, DoesNotTakeTwoBareColumnsForDecimals)
{
    EXPECT_THAT([] { Read("0,12\n1,14\n2,9\n", ""); },
                FailsWith("load.csv:1: '0,12' is ambiguous"));
    EXPECT_THAT(Read("0,12\n14\n", ""), ElementsAre(0.12, 14));
    EXPECT_THAT(Read("load\n0,12\n1,14\n"), ElementsAre(0.12, 1.14));
}

class RealData : public testing::Test
{
  protected:
    void SetUp() override
    {
        const char* folder = std::getenv("SLICING_DATA");
        if (!folder)
        {
            GTEST_SKIP() << "SLICING_DATA is not set";
        }
        m_folder = std::string(folder) + "/";
    }

    std::string m_folder;
};

// The expected figures are those that pandas gives for the same files.
TEST_F(RealData, TracesReadAsTheyAre)
{
    const std::vector<std::tuple<std::string, std::string, std::size_t, double>> traces{
        {"korea-5g/afreeca_dataset.csv", "DL_bitrate", 20000, 5758853709},
        {"korea-5g/netflix_dataset.csv", "DL_bitrate", 20000, 1080505381},
        {"korea-5g/roblox_dataset.csv", "DL_bitrate", 20000, 30600508},
        {"korea-5g/zoom_dataset.csv", "DL_bitrate", 20000, 1091700918},
        {"tractor-kpi/embb_1010123456002_metrics.csv", "sum_requested_prbs", 9529, 6014550},
        {"tractor-kpi/mmtc_1010123456002_metrics.csv", "sum_requested_prbs", 6374, 743594},
        {"tractor-kpi/urll_1010123456002_metrics.csv", "sum_requested_prbs", 6732, 2115367},
    };
    for (const auto& [file, column, rows, sum] : traces)
    {
        const auto values = ReadFile(m_folder + file, column);
        EXPECT_EQ(values.size(), rows) << file;
        EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0.0), sum) << file;
    }
}

TEST_F(RealData, CapturesReplayEveryByte)
{
    const std::vector<std::tuple<std::string, uint64_t, uint64_t>> captures{
        {"embb_04_10.csv", 11498052, 495644},
        {"embb_11_18.csv", 77136100, 1371492},
        {"mmtc.csv", 8709380, 8088712},
        {"mmtc_11_18.csv", 1204328, 630900},
        {"urllc_04_10.csv", 26672432, 16708076},
        {"urllc_05_18.csv", 4000396, 3809324},
    };
    for (const auto& [name, downlink, uplink] : captures)
    {
        auto replay = [file = m_folder + "tractor-packets/" + name](const char* direction) {
            return PayloadOf(Until(MakeSource("Capture",
                                              {{"File", file},
                                               {"Direction", direction},
                                               {"Overhead", "0"},
                                               {"Repeat", "false"}}),
                                   NEVER));
        };
        EXPECT_EQ(replay("Downlink"), downlink) << name;
        EXPECT_EQ(replay("Uplink"), uplink) << name;
    }
}

} // namespace

} // namespace ns3::slicing
