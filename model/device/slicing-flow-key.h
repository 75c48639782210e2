// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FLOW_KEY_H
#define SLICING_FLOW_KEY_H

#include "ns3/address.h"
#include "ns3/packet.h"

#include <array>
#include <optional>

namespace ns3::slicing
{

/// An IPv4 address (in the last four bytes, after zeros) or an IPv6 address.
using IpBytes = std::array<uint8_t, 16>;

/// \return the bytes of an Ipv4Address or Ipv6Address
IpBytes ToIpBytes(const Address& address);

bool IsIpv6(const IpBytes& address);

/// \return whether it is in fe80::/10
bool IsLinkLocal(const IpBytes& address);

/// What a net device reads from an IP packet, to find its UE and slice.
struct FlowKey
{
    /// \return nothing if the packet does not start with an IP header
    static std::optional<FlowKey> Read(const Packet& packet);

    bool IsUnicast() const;

    IpBytes source{};
    IpBytes destination{};
    uint8_t protocol{0};
    uint8_t hopLimit{0}; //!< IPv4's time to live
    uint8_t dscp{0};
    uint16_t sourcePort{0}; //!< both are 0 unless it is TCP or UDP
    uint16_t destinationPort{0};
    bool isLaterFragment{false}; //!< which has no ports
};

} // namespace ns3::slicing

#endif // SLICING_FLOW_KEY_H
