// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-capture-source.h"

#include "slicing-shared-file.h"

#include "ns3/boolean.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/slicing-random.h"
#include "ns3/slicing-seed.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(CaptureSource);

namespace
{

constexpr uint32_t TRACTOR_OVERHEAD = 70;

} // namespace

TypeId
CaptureSource::GetTypeId()
{
    static TypeId tid = [] {
        TypeId t = TypeId("ns3::slicing::CaptureSource")
                       .SetParent<MessageSource>()
                       .SetGroupName("Slicing")
                       .AddConstructor<CaptureSource>();
        auto add = [&t](const char* name,
                        const char* help,
                        const char* value,
                        std::string CaptureFormat::*field) {
            t.AddAttribute(
                name,
                help,
                StringValue(value),
                UntilSealed(MakePartAccessor<StringValue>(&CaptureSource::m_format, field)),
                MakeStringChecker());
        };
        t.AddAttribute("File",
                       "A pcap or pcapng file, or a CSV file with a row for each packet.",
                       StringValue(""),
                       UntilSealed(MakeStringAccessor(&CaptureSource::m_file)),
                       MakeStringChecker());
        add("Address",
            "The phone's addresses, with commas between them. Packets of other hosts are left out.",
            "172.30.1.1",
            &CaptureFormat::address);
        add("TimeColumn", "The column of times, in seconds.", "Time", &CaptureFormat::timeColumn);
        add("SourceColumn", "The column of senders.", "Source", &CaptureFormat::sourceColumn);
        add("DestinationColumn",
            "The column of receivers.",
            "Destination",
            &CaptureFormat::destinationColumn);
        add("LengthColumn",
            "The column of lengths, in bytes.",
            "Length",
            &CaptureFormat::lengthColumn);
        using Times = CaptureFormat::Times;
        return t
            .AddAttribute("Times",
                          "Whether the times of a CSV file are Absolute or, with Delta, since the "
                          "row before. If Unstated, they are absolute and must mostly rise.",
                          ChoiceValue<Times>(Times::UNSTATED),
                          UntilSealed(MakePartAccessor<ChoiceValue<Times>>(&CaptureSource::m_format,
                                                                           &CaptureFormat::times)),
                          MakeEnumChecker(Times::UNSTATED,
                                          "Unstated",
                                          Times::ABSOLUTE,
                                          "Absolute",
                                          Times::DELTA,
                                          "Delta"))
            .AddAttribute("Direction",
                          "Whether the packets to the phone or those from it are replayed.",
                          ChoiceValue<Direction>(DOWNLINK),
                          UntilSealed(MakeChoiceAccessor<Direction>(&CaptureSource::m_direction)),
                          MakeDirectionChecker())
            .AddAttribute("Overhead",
                          "The bytes of a length that are not UDP payload: 42 on Ethernet, 28 for "
                          "raw IP. 65535 keeps each IP packet's size in a pcap file, and takes "
                          "TRACTOR's 70 in a CSV file.",
                          UintegerValue(BY_FILE),
                          UntilSealed(MakeUintegerAccessor(&CaptureSource::m_overhead)),
                          MakeUintegerChecker<uint32_t>(0, BY_FILE))
            .AddAttribute("Mtu",
                          "The size of IPv4 packet above which a captured packet is split.",
                          UintegerValue(DEFAULT_MTU),
                          UntilSealed(MakeUintegerAccessor(&CaptureSource::m_mtu)),
                          MakeUintegerChecker<uint32_t>(68, MAX_PAYLOAD + HEADER_BYTES))
            .AddAttribute(
                "Shift",
                "How far into the capture the replay begins. If negative, it is drawn from the "
                "source's stream when the capture repeats, and is 0 when it does not.",
                TimeValue(Seconds(-1)),
                UntilSealed(MakeTimeAccessor(&CaptureSource::m_shift)),
                MakeTimeChecker())
            .AddAttribute("Repeat",
                          "If true, the capture begins again at its end.",
                          BooleanValue(true),
                          UntilSealed(MakeBooleanAccessor(&CaptureSource::m_repeat)),
                          MakeBooleanChecker());
    }();
    return tid;
}

CaptureSource::CaptureSource()
    : m_seed(DrawSeed())
{
}

void
CaptureSource::Validate()
{
    if (m_file.empty())
    {
        Fail("a Capture source needs a File");
    }
    m_capture = ShareFile<CaptureData>(m_file, m_format);
    if (m_repeat && m_capture->period == 0)
    {
        Fail(m_file,
             ": all of the phone's packets have the same time, so the capture cannot repeat; set "
             "Repeat to false");
    }
}

std::string
CaptureSource::GetNote() const
{
    return m_capture ? m_capture->note : "";
}

Direction
CaptureSource::GetDirection() const
{
    return m_direction;
}

int64_t
CaptureSource::AssignStreams(int64_t stream)
{
    m_seed = DrawSeed(stream);
    return 1;
}

void
CaptureSource::ShareShift(Ptr<CaptureSource> leader)
{
    for (auto source = leader; source; source = source->m_leader)
    {
        if (PeekPointer(source) == this)
        {
            Fail("a Capture source cannot take its shift from itself");
        }
    }
    m_leader = leader;
}

Time
CaptureSource::GetShift()
{
    if (m_leader)
    {
        return m_leader->GetShift();
    }
    if (!m_shift.IsStrictlyNegative())
    {
        return m_shift;
    }
    if (!m_capture)
    {
        Validate();
    }
    return NanoSeconds(m_repeat ? Random(m_seed)() % m_capture->period : 0);
}

void
CaptureSource::Begin()
{
    Validate();
    Seal("the source starts");
    Nanos shift = GetShift().GetNanoSeconds();
    if (m_repeat)
    {
        shift %= m_capture->period;
    }
    const auto& records = m_capture->records[m_direction];
    m_next = std::lower_bound(records.begin(), records.end(), CaptureData::Record{shift, 0, 0}) -
             records.begin();
    m_origin = -shift;
}

MessageSource::Message
CaptureSource::NextMessage()
{
    const auto& records = m_capture->records[m_direction];
    if (m_next == records.size())
    {
        if (!m_repeat || records.empty())
        {
            return END;
        }
        m_next = 0;
        m_origin += m_capture->period;
    }
    const auto& record = records[m_next++];
    const auto [length, overhead] = m_overhead != BY_FILE ? std::pair(record.length, m_overhead)
                                    : record.ipLength > 0
                                        ? std::pair(record.ipLength, HEADER_BYTES)
                                        : std::pair(record.length, TRACTOR_OVERHEAD);
    return {static_cast<double>(m_origin) + static_cast<double>(record.time),
            static_cast<double>(std::max(length, overhead + 1) - overhead),
            m_mtu - HEADER_BYTES};
}

} // namespace ns3::slicing
