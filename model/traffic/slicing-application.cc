// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-application.h"

#include "slicing-capture-source.h"
#include "slicing-service-source.h"

#include "ns3/boolean.h"
#include "ns3/inet-socket-address.h"
#include "ns3/inet6-socket-address.h"
#include "ns3/node-list.h"
#include "ns3/node.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/udp-socket-factory.h"
#include "ns3/uinteger.h"

#include <array>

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

/// The sockets that the applications of a node share. ns-3 searches them all for each packet.
class NodeSockets : public Object
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("ns3::slicing::NodeSockets").SetParent<Object>().SetGroupName("Slicing");
        return tid;
    }

    std::array<Ptr<Socket>, 2> sockets; //!< for IPv4 and IPv6

  protected:
    void DoDispose() override
    {
        sockets = {};
        Object::DoDispose();
    }
};

/// Leads from a packet back to its source.
class SourceTag : public Tag
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::SourceTag")
                                .SetParent<Tag>()
                                .SetGroupName("Slicing")
                                .AddConstructor<SourceTag>();
        return tid;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return 20;
    }

    void Serialize(TagBuffer buffer) const override
    {
        buffer.WriteU32(node);
        buffer.WriteU32(application);
        buffer.WriteU32(id);
        buffer.WriteU64(sent);
    }

    void Deserialize(TagBuffer buffer) override
    {
        node = buffer.ReadU32();
        application = buffer.ReadU32();
        id = buffer.ReadU32();
        sent = static_cast<Nanos>(buffer.ReadU64());
    }

    void Print(std::ostream& out) const override
    {
        out << "node=" << node << " application=" << application << " id=" << id;
    }

    uint32_t node{0};
    uint32_t application{0};
    uint32_t id{0};
    Nanos sent{0};
};

void
TellSource(Ptr<const Packet> packet, const Address& /* from */)
{
    if (SourceTag tag; packet->FindFirstMatchingByteTag(tag))
    {
        DynamicCast<TrafficApplication>(
            NodeList::GetNode(tag.node)->GetApplication(tag.application))
            ->GetSource()
            ->NotifyDelivery(tag.id, Simulator::Now().GetNanoSeconds() - tag.sent);
    }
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
    m_sink = nullptr;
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
TrafficApplication::ShareNodeSocket()
{
    m_sharesSocket = true;
}

void
TrafficApplication::SetSink(Ptr<Object> sink)
{
    m_sink = sink;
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
        m_socket = OpenSocket();
    }
    Seal("the application starts, or change the attributes of the one that it has");
    m_next = GetSource()->Next();
    ScheduleNext(0);
}

Ptr<Socket>
TrafficApplication::OpenSocket() const
{
    const auto factory = GetNode()->GetObject<UdpSocketFactory>();
    if (!factory)
    {
        Fail("node ", GetNode()->GetId(), " has no internet stack to send traffic through");
    }
    if (!m_sharesSocket)
    {
        return factory->CreateSocket();
    }
    auto shared = GetNode()->GetObject<NodeSockets>();
    if (!shared)
    {
        GetNode()->AggregateObject(shared = CreateObject<NodeSockets>());
    }
    auto& socket = shared->sockets[Inet6SocketAddress::IsMatchingType(m_remote) ? 1 : 0];
    return socket ? socket : socket = factory->CreateSocket();
}

void
TrafficApplication::FollowDeliveries()
{
    // One connection serves all applications that send to the sink.
    if (!m_sink || !m_sink->TraceDisconnectWithoutContext("Rx", MakeCallback(&TellSource)))
    {
        Fail(m_source->GetInstanceTypeId().GetName(),
             " needs to learn of its deliveries; install it with TrafficHelper, or give the "
             "application its PacketSink with SetSink");
    }
    m_sink->TraceConnectWithoutContext("Rx", MakeCallback(&TellSource));
    for (m_index = 0; PeekPointer(GetNode()->GetApplication(*m_index)) != this; ++*m_index)
    {
    }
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
        if (!m_enabled && m_next.id != 0)
        {
            m_source->NotifyWithheld(m_next.id);
        }
        else if (m_enabled && m_next.id != Arrival::WAKE_UP)
        {
            Send(m_next);
        }
        m_next = m_source->Next();
    }
    ScheduleNext(now);
}

void
TrafficApplication::Send(const Arrival& arrival)
{
    auto packet = Create<Packet>(arrival.payload);
    if (arrival.id != 0)
    {
        if (!m_index)
        {
            FollowDeliveries();
        }
        SourceTag tag;
        tag.node = GetNode()->GetId();
        tag.application = *m_index;
        tag.id = arrival.id;
        tag.sent = Simulator::Now().GetNanoSeconds();
        packet->AddByteTag(tag);
    }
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
