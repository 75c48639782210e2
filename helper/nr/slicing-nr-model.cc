// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-model.h"

#include "ns3/boolean.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/node.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-nr-limits.h"
#include "ns3/slicing-streams.h"
#include "ns3/slicing-traffic-switch.h"
#include "ns3/string.h"

#include <functional>
#include <map>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(NrModel);

namespace
{

/// As the core of the ip model, on which a packet takes no time to transmit.
constexpr auto IDEAL_RATE = "1000000Gb/s";
constexpr uint16_t MTU = 1500;

/// Past those of the RadioEnvironment.
constexpr int64_t FIRST_NR_STREAM = GetStream(StreamUse::RADIO, 0, 1);

constexpr int CONNECT_SECONDS = 2;

} // namespace

TypeId
NrModel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::NrModel")
                            .SetParent<Model>()
                            .SetGroupName("Slicing")
                            .AddConstructor<NrModel>();
    return tid;
}

void
NrModel::DoDispose()
{
    m_radio.reset();
    for (const Ptr<Object>& part : std::initializer_list<Ptr<Object>>{m_twin, m_epc})
    {
        if (part)
        {
            part->Dispose();
        }
    }
    Model::DoDispose();
}

TypeId
NrModel::GetCellType() const
{
    return Gnb::GetTypeId();
}

void
NrModel::Check(Scenario& scenario) const
{
    CheckForNr(scenario);
}

Ptr<Cell>
NrModel::AddCell(const Scenario& scenario, const Vector& position)
{
    if (!m_twin)
    {
        m_twin = scenario.cell.Create<Gnb>();
        m_twin->SetAttribute("Environment", PointerValue(scenario.radio.CreateObject()));
        m_twin->AssignStreams(GetStream(StreamUse::RADIO));
        m_twin->Configure();
        m_epc =
            CreateObjectWithAttributes<NrPointToPointEpcHelper>("S5LinkDataRate",
                                                                StringValue(IDEAL_RATE),
                                                                "S1uLinkDataRate",
                                                                StringValue(IDEAL_RATE),
                                                                "S1uLinkDelay",
                                                                TimeValue(scenario.core->delay));
        m_radio = std::make_unique<NrRadio>(scenario, m_twin, m_epc);
    }
    const auto gnb = m_radio->InstallGnb(StandAt(position)->GetObject<Node>());
    m_gnbs.Add(gnb);

    ObjectSpec spec = scenario.cell;
    spec.type = NrCell::GetTypeId();
    std::erase_if(spec.attributes, [&spec](const auto& attribute) {
        return !LookUpAttribute(spec.type, attribute.name);
    });
    auto cell = m_cells.emplace_back(spec.Create<NrCell>());
    cell->SetGnb(gnb, m_radio->GetParts());
    cell->SetBytesPerDemandRb(m_twin->GetBytesPerDemandRb());
    return cell;
}

uint32_t
NrModel::SelectCell(const PlacedUe& ue) const
{
    const auto environment = m_twin->GetEnvironment();
    if (m_gnbs.GetN() == 1 || !ReadAttribute<BooleanValue>(*environment, "Handover"))
    {
        return ue.cell;
    }
    auto gainOf = [&](uint32_t cell) {
        const auto gnb = m_gnbs.Get(cell)->GetNode()->GetObject<MobilityModel>();
        return environment->GetLossModel()->CalcRxPower(0, gnb, ue.mobility);
    };
    std::pair best(ue.cell, gainOf(ue.cell));
    for (uint32_t cell = 0; cell < m_gnbs.GetN(); ++cell)
    {
        if (const double gain = gainOf(cell); gain > best.second)
        {
            best = {cell, gain};
        }
    }
    return best.first;
}

NodeContainer
NrModel::AddUes(const std::vector<PlacedUe>& ues,
                uint32_t cell,
                Controller& controller,
                Ptr<Node> server,
                Presence& presence)
{
    InternetStackHelper stack;
    stack.SetIpv6StackInstall(false);
    TrafficSwitches switches(controller);
    auto waiting = std::make_shared<std::map<uint32_t, std::function<void()>>>();
    NodeContainer nodes;
    NetDeviceContainer devices(m_gnbs.Get(cell));
    for (const auto& placed : ues)
    {
        const auto node = placed.mobility->GetObject<Node>();
        const auto device = m_radio->InstallUe(node);
        device->SetMtu(MTU);
        stack.Install(node);
        m_epc->AssignUeIpv4Address(device);
        m_radio->GetHelper().AttachToGnb(device, m_gnbs.Get(cell));
        nodes.Add(node);
        devices.Add(device);

        HostedUe& ue = m_cells[cell]->Join(device, controller.GetSlice(placed.slice)->name);
        const auto trafficSwitch = switches.Install(TrafficHelper(), server, placed);
        trafficSwitch->connected = false;
        (*waiting)[ue.id] = [this, device, trafficSwitch] {
            m_radio->StartPowerControl(device);
            trafficSwitch->Set(&TrafficSwitch::connected, true);
        };
        placed.Follow(presence, [trafficSwitch, &ue](bool present) {
            HostedCell::SetPresent(ue, present);
            trafficSwitch->Set(&TrafficSwitch::uePresent, present);
        });
    }
    m_radio->GetHelper().AssignStreams(devices, FIRST_NR_STREAM + GetStream({}, cell));

    // The EPC throws away, uncounted, what is sent before a UE has its bearer.
    m_cells[cell]->SetConnectCallback([waiting](const HostedUe& ue) {
        if (auto start = waiting->extract(ue.id))
        {
            start.mapped()();
        }
    });
    Simulator::Schedule(Seconds(CONNECT_SECONDS), [waiting, cell] {
        if (!waiting->empty())
        {
            Fail(waiting->size(),
                 " UEs of cell ",
                 cell,
                 " have not connected to 5G-LENA's gNB within ",
                 CONNECT_SECONDS,
                 " s; the cell has too many");
        }
    });
    return nodes;
}

void
NrModel::Populate(const Scenario& scenario,
                  const std::vector<Ptr<Controller>>& controllers,
                  Presence& presence)
{
    const auto server = m_epc->SetupRemoteHost(IDEAL_RATE, MTU, Seconds(0)).first;
    std::vector<std::vector<PlacedUe>> served(m_cells.size());
    for (uint32_t cell = 0; cell < m_cells.size(); ++cell)
    {
        for (const auto& ue :
             PlaceUes(scenario, cell, *controllers[cell], m_twin->GetBytesPerDemandRb()))
        {
            const uint32_t serving = SelectCell(ue);
            served[serving].push_back(ue);
            for (const auto& source : ue.sources)
            {
                controllers[cell]->HandOverQoe(source, *controllers[serving]);
            }
        }
    }
    NodeContainer ends(server);
    for (uint32_t cell = 0; cell < m_cells.size(); ++cell)
    {
        ends.Add(AddUes(served[cell], cell, *controllers[cell], server, presence));
    }
    m_flowMonitor.SetControllers(controllers);
    m_flowMonitor.Install(ends);
}

SliceFlowMonitorHelper*
NrModel::GetFlowMonitor()
{
    return &m_flowMonitor;
}

} // namespace ns3::slicing
