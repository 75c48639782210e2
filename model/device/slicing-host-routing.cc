// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-host-routing.h"

#include "ns3/ipv4-list-routing.h"
#include "ns3/ipv4-route.h"
#include "ns3/ipv4-static-routing.h"
#include "ns3/output-stream-wrapper.h"

#include <map>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(HostRouting);

TypeId
HostRouting::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::HostRouting")
                            .SetParent<Ipv4RoutingProtocol>()
                            .SetGroupName("Slicing");
    return tid;
}

Ptr<HostRouting>
HostRouting::Of(Ptr<Ipv4> ip)
{
    const auto list = DynamicCast<Ipv4ListRouting>(ip->GetRoutingProtocol());
    // The list is in falling order of priority.
    for (uint32_t i = 0; list && i < list->GetNRoutingProtocols(); ++i)
    {
        int16_t priority = 0;
        const auto protocol = list->GetRoutingProtocol(i, priority);
        if (auto table = DynamicCast<HostRouting>(protocol))
        {
            return table;
        }
        if (DynamicCast<Ipv4StaticRouting>(protocol))
        {
            if (priority == INT16_MAX)
            {
                break;
            }
            auto table = CreateObject<HostRouting>();
            list->AddRoutingProtocol(table, priority + 1);
            return table;
        }
    }
    return nullptr;
}

void
HostRouting::DoDispose()
{
    m_ip = nullptr;
    Ipv4RoutingProtocol::DoDispose();
}

void
HostRouting::SetIpv4(Ptr<Ipv4> ip)
{
    m_ip = ip;
}

void
HostRouting::SetRoute(Ipv4Address host, Ipv4Address gateway, uint32_t interface)
{
    m_routes[host.Get()] = {gateway, interface};
}

void
HostRouting::RemoveRoute(Ipv4Address host)
{
    m_routes.erase(host.Get());
}

void
HostRouting::NotifyInterfaceDown(uint32_t interface)
{
    for (auto route = m_routes.begin(); route != m_routes.end();)
    {
        route = route->second.interface == interface ? m_routes.erase(route) : std::next(route);
    }
}

Ptr<Ipv4Route>
HostRouting::Find(Ipv4Address host) const
{
    const auto found = m_routes.find(host.Get());
    if (found == m_routes.end())
    {
        return nullptr;
    }
    const auto& [gateway, interface] = found->second;
    auto route = Create<Ipv4Route>();
    route->SetDestination(host);
    route->SetSource(m_ip->SourceAddressSelection(interface, host));
    route->SetGateway(gateway);
    route->SetOutputDevice(m_ip->GetNetDevice(interface));
    return route;
}

Ptr<Ipv4Route>
HostRouting::RouteOutput(Ptr<Packet> /* packet */,
                         const Ipv4Header& header,
                         Ptr<NetDevice> device,
                         Socket::SocketErrno& error)
{
    auto route = Find(header.GetDestination());
    if (!route || (device && device != route->GetOutputDevice()))
    {
        error = Socket::ERROR_NOROUTETOHOST;
        return nullptr;
    }
    error = Socket::ERROR_NOTERROR;
    return route;
}

bool
HostRouting::RouteInput(Ptr<const Packet> packet,
                        const Ipv4Header& header,
                        Ptr<const NetDevice> /* device */,
                        Passed<UnicastForwardCallback> forward,
                        Passed<MulticastForwardCallback> /* multicast */,
                        Passed<LocalDeliverCallback> /* deliver */,
                        Passed<ErrorCallback> /* fail */)
{
    const auto route = Find(header.GetDestination());
    if (!route)
    {
        return false;
    }
    forward(route, packet, header);
    return true;
}

void
HostRouting::PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit /* unit */) const
{
    for (const auto& [host, entry] : std::map<uint32_t, Entry>(m_routes.begin(), m_routes.end()))
    {
        *stream->GetStream() << Ipv4Address(host) << " via " << entry.gateway << " on interface "
                             << entry.interface << "\n";
    }
}

} // namespace ns3::slicing
