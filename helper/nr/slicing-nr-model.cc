// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-model.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/multi-model-spectrum-channel.h"
#include "ns3/node.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-nr-limits.h"
#include "ns3/slicing-nr-scheduler.h"
#include "ns3/slicing-streams.h"
#include "ns3/slicing-traffic-switch.h"
#include "ns3/slicing-ue-schedulers.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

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

/// \return a Pattern in 5G-LENA's notation. A flexible slot has the 12 data symbols of FDD.
std::string
TranslatePattern(const std::string& pattern)
{
    if (pattern == "FDD")
    {
        return "F|";
    }
    std::string slots;
    for (char slot : pattern)
    {
        slots += slot == 'D' ? "DL|" : slot == 'U' ? "UL|" : "S|";
    }
    return slots;
}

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
    for (const Ptr<Object>& part : std::initializer_list<Ptr<Object>>{m_twin, m_nr, m_epc})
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

void
NrModel::ConfigureRadio(const Scenario& scenario)
{
    const RadioParameters& radio = m_twin->GetParameters();
    m_nr->SetGnbPhyAttribute("Numerology", UintegerValue(radio.numerology));
    m_nr->SetGnbPhyAttribute("Pattern", StringValue(TranslatePattern(radio.pattern)));
    m_nr->SetGnbPhyAttribute("RbOverhead", DoubleValue(0));
    m_nr->SetGnbPhyAttribute("TxPower", DoubleValue(radio.txPower));
    m_nr->SetGnbPhyAttribute("NoiseFigure", DoubleValue(radio.noiseFigure));
    m_nr->SetUePhyAttribute("TxPower", DoubleValue(radio.ueTxPower));
    m_nr->SetUePhyAttribute("NoiseFigure", DoubleValue(radio.ueNoiseFigure));
    m_nr->SetUePhyAttribute("EnableUplinkPowerControl", BooleanValue(false));
    m_nr->SetUePhyAttribute("EnableRlfDetection", BooleanValue(false));
    for (auto set : {&NrHelper::SetGnbPhyAttribute, &NrHelper::SetUePhyAttribute})
    {
        (*m_nr.*set)("PowerAllocationType", StringValue("UniformPowerAllocBw"));
        (*m_nr.*set)("TbDecodeLatency", TimeValue(radio.decodingDelay));
    }
    m_nr->SetGnbMacAttribute("NumHarqProcess", UintegerValue(radio.harqProcesses));
    m_nr->SetUeMacAttribute("NumHarqProcess", UintegerValue(radio.harqProcesses));
    m_nr->SetGnbAntennaTypeId("ns3::IsotropicAntennaModel");
    m_nr->SetUeAntennaTypeId("ns3::IsotropicAntennaModel");
    m_nr->SetAttribute("CsiFeedbackFlags", UintegerValue(CQI_PDSCH_SISO));

    const std::string errorModel = "ns3::NrEesmCcT" + std::to_string(radio.mcsTable);
    m_nr->SetDlErrorModel(errorModel);
    m_nr->SetUlErrorModel(errorModel);
    m_nr->SetGnbSpectrumAttribute("DataErrorModelEnabled", BooleanValue(radio.bler != 0));
    m_nr->SetUeSpectrumAttribute("DataErrorModelEnabled", BooleanValue(radio.bler != 0));

    const bool inTurn =
        scenario.slices.front().slice.Create<Slice>()->scheduler->GetInstanceTypeId() ==
        RoundRobinScheduler::GetTypeId();
    m_nr->SetSchedulerTypeId(NrSlicer::GetSchedulerType(inTurn ? "RR" : "PF"));
    // Sounding serves beamforming, of which a single antenna has no need.
    m_nr->SetSchedulerAttribute("EnableSrsInFSlots", BooleanValue(false));
    m_nr->SetSchedulerAttribute("EnableSrsInUlSlots", BooleanValue(false));
    // A UE reports its channel only when it gets data, and below this MCS one RB makes no block.
    const int firstMcs = radio.mcsTable == 1 ? 7 : 4;
    m_nr->SetSchedulerAttribute("CqiTimerThreshold", TimeValue(Hours(24)));
    for (const std::string direction : {"Dl", "Ul"})
    {
        m_nr->SetSchedulerAttribute("FixedMcs" + direction, BooleanValue(radio.mcs >= 0));
        m_nr->SetSchedulerAttribute("StartingMcs" + direction,
                                    UintegerValue(radio.mcs >= 0 ? radio.mcs : firstMcs));
    }
}

void
NrModel::AddBandwidthParts(const Scenario& scenario)
{
    // A second part nearly doubles 5G-LENA's work, so FDD has one unless both directions are used.
    const bool paired =
        m_twin->GetParameters().pattern == "FDD" &&
        std::ranges::all_of(DIRECTIONS, [&](auto direction) {
            return std::ranges::any_of(scenario.slices, [direction](const auto& plan) {
                return HasTraffic(plan, direction);
            });
        });
    m_nr->SetUeBwpManagerAlgorithmAttribute("NGBR_VIDEO_TCP_DEFAULT", UintegerValue(paired));

    // 5G-LENA takes a width in steps of 100 kHz, and fills it with RBs.
    const double rbWidth = 180e3 * (1 << m_twin->GetParameters().numerology);
    const double width = std::ceil(m_twin->GetCarrier().Rbs(DOWNLINK) * rbWidth / 1e5) * 1e5;
    DoubleValue frequency;
    m_twin->GetEnvironment()->GetAttribute("Frequency", frequency);
    for (uint8_t id = 0; id <= paired; ++id)
    {
        auto& part = *m_parts.emplace_back(std::make_unique<BandwidthPartInfo>());
        part.m_bwpId = id;
        part.m_channelBandwidth = width;
        part.m_centralFrequency = frequency.Get() + id * width;
        part.m_lowerFrequency = part.m_centralFrequency - width / 2;
        part.m_higherFrequency = part.m_centralFrequency + width / 2;
        part.SetChannel(CreateObject<MultiModelSpectrumChannel>());
        part.GetChannel()->AddPropagationLossModel(m_twin->GetEnvironment()->GetLossModel());
    }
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
        m_nr = CreateObject<NrHelper>();
        m_nr->SetEpcHelper(m_epc);
        ConfigureRadio(scenario);
        AddBandwidthParts(scenario);
    }
    const auto gnb = m_nr->InstallGnbDevice(StandAt(position)->GetObject<Node>(),
                                            {m_parts.begin(), m_parts.end()});
    m_gnbs.Add(gnb);

    ObjectSpec spec = scenario.cell;
    spec.type = NrCell::GetTypeId();
    std::erase_if(spec.attributes, [&spec](const auto& attribute) {
        return !LookUpAttribute(spec.type, attribute.name);
    });
    auto cell = m_cells.emplace_back(spec.Create<NrCell>());
    cell->SetGnb(gnb.Get(0), {0, m_parts.back()->m_bwpId});
    return cell;
}

NodeContainer
NrModel::AddUes(const Scenario& scenario,
                uint32_t cell,
                Controller& controller,
                Ptr<Node> server,
                Presence& presence)
{
    InternetStackHelper stack;
    stack.SetIpv6StackInstall(false);
    TrafficSwitches switches(controller);
    auto waiting = std::make_shared<std::map<uint32_t, std::shared_ptr<TrafficSwitch>>>();
    NodeContainer nodes;
    NetDeviceContainer devices(m_gnbs.Get(cell));
    for (const auto& placed : PlaceUes(scenario, cell, controller, m_twin->GetBytesPerDemandRb()))
    {
        const auto node = placed.mobility->GetObject<Node>();
        const auto device = m_nr->InstallUeDevice(node, {m_parts.begin(), m_parts.end()}).Get(0);
        device->SetMtu(MTU);
        stack.Install(node);
        m_epc->AssignUeIpv4Address(device);
        m_nr->AttachToGnb(device, m_gnbs.Get(cell));
        nodes.Add(node);
        devices.Add(device);

        HostedUe& ue = m_cells[cell]->Join(device, controller.GetSlice(placed.slice)->name);
        const auto trafficSwitch = (*waiting)[ue.id] =
            switches.Install(TrafficHelper(), server, placed);
        trafficSwitch->connected = false;
        placed.Follow(presence, [trafficSwitch, &ue](bool present) {
            HostedCell::SetPresent(ue, present);
            trafficSwitch->Set(&TrafficSwitch::uePresent, present);
        });
    }
    m_nr->AssignStreams(devices, FIRST_NR_STREAM + GetStream({}, cell));

    // The EPC throws away, uncounted, what is sent before a UE has its bearer.
    m_cells[cell]->SetConnectCallback([waiting](const HostedUe& ue) {
        if (auto trafficSwitch = waiting->extract(ue.id))
        {
            trafficSwitch.mapped()->Set(&TrafficSwitch::connected, true);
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
    NodeContainer ends(server);
    for (uint32_t cell = 0; cell < m_cells.size(); ++cell)
    {
        ends.Add(AddUes(scenario, cell, *controllers[cell], server, presence));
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
