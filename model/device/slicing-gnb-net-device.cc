// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gnb-net-device.h"

#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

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

UeNetDevice*
GnbNetDevice::FindUe(const IpBytes& address)
{
    auto found = m_ues.find(address);
    if (found != m_ues.end())
    {
        return found->second;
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
        auto* device = static_cast<UeNetDevice*>(devices[m_learnt]);
        for (const auto& own : device->GetIpAddresses())
        {
            m_ues[own] = device;
        }
    }
    found = m_ues.find(address);
    return found != m_ues.end() ? found->second : nullptr;
}

void
GnbNetDevice::Expect(uint64_t uid, const BackhaulPacket& waiting)
{
    m_expected.emplace_back(uid, waiting);
}

bool
GnbNetDevice::TakeExpected(Ptr<Packet> packet)
{
    auto found = std::find_if(m_expected.begin(), m_expected.end(), [&packet](const auto& entry) {
        return entry.first == packet->GetUid();
    });
    if (found == m_expected.end())
    {
        return false;
    }
    // The link keeps the order, so it has lost those that were sent before. They are counted, since
    // the gNB may run a slot and append more.
    for (auto lost = found - m_expected.begin(); lost >= 0; --lost)
    {
        m_gnb->LeaveBackhaul(m_expected.front().second, lost == 0 ? packet : nullptr);
        m_expected.pop_front();
    }
    return true;
}

bool
GnbNetDevice::Transmit(Ptr<Packet> packet, const FlowKey& key)
{
    if (!m_expected.empty() && TakeExpected(packet))
    {
        return true;
    }
    UeNetDevice* ue = FindUe(key.destination);
    if (!ue)
    {
        NotifyDrop(packet);
        return false;
    }
    return ue->Submit(packet, key, DOWNLINK);
}

} // namespace ns3::slicing
