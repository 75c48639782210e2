// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-application.h"

#include "slicing-capture-source.h"
#include "slicing-service-source.h"

#include "ns3/boolean.h"
#include "ns3/inet-socket-address.h"
#include "ns3/inet6-socket-address.h"
#include "ns3/node.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/udp-socket-factory.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(TrafficApplication);
NS_OBJECT_ENSURE_REGISTERED(EmbbApplication);
NS_OBJECT_ENSURE_REGISTERED(MmtcApplication);
NS_OBJECT_ENSURE_REGISTERED(UrllcApplication);
NS_OBJECT_ENSURE_REGISTERED(CaptureApplication);

namespace
{

template <typename T>
TypeId
RegisterSubclass(const char* name)
{
    return TypeId(name).SetParent<TrafficApplication>().SetGroupName("Slicing").AddConstructor<T>();
}

/// Does for one packet what a socket's own setting does for all, since the socket may be shared.
void
Mark(const Packet& packet, uint8_t tos, const Address& remote)
{
    if (Inet6SocketAddress::IsMatchingType(remote))
    {
        SocketIpv6TclassTag trafficClass;
        trafficClass.SetTclass(tos);
        packet.AddPacketTag(trafficClass);
        return;
    }
    SocketIpTosTag tosTag;
    tosTag.SetTos(tos);
    packet.AddPacketTag(tosTag);
    SocketPriorityTag priority;
    priority.SetPriority(Socket::IpTos2Priority(tos));
    packet.AddPacketTag(priority);
}

} // namespace

TypeId
TrafficApplication::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::TrafficApplication")
            .SetParent<Application>()
            .SetGroupName("Slicing")
            .AddConstructor<TrafficApplication>()
            .AddAttribute("Source",
                          "Yields the packets. Its time 0 is the application's start.",
                          PointerValue(),
                          UntilSealed(MakePointerAccessor(&TrafficApplication::m_source)),
                          MakePointerChecker<Source>())
            .AddAttribute("Remote",
                          "The receiver: an InetSocketAddress or an Inet6SocketAddress.",
                          AddressValue(),
                          MakeAddressAccessor(&TrafficApplication::m_remote),
                          MakeAddressChecker())
            .AddAttribute(
                "Tos",
                "The IPv4 type of service or the IPv6 traffic class: four times the DSCP.",
                UintegerValue(0),
                MakeUintegerAccessor(&TrafficApplication::m_tos),
                MakeUintegerChecker<uint8_t>())
            .AddAttribute("Enabled",
                          "While false, the source keeps running but its packets are not sent.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&TrafficApplication::m_enabled),
                          MakeBooleanChecker())
            .AddTraceSource("Tx",
                            "A packet was sent.",
                            MakeTraceSourceAccessor(&TrafficApplication::m_txTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("TxFailed",
                            "The socket refused a packet, as it does when there is no route.",
                            MakeTraceSourceAccessor(&TrafficApplication::m_txFailedTrace),
                            "ns3::Packet::TracedCallback");
    return tid;
}

void
TrafficApplication::NotifyConstructionCompleted()
{
    if (!m_source)
    {
        m_source = CreateSource();
    }
    Application::NotifyConstructionCompleted();
}

void
TrafficApplication::DoDispose()
{
    m_event.Cancel();
    m_socket = nullptr;
    Application::DoDispose();
}

Ptr<Source>
TrafficApplication::CreateSource() const
{
    return nullptr;
}

Ptr<Source>
TrafficApplication::GetSource() const
{
    if (!m_source)
    {
        Fail("a TrafficApplication needs a Source");
    }
    return m_source;
}

void
TrafficApplication::SetSocket(Ptr<Socket> socket)
{
    m_socket = socket;
}

void
TrafficApplication::SetEnabled(bool enabled)
{
    m_enabled = enabled;
}

int64_t
TrafficApplication::AssignStreams(int64_t stream)
{
    return GetSource()->AssignStreams(stream);
}

void
TrafficApplication::StartApplication()
{
    if (!InetSocketAddress::IsMatchingType(m_remote) &&
        !Inet6SocketAddress::IsMatchingType(m_remote))
    {
        Fail("node ",
             GetNode()->GetId(),
             ": an application's Remote must be an InetSocketAddress or an Inet6SocketAddress");
    }
    if (!m_socket)
    {
        auto factory = GetNode()->GetObject<UdpSocketFactory>();
        if (!factory)
        {
            Fail("node ", GetNode()->GetId(), " has no internet stack to send traffic through");
        }
        m_socket = factory->CreateSocket();
    }
    Seal("the application starts, or change the attributes of the one that it has");
    m_next = GetSource()->Next();
    ScheduleNext(0);
}

void
TrafficApplication::StopApplication()
{
    m_event.Cancel();
}

void
TrafficApplication::ScheduleNext(Nanos now)
{
    if (m_next.time != NEVER)
    {
        m_event =
            Simulator::Schedule(NanoSeconds(m_next.time - now), &TrafficApplication::SendDue, this);
    }
}

void
TrafficApplication::SendDue()
{
    const Nanos now = m_next.time;
    while (m_next.time <= now)
    {
        if (m_enabled && m_next.id != Arrival::WAKE_UP)
        {
            Send(m_next.payload);
        }
        m_next = m_source->Next();
    }
    ScheduleNext(now);
}

void
TrafficApplication::Send(uint32_t payload)
{
    auto packet = Create<Packet>(payload);
    if (m_tos != 0)
    {
        Mark(*packet, m_tos, m_remote);
    }
    (m_socket->SendTo(packet, 0, m_remote) >= 0 ? m_txTrace : m_txFailedTrace)(packet);
}

TypeId
EmbbApplication::GetTypeId()
{
    static TypeId tid = RegisterSubclass<EmbbApplication>("ns3::slicing::EmbbApplication");
    return tid;
}

Ptr<Source>
EmbbApplication::CreateSource() const
{
    return CreateObject<EmbbSource>();
}

TypeId
MmtcApplication::GetTypeId()
{
    static TypeId tid = RegisterSubclass<MmtcApplication>("ns3::slicing::MmtcApplication");
    return tid;
}

Ptr<Source>
MmtcApplication::CreateSource() const
{
    return CreateObject<MmtcSource>();
}

TypeId
UrllcApplication::GetTypeId()
{
    static TypeId tid = RegisterSubclass<UrllcApplication>("ns3::slicing::UrllcApplication");
    return tid;
}

Ptr<Source>
UrllcApplication::CreateSource() const
{
    return CreateObject<UrllcSource>();
}

TypeId
CaptureApplication::GetTypeId()
{
    static TypeId tid = RegisterSubclass<CaptureApplication>("ns3::slicing::CaptureApplication");
    return tid;
}

Ptr<Source>
CaptureApplication::CreateSource() const
{
    return CreateObject<CaptureSource>();
}

} // namespace ns3::slicing
