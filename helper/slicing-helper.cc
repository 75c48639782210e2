// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-helper.h"

#include "slicing-builder.h"

#include "ns3/channel-list.h"
#include "ns3/pointer.h"
#include "ns3/slicing-error.h"

namespace ns3::slicing
{

namespace
{

template <typename Device>
Ptr<Device>
Expect(Ptr<NetDevice> device)
{
    auto cast = DynamicCast<Device>(device);
    if (!cast)
    {
        Fail("expected a ",
             Device::GetTypeId().GetName(),
             ", but got ",
             device ? device->GetInstanceTypeId().GetName() : "none");
    }
    return cast;
}

/// Counts those of all helpers, since a shared agent and the result files tell cells by number.
uint32_t
CountCells()
{
    return std::count_if(ChannelList::Begin(), ChannelList::End(), [](const auto& channel) {
        return dynamic_cast<CellChannel*>(PeekPointer(channel)) != nullptr;
    });
}

} // namespace

SlicingHelper::SlicingHelper()
    : CellHelper(Gnb::GetTypeId()),
      m_environment(CreateObject<RadioEnvironment>())
{
    m_cell.Set("Environment", PointerValue(m_environment));
}

NetDeviceContainer
SlicingHelper::InstallGnbs(const NodeContainer& nodes)
{
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        auto gnb = m_cell.Create<Gnb>();
        PlaceGnb(*gnb, gnb->GetEnvironment(), (*node)->GetObject<MobilityModel>());
        devices.Add(m_gnbs.emplace_back(InstallGnbDevice(*node, Control(gnb, CountCells()))));
    }
    return devices;
}

Ptr<GnbNetDevice>
SlicingHelper::FindNearest(Ptr<MobilityModel> mobility) const
{
    if (m_gnbs.empty())
    {
        Fail("install the gNBs before the UEs");
    }
    auto distance = [&mobility](const Ptr<GnbNetDevice>& gnb) {
        const auto& other = gnb->GetGnb()->GetSite().GetMobility();
        if (!mobility || !other)
        {
            Fail("finding a UE's nearest gNB needs a mobility model on each node");
        }
        return mobility->GetDistanceFrom(other);
    };
    return *std::min_element(m_gnbs.begin(), m_gnbs.end(), [&](const auto& a, const auto& b) {
        return distance(a) < distance(b);
    });
}

NetDeviceContainer
SlicingHelper::InstallUes(const NodeContainer& nodes,
                          const std::string& slice,
                          Ptr<NetDevice> gnb) const
{
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        auto device = CreateObject<UeNetDevice>();
        const auto mobility = (*node)->GetObject<MobilityModel>();
        PlaceUe(*device->GetUe(), mobility, slice);
        if (!gnb)
        {
            device->GetUe()->GetChannel().SelectCellAtStart();
        }
        InstallUeDevice(*node, device, gnb ? Expect<GnbNetDevice>(gnb) : FindNearest(mobility));
        m_ueNodes[device->GetUe()->GetId()] = *node;
        devices.Add(device);
    }
    return devices;
}

Ptr<Node>
SlicingHelper::GetUeNode(uint32_t ue) const
{
    const auto found = m_ueNodes.find(ue);
    if (found == m_ueNodes.end())
    {
        Fail("this helper has installed no UE ", ue);
    }
    return found->second;
}

void
SlicingHelper::MapPort(const NetDeviceContainer& ues, uint16_t port, const std::string& slice)
{
    for (auto ue = ues.Begin(); ue != ues.End(); ++ue)
    {
        Expect<UeNetDevice>(*ue)->MapPort(port, slice);
    }
}

void
SlicingHelper::MapDscp(const NetDeviceContainer& ues, uint8_t dscp, const std::string& slice)
{
    for (auto ue = ues.Begin(); ue != ues.End(); ++ue)
    {
        Expect<UeNetDevice>(*ue)->MapDscp(dscp, slice);
    }
}

void
SlicingHelper::Handover(Ptr<NetDevice> ue, Ptr<NetDevice> gnb)
{
    const auto target = Expect<GnbNetDevice>(gnb)->GetGnb();
    const auto radio = Expect<UeNetDevice>(ue)->GetUe();
    // Attach names a slice that the target does not have at all, which is a mistake in the script.
    if (!target->HasSlicesOf(*radio) || target->Admits(*radio))
    {
        target->Attach(radio);
    }
}

int64_t
SlicingHelper::AssignStreams(int64_t stream) const
{
    const int64_t used = m_environment->AssignStreams(stream);
    return used + CellHelper::AssignStreams(stream + used);
}

void
SlicingHelper::EnablePcapInternal(std::string prefix,
                                  Ptr<NetDevice> device,
                                  bool /* promiscuous */,
                                  bool explicitFilename)
{
    if (auto radio = DynamicCast<RadioNetDevice>(device))
    {
        PcapHelper pcap;
        auto name = explicitFilename ? prefix : pcap.GetFilenameFromDevice(prefix, device);
        pcap.HookDefaultSink(radio,
                             "Sniffer",
                             pcap.CreateFile(name, std::ios::out, PcapHelper::DLT_RAW));
    }
}

void
SlicingHelper::EnableAsciiInternal(Ptr<OutputStreamWrapper> stream,
                                   std::string prefix,
                                   Ptr<NetDevice> device,
                                   bool explicitFilename)
{
    if (!DynamicCast<RadioNetDevice>(device))
    {
        return;
    }
    Packet::EnablePrinting();
    PointerValue queue;
    device->GetAttribute("TxQueue", queue);
    using Ascii = AsciiTraceHelper;
    if (!stream)
    {
        Ascii ascii;
        stream = ascii.CreateFileStream(
            explicitFilename ? prefix : ascii.GetFilenameFromDevice(prefix, device));
        ascii.HookDefaultEnqueueSinkWithoutContext(device, "MacTx", stream);
        ascii.HookDefaultReceiveSinkWithoutContext(device, "MacRx", stream);
        ascii.HookDefaultDropSinkWithoutContext(queue.GetObject(), "Drop", stream);
        return;
    }
    const std::string path = "/NodeList/" + std::to_string(device->GetNode()->GetId()) +
                             "/DeviceList/" + std::to_string(device->GetIfIndex()) + "/$" +
                             device->GetInstanceTypeId().GetName();
    device->TraceConnect("MacTx",
                         path + "/MacTx",
                         MakeBoundCallback(&Ascii::DefaultEnqueueSinkWithContext, stream));
    device->TraceConnect("MacRx",
                         path + "/MacRx",
                         MakeBoundCallback(&Ascii::DefaultReceiveSinkWithContext, stream));
    queue.GetObject()->TraceConnect("Drop",
                                    path + "/TxQueue/Drop",
                                    MakeBoundCallback(&Ascii::DefaultDropSinkWithContext, stream));
}

} // namespace ns3::slicing
