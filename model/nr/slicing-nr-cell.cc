// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-cell.h"

#include "slicing-nr-internals.h"
#include "slicing-nr-rlc-tap.h"
#include "slicing-nr-scheduler.h"

#include "ns3/drop-tail-queue.h"
#include "ns3/log.h"
#include "ns3/node.h"
#include "ns3/nr-gnb-component-carrier-manager.h"
#include "ns3/nr-gnb-net-device.h"
#include "ns3/nr-gnb-phy.h"
#include "ns3/nr-gnb-rrc.h"
#include "ns3/nr-radio-bearer-info.h"
#include "ns3/nr-ue-component-carrier-manager.h"
#include "ns3/nr-ue-net-device.h"
#include "ns3/nr-ue-rrc.h"
#include "ns3/object-map.h"
#include "ns3/pointer.h"
#include "ns3/simple-net-device.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <tuple>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingNrCell");
NS_OBJECT_ENSURE_REGISTERED(NrCell);

struct NrCell::Member
{
    HostedUe& ue;
    Ptr<NrUeRrc> rrc;
    NrMacSapProvider* mac;
    uint16_t rnti{0};
    std::map<std::size_t, PerDirection<std::weak_ptr<HostedQueue>>> queues{}; //!< by bearer
};

namespace
{

/// Marks the device of a UE that is in a slice.
class Membership : public Object
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::slicing::NrMembership").SetParent<Object>();
        return tid;
    }
};

/// \return the share of slots that carry a direction, and their mean number of data symbols
std::pair<double, double>
ReadPattern(const NrGnbPhy& phy, const NrMacScheduler& scheduler, Direction direction)
{
    const uint32_t downlinkControl = scheduler.GetDlCtrlSyms();
    const uint32_t uplinkControl = scheduler.GetUlCtrlSyms();
    double slots = 0;
    double carrying = 0;
    double control = 0;
    std::istringstream pattern(phy.GetPattern());
    for (std::string kind; std::getline(pattern, kind, '|'); ++slots)
    {
        if (kind == "F" || (kind == "UL") == (direction == UPLINK))
        {
            ++carrying;
            control += (kind != "UL") * downlinkControl + (kind != "DL") * uplinkControl;
        }
    }
    if (carrying == 0)
    {
        Fail("the pattern ", phy.GetPattern(), " has no ", DIRECTION_NAMES[direction], " slot");
    }
    return {carrying / slots, phy.GetSymbolsPerSlot() - control / carrying};
}

/// \return what the RRC of a device puts below each RLC. The attribute has the name of its type.
template <typename Manager>
NrMacSapProvider*
FindMac(const NetDevice& device)
{
    PointerValue manager;
    device.GetAttribute(Manager::GetTypeId().GetName().substr(std::strlen("ns3::")), manager);
    return manager.Get<Manager>()->GetNrMacSapProvider();
}

uint32_t
McsTableOf(const NrAmc& amc)
{
    return amc.GetErrorModelType().GetName().ends_with("T2") ? 2 : 1;
}

/**
 * FlowMonitor hears of drops only from the TxQueue of a device, which those of 5G-LENA lack.
 * \return what reports a drop, through a device whose queue takes no packet
 */
std::function<void(Ptr<const Packet>)>
AddDropReporter(Node& node)
{
    auto queue = CreateObject<DropTailQueue<Packet>>();
    queue->SetMaxSize(QueueSize("1B"));
    auto device = CreateObject<SimpleNetDevice>();
    device->SetQueue(queue);
    node.AddDevice(device);
    return [queue](Ptr<const Packet> packet) { queue->Enqueue(packet->Copy()); };
}

} // namespace

TypeId
NrCell::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::NrCell")
                            .SetParent<HostedCell>()
                            .SetGroupName("Slicing")
                            .AddConstructor<NrCell>();
    return tid;
}

NrCell::NrCell() = default;
NrCell::~NrCell() = default;

void
NrCell::DoDispose()
{
    m_gnb = nullptr;
    m_members.clear();
    m_connected = nullptr;
    HostedCell::DoDispose();
}

void
NrCell::SetGnb(Ptr<NetDevice> device, PerDirection<uint8_t> parts)
{
    m_gnb = DynamicCast<NrGnbNetDevice>(device);
    if (!m_gnb)
    {
        Fail("expected an ns3::NrGnbNetDevice");
    }
    const uint32_t count = parts[DOWNLINK] == parts[UPLINK] ? 1 : 2;
    if (m_gnb->GetCcMapSize() != count || std::max(parts[DOWNLINK], parts[UPLINK]) >= count)
    {
        Fail("a sliced gNB needs one bandwidth part, or one named for each direction; this has ",
             m_gnb->GetCcMapSize());
    }
    if (!m_gnb->IsCellConfigured())
    {
        m_gnb->ConfigureCell();
    }

    PerDirection<double> shares{};
    PerDirection<uint32_t> tables{};
    PerDirection<Nanos> slotLengths{};
    for (auto direction : DIRECTIONS)
    {
        const auto phy = m_gnb->GetPhy(parts[direction]);
        const auto scheduler =
            DynamicCast<NrMacSchedulerNs3>(m_gnb->GetScheduler(parts[direction]));
        auto& part = m_parts[direction];
        part.slicer = dynamic_cast<NrSlicer*>(PeekPointer(scheduler));
        if (!part.slicer)
        {
            Fail("the gNB's scheduler is ",
                 scheduler->GetInstanceTypeId().GetName(),
                 "; give NrHelper the type from NrSlicingHelper::GetSchedulerType");
        }
        if (phy->GetNumRbPerRbg() != 1 || phy->GetRbNum() > MAX_RBS)
        {
            Fail("a sliced gNB needs NumRbPerRbg = 1, and at most ", MAX_RBS, " RBs");
        }
        part.slicer->Serve(this, direction);
        part.rbs = phy->GetRbNum();
        std::tie(shares[direction], part.symbols) = ReadPattern(*phy, *scheduler, direction);
        tables[direction] =
            McsTableOf(direction == DOWNLINK ? *scheduler->GetDlAmc() : *scheduler->GetUlAmc());
        slotLengths[direction] = phy->GetSlotPeriod().GetNanoSeconds();
    }
    if (tables[DOWNLINK] != tables[UPLINK] || slotLengths[DOWNLINK] != slotLengths[UPLINK])
    {
        Fail("a sliced gNB needs the same numerology and MCS table in both directions");
    }
    SetGrid(
        {{m_parts[DOWNLINK].rbs, m_parts[UPLINK].rbs}, slotLengths[DOWNLINK], tables[DOWNLINK], 1},
        shares);
    Simulator::ScheduleDestroy(&RestartNrPreambles);
    m_gnb->GetRrc()->TraceConnectWithoutContext(
        "NewUeContext",
        MakeCallback(&NrCell::WatchBearers, Ptr<NrCell>(this)));
}

HostedUe&
NrCell::Join(Ptr<NetDevice> device, const std::string& slice)
{
    const auto nrDevice = DynamicCast<NrUeNetDevice>(device);
    if (!nrDevice)
    {
        Fail("expected an ns3::NrUeNetDevice");
    }
    const uint64_t imsi = nrDevice->GetImsi();
    if (device->GetObject<Membership>())
    {
        Fail("the UE with IMSI ",
             imsi,
             " cannot join slice '",
             slice,
             "': 5G-LENA gives RBs to UEs, not to bearers, so a UE can be in one slice only");
    }
    if (nrDevice->GetRrc()->GetRnti() != 0)
    {
        Fail("the UE with IMSI ", imsi, " must join its slice before it connects");
    }
    HostedUe& ue = AddUe(slice);
    device->AggregateObject(CreateObject<Membership>());
    const Member* member =
        (m_members[imsi] = std::make_unique<Member>(
             Member{ue, nrDevice->GetRrc(), FindMac<NrUeComponentCarrierManager>(*nrDevice)}))
            .get();

    ue.mobility = device->GetNode()->GetObject<MobilityModel>();
    ue.dropped = AddDropReporter(*device->GetNode());
    ue.reportedBytes = [this, member] {
        return m_parts[UPLINK].slicer->GetReportedBytes(member->rnti);
    };
    ue.bytesPerRb = [this, member](Direction direction) {
        const auto& [slicer, rbs, symbols] = m_parts[direction];
        const auto band = static_cast<uint32_t>(rbs * symbols);
        return std::max(1.0, slicer->GetBlockBytes(member->rnti, direction, band) / double(rbs));
    };
    member->rrc->TraceConnectWithoutContext("DrbCreated", MakeCallback(&NrCell::TapUeEnd, this));
    return ue;
}

void
NrCell::SetConnectCallback(std::function<void(const HostedUe&)> connected)
{
    m_connected = std::move(connected);
}

void
NrCell::WatchBearers(uint16_t /* cellId */, uint16_t rnti)
{
    m_gnb->GetRrc()->GetUeManager(rnti)->TraceConnectWithoutContext(
        "DrbCreated",
        MakeCallback(&NrCell::TapGnbEnd, this));
}

void
NrCell::TapGnbEnd(uint64_t imsi, uint16_t /* cellId */, uint16_t rnti, uint8_t /* channel */)
{
    const auto member = m_members.find(imsi);
    NS_LOG_INFO("IMSI " << imsi << " has a bearer as RNTI " << rnti
                        << (member == m_members.end() ? ", in no slice" : ""));
    for (const auto& part : m_parts)
    {
        part.slicer->Bind(rnti, member == m_members.end() ? nullptr : &member->second->ue);
    }
    if (member != m_members.end())
    {
        member->second->rnti = rnti;
        TapAll(*member->second, *m_gnb->GetRrc()->GetUeManager(rnti), DOWNLINK);
    }
}

void
NrCell::TapUeEnd(uint64_t imsi, uint16_t /* cellId */, uint16_t rnti, uint8_t /* bearer */)
{
    auto& member = *m_members.at(imsi);
    const auto gnb = m_gnb->GetRrc();
    if (!gnb->HasUeManager(rnti) || gnb->GetUeManager(rnti)->GetImsi() != imsi ||
        member.rrc->GetCellId() != m_gnb->GetCellId())
    {
        Fail("the UE with IMSI ", imsi, " has moved to another gNB, which a sliced UE cannot do");
    }
    TapAll(member, *member.rrc, UPLINK);
    if (m_connected)
    {
        m_connected(member.ue);
    }
}

void
NrCell::TapAll(Member& member, const Object& rrc, Direction sending)
{
    ObjectMapValue bearers;
    rrc.GetAttribute("DataRadioBearerMap", bearers);
    for (auto bearer = bearers.Begin(); bearer != bearers.End(); ++bearer)
    {
        PerDirection<std::shared_ptr<HostedQueue>> queues;
        for (auto direction : DIRECTIONS)
        {
            auto& known = member.queues[bearer->first][direction];
            if (queues[direction] = known.lock(); !queues[direction] || queues[direction]->closed)
            {
                known = queues[direction] = member.ue.queues.emplace_back(
                    std::make_shared<HostedQueue>(*this, member.ue, direction, NR_PDCP_BYTES));
            }
        }
        TapRlc(*DynamicCast<NrDataRadioBearerInfo>(bearer->second),
               sending == DOWNLINK ? FindMac<NrGnbComponentCarrierManager>(*m_gnb) : member.mac,
               queues[sending],
               queues[sending == DOWNLINK ? UPLINK : DOWNLINK]);
    }
}

} // namespace ns3::slicing
