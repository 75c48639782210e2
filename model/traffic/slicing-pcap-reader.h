// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PCAP_READER_H
#define SLICING_PCAP_READER_H

#include "ns3/slicing-types.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct pcap;

namespace ns3::slicing
{

/// Reads the IP packets of a pcap or pcapng file with libpcap.
class PcapReader
{
  public:
    struct IpPacket
    {
        Nanos time;
        uint32_t length;         //!< on the link
        uint32_t ipLength;       //!< with the IP header
        std::string_view source; //!< 4 or 16 bytes, valid until the next packet is read
        std::string_view destination;
    };

    /// \return whether a file begins with the magic number of either format
    static bool Recognises(const std::string& file);

    /// Throws an Error, here or in Next, for a file that is cut, damaged or of another link type.
    explicit PcapReader(const std::string& file);

    /// \return the next packet of IPv4 or IPv6, if there is one
    std::optional<IpPacket> Next();

  private:
    /// \return the bytes before the IP header; nothing for another protocol
    std::optional<uint32_t> FindIpHeader(std::string_view frame) const;
    [[noreturn]] void Refuse(const std::string& cause) const;

    std::string m_file;
    std::unique_ptr<pcap, void (*)(pcap*)> m_handle;
    int m_linkType{0};
    uint64_t m_number{0}; //!< of the latest packet, from 1
};

} // namespace ns3::slicing

#endif // SLICING_PCAP_READER_H
