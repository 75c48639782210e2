// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_IP_ROUTES_H
#define SLICING_IP_ROUTES_H

#include "slicing-flow-key.h"

#include "ns3/node.h"

#include <vector>

namespace ns3::slicing
{

// A node's addresses and routes, for IPv4 and IPv6 alike.

/// An address, and the network that it is in.
struct IpPrefix
{
    IpBytes address;
    uint8_t length; //!< in bits of its own version

    /// \return the address without the bits after the prefix
    IpBytes GetNetwork() const;
};

/// Where a node sends a packet.
struct NextHop
{
    Ptr<NetDevice> device;
    IpBytes gateway{}; //!< zeros if the destination is on the link

    bool operator==(const NextHop& other) const
    {
        return device == other.device && gateway == other.gateway;
    }
};

/// \return the addresses that the node has given a device
std::vector<IpPrefix> GetPrefixes(Ptr<const NetDevice> device);

/// \return a device's first address that is not link-local, of the IP version of another address
std::optional<IpBytes> FindAddressLike(Ptr<const NetDevice> device, const IpBytes& other);

/// \return what the node's routing protocols answer; no device if there is no route
NextHop FindNextHop(Ptr<Node> node, const IpBytes& destination);

/// \return false if the node has this address's IP version, but no static routing for it
bool AcceptsRoutes(Ptr<Node> node, const IpBytes& address);

/// Gives the hop's node a route: in its HostRouting if that can take it, and else a static one.
void AddRoute(const IpPrefix& prefix, const NextHop& hop);

/// Takes back a route of AddRoute, unless it has gone with its interface.
void RemoveRoute(const IpPrefix& prefix, const NextHop& hop);

/// Sends an IP packet from the hop's node by this hop, whatever its routes say.
void SendAlong(const NextHop& hop,
               const IpBytes& destination,
               uint8_t protocol,
               Ptr<Packet> packet);

/// \return the node, and all that it is joined to other than through a sliced cell
std::vector<Ptr<Node>> ListJoinedNodes(Ptr<Node> node);

} // namespace ns3::slicing

#endif // SLICING_IP_ROUTES_H
