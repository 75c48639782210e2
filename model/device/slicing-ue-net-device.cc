// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-net-device.h"

#include "slicing-gnb-net-device.h"

#include "ns3/ipv4-header.h"
#include "ns3/ipv6-header.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(UeNetDevice);

namespace
{

template <typename Header>
bool
SetCongestionExperienced(Packet& packet, Header header)
{
    packet.PeekHeader(header);
    if (header.GetEcn() == Header::ECN_NotECT)
    {
        return false;
    }
    packet.RemoveHeader(header);
    header.SetEcn(Header::ECN_CE);
    packet.AddHeader(header);
    return true;
}

} // namespace

TypeId
UeNetDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::UeNetDevice")
            .SetParent<RadioNetDevice>()
            .SetGroupName("Slicing")
            .AddConstructor<UeNetDevice>()
            .AddAttribute("Ue",
                          "The UE's radio.",
                          TypeId::ATTR_GET,
                          PointerValue(),
                          MakePointerAccessor(&UeNetDevice::m_ue),
                          MakePointerChecker<Ue>())
            .AddAttribute("EndMarkerTimeout",
                          "After a path switch, the longest that packets from the new path wait "
                          "for those on the old one.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&UeNetDevice::m_endMarkerTimeout),
                          MakeTimeChecker(Seconds(0)))
            .AddTraceSource("Classify",
                            "A packet of a UE with several slices has entered one of its sessions.",
                            MakeTraceSourceAccessor(&UeNetDevice::m_classifyTrace),
                            "ns3::slicing::UeNetDevice::ClassifyCallback")
            .AddTraceSource("EcnMark",
                            "A slice's Aqm has marked a packet from or to this UE.",
                            MakeTraceSourceAccessor(&UeNetDevice::m_markTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("CellDrop",
                            "The cell has dropped a packet from or to this UE.",
                            MakeTraceSourceAccessor(&UeNetDevice::m_cellDropTrace),
                            "ns3::Packet::TracedCallback");
    return tid;
}

UeNetDevice::UeNetDevice()
    : m_ue(CreateObject<Ue>())
{
    m_ue->SetPort(this);
}

void
UeNetDevice::DoDispose()
{
    m_ue->GetChannel().SetMobility(nullptr);
    m_switchEvent.Cancel();
    m_pathSwitch.Abandon();
    m_home = m_anchor = nullptr;
    RadioNetDevice::DoDispose();
}

void
UeNetDevice::SetHome(Ptr<GnbNetDevice> home)
{
    if (m_home || m_ue->GetNSessions() == 0)
    {
        Fail("a UE joins a slice first, and then gets one home gNB");
    }
    home->GetGnb()->Attach(m_ue);
    home->AddUe(this);
    m_home = m_anchor = PeekPointer(home);
}

Ptr<Channel>
UeNetDevice::GetChannel() const
{
    return m_home ? m_home->GetChannel() : nullptr;
}

Ptr<GnbNetDevice>
UeNetDevice::GetAnchor() const
{
    return m_anchor;
}

bool
UeNetDevice::MarkCongestion(Ptr<Packet> packet)
{
    uint8_t first = 0;
    packet->CopyData(&first, 1);
    Ipv4Header ipv4;
    if (Node::ChecksumEnabled())
    {
        ipv4.EnableChecksum();
    }
    const bool marked = first >> 4 == 6 ? SetCongestionExperienced(*packet, Ipv6Header())
                                        : SetCongestionExperienced(*packet, ipv4);
    if (marked)
    {
        m_markTrace(packet);
    }
    return marked;
}

void
UeNetDevice::NotifyHandover(Nanos resume)
{
    m_switchEvent.Cancel();
    m_switchEvent = Simulator::Schedule(Max(Time(), TimeStep(resume) - Simulator::Now()),
                                        &UeNetDevice::SwitchPath,
                                        this);
}

void
UeNetDevice::SwitchPath()
{
    GnbNetDevice* serving = GnbNetDevice::Find(m_ue->GetGnb());
    if (m_anchor && serving && serving != m_anchor &&
        m_pathSwitch.Switch(*m_anchor, *serving, m_endMarkerTimeout))
    {
        m_anchor = serving;
    }
}

void
UeNetDevice::MapPort(uint16_t port, const std::string& slice)
{
    if (port == 0)
    {
        Fail("port 0 cannot be mapped to slice '", slice, "'");
    }
    m_rules.push_back({true, port, m_ue->Join(slice), Simulator::Now()});
}

void
UeNetDevice::MapDscp(uint8_t dscp, const std::string& slice)
{
    if (dscp > 63)
    {
        Fail("DSCP ",
             +dscp,
             " for slice '",
             slice,
             "' is above 63; a DSCP is the TOS byte divided by 4");
    }
    m_rules.push_back({false, dscp, m_ue->Join(slice), Simulator::Now()});
}

uint32_t
UeNetDevice::Classify(const FlowKey& key, Time time) const
{
    for (const auto& rule : m_rules)
    {
        if (rule.since <= time &&
            (rule.byPort ? rule.value == key.sourcePort || rule.value == key.destinationPort
                         : rule.value == key.dscp))
        {
            return rule.session;
        }
    }
    return 0;
}

uint32_t
UeNetDevice::ClassifyPacket(const FlowKey& key, Direction direction)
{
    if (!key.isLaterFragment)
    {
        m_lastSession[direction] = Classify(key);
    }
    return m_lastSession[direction];
}

void
UeNetDevice::NotifyClassified(Ptr<const Packet> packet,
                              const FlowKey& key,
                              Direction direction,
                              uint32_t session) const
{
    if (m_ue->GetNSessions() > 1 && !key.isLaterFragment)
    {
        m_classifyTrace(packet, key, direction, session);
    }
}

void
UeNetDevice::NotifyCellDrop(Ptr<const Packet> packet) const
{
    m_cellDropTrace(packet);
}

bool
UeNetDevice::Submit(Ptr<Packet> packet, const FlowKey& key, Direction direction)
{
    Gnb* gnb = m_ue->GetGnb();
    if (!gnb)
    {
        Drop(packet, direction);
        return false;
    }
    const uint32_t session = ClassifyPacket(key, direction);
    NotifyClassified(packet, key, direction, session);
    gnb->Send(m_ue, session, direction, packet);
    return true;
}

bool
UeNetDevice::Transmit(Ptr<Packet> packet, const FlowKey& key)
{
    return Submit(packet, key, UPLINK);
}

void
UeNetDevice::Deliver(Ptr<Packet> packet, Direction direction, Nanos time)
{
    const PerDirection<RadioNetDevice*> receivers{this, m_anchor};
    receivers[direction]->ReceiveAt(TimeStep(time),
                                    packet,
                                    receivers[1 - direction]->GetMacAddress());
}

void
UeNetDevice::Drop(Ptr<const Packet> packet, Direction direction)
{
    PerDirection<RadioNetDevice*>{m_anchor, this}[direction]->NotifyDrop(packet);
    NotifyCellDrop(packet);
}

} // namespace ns3::slicing
