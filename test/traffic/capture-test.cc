// SPDX-License-Identifier: GPL-2.0-only

#include "scenario-fixture.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-capture-source.h"

#include <numeric>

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

TEST(CaptureSource, TakesSeveralAddressesAndNotesTheRest)
{
    TextFile file("Time,Source,Destination,Length\n0,192.0.2.9,192.0.2.2,100\n"
                  "0.1,2001:db8::9,2001:db8::2,1400\n0.2,2001:db8::9,2001:db8::2,1400\n");
    auto load = [&file](const std::string& address) {
        return FromText("[Run]\nFrames = 30\n[[Slice]]\nName = 'a'\nTraffic = { Type = 'Capture', "
                        "Direction = 'Both', Repeat = false, File = '" +
                        file.path + "', Address = " + address + " }");
    };
    EXPECT_THAT(load("'192.0.2.2'").notes,
                testing::ElementsAre(testing::HasSubstr("2 of 3 packets are left out")));
    for (const char* both : {"'192.0.2.2, 2001:DB8:0::2'", "['192.0.2.2', '2001:db8::2']"})
    {
        EXPECT_THAT(load(both).notes, testing::IsEmpty());
        const auto offered = Series(load(both), [](const SliceState& s) {
            return s.report.link[DOWNLINK].offeredPackets;
        });
        EXPECT_EQ(std::accumulate(offered.begin(), offered.end(), 0.0), 3);
    }
}

TEST(CaptureSource, DoesNotTakeGapsForTimes)
{
    auto replay = [](const std::vector<double>& times, const char* kind) {
        std::string text = "Time,Source,Destination,Length\n";
        for (double time : times)
        {
            text += std::to_string(time) + ",b,172.30.1.1,170\n";
        }
        return Until(
            MakeSource("Capture",
                       {{"File", TextFile(text).path}, {"Times", kind}, {"Repeat", "false"}}),
            NEVER);
    };
    const auto plain = replay({0, 0.5, 0.6, 0.9, 1.1}, "Unstated");
    ASSERT_EQ(plain.size(), 5U);
    EXPECT_EQ(replay({0, 0.5, 0.1, 0.3, 0.2}, "Delta"), plain);
    EXPECT_EQ(replay({0.9, 0, 1.1, 0.6, 0.5}, "Absolute"), plain);
    EXPECT_EQ(replay({1.1, 0.9, 0.6, 0.5, 0}, "Unstated"), plain);
    EXPECT_THAT(
        [&] {
            replay({0, 0.5, 0.1, 0.3, 0.2}, "Unstated");
        },
        FailsWith("Times = \"Delta\""));
    EXPECT_THAT([&] { replay({0, 0.02, 0.02, 0.02}, "Unstated"); }, FailsWith("Times = \"Delta\""));
}

/// \return 32-bit words, little-endian
std::string
Words(std::initializer_list<std::size_t> words)
{
    std::string bytes;
    for (auto word : words)
    {
        for (int shift = 0; shift < 32; shift += 8)
        {
            bytes += static_cast<char>(word >> shift);
        }
    }
    return bytes;
}

/// \return a packet of 128 B to 192.0.2.2, or to 2001:db8::2
std::string
IpPacket(bool v6)
{
    std::string packet =
        v6 ? Words({0x60, 0x40115800, 0xb80d0120, 0, 0, 9 << 24, 0xb80d0120, 0, 0, 2 << 24})
           : Words({0x80000045, 0, 0x1140, 0x090200c0, 0x020200c0});
    packet.resize(128);
    return packet;
}

/// \return a capture with the frames 250 ms apart
std::string
Pcap(uint32_t linkType, const Texts& frames, bool nextGeneration = false)
{
    std::string file =
        nextGeneration
            ? Words({0x0A0D0D0A, 28, 0x1A2B3C4D, 1, ~0U, ~0U, 28, 1, 20, linkType, 65535, 20})
            : Words({0xA1B2C3D4, 0x40002, 0, 0, 65535, linkType});
    std::size_t micros = 0;
    for (std::string frame : frames)
    {
        const std::size_t size = frame.size();
        frame.resize(nextGeneration ? (size + 3) / 4 * 4 : size);
        file += nextGeneration ? Words({6, 32 + frame.size(), 0, 0, micros, size, size}) + frame +
                                     Words({32 + frame.size()})
                               : Words({1700000000, micros, size, size}) + frame;
        micros += 250000;
    }
    return file;
}

Packets
ReplayPcap(const std::string& bytes, const char* overhead = "65535")
{
    return Until(MakeSource("Capture",
                            {{"File", TextFile(bytes).path},
                             {"Address", "192.0.2.2,2001:db8::2"},
                             {"Overhead", overhead},
                             {"Repeat", "false"}}),
                 NEVER);
}

TEST(CaptureSource, ReadsPcapAndPcapngOfEachLinkType)
{
    using namespace std::string_literals;
    const std::string macs(12, '\1');
    const std::vector<std::tuple<uint32_t, std::string, std::string>> links{
        {101, "", ""},
        {0, Words({2}), Words({30})},
        {1, macs + "\x08\x00"s, macs + "\x81\x00\x00\x07\x86\xDD"s},
        {9, "\x00\x21"s, "\xFF\x03\x00\x57"s},
        {113, macs + "\0\0\x08\x00"s, macs + "\0\0\x86\xDD"s},
        {276, "\x08\x00"s + std::string(18, '\0'), "\x86\xDD"s + std::string(18, '\0')}};
    for (const auto& [type, v4, v6] : links)
    {
        for (bool nextGeneration : {false, true})
        {
            EXPECT_EQ(
                ReplayPcap(Pcap(type, {v4 + IpPacket(false), v6 + IpPacket(true)}, nextGeneration)),
                (Packets{{0, 100}, {250 * MS, 100}}))
                << type;
        }
    }
    const auto arpFirst =
        Pcap(1, {macs + "\x08\x06" + std::string(28, '\0'), macs + "\x08\x00"s + IpPacket(false)});
    EXPECT_EQ(ReplayPcap(arpFirst, "42"), (Packets{{0, 100}}));
}

TEST(CaptureSource, RefusesACutOrDamagedPcap)
{
    for (bool nextGeneration : {false, true})
    {
        const auto one = Pcap(101, {IpPacket(false)}, nextGeneration);
        const auto two = Pcap(101, {IpPacket(false), IpPacket(true)}, nextGeneration);
        for (std::size_t size = 4; size < two.size(); ++size)
        {
            if (size != one.size())
            {
                EXPECT_THAT([&] { ReplayPcap(two.substr(0, size)); },
                            FailsWith(size > one.size() ? "load.csv: packet 2: the capture is cut"
                                                        : "load.csv: "))
                    << size;
            }
        }
    }
    EXPECT_THAT([] { ReplayPcap(Pcap(101, {std::string(40, 'x')})); },
                FailsWith("packet 1: the capture is damaged"));
    EXPECT_THAT([] { ReplayPcap(Pcap(101, {IpPacket(true).substr(0, 30)})); },
                FailsWith("snapshot length"));
    EXPECT_THAT([] { ReplayPcap(Pcap(105, {IpPacket(false)})); },
                FailsWith("link type is IEEE802_11"));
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
