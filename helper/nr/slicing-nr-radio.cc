// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-radio.h"

#include "ns3/beam-manager.h"
#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/multi-model-spectrum-channel.h"
#include "ns3/node.h"
#include "ns3/nr-gnb-phy.h"
#include "ns3/nr-ue-phy.h"
#include "ns3/nr-ue-power-control.h"
#include "ns3/pointer.h"
#include "ns3/slicing-nr-limits.h"
#include "ns3/slicing-nr-scheduler.h"
#include "ns3/slicing-streams.h"
#include "ns3/slicing-ue-schedulers.h"
#include "ns3/string.h"
#include "ns3/three-gpp-channel-model.h"
#include "ns3/three-gpp-propagation-loss-model.h"
#include "ns3/three-gpp-spectrum-propagation-loss-model.h"
#include "ns3/uinteger.h"
#include "ns3/uniform-planar-array.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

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

/// \return the scenario of TR 38.901 for a loss model. Any other takes that of the shortest echoes
/// in a city.
std::string
FadingScenarioOf(Ptr<PropagationLossModel> loss)
{
    if (DynamicCast<ThreeGppUmaPropagationLossModel>(loss))
    {
        return "UMa";
    }
    return DynamicCast<ThreeGppRmaPropagationLossModel>(loss) ? "RMa" : "UMi-StreetCanyon";
}

} // namespace

NrRadio::NrRadio(const Scenario& scenario, Ptr<Gnb> twin, Ptr<NrEpcHelper> epc)
    : m_twin(twin),
      m_nr(CreateObject<NrHelper>()),
      m_fading(ReadAttribute<BooleanValue>(*twin->GetEnvironment(), "Fading"))
{
    for (auto direction : DIRECTIONS)
    {
        m_used[direction] = HasTraffic(scenario, direction);
    }
    m_nr->SetEpcHelper(epc);
    ConfigurePhy();
    ConfigureScheduler(scenario);
    AddBandwidthParts();
}

NrRadio::~NrRadio()
{
    m_nr->Dispose();
}

void
NrRadio::ConfigurePhy()
{
    const RadioParameters& radio = m_twin->GetParameters();
    auto real = [this](const char* name) {
        return DoubleValue(ReadAttribute<DoubleValue>(*m_twin, name));
    };
    m_nr->SetGnbPhyAttribute("Numerology", UintegerValue(radio.numerology));
    m_nr->SetGnbPhyAttribute("Pattern", StringValue(TranslatePattern(radio.pattern)));
    m_nr->SetGnbPhyAttribute("RbOverhead", DoubleValue(0));
    m_nr->SetGnbPhyAttribute("TxPower", real("TxPower"));
    // TxPower is that of the whole band. By default 5G-LENA puts it all into the RBs in use, so
    // that one slice's load would change another's SINR.
    m_nr->SetGnbPhyAttribute("PowerAllocationType", StringValue("UniformPowerAllocBw"));
    m_nr->SetGnbPhyAttribute("NoiseFigure", real("NoiseFigure"));
    m_nr->SetUePhyAttribute("TxPower", real("UeTxPower"));
    m_nr->SetUePhyAttribute("NoiseFigure", real("UeNoiseFigure"));
    m_nr->SetUePhyAttribute("EnableUplinkPowerControl", BooleanValue(true));
    m_nr->SetUePhyAttribute("EnableRlfDetection", BooleanValue(false));
    m_nr->SetGnbPhyAttribute("TbDecodeLatency", TimeValue(radio.decodingDelay));
    m_nr->SetUePhyAttribute("TbDecodeLatency", TimeValue(radio.decodingDelay));
    m_nr->SetGnbMacAttribute("NumHarqProcess", UintegerValue(radio.harqProcesses));
    m_nr->SetUeMacAttribute("NumHarqProcess", UintegerValue(radio.harqProcesses));

    const auto antenna = m_fading ? "ns3::UniformPlanarArray" : "ns3::IsotropicAntennaModel";
    m_nr->SetGnbAntennaTypeId(antenna);
    m_nr->SetUeAntennaTypeId(antenna);
    m_nr->SetAttribute("CsiFeedbackFlags",
                       UintegerValue(m_fading ? CQI_PDSCH_MIMO : CQI_PDSCH_SISO));

    // 5G-LENA crashes on a report that comes before the first wideband precoder is due.
    m_nr->SetUePhyAttribute("WbPmiUpdateInterval", TimeValue(Seconds(0)));

    const std::string errorModel = "ns3::NrEesmCcT" + std::to_string(radio.mcsTable);
    m_nr->SetDlErrorModel(errorModel);
    m_nr->SetUlErrorModel(errorModel);
    m_nr->SetGnbSpectrumAttribute("DataErrorModelEnabled", BooleanValue(radio.bler != 0));
    m_nr->SetUeSpectrumAttribute("DataErrorModelEnabled", BooleanValue(radio.bler != 0));
}

void
NrRadio::ConfigureScheduler(const Scenario& scenario)
{
    const RadioParameters& radio = m_twin->GetParameters();
    const bool inTurn =
        scenario.slices.front().slice.Create<Slice>()->scheduler->GetInstanceTypeId() ==
        RoundRobinScheduler::GetTypeId();
    m_nr->SetSchedulerTypeId(NrSlicer::GetSchedulerType(inTurn ? "RR" : "PF"));
    // Sounding serves beamforming, of which a single transmit antenna has no need.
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
NrRadio::AddBandwidthParts()
{
    // A second part nearly doubles 5G-LENA's work, so FDD has one unless both directions are used.
    const RadioParameters& radio = m_twin->GetParameters();
    const bool paired = radio.pattern == "FDD" && m_used[DOWNLINK] && m_used[UPLINK];
    m_nr->SetUeBwpManagerAlgorithmAttribute("NGBR_VIDEO_TCP_DEFAULT", UintegerValue(paired));

    // 5G-LENA takes a width in steps of 100 kHz, and fills it with RBs.
    const double rbWidth = 180e3 * (1 << radio.numerology);
    const double width = std::ceil(m_twin->GetCarrier().Rbs(DOWNLINK) * rbWidth / 1e5) * 1e5;
    for (uint8_t id = 0; id <= paired; ++id)
    {
        auto& part = *m_parts.emplace_back(std::make_unique<BandwidthPartInfo>());
        part.m_bwpId = id;
        part.m_channelBandwidth = width;
        part.m_centralFrequency = m_twin->GetEnvironment()->GetFrequency() + id * width;
        part.m_lowerFrequency = part.m_centralFrequency - width / 2;
        part.m_higherFrequency = part.m_centralFrequency + width / 2;
        part.SetChannel(CreateObject<MultiModelSpectrumChannel>());
        part.GetChannel()->AddPropagationLossModel(m_twin->GetEnvironment()->GetLossModel());
        if (m_fading)
        {
            AddFading(part);
        }
    }
}

void
NrRadio::AddFading(const BandwidthPartInfo& part) const
{
    const auto loss = m_twin->GetEnvironment()->GetLossModel();
    Ptr<ChannelConditionModel> condition = CreateObject<NeverLosChannelConditionModel>();
    if (const auto threeGpp = DynamicCast<ThreeGppPropagationLossModel>(loss))
    {
        condition = threeGpp->GetChannelConditionModel();
    }
    const auto channel = CreateObject<ThreeGppChannelModel>();
    channel->SetFrequency(part.m_centralFrequency);
    channel->SetScenario(FadingScenarioOf(loss));
    channel->SetChannelConditionModel(condition);
    // As in the fast cell, the channel of a UE that stands still changes as at a walk.
    channel->SetAttribute("vScatt", DoubleValue(3 / 3.6));
    channel->AssignStreams(GetStream(StreamUse::RADIO, 0, 2, part.m_bwpId));
    const auto fading = CreateObject<ThreeGppSpectrumPropagationLossModel>();
    fading->SetChannelModel(channel);
    part.GetChannel()->AddPhasedArraySpectrumPropagationLossModel(fading);
}

void
NrRadio::SetAntennas(const NrPhy& phy, uint8_t part, Direction received) const
{
    if (!m_fading)
    {
        return;
    }
    const bool receives = m_used[received] && GetParts()[received] == part;
    const auto count =
        receives ? ReadAttribute<UintegerValue>(*m_twin->GetEnvironment(), "ReceiveAntennas") : 1;
    const auto array = DynamicCast<UniformPlanarArray>(phy.GetSpectrumPhy()->GetAntenna());
    array->SetNumRows(1);
    array->SetNumColumns(count);
    array->SetNumHorizontalPorts(count);
    // So many wavelengths apart, they fade independently even at a gNB.
    array->SetAntennaHorizontalSpacing(10);
    phy.GetSpectrumPhy()->GetBeamManager()->Configure(array);
}

Ptr<NetDevice>
NrRadio::InstallGnb(Ptr<Node> node)
{
    const auto gnb = m_nr->InstallGnbDevice(node, {m_parts.begin(), m_parts.end()}).Get(0);
    for (const auto& part : m_parts)
    {
        SetAntennas(*NrHelper::GetGnbPhy(gnb, part->m_bwpId), part->m_bwpId, UPLINK);
    }
    return gnb;
}

Ptr<NetDevice>
NrRadio::InstallUe(Ptr<Node> node)
{
    const auto ue = m_nr->InstallUeDevice(node, {m_parts.begin(), m_parts.end()}).Get(0);
    for (const auto& part : m_parts)
    {
        const auto phy = NrHelper::GetUePhy(ue, part->m_bwpId);
        SetAntennas(*phy, part->m_bwpId, DOWNLINK);
        const auto power = phy->GetUplinkPowerControl();
        power->SetClosedLoop(false);
        power->SetPcmax(ReadAttribute<DoubleValue>(*m_twin, "UeTxPower"));
        power->SetAlpha(ReadAttribute<DoubleValue>(*m_twin, "UplinkAlpha"));
        power->SetPoNominalPusch(
            static_cast<int16_t>(ReadAttribute<DoubleValue>(*m_twin, "UplinkP0")));
    }
    return ue;
}

void
NrRadio::StartPowerControl(Ptr<NetDevice> ue) const
{
    // The gNB broadcasts its power in whole dBm, and for its first bandwidth part alone.
    for (const auto& part : m_parts)
    {
        NrHelper::GetUePhy(ue, part->m_bwpId)
            ->GetUplinkPowerControl()
            ->ConfigureReferenceSignalPower(ReadAttribute<DoubleValue>(*m_twin, "TxPower"));
    }
}

PerDirection<uint8_t>
NrRadio::GetParts() const
{
    return {0, m_parts.back()->m_bwpId};
}

} // namespace ns3::slicing
