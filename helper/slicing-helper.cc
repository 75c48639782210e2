// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-helper.h"

#include "ns3/pointer.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-type-names.h"
#include "ns3/uinteger.h"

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

} // namespace

SlicingHelper::SlicingHelper()
    : m_cell(Gnb::GetTypeId().GetName()),
      m_controller(Controller::GetTypeId().GetName()),
      m_environment(CreateObject<RadioEnvironment>())
{
    m_cell.Set("Environment", PointerValue(m_environment));
}

void
SlicingHelper::SetCellAttribute(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_cell, name, value);
}

void
SlicingHelper::SetControllerAttribute(const std::string& name, const AttributeValue& value)
{
    SetChecked(m_controller, name, value);
}

void
SlicingHelper::SetAgent(const std::string& name)
{
    m_agent = ObjectFactory(FindType(Agent::GetTypeId(), name).GetName());
    m_sharedAgent = nullptr;
}

void
SlicingHelper::SetAgentAttribute(const std::string& name, const AttributeValue& value)
{
    if (!m_agent.IsTypeIdSet() || m_sharedAgent)
    {
        Fail("name the agent with SetAgent before setting its attribute ", name);
    }
    SetChecked(m_agent, name, value);
}

void
SlicingHelper::SetAgent(Ptr<Agent> agent)
{
    m_sharedAgent = agent;
}

Ptr<Slice>
SlicingHelper::AddSlice(const std::string& name,
                        Service service,
                        const std::vector<std::pair<std::string, std::string>>& attributes)
{
    auto slice = CreateObject<Slice>();
    slice->name = name;
    slice->service = service;
    for (const auto& [key, text] : attributes)
    {
        SetChecked(*slice, key, text);
    }
    AddSlice(slice);
    return slice;
}

void
SlicingHelper::AddSlice(Ptr<Slice> slice)
{
    for (const auto& gnb : m_gnbs)
    {
        gnb->GetController()->AddSlice(slice);
    }
    m_slices.push_back(slice);
}

NetDeviceContainer
SlicingHelper::InstallGnbs(const NodeContainer& nodes)
{
    if (!m_sharedAgent && !m_agent.IsTypeIdSet())
    {
        SetAgent(DEFAULT_AGENT);
    }
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        auto gnb = m_cell.Create<Gnb>();
        gnb->mobility = (*node)->GetObject<MobilityModel>();
        auto controller = m_controller.Create<Controller>();
        controller->SetAttribute("CellId", UintegerValue(m_gnbs.size()));
        controller->SetCell(gnb);
        controller->SetAgent(m_sharedAgent ? m_sharedAgent : m_agent.Create<Agent>());
        for (const auto& slice : m_slices)
        {
            controller->AddSlice(slice);
        }
        controller->Start();

        auto device = m_gnbs.emplace_back(CreateObject<GnbNetDevice>());
        device->SetController(controller);
        (*node)->AddDevice(device);
        devices.Add(device);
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
        const auto& other = gnb->GetGnb()->mobility;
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
        auto ue = device->GetUe();
        ue->mobility = (*node)->GetObject<MobilityModel>();
        ue->Join(slice);
        device->SetHome(gnb ? Expect<GnbNetDevice>(gnb) : FindNearest(ue->mobility));
        (*node)->AddDevice(device);
        devices.Add(device);
    }
    return devices;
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
    Expect<GnbNetDevice>(gnb)->GetGnb()->Attach(Expect<UeNetDevice>(ue)->GetUe());
}

std::vector<Ptr<Controller>>
SlicingHelper::GetControllers() const
{
    std::vector<Ptr<Controller>> controllers;
    controllers.reserve(m_gnbs.size());
    for (const auto& gnb : m_gnbs)
    {
        controllers.push_back(gnb->GetController());
    }
    return controllers;
}

int64_t
SlicingHelper::AssignStreams(int64_t stream) const
{
    int64_t used = m_environment->AssignStreams(stream);
    for (const auto& gnb : m_gnbs)
    {
        used += gnb->GetController()->GetAgent()->AssignStreams(stream + used);
    }
    return used;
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

} // namespace ns3::slicing
