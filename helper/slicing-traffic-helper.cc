// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-traffic-helper.h"

#include "ns3/inet-socket-address.h"
#include "ns3/inet6-socket-address.h"
#include "ns3/ipv4.h"
#include "ns3/ipv6.h"
#include "ns3/pointer.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-service-source.h"
#include "ns3/slicing-source-group.h"
#include "ns3/string.h"
#include "ns3/udp-socket-factory.h"
#include "ns3/uinteger.h"

#include <iostream>
#include <map>
#include <optional>

namespace ns3::slicing
{

namespace
{

void
RequireStack(Ptr<Node> node)
{
    if (!node->GetObject<UdpSocketFactory>())
    {
        Fail("node ", node->GetId(), " has no internet stack; install it before the traffic");
    }
}

/// The sinks that the flows of a node share. ns-3 searches a node's UDP sockets one by one for each
/// packet.
class NodeSinks : public Object
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("ns3::slicing::NodeSinks").SetParent<Object>().SetGroupName("Slicing");
        return tid;
    }

    static Ptr<NodeSinks> Of(Ptr<Node> node)
    {
        auto ends = node->GetObject<NodeSinks>();
        if (!ends)
        {
            RequireStack(node);
            ends = CreateObject<NodeSinks>();
            node->AggregateObject(ends);
        }
        return ends;
    }

    std::map<std::pair<uint16_t, bool>, Ptr<PacketSink>> sinks; //!< by port, and whether it is IPv6

  protected:
    void DoDispose() override
    {
        sinks.clear();
        Object::DoDispose();
    }
};

std::optional<Address>
FindIpv4(Ptr<Node> node, uint32_t interface, uint16_t port)
{
    for (auto ip = node->GetObject<Ipv4>(); ip && interface < ip->GetNInterfaces(); ++interface)
    {
        if (ip->GetNAddresses(interface) > 0)
        {
            return InetSocketAddress(ip->GetAddress(interface, 0).GetLocal(), port);
        }
    }
    return std::nullopt;
}

std::optional<Address>
FindIpv6(Ptr<Node> node, uint32_t interface, uint16_t port)
{
    for (auto ip = node->GetObject<Ipv6>(); ip && interface < ip->GetNInterfaces(); ++interface)
    {
        for (uint32_t i = 0; i < ip->GetNAddresses(interface); ++i)
        {
            if (auto address = ip->GetAddress(interface, i);
                address.GetScope() == Ipv6InterfaceAddress::GLOBAL)
            {
                return Inet6SocketAddress(address.GetAddress(), port);
            }
        }
    }
    return std::nullopt;
}

} // namespace

TrafficHelper::TrafficHelper(Service service)
{
    m_factory.SetTypeId(GetSourceType(service));
}

TrafficHelper::TrafficHelper(const std::string& sourceType)
{
    TypeId tid;
    if (!TypeId::LookupByNameFailSafe(sourceType, &tid) || !tid.IsChildOf(Source::GetTypeId()) ||
        !tid.HasConstructor())
    {
        Fail("'",
             sourceType,
             "' is not the name of a traffic source, such as ns3::slicing::CaptureSource");
    }
    m_factory.SetTypeId(tid);
}

TrafficHelper&
TrafficHelper::SetAttribute(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_factory, name, value);
    m_named.insert(name);
    return *this;
}

TrafficHelper&
TrafficHelper::SetPort(uint16_t port)
{
    m_port = port;
    return *this;
}

TrafficHelper&
TrafficHelper::SetTos(uint8_t tos)
{
    m_tos = tos;
    return *this;
}

TrafficHelper&
TrafficHelper::PreferIpv6()
{
    m_preferIpv6 = true;
    return *this;
}

TrafficHelper&
TrafficHelper::SetServerInterface(uint32_t interface)
{
    m_serverInterface = interface;
    return *this;
}

Ptr<Source>
TrafficHelper::MakeSource() const
{
    auto source = m_factory.Create<Source>();
    if (auto service = DynamicCast<ServiceSource>(source))
    {
        service->CheckOneTiming(m_named);
    }
    return source;
}

Address
TrafficHelper::FindRemote(Ptr<Node> node, uint32_t firstInterface) const
{
    const auto v4 = FindIpv4(node, firstInterface, m_port);
    const auto v6 = FindIpv6(node, firstInterface, m_port);
    if (!v4 && !v6)
    {
        Fail("node ", node->GetId(), " has no IP address; assign addresses before the traffic");
    }
    return v6 && (m_preferIpv6 || !v4) ? *v6 : *v4;
}

Ptr<TrafficApplication>
TrafficHelper::Install(Ptr<Node> server, Ptr<Node> ue, Ptr<Source> source) const
{
    source->Validate();
    if (const auto note = source->GetNote(); !note.empty() && m_notes.insert(note).second)
    {
        std::clog << "note: " << note << '\n';
    }
    const bool uplink = source->GetDirection() == UPLINK;
    const Ptr<Node> sender = uplink ? ue : server;
    const Ptr<Node> receiver = uplink ? server : ue;
    // Interface 0 is the loopback.
    const Address remote = FindRemote(receiver, uplink ? m_serverInterface : 1);
    const bool ipv6 = Inet6SocketAddress::IsMatchingType(remote);

    RequireStack(sender);
    auto& sink = NodeSinks::Of(receiver)->sinks[{m_port, ipv6}];
    if (!sink)
    {
        Address local = ipv6 ? Address(Inet6SocketAddress(Ipv6Address::GetAny(), m_port))
                             : Address(InetSocketAddress(Ipv4Address::GetAny(), m_port));
        sink = CreateObjectWithAttributes<PacketSink>("Local",
                                                      AddressValue(local),
                                                      "Protocol",
                                                      TypeIdValue(UdpSocketFactory::GetTypeId()));
        receiver->AddApplication(sink);
    }

    auto application = CreateObject<TrafficApplication>();
    application->SetAttribute("Source", PointerValue(source));
    application->SetAttribute("Remote", AddressValue(remote));
    application->SetAttribute("Tos", UintegerValue(m_tos));
    application->ShareNodeSocket();
    application->SetSink(sink);
    sender->AddApplication(application);
    return application;
}

ApplicationContainer
TrafficHelper::Install(Ptr<Node> server, const NodeContainer& ues) const
{
    ApplicationContainer applications;
    SourceGroup group(ues.GetN());
    for (uint32_t ue = 0; ue < ues.GetN(); ++ue)
    {
        applications.Add(Install(server, ues.Get(ue), group.Add(MakeSource())));
    }
    return applications;
}

ApplicationContainer
TrafficHelper::InstallBothWays(Ptr<Node> server, const NodeContainer& ues) const
{
    const auto down = TrafficHelper(*this).SetAttribute("Direction", StringValue("Downlink"));
    const auto up = TrafficHelper(*this).SetAttribute("Direction", StringValue("Uplink"));
    ApplicationContainer applications;
    SourceGroup group(ues.GetN());
    for (uint32_t ue = 0; ue < ues.GetN(); ++ue)
    {
        const auto downlink = down.MakeSource();
        const auto uplink = up.MakeSource();
        applications.Add(Install(server, ues.Get(ue), group.Add(downlink)));
        applications.Add(Install(server, ues.Get(ue), group.AddReverse(uplink)));
    }
    return applications;
}

Ptr<PacketSink>
TrafficHelper::GetSink(Ptr<Node> node) const
{
    const auto& sinks = NodeSinks::Of(node)->sinks;
    auto found = sinks.find({m_port, m_preferIpv6});
    if (found == sinks.end())
    {
        found = sinks.find({m_port, !m_preferIpv6});
    }
    return found == sinks.end() ? nullptr : found->second;
}

int64_t
TrafficHelper::AssignStreams(const ApplicationContainer& applications, int64_t stream)
{
    int64_t used = 0;
    for (auto i = applications.Begin(); i != applications.End(); ++i)
    {
        if (auto application = DynamicCast<TrafficApplication>(*i))
        {
            used += application->AssignStreams(stream + used);
        }
    }
    return used;
}

} // namespace ns3::slicing
