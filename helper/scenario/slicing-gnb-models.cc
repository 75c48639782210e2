// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gnb-models.h"

#include "slicing-streams.h"
#include "slicing-traffic-switch.h"

#include "ns3/simulator.h"
#include "ns3/slicing-builder.h"
#include "ns3/slicing-core-helper.h"
#include "ns3/slicing-gnb-net-device.h"
#include "ns3/slicing-ue-net-device.h"

#include <algorithm>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(GnbModel);
NS_OBJECT_ENSURE_REGISTERED(SlotModel);
NS_OBJECT_ENSURE_REGISTERED(IpModel);

namespace
{

void
AddSourceNow(Ptr<Ue> ue, Ptr<Source> source)
{
    ue->GetGnb()->AddSource(ue, 0, source);
}

} // namespace

TypeId
GnbModel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::GnbModel").SetParent<Model>().SetGroupName("Slicing");
    return tid;
}

TypeId
GnbModel::GetCellType() const
{
    return Gnb::GetTypeId();
}

Ptr<Cell>
GnbModel::AddCell(const Scenario& scenario, const Vector& position)
{
    if (!m_environment)
    {
        m_environment = scenario.radio.Create<RadioEnvironment>();
        m_environment->AssignStreams(GetStream(StreamUse::RADIO));
    }
    auto gnb = scenario.cell.Create<Gnb>();
    if (scenario.layout->sectors > 1)
    {
        gnb->SetAttribute("Bearing", DoubleValue(scenario.layout->GetBearing(m_gnbs.size())));
    }
    if (scenario.layout->staggerFirstRb)
    {
        UintegerValue rbs;
        gnb->GetAttribute("ResourceBlocks", rbs);
        gnb->SetAttribute(
            "FirstRb",
            UintegerValue(rbs.Get() * scenario.layout->GetReuseIndex(m_gnbs.size()) / 3));
    }
    m_gnbs.push_back(gnb);
    PlaceGnb(*gnb, m_environment, StandAt(position));
    return gnb;
}

void
GnbModel::Configure(Ue& ue, const PlacedUe& placed, const Controller& controller)
{
    placed.group->channel.ApplyTo(ue);
    UeChannel& channel = ue.GetChannel();
    At(placed.group->channel.place, [&channel] { channel.Validate(); });
    if (channel.HasTrace())
    {
        channel.GetTrace()->AssignStreams(
            GetStream(StreamUse::CHANNEL_TRACE, placed.cell, placed.slice, placed.number));
    }
    if (placed.indoor != NOT_INDOOR)
    {
        channel.SetIndoor(placed.indoor);
    }
    channel.SelectCellAtStart();
    PlaceUe(ue, placed.mobility, controller.GetSlice(placed.slice)->name);
}

void
GnbModel::FollowServingCell(Ptr<Ue> ue,
                            const PlacedUe& placed,
                            const std::vector<Ptr<Controller>>& controllers)
{
    auto hasQoe = [](const Ptr<Source>& source) { return source->GetQoe() != nullptr; };
    if (m_gnbs.size() == 1 || std::none_of(placed.sources.begin(), placed.sources.end(), hasQoe))
    {
        return;
    }
    if (m_uesWithQoe.empty())
    {
        m_controllers = controllers;
        m_environment->TraceConnectWithoutContext("Handover",
                                                  MakeCallback(&GnbModel::NotifyHandover, this));
        // UEs select their first cells as the first frame begins, which is no handover.
        Simulator::ScheduleNow(&GnbModel::NotifyFirstCells, Ptr<GnbModel>(this));
    }
    m_uesWithQoe[ue->GetId()] = {ue, placed.sources, placed.cell};
}

void
GnbModel::NotifyHandover(const CellChange& change)
{
    if (const auto found = m_uesWithQoe.find(change.ue); found != m_uesWithQoe.end())
    {
        HandOverQoe(found->second);
    }
}

void
GnbModel::NotifyFirstCells()
{
    for (auto& [id, user] : m_uesWithQoe)
    {
        HandOverQoe(user);
    }
}

void
GnbModel::HandOverQoe(UeWithQoe& user) const
{
    const std::size_t serving =
        std::find(m_gnbs.begin(), m_gnbs.end(), Ptr<Gnb>(user.ue->GetGnb())) - m_gnbs.begin();
    if (serving == user.cell || serving == m_gnbs.size())
    {
        return;
    }
    for (const auto& source : user.sources)
    {
        m_controllers[user.cell]->HandOverQoe(source, *m_controllers[serving]);
    }
    user.cell = serving;
}

TypeId
SlotModel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::SlotModel")
                            .SetParent<GnbModel>()
                            .SetGroupName("Slicing")
                            .AddConstructor<SlotModel>();
    return tid;
}

void
SlotModel::Populate(const Scenario& scenario,
                    const std::vector<Ptr<Controller>>& controllers,
                    Presence& presence)
{
    for (uint32_t cell = 0; cell < m_gnbs.size(); ++cell)
    {
        const auto gnb = m_gnbs[cell];
        for (const auto& placed :
             PlaceUes(scenario, cell, *controllers[cell], gnb->GetBytesPerDemandRb()))
        {
            auto ue = CreateObject<Ue>();
            Configure(*ue, placed, *controllers[cell]);
            gnb->Attach(ue);
            FollowServingCell(ue, placed, controllers);
            for (const auto& source : placed.sources)
            {
                if (source->GetDirection() == UPLINK || scenario.core->delay.IsZero())
                {
                    gnb->AddSource(ue, 0, source);
                    continue;
                }
                // As under ip, where the downlink's packets reach the gNB after the core's delay.
                Simulator::Schedule(scenario.core->delay, &AddSourceNow, ue, source);
            }
            placed.Follow(presence, [ue](bool present) { ue->SetPresent(present); });
        }
    }
}

TypeId
IpModel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::IpModel")
                            .SetParent<GnbModel>()
                            .SetGroupName("Slicing")
                            .AddConstructor<IpModel>();
    return tid;
}

void
IpModel::Populate(const Scenario& scenario,
                  const std::vector<Ptr<Controller>>& controllers,
                  Presence& presence)
{
    Ptr<Node> server;
    CoreHelper core;
    core.SetDelay(scenario.core->delay);
    if (scenario.core->rate.GetBitRate() > 0)
    {
        core.SetDataRate(scenario.core->rate);
    }
    for (uint32_t cell = 0; cell < m_gnbs.size(); ++cell)
    {
        const auto& controller = controllers[cell];
        const auto node = m_gnbs[cell]->GetSite().GetMobility()->GetObject<Node>();
        const auto home = InstallGnbDevice(node, controller);

        const auto ues = PlaceUes(scenario, cell, *controller, m_gnbs[cell]->GetBytesPerDemandRb());
        std::vector<Ptr<UeNetDevice>> devices;
        for (const auto& placed : ues)
        {
            auto device = devices.emplace_back(CreateObject<UeNetDevice>());
            Configure(*device->GetUe(), placed, *controller);
            InstallUeDevice(placed.mobility->GetObject<Node>(), device, home);
            FollowServingCell(device->GetUe(), placed, controllers);
        }
        // ns-3 searches a node's routes and interfaces for each packet, so cells share no host,
        // unless it matters which link a UE's packets take after a handover.
        if (!server || scenario.core->rate.GetBitRate() == 0)
        {
            server = CreateObject<Node>();
        }
        core.Install(server, NetDeviceContainer(home));

        const TrafficHelper traffic;
        TrafficSwitches switches(*controller);
        for (std::size_t i = 0; i < ues.size(); ++i)
        {
            const auto trafficSwitch = switches.Install(traffic, server, ues[i]);
            ues[i].Follow(presence, [trafficSwitch, ue = devices[i]->GetUe()](bool present) {
                ue->SetPresent(present);
                trafficSwitch->Set(&TrafficSwitch::uePresent, present);
            });
        }
    }
    m_flowMonitor.Install();
}

SliceFlowMonitorHelper*
IpModel::GetFlowMonitor()
{
    return &m_flowMonitor;
}

} // namespace ns3::slicing
