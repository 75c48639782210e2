// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-capture-source.h"

#include "slicing-csv-reader.h"
#include "slicing-shared-file.h"

#include "ns3/boolean.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-random.h"
#include "ns3/slicing-seed.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(CaptureSource);

namespace
{

enum Field
{
    TIME,
    SOURCE,
    DESTINATION,
    LENGTH
};

constexpr double LATEST_SECONDS = 4e9; //!< Unix times pass, and nanoseconds fit in 63 bits
constexpr double LONGEST_PACKET = 1e9;

struct Record
{
    Nanos time;
    uint32_t length;

    bool operator<(const Record& other) const
    {
        return time < other.time;
    }
};

Record
ReadRecord(CsvReader& reader)
{
    double time = reader.GetAmount(TIME);
    double length = reader.GetAmount(LENGTH);
    if (time > LATEST_SECONDS)
    {
        Fail(reader.Describe(TIME), " is too large for a time in seconds");
    }
    if (length > LONGEST_PACKET || length != std::floor(length))
    {
        Fail(reader.Describe(LENGTH), " is not a packet's length in whole bytes");
    }
    return {std::llround(time * 1e9), static_cast<uint32_t>(length)};
}

} // namespace

/// A phone's packets in order of time, from 0.
struct CaptureSource::Capture
{
    Capture(const std::string& file,
            const std::vector<std::string>& columns,
            const std::string& address)
    {
        CsvReader reader(file, columns);
        auto isPhone = [&](Field field) {
            auto text = reader.GetText(field);
            if (text.empty() && reader.GetText(field == SOURCE ? DESTINATION : SOURCE) == address)
            {
                Fail(reader.Describe(field), " is not an address");
            }
            return text == address ||
                   (text.size() == address.size() && boost::iequals(text, address));
        };
        std::string example;
        Nanos first = NEVER;
        Nanos last = 0;
        while (reader.NextRow())
        {
            Record record = ReadRecord(reader);
            const bool sent = isPhone(SOURCE);
            if (isPhone(DESTINATION) || sent)
            {
                records[sent ? UPLINK : DOWNLINK].push_back(record);
                first = std::min(first, record.time);
                last = std::max(last, record.time);
            }
            else if (example.empty())
            {
                example = reader.Describe(SOURCE);
            }
        }
        if (first == NEVER)
        {
            Fail(example,
                 " is not the phone's Address, ",
                 address,
                 ", and no packet is from or to it; set Address");
        }
        for (auto& list : records)
        {
            if (!std::is_sorted(list.begin(), list.end()))
            {
                std::stable_sort(list.begin(), list.end());
            }
            for (auto& record : list)
            {
                record.time -= first;
            }
        }
        auto gaps = static_cast<Nanos>(records[DOWNLINK].size() + records[UPLINK].size() - 1);
        period = last == first ? 0 : last - first + std::max<Nanos>(1, (last - first) / gaps);
    }

    PerDirection<std::vector<Record>> records;
    Nanos period; //!< of a repetition: the capture's length and one mean gap
};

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
                        std::string CaptureSource::*field) {
            t.AddAttribute(name,
                           help,
                           StringValue(value),
                           UntilSealed(MakeStringAccessor(field)),
                           MakeStringChecker());
        };
        add("File", "The CSV file, with a row for each packet.", "", &CaptureSource::m_file);
        add("Address",
            "The phone's address. Packets that are neither from it nor to it are left out.",
            "172.30.1.1",
            &CaptureSource::m_address);
        add("TimeColumn", "The column of times, in seconds.", "Time", &CaptureSource::m_timeColumn);
        add("SourceColumn", "The column of senders.", "Source", &CaptureSource::m_sourceColumn);
        add("DestinationColumn",
            "The column of receivers.",
            "Destination",
            &CaptureSource::m_destinationColumn);
        add("LengthColumn",
            "The column of lengths, in bytes.",
            "Length",
            &CaptureSource::m_lengthColumn);
        return t
            .AddAttribute("Direction",
                          "Whether the packets to the phone or those from it are replayed.",
                          ChoiceValue<Direction>(DOWNLINK),
                          UntilSealed(MakeChoiceAccessor<Direction>(&CaptureSource::m_direction)),
                          MakeDirectionChecker())
            .AddAttribute(
                "Overhead",
                "The bytes of a length that are not UDP payload: 70 as in TRACTOR's own replay, 42 "
                "for a capture on Ethernet, 28 for raw IP. At least 1 B of payload remains.",
                UintegerValue(70),
                UntilSealed(MakeUintegerAccessor(&CaptureSource::m_overhead)),
                MakeUintegerChecker<uint32_t>(0, MAX_PAYLOAD))
            .AddAttribute("Mtu",
                          "The size of IPv4 packet above which a captured packet is split.",
                          UintegerValue(1500),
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
    m_capture = ShareFile<Capture>(
        m_file,
        std::vector<std::string>{m_timeColumn, m_sourceColumn, m_destinationColumn, m_lengthColumn},
        m_address);
    if (m_repeat && m_capture->period == 0)
    {
        Fail(m_file,
             ": all of the phone's packets have the same time, so the capture cannot repeat; set "
             "Repeat to false");
    }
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
    m_next = std::lower_bound(records.begin(), records.end(), Record{shift, 0}) - records.begin();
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
    const Record& record = records[m_next++];
    return {static_cast<double>(m_origin) + static_cast<double>(record.time),
            static_cast<double>(std::max(record.length, m_overhead + 1) - m_overhead),
            m_mtu - HEADER_BYTES};
}

} // namespace ns3::slicing
