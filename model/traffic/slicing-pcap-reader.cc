// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-pcap-reader.h"

#include "ns3/slicing-error.h"

#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace ns3::slicing
{

namespace
{

constexpr int64_t LATEST_PCAP_SECOND = int64_t{1} << 32;

/// \return 16 bits in network order, or 0 beyond the end
uint32_t
Read16(std::string_view bytes, std::size_t at)
{
    return at + 2 > bytes.size()
               ? 0
               : static_cast<uint8_t>(bytes[at]) << 8 | static_cast<uint8_t>(bytes[at + 1]);
}

} // namespace

bool
PcapReader::Recognises(const std::string& file)
{
    // pcap in microseconds and in nanoseconds, and pcapng.
    constexpr std::array<std::string_view, 3> magics{"\xA1\xB2\xC3\xD4",
                                                     "\xA1\xB2\x3C\x4D",
                                                     "\n\r\r\n"};
    std::string start(4, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), 4);
    return std::any_of(magics.begin(), magics.end(), [&start](std::string_view magic) {
        return start == magic || std::equal(start.rbegin(), start.rend(), magic.begin());
    });
}

PcapReader::PcapReader(const std::string& file)
    : m_file(file),
      m_handle(nullptr, pcap_close)
{
    std::array<char, PCAP_ERRBUF_SIZE> error{};
    m_handle.reset(pcap_open_offline_with_tstamp_precision(file.c_str(),
                                                           PCAP_TSTAMP_PRECISION_NANO,
                                                           error.data()));
    if (!m_handle)
    {
        Fail(file, ": the capture is cut or damaged: ", error.data());
    }
    m_linkType = pcap_datalink(m_handle.get());
}

void
PcapReader::Refuse(const std::string& cause) const
{
    Fail(m_file, ": packet ", m_number, ": ", cause);
}

std::optional<uint32_t>
PcapReader::FindIpHeader(std::string_view frame) const
{
    auto ifIp = [frame](uint32_t typeAt, uint32_t header) {
        const uint32_t type = Read16(frame, typeAt);
        return type == 0x0800 || type == 0x86DD ? std::optional(header) : std::nullopt;
    };
    switch (m_linkType)
    {
    case DLT_RAW:
    case DLT_IPV4:
    case DLT_IPV6:
        return 0;
    case DLT_NULL:
    case DLT_LOOP:
        return 4;
    case DLT_LINUX_SLL:
        return ifIp(14, 16);
#ifdef DLT_LINUX_SLL2
    case DLT_LINUX_SLL2:
        return ifIp(0, 20);
#endif
    case DLT_EN10MB: {
        uint32_t at = 12;
        while (Read16(frame, at) == 0x8100 || Read16(frame, at) == 0x88A8) // VLAN tags
        {
            at += 4;
        }
        return ifIp(at, at + 2);
    }
    case DLT_PPP: {
        const uint32_t at = Read16(frame, 0) == 0xFF03 ? 2 : 0;
        return Read16(frame, at) == 0x21 || Read16(frame, at) == 0x57 ? std::optional(at + 2)
                                                                      : std::nullopt;
    }
    default:
        const char* name = pcap_datalink_val_to_name(m_linkType);
        Fail(m_file,
             ": the link type is ",
             name ? name : std::to_string(m_linkType),
             ", not Ethernet, raw IP, PPP, loopback or Linux cooked; export the capture from "
             "Wireshark as CSV");
    }
}

std::optional<PcapReader::IpPacket>
PcapReader::Next()
{
    while (true)
    {
        pcap_pkthdr* header = nullptr;
        const u_char* data = nullptr;
        ++m_number;
        const int status = pcap_next_ex(m_handle.get(), &header, &data);
        if (status == PCAP_ERROR_BREAK)
        {
            return std::nullopt;
        }
        if (status != 1)
        {
            Refuse(std::string("the capture is cut or damaged: ") + pcap_geterr(m_handle.get()));
        }
        if (header->caplen == 0 || header->caplen > header->len || header->len > 1 << 24 ||
            header->ts.tv_sec < 0 || header->ts.tv_sec > LATEST_PCAP_SECOND ||
            header->ts.tv_usec < 0 || header->ts.tv_usec >= 1'000'000'000)
        {
            Refuse("the capture is damaged: the time or the length is impossible");
        }
        const std::string_view frame(reinterpret_cast<const char*>(data), header->caplen);
        const auto start = FindIpHeader(frame);
        if (!start)
        {
            continue;
        }
        const auto ip = frame.substr(std::min<std::size_t>(*start, frame.size()));
        const uint32_t version = Read16(ip, 0) >> 12;
        const bool v6 = version == 6;
        if (ip.size() < (v6 ? 40U : 20U))
        {
            Refuse("its IP header is cut; capture with a snapshot length of at least 64 B");
        }
        if (version != 4 && !v6)
        {
            Refuse("the capture is damaged: the IP version is neither 4 nor 6");
        }
        // Ethernet pads short packets, and under segmentation offload the stated length is 0.
        const uint32_t carried = header->len - *start;
        const uint32_t stated = Read16(ip, v6 ? 4 : 2);
        return IpPacket{Nanos{header->ts.tv_sec} * 1'000'000'000 + header->ts.tv_usec,
                        header->len,
                        stated == 0 ? carried : std::min(carried, stated + (v6 ? 40 : 0)),
                        v6 ? ip.substr(8, 16) : ip.substr(12, 4),
                        v6 ? ip.substr(24, 16) : ip.substr(16, 4)};
    }
}

} // namespace ns3::slicing
