// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HOST_ROUTING_H
#define SLICING_HOST_ROUTING_H

#include "ns3/ipv4-routing-protocol.h"

#include <type_traits>
#include <unordered_map>

namespace ns3::slicing
{

/**
 * A node's IPv4 routes to single hosts, in a hash table. Ipv4StaticRouting searches all of its
 * routes for each packet, and a city's core has one for each UE that is away from home.
 *
 * It works only within an Ipv4ListRouting, which delivers locally and checks IpForward before it.
 */
class HostRouting : public Ipv4RoutingProtocol
{
    template <typename A, typename B, typename C, typename Fourth, typename... Rest>
    static Fourth FourthOf(bool (Ipv4RoutingProtocol::*)(A, B, C, Fourth, Rest...));

    /// RouteInput takes its callbacks by value in older releases of ns-3, and by reference in
    /// newer.
    template <typename T>
    using Passed = std::conditional_t<
        std::is_reference_v<decltype(FourthOf(&Ipv4RoutingProtocol::RouteInput))>,
        const T&,
        T>;

  public:
    static TypeId GetTypeId();

    /**
     * \return the node's table, which the first call puts just above its static routing; null if
     *         that is not in a list
     */
    static Ptr<HostRouting> Of(Ptr<Ipv4> ip);

    /// Replaces any earlier route to the host. \param gateway zero if the host is on the link
    void SetRoute(Ipv4Address host, Ipv4Address gateway, uint32_t interface);
    void RemoveRoute(Ipv4Address host);

    std::size_t GetNRoutes() const
    {
        return m_routes.size();
    }

    Ptr<Ipv4Route> RouteOutput(Ptr<Packet> packet,
                               const Ipv4Header& header,
                               Ptr<NetDevice> device,
                               Socket::SocketErrno& error) override;
    bool RouteInput(Ptr<const Packet> packet,
                    const Ipv4Header& header,
                    Ptr<const NetDevice> device,
                    Passed<UnicastForwardCallback> forward,
                    Passed<MulticastForwardCallback> multicast,
                    Passed<LocalDeliverCallback> deliver,
                    Passed<ErrorCallback> fail) override;
    /// Its routes go with it, as static ones do.
    void NotifyInterfaceDown(uint32_t interface) override;
    void SetIpv4(Ptr<Ipv4> ip) override;
    void PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const override;

    void NotifyInterfaceUp(uint32_t /* interface */) override
    {
    }

    void NotifyAddAddress(uint32_t /* interface */, Ipv4InterfaceAddress /* address */) override
    {
    }

    void NotifyRemoveAddress(uint32_t /* interface */, Ipv4InterfaceAddress /* address */) override
    {
    }

  protected:
    void DoDispose() override;

  private:
    struct Entry
    {
        Ipv4Address gateway;
        uint32_t interface;
    };

    /// \return the route to a host, or null
    Ptr<Ipv4Route> Find(Ipv4Address host) const;

    Ptr<Ipv4> m_ip;
    std::unordered_map<uint32_t, Entry> m_routes; //!< by the host's address
};

} // namespace ns3::slicing

#endif // SLICING_HOST_ROUTING_H
