// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-flow-key.h"

#include <boost/endian/conversion.hpp>

#include <algorithm>

namespace ns3::slicing
{

IpBytes
ToIpBytes(const Address& address)
{
    IpBytes bytes{};
    std::array<uint8_t, Address::MAX_SIZE> buffer{};
    uint32_t length = std::min<uint32_t>(address.CopyTo(buffer.data()), bytes.size());
    std::copy_n(buffer.begin(), length, bytes.end() - length);
    return bytes;
}

bool
IsIpv6(const IpBytes& address)
{
    constexpr std::array<uint8_t, 12> zeros{};
    return !std::equal(zeros.begin(), zeros.end(), address.begin());
}

bool
IsLinkLocal(const IpBytes& address)
{
    return address[0] == 0xfe && address[1] >> 6 == 2;
}

std::optional<FlowKey>
FlowKey::Read(const Packet& packet)
{
    // The bytes are read directly: ns-3's header classes cost several times as much.
    using boost::endian::load_big_u16;
    std::array<uint8_t, 64> bytes{};
    const uint32_t size = packet.CopyData(bytes.data(), bytes.size());
    FlowKey key;
    std::size_t ports = 0;
    if (size >= 20 && bytes[0] >> 4 == 4)
    {
        std::copy_n(&bytes[12], 4, key.source.end() - 4);
        std::copy_n(&bytes[16], 4, key.destination.end() - 4);
        key.dscp = bytes[1] >> 2;
        key.isLaterFragment = (load_big_u16(&bytes[6]) & 0x1fff) != 0;
        key.hopLimit = bytes[8];
        key.protocol = bytes[9];
        ports = std::size_t{4} * (bytes[0] & 0x0f);
    }
    else if (size >= 40 && bytes[0] >> 4 == 6)
    {
        constexpr uint8_t fragmentHeader = 44;
        const bool isFragment = bytes[6] == fragmentHeader;
        std::copy_n(&bytes[8], 16, key.source.begin());
        std::copy_n(&bytes[24], 16, key.destination.begin());
        key.dscp = load_big_u16(bytes.data()) >> 6 & 0x3f;
        key.isLaterFragment = isFragment && load_big_u16(&bytes[42]) >> 3 != 0;
        key.hopLimit = bytes[7];
        key.protocol = bytes[isFragment ? 40 : 6];
        ports = isFragment ? 48 : 40;
    }
    else
    {
        return std::nullopt;
    }

    constexpr uint8_t tcp = 6;
    constexpr uint8_t udp = 17;
    if ((key.protocol == tcp || key.protocol == udp) && !key.isLaterFragment)
    {
        key.sourcePort = load_big_u16(&bytes[ports]);
        key.destinationPort = load_big_u16(&bytes[ports + 2]);
    }
    return key;
}

bool
FlowKey::IsUnicast() const
{
    return IsIpv6(destination) ? destination[0] != 0xff : destination[12] < 224;
}

} // namespace ns3::slicing
