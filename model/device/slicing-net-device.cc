// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-net-device.h"

#include "ns3/pointer.h"
#include "ns3/queue-disc.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/traffic-control-layer.h"
#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(DropReporter);
NS_OBJECT_ENSURE_REGISTERED(RadioNetDevice);

TypeId
DropReporter::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::DropReporter")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddTraceSource("Drop",
                            "A packet that the device had taken was dropped, for any reason.",
                            MakeTraceSourceAccessor(&DropReporter::drop),
                            "ns3::Packet::TracedCallback");
    return tid;
}

TypeId
RadioNetDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::RadioNetDevice")
            .SetParent<NetDevice>()
            .SetGroupName("Slicing")
            .AddAttribute("Mtu",
                          "The largest IP packet.",
                          UintegerValue(1500),
                          MakeUintegerAccessor(&RadioNetDevice::m_mtu),
                          MakeUintegerChecker<uint16_t>(68))
            .AddAttribute("TxQueue",
                          "The source of the Drop trace, where FlowMonitor looks for it.",
                          TypeId::ATTR_GET,
                          PointerValue(),
                          MakePointerAccessor(&RadioNetDevice::m_dropReporter),
                          MakePointerChecker<DropReporter>())
            .AddTraceSource("MacTx",
                            "The device has taken an IP packet to send.",
                            MakeTraceSourceAccessor(&RadioNetDevice::m_txTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("MacRx",
                            "The device hands an IP packet to its node.",
                            MakeTraceSourceAccessor(&RadioNetDevice::m_rxTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("Sniffer",
                            "An IP packet was sent or received.",
                            MakeTraceSourceAccessor(&RadioNetDevice::m_sniffer),
                            "ns3::Packet::TracedCallback");
    return tid;
}

void
RadioNetDevice::DoInitialize()
{
    const auto layer = m_node ? m_node->GetObject<TrafficControlLayer>() : nullptr;
    if (const auto disc = layer ? layer->GetRootQueueDiscOnDevice(this) : nullptr)
    {
        Fail("node ",
             m_node->GetId(),
             " has a ",
             disc->GetInstanceTypeId().GetName(),
             " on its ",
             GetInstanceTypeId().GetName(),
             ", where no packet waits: the queues are the cell's, one for each UE and slice. Set "
             "the slice's Aqm, QueueLimit or DiscardTime instead");
    }
    NetDevice::DoInitialize();
}

void
RadioNetDevice::DoDispose()
{
    m_node = nullptr;
    m_receive.Nullify();
    m_promiscuous.Nullify();
    NetDevice::DoDispose();
}

bool
RadioNetDevice::SetMtu(uint16_t mtu)
{
    m_mtu = mtu;
    return true;
}

bool
RadioNetDevice::Send(Ptr<Packet> packet, const Address& /* destination */, uint16_t /* protocol */)
{
    const auto key = FlowKey::Read(*packet);
    if (!key || !key->IsUnicast())
    {
        return false;
    }
    m_sniffer(packet);
    m_txTrace(packet);
    return Transmit(packet, *key);
}

bool
RadioNetDevice::SendFrom(Ptr<Packet> /* packet */,
                         const Address& /* source */,
                         const Address& /* destination */,
                         uint16_t /* protocol */)
{
    return false;
}

void
RadioNetDevice::ReceiveAt(Time time, Ptr<Packet> packet, Mac48Address from)
{
    Simulator::ScheduleWithContext(m_node->GetId(),
                                   time - Simulator::Now(),
                                   &RadioNetDevice::Receive,
                                   this,
                                   packet,
                                   from);
}

void
RadioNetDevice::Receive(Ptr<Packet> packet, Mac48Address from)
{
    uint8_t first = 0;
    packet->CopyData(&first, 1);
    const uint16_t etherType = first >> 4 == 6 ? 0x86DD : 0x0800;
    m_sniffer(packet);
    m_rxTrace(packet);
    if (!m_promiscuous.IsNull())
    {
        m_promiscuous(this, packet, etherType, from, m_address, PACKET_HOST);
    }
    m_receive(this, packet, etherType, from);
}

} // namespace ns3::slicing
