// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-net-device.h"

#include "slicing-gnb-net-device.h"

#include "ns3/ipv4.h"
#include "ns3/ipv6.h"
#include "ns3/pointer.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(UeNetDevice);

TypeId
UeNetDevice::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::UeNetDevice")
                            .SetParent<RadioNetDevice>()
                            .SetGroupName("Slicing")
                            .AddConstructor<UeNetDevice>()
                            .AddAttribute("Ue",
                                          "The UE's radio.",
                                          TypeId::ATTR_GET,
                                          PointerValue(),
                                          MakePointerAccessor(&UeNetDevice::m_ue),
                                          MakePointerChecker<Ue>());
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
    m_home = nullptr;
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
    m_home = PeekPointer(home);
}

Ptr<Channel>
UeNetDevice::GetChannel() const
{
    return m_home ? m_home->GetChannel() : nullptr;
}

std::vector<IpBytes>
UeNetDevice::GetIpAddresses() const
{
    std::vector<IpBytes> addresses;
    auto collect = [&](auto ip) {
        int32_t interface = ip ? ip->GetInterfaceForDevice(this) : -1;
        for (uint32_t i = 0; interface >= 0 && i < ip->GetNAddresses(interface); ++i)
        {
            addresses.push_back(ToIpBytes(ip->GetAddress(interface, i).GetAddress()));
        }
    };
    collect(GetNode()->GetObject<Ipv4>());
    collect(GetNode()->GetObject<Ipv6>());
    return addresses;
}

void
UeNetDevice::MapPort(uint16_t port, const std::string& slice)
{
    if (port == 0)
    {
        Fail("port 0 cannot be mapped to slice '", slice, "'");
    }
    m_rules.push_back({true, port, m_ue->Join(slice)});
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
    m_rules.push_back({false, dscp, m_ue->Join(slice)});
}

uint32_t
UeNetDevice::Classify(const FlowKey& key) const
{
    for (const auto& rule : m_rules)
    {
        if (rule.byPort ? rule.value == key.sourcePort || rule.value == key.destinationPort
                        : rule.value == key.dscp)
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

bool
UeNetDevice::Submit(Ptr<Packet> packet, const FlowKey& key, Direction direction)
{
    Gnb* gnb = m_ue->GetGnb();
    if (!gnb)
    {
        Drop(packet, direction);
        return false;
    }
    gnb->Send(m_ue, ClassifyPacket(key, direction), direction, packet);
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
    const PerDirection<RadioNetDevice*> receivers{this, m_home};
    receivers[direction]->ReceiveAt(TimeStep(time),
                                    packet,
                                    receivers[1 - direction]->GetMacAddress());
}

void
UeNetDevice::Drop(Ptr<const Packet> packet, Direction direction)
{
    PerDirection<RadioNetDevice*>{m_home, this}[direction]->NotifyDrop(packet);
}

} // namespace ns3::slicing
