// SPDX-License-Identifier: GPL-2.0-only

#include "traffic-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-capture-source.h"

namespace ns3::slicing
{

namespace
{

/// The phone's packets span 3 s with a mean gap of 1 s, so they repeat every 4 s.
const char* const CAPTURE = "App name,No.,Time,Source,Destination,Protocol,Length\n"
                            ",1,28.5,172.30.1.1,172.30.1.250,DNS,170\n"
                            ",2,29,172.30.1.250,172.30.1.1,TCP,3070\n"
                            ",3,29.1,10.0.0.7,10.0.0.8,TCP,500\n"
                            ",5,31.5,172.30.1.250,172.30.1.1,TCP,60\n"
                            ",4,31,172.30.1.250,172.30.1.1,TCP,270\n";

TEST(CaptureSource, ReplaysOneDirectionInOrderAndSplitsAtTheMtu)
{
    TextFile file(CAPTURE);
    EXPECT_EQ(Until(MakeSource("Capture", {{"File", file.path}, {"Repeat", "false"}}), NEVER),
              (Packets{{500 * MS, 1472},
                       {500 * MS, 1472},
                       {500 * MS, 56},
                       {2500 * MS, 200},
                       {3000 * MS, 1}}));
}

TEST(CaptureSource, ShiftsAndRepeats)
{
    TextFile file(CAPTURE);
    auto source =
        MakeSource("Capture", {{"File", file.path}, {"Direction", "Uplink"}, {"Shift", "9s"}});
    EXPECT_EQ(Until(source, 8 * SECOND), (Packets{{3 * SECOND, 100}, {7 * SECOND, 100}}));
}

TEST(CaptureSource, DrawsOneShiftForBothDirectionsOfAPhone)
{
    TextFile file(CAPTURE);
    auto make = [&](int64_t stream) {
        return Make<CaptureSource>("CaptureSource", {{"File", file.path}}, stream);
    };
    auto downlink = make(1);
    auto uplink =
        Make<CaptureSource>("CaptureSource", {{"File", file.path}, {"Direction", "Uplink"}}, 2);
    uplink->ShareShift(downlink);
    const Time shift = downlink->GetShift();
    EXPECT_EQ(uplink->Next().time, 4 * SECOND - shift.GetNanoSeconds());
    EXPECT_EQ(make(1)->GetShift(), shift);
    EXPECT_NE(make(2)->GetShift(), shift);
    RngSeedManager::SetRun(2);
    EXPECT_NE(make(1)->GetShift(), shift);
    RngSeedManager::SetRun(1);
    EXPECT_THAT([&] { downlink->ShareShift(uplink); }, FailsWith("from itself"));
}

TEST(CaptureSource, ReadsAWiresharkExport)
{
    TextFile file(R"("No.","Time","Source","Destination","Protocol","Length","Info"
"1","0.000000","fe80::a","2001:db8::1","UDP","142","Len=100, ""a"""
"2","0.001000","","","ARP","42","Who has it?"
"3","0.250000","2001:db8::1","fe80::a","UDP","92",""
)");
    const std::vector<Given> settings{{"File", file.path},
                                      {"Address", "FE80::A"},
                                      {"Overhead", "42"},
                                      {"Repeat", "false"}};
    EXPECT_EQ(Until(MakeSource("Capture", settings), NEVER), (Packets{{250 * MS, 50}}));
}

TEST(CaptureSource, RefusesWhatItCannotReplay)
{
    auto refused = [](const std::string& rows) {
        return [rows] {
            MakeSource("Capture",
                       {{"File", TextFile("Time,Source,Destination,Length\n" + rows).path}});
        };
    };
    EXPECT_THAT(refused("0,a,b,100\n"), FailsWith("set Address"));
    EXPECT_THAT(refused("0,172.30.1.1,b,100\n"), FailsWith("cannot repeat"));
    EXPECT_THAT(refused("0,172.30.1.1,b,-100\n"),
                FailsWith("load.csv:2: '-100' in column 'Length' is negative"));
    EXPECT_THAT(refused("0,172.30.1.1,b,1.5\n"), FailsWith("whole bytes"));
    EXPECT_THAT(refused("1669221226516,172.30.1.1,b,100\n"), FailsWith("time in seconds"));
}

} // namespace

} // namespace ns3::slicing
