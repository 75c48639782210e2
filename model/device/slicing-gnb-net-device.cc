// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gnb-net-device.h"

#include "ns3/channel-list.h"
#include "ns3/log.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingGnbNetDevice");
NS_OBJECT_ENSURE_REGISTERED(CellChannel);
NS_OBJECT_ENSURE_REGISTERED(GnbNetDevice);

TypeId
CellChannel::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::CellChannel").SetParent<Channel>().SetGroupName("Slicing");
    return tid;
}

TypeId
GnbNetDevice::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::GnbNetDevice")
                            .SetParent<RadioNetDevice>()
                            .SetGroupName("Slicing")
                            .AddConstructor<GnbNetDevice>()
                            .AddAttribute("Controller",
                                          "The cell's controller, whose Cell attribute is the Gnb.",
                                          TypeId::ATTR_GET,
                                          PointerValue(),
                                          MakePointerAccessor(&GnbNetDevice::m_controller),
                                          MakePointerChecker<Controller>());
    return tid;
}

GnbNetDevice::GnbNetDevice()
    : m_channel(CreateObject<CellChannel>())
{
    m_channel->devices.push_back(this);
}

void
GnbNetDevice::DoDispose()
{
    if (m_controller)
    {
        m_controller->Dispose();
    }
    m_controller = nullptr;
    m_gnb = nullptr;
    m_channel->devices.clear();
    m_expected.clear();
    RadioNetDevice::DoDispose();
}

void
GnbNetDevice::SetController(Ptr<Controller> controller)
{
    m_gnb = DynamicCast<Gnb>(controller->GetCell());
    if (!m_gnb)
    {
        Fail("a GnbNetDevice needs a controller whose cell is a Gnb");
    }
    m_controller = controller;
}

void
GnbNetDevice::AddUe(Ptr<UeNetDevice> device)
{
    m_channel->devices.push_back(PeekPointer(device));
}

Ptr<Channel>
GnbNetDevice::GetChannel() const
{
    return m_channel;
}

void
GnbNetDevice::LearnAddresses(UeNetDevice& device)
{
    for (const auto& prefix : GetPrefixes(&device))
    {
        m_ues[prefix.address] = &device;
    }
}

GnbNetDevice*
GnbNetDevice::Find(const Gnb* gnb)
{
    for (auto channel = ChannelList::Begin(); channel != ChannelList::End(); ++channel)
    {
        const auto cell = DynamicCast<CellChannel>(*channel);
        if (auto* device = cell && !cell->devices.empty()
                               ? static_cast<GnbNetDevice*>(cell->devices.front())
                               : nullptr;
            device && PeekPointer(device->m_gnb) == gnb)
        {
            return device;
        }
    }
    return nullptr;
}

UeNetDevice*
GnbNetDevice::FindKnownUe(const IpBytes& address) const
{
    auto found = m_ues.find(address);
    if (found == m_ues.end())
    {
        // Without ARP, IP does not tell a device the next hop.
        const NextHop hop = FindNextHop(GetNode(), address);
        found = PeekPointer(hop.device) == this ? m_ues.find(hop.gateway) : found;
    }
    return found != m_ues.end() ? found->second : nullptr;
}

UeNetDevice*
GnbNetDevice::FindUe(const IpBytes& address)
{
    if (auto* known = FindKnownUe(address))
    {
        return known;
    }

    // Addresses are assigned without the device being told. New UEs are always read; the others
    // are read again at most once an instant.
    const auto& devices = m_channel->devices;
    if (std::exchange(m_lastSearch, Simulator::Now()) != Simulator::Now())
    {
        m_learnt = 1;
    }
    for (; m_learnt < devices.size(); ++m_learnt)
    {
        LearnAddresses(*static_cast<UeNetDevice*>(devices[m_learnt]));
    }
    return FindKnownUe(address);
}

void
GnbNetDevice::Expect(uint64_t uid, const BackhaulPacket& waiting)
{
    m_expected.emplace_back(uid, waiting);
}

GnbNetDevice*
GnbNetDevice::FindEntrance(const Packet& packet, const PathSwitch& path)
{
    auto matches = [&packet](const auto& entry) { return entry.first == packet.GetUid(); };
    if ((!m_expected.empty() && matches(m_expected.front())) || !path.IsInBackhaul(*this))
    {
        return this;
    }
    // Sectors on one node share its routes, so after a handover the old path ends at the new one.
    for (uint32_t i = 0; i < GetNode()->GetNDevices(); ++i)
    {
        const auto gnb = DynamicCast<GnbNetDevice>(GetNode()->GetDevice(i));
        if (gnb && std::any_of(gnb->m_expected.begin(), gnb->m_expected.end(), matches))
        {
            return PeekPointer(gnb);
        }
    }
    return this;
}

std::optional<BackhaulPacket>
GnbNetDevice::TakeExpected(const Packet& packet)
{
    auto found = std::find_if(m_expected.begin(), m_expected.end(), [&packet](const auto& entry) {
        return entry.first == packet.GetUid();
    });
    if (found == m_expected.end())
    {
        return std::nullopt;
    }
    auto takeFirst = [this] {
        BackhaulPacket first = m_expected.front().second;
        m_expected.pop_front();
        static_cast<UeNetDevice*>(first.ue->GetPort())->GetPathSwitch().LeaveBackhaul(*this);
        return first;
    };
    // The link keeps the order, so it has lost those that were sent before. They are counted, since
    // the gNB may run a slot and append more.
    for (auto lost = found - m_expected.begin(); lost > 0; --lost)
    {
        m_gnb->LeaveBackhaul(takeFirst(), nullptr);
    }
    return takeFirst();
}

bool
GnbNetDevice::Transmit(Ptr<Packet> packet, const FlowKey& key)
{
    UeNetDevice* ue = FindUe(key.destination);
    if (!ue)
    {
        NS_LOG_WARN("node " << GetNode()->GetId() << " drops packet " << packet->GetUid()
                            << ", whose destination and gateway are no UE's");
        NotifyDrop(packet);
        return false;
    }
    PathSwitch& path = ue->GetPathSwitch();
    if (path.IsEndMarker(*packet))
    {
        path.TakeEndMarker(*packet);
        return true;
    }
    GnbNetDevice* entrance = FindEntrance(*packet, path);
    auto submit = [entrance, ue, packet, key, expected = entrance->TakeExpected(*packet)] {
        if (!expected)
        {
            return ue->Submit(packet, key, DOWNLINK);
        }
        entrance->m_gnb->LeaveBackhaul(*expected, packet);
        return true;
    };
    if (path.Holds(*entrance))
    {
        path.Hold(key, submit);
        return true;
    }
    return submit();
}

} // namespace ns3::slicing
