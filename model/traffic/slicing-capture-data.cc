// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-capture-data.h"

#include "slicing-csv-reader.h"
#include "slicing-pcap-reader.h"

#include <arpa/inet.h>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace ns3::slicing
{

namespace
{

enum CaptureField
{
    TIME,
    SOURCE,
    DESTINATION,
    LENGTH
};

constexpr double LATEST_SECONDS = 4e9; //!< Unix times pass, and nanoseconds fit in 63 bits
constexpr double LONGEST_PACKET = 1e9;

std::vector<std::string>
SplitAddresses(const std::string& list)
{
    std::vector<std::string> addresses;
    for (auto& address : boost::split(addresses, list, boost::is_any_of(",")))
    {
        boost::trim(address);
        if (address.empty())
        {
            Fail("Address: '", list, "' is not one address, or several with commas between them");
        }
    }
    return addresses;
}

/// \return the 4 or 16 bytes of an IP address; none for other text
std::string
PackAddress(const std::string& text)
{
    std::string bytes(16, '\0');
    const bool v6 = text.find(':') != std::string::npos;
    const bool valid = inet_pton(v6 ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) == 1;
    return bytes.substr(0, !valid ? 0 : v6 ? 16 : 4);
}

std::string
PrintAddress(std::string_view bytes)
{
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(bytes.size() == 16 ? AF_INET6 : AF_INET, bytes.data(), text.data(), text.size());
    return text.data();
}

/// Tells whether a column's times could be the gaps between packets. They look like any others.
class TimeOrder
{
  public:
    void Add(Nanos time)
    {
        m_early += time < m_latest;
        m_falls += time < m_previous;
        m_rises += m_rows > 0 && time > m_previous;
        m_beginsWithGap = m_rows == 1 ? m_previous == 0 && time > 0 : m_beginsWithGap;
        m_latest = std::max(m_latest, time);
        m_previous = time;
        ++m_rows;
    }

    bool CouldBeGaps() const
    {
        // A few packets out of order, a few captures joined and a reversed list all pass.
        const bool disordered = 5 * m_early > m_rows && 50 * m_falls >= m_rows && m_rises > 0;
        const bool periodic = m_rows > 2 && m_beginsWithGap && m_rises == 1 && m_falls == 0;
        return disordered || periodic;
    }

  private:
    uint64_t m_rows{0};
    uint64_t m_early{0}; //!< rows before the latest time above them
    uint64_t m_falls{0};
    uint64_t m_rises{0};
    bool m_beginsWithGap{false};
    Nanos m_latest{0};
    Nanos m_previous{0};
};

} // namespace

bool
CaptureFormat::operator<(const CaptureFormat& other) const
{
    auto tie = [](const CaptureFormat& f) {
        return std::tie(f.address,
                        f.timeColumn,
                        f.sourceColumn,
                        f.destinationColumn,
                        f.lengthColumn,
                        f.times);
    };
    return tie(*this) < tie(other);
}

CaptureData::CaptureData(const std::string& file, const CaptureFormat& format)
{
    PcapReader::Recognises(file) ? ReadPcap(file, format) : ReadCsv(file, format);
    const auto count = static_cast<Nanos>(records[DOWNLINK].size() + records[UPLINK].size());
    if (count == 0)
    {
        m_others == 0 ? Fail(file, ": has no IP packets")
                      : Fail(file,
                             ": no packet is from or to the phone, ",
                             format.address,
                             ", and the first is ",
                             m_firstOther,
                             "; set Address");
    }
    if (m_others > 0)
    {
        note = fmt::format(
            "{}: {} of {} packets are left out, being neither from nor to {}. The first is "
            "{}; if one of these is the phone too, add it to Address after a comma",
            file,
            m_others,
            m_others + count,
            format.address,
            m_firstOther);
    }
    Nanos first = INT64_MAX;
    Nanos last = 0;
    for (auto& list : records)
    {
        if (!std::is_sorted(list.begin(), list.end()))
        {
            std::stable_sort(list.begin(), list.end());
        }
        first = list.empty() ? first : std::min(first, list.front().time);
        last = list.empty() ? last : std::max(last, list.back().time);
    }
    for (auto& list : records)
    {
        for (auto& record : list)
        {
            record.time -= first;
        }
    }
    period = last == first ? 0 : last - first + std::max<Nanos>(1, (last - first) / (count - 1));
}

void
CaptureData::ReadCsv(const std::string& file, const CaptureFormat& format)
{
    // Wireshark prints an IPv6 address in its shortest form, and may print a name in its place.
    std::vector<std::string> addresses;
    for (const auto& address : SplitAddresses(format.address))
    {
        addresses.push_back(address);
        if (const auto bytes = PackAddress(address); bytes.size() == 16)
        {
            addresses.push_back(PrintAddress(bytes));
        }
    }
    CsvFileReader reader(
        file,
        {format.timeColumn, format.sourceColumn, format.destinationColumn, format.lengthColumn});
    auto isPhone = [&](CaptureField field) {
        return std::any_of(addresses.begin(),
                           addresses.end(),
                           [text = reader.GetText(field)](const std::string& address) {
                               return text == address || (text.size() == address.size() &&
                                                          boost::iequals(text, address));
                           });
    };
    TimeOrder order;
    Nanos clock = 0;
    while (reader.NextRow())
    {
        const double seconds = reader.GetAmount(TIME);
        const double length = reader.GetAmount(LENGTH);
        clock = format.times == CaptureFormat::DELTA ? clock : 0;
        if (static_cast<double>(clock) * 1e-9 + seconds > LATEST_SECONDS)
        {
            Fail(reader.Describe(TIME), " is too large for a time in seconds");
        }
        if (length > LONGEST_PACKET || length != std::floor(length))
        {
            Fail(reader.Describe(LENGTH), " is not a packet's length in whole bytes");
        }
        clock += std::llround(seconds * 1e9);
        order.Add(clock);
        const bool sent = isPhone(SOURCE);
        if (sent || isPhone(DESTINATION))
        {
            if (const auto peer = sent ? DESTINATION : SOURCE; reader.GetText(peer).empty())
            {
                Fail(reader.Describe(peer), " is not an address");
            }
            records[sent ? UPLINK : DOWNLINK].push_back({clock, static_cast<uint32_t>(length), 0});
        }
        else if (m_others++ == 0)
        {
            m_firstOther = fmt::format("from '{}' to '{}'",
                                       reader.GetText(SOURCE).substr(0, 60),
                                       reader.GetText(DESTINATION).substr(0, 60));
        }
    }
    if (format.times == CaptureFormat::UNSTATED && order.CouldBeGaps())
    {
        Fail(
            file,
            ": the times in column '",
            format.timeColumn,
            R"(' do not rise. If they are seconds since the previous packet, set Times = "Delta"; )"
            R"(if the rows are in another order, set Times = "Absolute")");
    }
}

void
CaptureData::ReadPcap(const std::string& file, const CaptureFormat& format)
{
    std::vector<std::string> addresses;
    for (const auto& address : SplitAddresses(format.address))
    {
        if (addresses.emplace_back(PackAddress(address)).empty())
        {
            Fail("Address: '", address, "' is not an IPv4 or IPv6 address");
        }
    }
    auto isPhone = [&addresses](std::string_view address) {
        return std::find(addresses.begin(), addresses.end(), address) != addresses.end();
    };
    PcapReader reader(file);
    while (const auto packet = reader.Next())
    {
        if (const bool sent = isPhone(packet->source); sent || isPhone(packet->destination))
        {
            records[sent ? UPLINK : DOWNLINK].push_back(
                {packet->time, packet->length, packet->ipLength});
        }
        else if (m_others++ == 0)
        {
            m_firstOther =
                "from " + PrintAddress(packet->source) + " to " + PrintAddress(packet->destination);
        }
    }
}

} // namespace ns3::slicing
