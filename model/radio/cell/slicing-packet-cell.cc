// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-packet-cell.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/string.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(PacketCell);

TypeId
PacketCell::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::PacketCell")
            .SetParent<Cell>()
            .SetGroupName("Slicing")
            .AddAttribute("Sharing",
                          "How each slot is divided between the slices.",
                          StringValue(IsolationSharing::GetTypeId().GetName()),
                          UntilSealed(MakePointerAccessor(&PacketCell::m_sharing)),
                          MakePointerChecker<SharingPolicy>())
            .AddAttribute("ProcessingCapacity",
                          "Baseband processing, in multiples of what the full band needs at the "
                          "top MCS in both directions; 0 turns the stage off.",
                          DoubleValue(1),
                          UntilSealed(MakeDoubleAccessor(&PacketCell::m_processingCapacity)),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("ProcessingWork",
                          "What an RB costs: Operations, by its MCS, or DecodingTime, by which the "
                          "uplink's also depends on the SINR's margin.",
                          ChoiceValue<ProcessingPool::WorkModel>(ProcessingPool::OPERATIONS),
                          UntilSealed(MakeChoiceAccessor<ProcessingPool::WorkModel>(
                              &PacketCell::m_processingWork)),
                          MakeEnumChecker(ProcessingPool::OPERATIONS,
                                          "Operations",
                                          ProcessingPool::DECODING_TIME,
                                          "DecodingTime"))
            .AddAttribute("LendProcessing",
                          "Whether the processing that a slice cannot use in a slot goes to slices "
                          "that are short, whatever their shares and the Sharing of RBs.",
                          BooleanValue(false),
                          UntilSealed(MakeBooleanAccessor(&PacketCell::m_lendProcessing)),
                          MakeBooleanChecker())
            .AddAttribute("SlaWindow",
                          "The sliding window over which an SLA is judged, in whole frames.",
                          TimeValue(Seconds(1)),
                          UntilSealed(MakeTimeAccessor(&PacketCell::m_slaWindow)),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddAttribute("CoreDelay",
                          "The time that a packet spends in the core, in either direction. It is "
                          "added to each delay, and counts against the SLA's bound.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&PacketCell::m_coreDelay),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("UeReports",
                          "If true, each frame's state has a report on each UE.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&PacketCell::m_ueReports),
                          MakeBooleanChecker())
            .AddTraceSource("Grant",
                            "A UE was given RBs.",
                            MakeTraceSourceAccessor(&PacketCell::m_grantTrace),
                            "ns3::slicing::PacketCell::GrantCallback")
            .AddTraceSource("Delivery",
                            "A packet has crossed the radio link.",
                            MakeTraceSourceAccessor(&PacketCell::m_deliveryTrace),
                            "ns3::slicing::PacketCell::DeliveryCallback")
            .AddTraceSource("Drop",
                            "A packet was dropped, and why.",
                            MakeTraceSourceAccessor(&PacketCell::m_dropTrace),
                            "ns3::slicing::PacketCell::DropCallback");
    return tid;
}

Capacity
PacketCell::ConfigureGrid(const Grid& grid)
{
    const Nanos frame = GetFrameDuration().GetNanoSeconds();
    if (frame % grid.slotLength != 0)
    {
        Fail("FrameDuration (",
             frame / 1000,
             " us) is not a whole number of slots of ",
             grid.slotLength / 1000,
             " us");
    }
    if (!m_sharing)
    {
        Fail("the cell has no Sharing policy");
    }

    m_slotsPerFrame = static_cast<double>(frame) / static_cast<double>(grid.slotLength);

    // A slot of twelve symbols, less one of reference signals.
    m_topBytesPerRb = GetMcsTable(grid.mcsTable).back().Efficiency() * grid.layers * 132 / 8;

    Capacity capacity;
    capacity.rb = grid.rbs;
    capacity.processing = m_processingCapacity;
    capacity.hasPackets = true;
    capacity.slaFrames =
        static_cast<uint32_t>(std::max<Nanos>(1, m_slaWindow.GetNanoSeconds() / frame));
    capacity.lends = m_sharing->Lends();
    m_ledger.Configure(m_sharing, capacity, grid.slotLength);
    m_processing.Configure(capacity,
                           GetMcsTable(grid.mcsTable),
                           grid.layers,
                           {m_processingWork, m_lendProcessing});
    return capacity;
}

void
PacketCell::AddSlice(SliceId /* id */, Ptr<const Slice> slice)
{
    m_ledger.Check(*slice);
    m_meters.AddSlice(slice, GetFrameDuration().GetNanoSeconds(), m_slaWindow.GetNanoSeconds());
}

std::optional<SliceId>
PacketCell::FindSlice(const std::string& name) const
{
    return m_meters.Find(name);
}

void
PacketCell::BeginFrame(const CellState& state)
{
    m_ledger.BeginFrame(state);
    m_processing.BeginFrame(state);
    if (m_ueReports)
    {
        m_meters.CountUes();
    }
    const Nanos core = m_coreDelay.GetNanoSeconds();
    m_meters.BeginFrame(state, {m_offersAheadOfCore ? 0 : core, core});
}

std::optional<double>
PacketCell::GetFixedShare(const Slice& slice) const
{
    return m_sharing->GetFixedShare(slice);
}

void
PacketCell::OfferAheadOfCore()
{
    m_offersAheadOfCore = true;
}

void
PacketCell::RequestUeReports(Time radioPeriod)
{
    m_radioPeriod = Min(m_radioPeriod.value_or(radioPeriod), radioPeriod);
    m_nextRadioReport = Time();
    m_meters.CountUes();
}

void
PacketCell::DescribeUes(CellState& state, bool /* radio */)
{
    for (auto& s : state.slices)
    {
        s.ues.clear();
    }
}

const void*
PacketCell::GetUeNumbering() const
{
    return this;
}

double
PacketCell::GetBytesPerDemandRb() const
{
    return m_topBytesPerRb * m_slotsPerFrame;
}

void
PacketCell::ReportUes(CellState& state, PerDirection<double> slots)
{
    const Time end = state.frameStart + state.frameDuration;
    auto report = [&](bool radio) {
        state.hasRadioReports = radio;
        state.neighbourLoad.fill(UNMEASURED);
        if (!m_ueReports && !m_radioPeriod)
        {
            PacketCell::DescribeUes(state, radio);
            return false;
        }
        DescribeUes(state, radio);
        return m_meters.ReportUes(state, slots);
    };
    const bool due = m_ueReports || (m_radioPeriod && end >= m_nextRadioReport);
    if (report(due) && !due)
    {
        report(true);
    }
    if (due && m_radioPeriod)
    {
        m_nextRadioReport = end + *m_radioPeriod;
    }
    m_meters.ClearUes();
}

void
PacketCell::Report(CellState& state, PerDirection<double> slots)
{
    m_meters.EndFrame(state, slots, m_slotsPerFrame);
    if (m_bytesPerDemandRb == 0)
    {
        m_bytesPerDemandRb = GetBytesPerDemandRb();
    }
    for (auto direction : DIRECTIONS)
    {
        const double perByte = slots[DOWNLINK] / (m_bytesPerDemandRb * slots[direction]);
        for (auto& s : state.slices)
        {
            auto& link = s.report.link[direction];
            link.referenceDemandRb = static_cast<double>(link.offeredBytes) * perByte;
        }
    }
    if (m_meters.CountsUes())
    {
        ReportUes(state, slots);
    }
}

void
PacketCell::SetBacklog(LinkReport& link, uint64_t bytes, double meanSlots)
{
    link.backlogBytes = static_cast<double>(bytes);
    link.backlogRb = bytes > 0 ? link.backlogBytes / (link.bytesPerRb * meanSlots) : 0;
}

const PacketTotals*
PacketCell::GetTotals(SliceId id, Direction direction) const
{
    return &m_meters.Get(id).meters[direction].GetTotals();
}

} // namespace ns3::slicing
