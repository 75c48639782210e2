// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ip-routes.h"

#include "slicing-host-routing.h"
#include "slicing-net-device.h"

#include "ns3/channel.h"
#include "ns3/ipv4-route.h"
#include "ns3/ipv4-routing-table-entry.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/ipv6-route.h"
#include "ns3/ipv6-routing-table-entry.h"
#include "ns3/ipv6-static-routing-helper.h"

#include <set>

namespace ns3::slicing
{

namespace
{

struct Version4
{
    using Ip = Ipv4;
    using Header = Ipv4Header;
    using Route = Ipv4Route;
    using RoutingHelper = Ipv4StaticRoutingHelper;

    static Ipv4Address ToAddress(const IpBytes& bytes)
    {
        return Ipv4Address::Deserialize(&bytes[12]);
    }

    static Ipv4Mask ToMask(uint8_t length)
    {
        return {static_cast<uint32_t>(~uint64_t{0} << (32 - length))};
    }

    static uint8_t LengthOf(const Ipv4InterfaceAddress& address)
    {
        return address.GetMask().GetPrefixLength();
    }

    static uint8_t LengthOf(const Ipv4RoutingTableEntry& route)
    {
        return route.GetDestNetworkMask().GetPrefixLength();
    }
};

struct Version6
{
    using Ip = Ipv6;
    using Header = Ipv6Header;
    using Route = Ipv6Route;
    using RoutingHelper = Ipv6StaticRoutingHelper;

    static Ipv6Address ToAddress(const IpBytes& bytes)
    {
        return Ipv6Address::Deserialize(bytes.data());
    }

    static Ipv6Prefix ToMask(uint8_t length)
    {
        return {length};
    }

    static uint8_t LengthOf(const Ipv6InterfaceAddress& address)
    {
        return address.GetPrefix().GetPrefixLength();
    }

    static uint8_t LengthOf(const Ipv6RoutingTableEntry& route)
    {
        return route.GetDestNetworkPrefix().GetPrefixLength();
    }
};

/// Calls function(version, ip) with the address's IP version, and the node's stack of it or null.
template <typename Function>
auto
WithStack(Ptr<Node> node, const IpBytes& address, Function function)
{
    return IsIpv6(address) ? function(Version6(), node->GetObject<Ipv6>())
                           : function(Version4(), node->GetObject<Ipv4>());
}

/// \return the table that takes the node's route to a prefix, or null if its static routing does
Ptr<HostRouting>
FindHostRouting(Ptr<Node> node, const IpPrefix& prefix)
{
    return !IsIpv6(prefix.address) && prefix.length == 32 ? HostRouting::Of(node->GetObject<Ipv4>())
                                                          : nullptr;
}

} // namespace

IpBytes
IpPrefix::GetNetwork() const
{
    IpBytes network = address;
    for (int bit = IsIpv6(address) ? length : 96 + length; bit < 128; ++bit)
    {
        network[bit / 8] &= ~(0x80 >> bit % 8);
    }
    return network;
}

std::vector<IpPrefix>
GetPrefixes(Ptr<const NetDevice> device)
{
    std::vector<IpPrefix> prefixes;
    auto collect = [&](auto version, auto ip) {
        const int32_t interface = ip ? ip->GetInterfaceForDevice(device) : -1;
        for (uint32_t i = 0; interface >= 0 && i < ip->GetNAddresses(interface); ++i)
        {
            const auto address = ip->GetAddress(interface, i);
            prefixes.push_back({ToIpBytes(address.GetAddress()), version.LengthOf(address)});
        }
    };
    collect(Version4(), device->GetNode()->GetObject<Ipv4>());
    collect(Version6(), device->GetNode()->GetObject<Ipv6>());
    return prefixes;
}

std::optional<IpBytes>
FindAddressLike(Ptr<const NetDevice> device, const IpBytes& other)
{
    for (const auto& prefix : GetPrefixes(device))
    {
        if (IsIpv6(prefix.address) == IsIpv6(other) && !IsLinkLocal(prefix.address))
        {
            return prefix.address;
        }
    }
    return std::nullopt;
}

NextHop
FindNextHop(Ptr<Node> node, const IpBytes& destination)
{
    return WithStack(node, destination, [&destination](auto version, auto ip) {
        typename decltype(version)::Header header;
        header.SetDestination(version.ToAddress(destination));
        Socket::SocketErrno error{};
        // Some protocols take a null packet for a socket that asks for its own address.
        const auto route =
            ip ? ip->GetRoutingProtocol()->RouteOutput(Create<Packet>(), header, nullptr, error)
               : nullptr;
        return route ? NextHop{route->GetOutputDevice(), ToIpBytes(route->GetGateway())}
                     : NextHop();
    });
}

bool
AcceptsRoutes(Ptr<Node> node, const IpBytes& address)
{
    return WithStack(node, address, [](auto version, auto ip) {
        return !ip || bool(typename decltype(version)::RoutingHelper().GetStaticRouting(ip));
    });
}

void
AddRoute(const IpPrefix& prefix, const NextHop& hop)
{
    const auto node = hop.device->GetNode();
    if (const auto table = FindHostRouting(node, prefix))
    {
        table->SetRoute(Version4::ToAddress(prefix.address),
                        Version4::ToAddress(hop.gateway),
                        node->GetObject<Ipv4>()->GetInterfaceForDevice(hop.device));
        return;
    }
    WithStack(node, prefix.address, [&](auto version, auto ip) {
        typename decltype(version)::RoutingHelper().GetStaticRouting(ip)->AddNetworkRouteTo(
            version.ToAddress(prefix.GetNetwork()),
            version.ToMask(prefix.length),
            version.ToAddress(hop.gateway),
            ip->GetInterfaceForDevice(hop.device));
    });
}

void
RemoveRoute(const IpPrefix& prefix, const NextHop& hop)
{
    const auto node = hop.device->GetNode();
    if (const auto table = FindHostRouting(node, prefix))
    {
        table->RemoveRoute(Version4::ToAddress(prefix.address));
        return;
    }
    WithStack(node, prefix.address, [&](auto version, auto ip) {
        const auto routing = typename decltype(version)::RoutingHelper().GetStaticRouting(ip);
        const auto network = version.ToAddress(prefix.GetNetwork());
        for (uint32_t i = routing->GetNRoutes(); i-- > 0;)
        {
            const auto route = routing->GetRoute(i);
            if (route.GetDestNetwork() == network && version.LengthOf(route) == prefix.length &&
                route.GetGateway() == version.ToAddress(hop.gateway) &&
                ip->GetNetDevice(route.GetInterface()) == hop.device)
            {
                routing->RemoveRoute(i);
                return;
            }
        }
    });
}

void
SendAlong(const NextHop& hop, const IpBytes& destination, uint8_t protocol, Ptr<Packet> packet)
{
    WithStack(hop.device->GetNode(), destination, [&](auto version, auto ip) {
        const auto route = Create<typename decltype(version)::Route>();
        route->SetDestination(version.ToAddress(destination));
        route->SetSource(ip->SourceAddressSelection(ip->GetInterfaceForDevice(hop.device),
                                                    route->GetDestination()));
        route->SetGateway(version.ToAddress(hop.gateway));
        route->SetOutputDevice(hop.device);
        ip->Send(packet, route->GetSource(), route->GetDestination(), protocol, route);
    });
}

std::vector<Ptr<Node>>
ListJoinedNodes(Ptr<Node> node)
{
    std::vector<Ptr<Node>> nodes{node};
    std::set<Ptr<Node>> seen{node};
    std::set<Ptr<Channel>> crossed;
    for (std::size_t next = 0; next < nodes.size(); ++next)
    {
        for (uint32_t i = 0; i < nodes[next]->GetNDevices(); ++i)
        {
            const auto device = nodes[next]->GetDevice(i);
            const auto channel =
                DynamicCast<RadioNetDevice>(device) ? nullptr : device->GetChannel();
            if (!channel || !crossed.insert(channel).second)
            {
                continue;
            }
            for (std::size_t end = 0; end < channel->GetNDevices(); ++end)
            {
                const auto peer = channel->GetDevice(end);
                if (peer && seen.insert(peer->GetNode()).second)
                {
                    nodes.push_back(peer->GetNode());
                }
            }
        }
    }
    return nodes;
}

} // namespace ns3::slicing
