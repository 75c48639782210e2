// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gnb.h"

#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-decibels.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Gnb);

TypeId
Gnb::GetTypeId()
{
    static TypeId tid = AddAttributes(
        Site::AddAttributes(TypeId("ns3::slicing::Gnb")
                                .SetParent<PacketCell>()
                                .SetGroupName("Slicing")
                                .AddConstructor<Gnb>(),
                            &Gnb::m_site)
            .AddAttribute("Environment",
                          "The air that it shares with other gNBs; if unset, one of its own.",
                          PointerValue(),
                          UntilSealed(MakePointerAccessor(&Gnb::m_environment)),
                          MakePointerChecker<RadioEnvironment>())
            .AddAttribute("BufferSize",
                          "The bytes of memory for all downlink queues, which the agent divides; 0 "
                          "means no limit.",
                          UintegerValue(0),
                          UntilSealed(MakeUintegerAccessor(&Gnb::m_bufferSize)),
                          MakeUintegerChecker<uint64_t>(0, 1ULL << 50))
            .AddAttribute(
                "BackhaulRate",
                "The downlink rate from the core, which the agent divides; 0 means no limit.",
                DataRateValue(DataRate(0)),
                UntilSealed(MakeDataRateAccessor(&Gnb::m_backhaulRate)),
                MakeDataRateChecker())
            .AddAttribute("BackhaulQueue",
                          "The bytes that each slice may have waiting for the backhaul.",
                          UintegerValue(1000000),
                          UntilSealed(MakeUintegerAccessor(&Gnb::m_backhaulQueue)),
                          MakeUintegerChecker<uint64_t>(1, 1ULL << 50)));
    return tid;
}

Capacity
Gnb::Configure()
{
    if (Time::GetResolution() != Time::NS)
    {
        Fail("a sliced cell needs ns-3's default time resolution of 1 ns");
    }
    if (std::max(mcs, referenceMcs) > GetTopMcs())
    {
        Fail("McsTable ", mcsTable, " ends at MCS ", GetTopMcs());
    }
    if (bler < 0 && bler != -1)
    {
        Fail("Bler is a chance from 0 to 1, or -1 to take it from the SINR");
    }
    if (!m_environment)
    {
        m_environment = CreateObject<RadioEnvironment>();
    }
    m_carrier = std::make_unique<Carrier>(*this, m_resourceBlocks, m_environment->GetFrequency());
    Capacity capacity = ConfigureGrid({{m_carrier->Rbs(DOWNLINK), m_carrier->Rbs(UPLINK)},
                                       m_carrier->SlotLength(),
                                       mcsTable,
                                       layers});
    capacity.slotShare = {m_carrier->SlotShare(DOWNLINK), m_carrier->SlotShare(UPLINK)};
    capacity.bufferBytes = m_bufferSize;
    capacity.backhaulBps = m_backhaulRate.GetBitRate();

    m_scheduler =
        std::make_unique<Scheduler>(*this, *this, *m_carrier, *m_environment, m_bufferSize);
    if (HasBackhaulLimit())
    {
        m_backhaul = std::make_unique<Backhaul>(capacity.backhaulBps,
                                                m_backhaulQueue,
                                                m_carrier->SlotLength());
        m_pass = [this](const Backhaul::Waiting& waiting) {
            waiting.exit ? (*waiting.exit)(waiting)
                         : Cross(waiting, (m_slot - 1) * m_carrier->SlotLength());
        };
    }
    ConfigureSite();
    return capacity;
}

int32_t
Gnb::GetTopMcs() const
{
    return static_cast<int32_t>(GetMcsTable(mcsTable).size()) - 1;
}

void
Gnb::ConfigureSite()
{
    Site::Setup setup{};
    for (auto direction : DIRECTIONS)
    {
        const uint32_t rbs = m_carrier->Rbs(direction);
        // TS 38.214 table 5.1.2.2.1-1, configuration 1.
        const uint32_t rbgSize = rbs <= 36 ? 2 : rbs <= 72 ? 4 : rbs <= 144 ? 8 : 16;
        setup.bands[direction] = {rbs,
                                  rbgSize,
                                  180e3 * (1 << numerology),
                                  m_carrier->SlotShare(direction) /
                                      static_cast<double>(m_carrier->SlotLength()),
                                  direction == DOWNLINK ? txPower : ueTxPower,
                                  direction == DOWNLINK ? ueNoiseFigure : noiseFigure};
    }

    // A CQI stands for the SINR at which its MCS just meets the table's target (TS 38.214 clause
    // 5.2.2.1). The CQIs below MCS 0 go on at the usual 2 dB a step.
    const bool lowRate = mcsTable == 3;
    const auto& model = m_scheduler->GetLinkModel(DOWNLINK, lowRate ? 1e-5 : 0.1);
    for (uint32_t cqi = 0; cqi < setup.sinrOfCqi.size(); ++cqi)
    {
        const double stepsBelow = std::max(0.0, (lowRate ? 1.0 : 2.0) - cqi);
        setup.sinrOfCqi[cqi] =
            model.Threshold(McsOfCqi(mcsTable, cqi)) * FromDecibels(-2 * stepsBelow);
    }
    setup.catchUp = [this] { CatchUp(); };
    setup.takeOver = [this](UeChannel& channel) { TakeOver(channel); };
    m_site.Configure(std::move(setup));
    m_environment->AddSite(&m_site);
}

void
Gnb::DoDispose()
{
    for (auto& [id, ue] : m_ues)
    {
        ue->m_gnb = nullptr;
    }
    if (m_environment)
    {
        m_environment->Close();
    }
    m_scheduler.reset();
    m_backhaul.reset();
    m_feed = {};
    m_early.clear();
    m_earlyOffers.clear();
    m_ues.clear();
    m_environment = nullptr;
    m_site.SetMobility(nullptr);
    PacketCell::DoDispose();
}

int64_t
Gnb::AssignStreams(int64_t stream)
{
    if (!m_environment)
    {
        m_environment = CreateObject<RadioEnvironment>();
    }
    return m_environment->AssignStreams(stream);
}

double
Gnb::GetBytesPerDemandRb() const
{
    const int32_t index = referenceMcs >= 0 ? referenceMcs : mcs >= 0 ? mcs : GetTopMcs();
    return m_carrier->BytesPerRb(DOWNLINK, static_cast<uint32_t>(index)) *
           m_carrier->SlotShare(DOWNLINK) * GetSlotsPerFrame();
}

void
Gnb::AddSlice(SliceId id, Ptr<const Slice> slice)
{
    PacketCell::AddSlice(id, slice);
    m_scheduler->AddSlice(id);
}

void
Gnb::BeginFrame(const CellState& state)
{
    m_environment->BeginFrame();
    CatchUp();
    PacketCell::BeginFrame(state);
    for (const auto& offer : std::exchange(m_earlyOffers, {}))
    {
        Count(offer);
    }
    for (SliceId id : m_activeSlices)
    {
        if (!GetMeters().Get(id).active)
        {
            EmptySlice(id);
        }
    }
    m_activeSlices.clear();
    for (const auto& s : state.slices)
    {
        m_activeSlices.push_back(s.id);
    }
    m_scheduler->BeginFrame(state);
    if (m_backhaul)
    {
        m_backhaul->BeginFrame(state, m_pass);
    }
    m_feed.Start();
    m_nextFrame = (state.frameStart + state.frameDuration).GetNanoSeconds();
    SendEarlyPackets();
    Arm();
}

void
Gnb::EndFrame(CellState& state)
{
    const Time now = Simulator::Now();
    if (now != state.frameStart + state.frameDuration)
    {
        Fail("frame ", state.frame, " must end one FrameDuration after it began");
    }
    CatchUp();
    m_scheduler->Expire(now.GetNanoSeconds());

    PerDirection<Meter::Slots> slots{};
    for (auto direction : DIRECTIONS)
    {
        int64_t first =
            m_carrier->SlotFrom(state.frameStart.GetNanoSeconds()) + SlotsToAir(direction);
        auto count =
            m_carrier->CountSlots(direction, first, first + std::llround(GetSlotsPerFrame()));
        slots[direction] = {GetSlotsPerFrame() * m_carrier->SlotShare(direction),
                            static_cast<double>(count)};
    }
    Report(state, slots);

    for (auto& s : state.slices)
    {
        ReportQueues(s, slots);
    }
}

void
Gnb::ReportQueues(SliceState& s, const PerDirection<Meter::Slots>& slots)
{
    const Lane& downlink = m_scheduler->GetLane(s.id, DOWNLINK);
    uint64_t reported = 0;
    for (const Bearer* bearer : m_scheduler->GetLane(s.id, UPLINK).backlog)
    {
        reported += bearer->KnownBytes();
    }
    SetBacklog(s.report.link[DOWNLINK],
               downlink.statistics->meters[DOWNLINK].GetUnsentBytes(),
               slots[DOWNLINK].mean);
    SetBacklog(s.report.link[UPLINK], reported, slots[UPLINK].mean);
    s.report.ues = downlink.ues;
    s.report.usedBackhaul = m_backhaul ? m_backhaul->TakeUse(s.id, GetSlotsPerFrame()) : 0;
    s.report.usedBuffer = m_bufferSize > 0 ? static_cast<double>(downlink.peakBytes) /
                                                 static_cast<double>(m_bufferSize)
                                           : 0;
}

} // namespace ns3::slicing
