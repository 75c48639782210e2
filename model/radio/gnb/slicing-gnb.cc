// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-gnb.h"

#include "parts/slicing-ingress.h"
#include "parts/slicing-rrc.h"

#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"

#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingGnb");

namespace
{

Nanos
GetNow()
{
    return Simulator::Now().GetNanoSeconds();
}

} // namespace

struct Gnb::Layers
{
    explicit Layers(Gnb& gnb)
        : rlc({gnb.GetMeters(),
               gnb.m_parameters.headers,
               gnb.m_parameters.rlcAttempts,
               gnb.m_bufferSize}),
          mac({gnb.m_parameters,
               *gnb.m_carrier,
               *gnb.m_environment,
               gnb.GetLedger(),
               gnb.GetProcessing(),
               gnb.GetMeters()}),
          rrc(rlc, mac, gnb.GetMeters()),
          ingress(rlc,
                  mac,
                  gnb.GetMeters(),
                  gnb.HasBackhaulLimit() ? std::make_optional<Backhaul>(gnb.m_backhaulRate,
                                                                        gnb.m_backhaulQueue,
                                                                        mac.GetClock().SlotLength())
                                         : std::nullopt,
                  [](const BackhaulPacket& packet, Nanos now) {
                      packet.ue->GetGnb()->TakeForwarded(packet, now);
                  })
    {
    }

    Rlc rlc;
    Mac mac;
    Rrc rrc;
    Ingress ingress;
};

Gnb::Gnb() = default;
Gnb::~Gnb() = default;

Capacity
Gnb::Configure()
{
    if (Time::GetResolution() != Time::NS)
    {
        Fail("a sliced cell needs ns-3's default time resolution of 1 ns");
    }
    m_parameters.Validate();
    if (!m_environment)
    {
        m_environment = CreateObject<RadioEnvironment>();
    }
    m_carrier =
        std::make_unique<Carrier>(m_parameters, m_resourceBlocks, m_environment->GetFrequency());
    Capacity capacity = ConfigureGrid({{m_carrier->Rbs(DOWNLINK), m_carrier->Rbs(UPLINK)},
                                       m_carrier->SlotLength(),
                                       m_parameters.mcsTable,
                                       m_parameters.layers});
    capacity.slotShare = {m_carrier->SlotShare(DOWNLINK), m_carrier->SlotShare(UPLINK)};
    if (m_parameters.rbgScheduling)
    {
        capacity.rbgSize = {m_carrier->RbgSize(DOWNLINK), m_carrier->RbgSize(UPLINK)};
    }
    if (m_parameters.firstRb >= m_carrier->Rbs(DOWNLINK))
    {
        Fail("FirstRb ",
             m_parameters.firstRb,
             " is beyond the cell's ",
             m_carrier->Rbs(DOWNLINK),
             " RBs");
    }
    capacity.bufferBytes = m_bufferSize;
    capacity.backhaulBps = m_backhaulRate.GetBitRate();
    m_layers = std::make_unique<Layers>(*this);
    ConfigureSite();
    return capacity;
}

void
Gnb::ConfigureSite()
{
    const RadioParameters& p = m_parameters;
    Site::Setup setup{};
    for (auto direction : DIRECTIONS)
    {
        setup.bands[direction] = {m_carrier->Rbs(direction),
                                  m_carrier->RbgSize(direction),
                                  180e3 * (1 << p.numerology),
                                  m_carrier->SlotShare(direction) /
                                      static_cast<double>(m_carrier->SlotLength()),
                                  direction == DOWNLINK ? p.txPower : p.ueTxPower,
                                  direction == DOWNLINK ? p.ueNoiseFigure : p.noiseFigure};
    }
    setup.sinrOfCqi = m_layers->mac.GetDecoder(DOWNLINK).GetCqiThresholds();
    setup.catchUp = [this] { CatchUp(); };
    setup.takeOver = [this](UeChannel& channel) {
        if (auto& ue = static_cast<Ue&>(channel.GetOwner()); Admits(ue))
        {
            Attach(&ue);
        }
    };
    m_site.Configure(std::move(setup));
    m_environment->AddSite(&m_site);
}

void
Gnb::DoDispose()
{
    if (m_layers)
    {
        for (const auto& [id, ue] : m_layers->rrc.GetUes())
        {
            ue->m_gnb = nullptr;
        }
    }
    if (m_environment)
    {
        m_environment->Close();
    }
    m_layers.reset();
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
    return m_carrier->BytesPerRb(DOWNLINK, m_parameters.GetReferenceMcs()) *
           m_carrier->SlotShare(DOWNLINK) * GetSlotsPerFrame();
}

void
Gnb::AddSlice(SliceId id, Ptr<const Slice> slice)
{
    m_layers->mac.Check(*slice);
    PacketCell::AddSlice(id, slice);
    m_layers->rlc.AddSlice(id);
    m_layers->mac.AddSlice(id);
}

void
Gnb::BeginFrame(const CellState& state)
{
    m_environment->BeginFrame();
    if (m_parameters.channelAwareSharing && !m_environment->HasSubbands())
    {
        Fail("ChannelAwareSharing needs RBGs that differ: Fading with a DelayProfile that is not "
             "Flat, or Interference ByRbg");
    }
    CatchUp();
    PacketCell::BeginFrame(state);
    m_layers->ingress.BeginFrame(state);
    m_layers->rrc.BeginFrame(state);
    Allocate(state);
}

void
Gnb::Reallocate(const CellState& state)
{
    CatchUp();
    GetLedger().BeginFrame(state);
    GetProcessing().BeginFrame(state);
    Allocate(state);
}

void
Gnb::Allocate(const CellState& state)
{
    m_layers->rlc.Allocate(state);
    m_layers->mac.Allocate(state);
    m_layers->ingress.Allocate(state);
    Arm();
}

void
Gnb::EndFrame(CellState& state)
{
    if (Simulator::Now() != state.frameStart + state.frameDuration)
    {
        Fail("frame ", state.frame, " must end one FrameDuration after it began");
    }
    CatchUp();

    PerDirection<double> slots{};
    for (auto direction : DIRECTIONS)
    {
        slots[direction] = GetSlotsPerFrame() * m_carrier->SlotShare(direction);
    }
    Report(state, slots);
    m_layers->rlc.EndFrame(state);
    m_layers->ingress.EndFrame(state, GetSlotsPerFrame());
    for (auto& s : state.slices)
    {
        SetBacklog(s.report.link[DOWNLINK],
                   GetMeters().Get(s.id).meters[DOWNLINK].GetUnsentBytes(),
                   slots[DOWNLINK]);
        SetBacklog(s.report.link[UPLINK], m_layers->mac.GetKnownBytes(s.id, UPLINK), slots[UPLINK]);
        s.report.ues = m_layers->mac.CountUes(s.id);
    }
}

void
Gnb::DescribeUes(CellState& state, bool radio)
{
    m_layers->rrc.DescribeUes(state, radio, GetNow());
    if (radio)
    {
        state.neighbourLoad = m_environment->GetNeighbourLoad(m_site);
    }
}

const void*
Gnb::GetUeNumbering() const
{
    return PeekPointer(m_environment);
}

uint64_t
Gnb::CountPackets(SliceId id, Direction direction) const
{
    return m_layers->rrc.CountPackets(id, direction) +
           (direction == DOWNLINK ? m_layers->ingress.CountPackets(id) : 0);
}

void
Gnb::CheckServes(const Ue& ue) const
{
    if (ue.GetGnb() != this)
    {
        Fail("the UE is not attached to this gNB");
    }
}

bool
Gnb::HasSlicesOf(const Ue& ue) const
{
    return !m_layers->rrc.FindMissingSlice(ue);
}

bool
Gnb::Admits(Ue& ue)
{
    for (uint32_t session = 0; session < ue.GetNSessions(); ++session)
    {
        const auto id = GetMeters().Find(ue.GetSliceName(session));
        const bool served = ue.GetGnb() && ue.GetGnb()->FindActiveSlice(ue, session);
        if (!id || (served && !GetMeters().Get(*id).active))
        {
            NS_LOG_INFO("UE " << ue.GetId() << " is refused: slice " << ue.GetSliceName(session)
                              << " is not admitted");
            return false;
        }
    }
    return true;
}

void
Gnb::Attach(Ptr<Ue> ue)
{
    Gnb* from = ue->GetGnb();
    if (from == this)
    {
        return;
    }
    if (!m_layers)
    {
        Fail("give the gNB to a controller before attaching UEs");
    }
    if (const auto* missing = m_layers->rrc.FindMissingSlice(*ue))
    {
        Fail("a UE has joined slice '", *missing, "', which its cell does not have");
    }
    if (from && from->m_environment != m_environment)
    {
        Fail("a handover needs two gNBs in one RadioEnvironment");
    }
    ue->GetChannel().Validate();

    CatchUp();
    const auto packets = from ? from->Release(*ue, this) : Rrc::Packets();
    ue->m_gnb = this;
    m_live |= ue->GetPort() != nullptr;
    m_environment->Attach(&ue->GetChannel(), &m_site);
    m_layers->rrc.Add(ue);
    const bool selecting = GetNow() == 0 || ue->GetChannel().IsSelectingCell();
    const Nanos pause = from && !selecting ? m_parameters.handoverInterruption.GetNanoSeconds() : 0;
    if (pause > 0)
    {
        Rrc::Interrupt(*ue, GetNow(), GetNow() + pause);
    }
    for (const auto& [bearer, sdu] : packets)
    {
        m_layers->ingress.TakeOver(*bearer, sdu, GetNow());
    }
    if (from)
    {
        m_layers->ingress.TakeBackhaulQueue(*ue, from->m_layers->ingress, GetNow());
    }
    if (from && ue->GetPort())
    {
        ue->GetPort()->NotifyHandover(GetNow() + pause);
    }
    Arm();
}

void
Gnb::Detach(Ptr<Ue> ue)
{
    CheckServes(*ue);
    CatchUp();
    Rrc::Empty(*ue, GetNow());
    Release(*ue, nullptr);
}

Rrc::Packets
Gnb::Release(Ue& ue, Gnb* target)
{
    CatchUp();
    m_layers->ingress.Move(ue, target ? &target->m_layers->ingress : nullptr);
    m_environment->Detach(&ue.GetChannel());
    ue.m_gnb = nullptr;
    return m_layers->rrc.Remove(ue, GetNow());
}

void
Gnb::SetUp(Ue& ue, uint32_t session)
{
    m_layers->rrc.SetUp(ue, session);
}

void
Gnb::SetPresent(Ue& ue, bool present)
{
    CatchUp();
    m_layers->rrc.SetPresent(ue, present, GetNow());
}

std::optional<SliceId>
Gnb::FindActiveSlice(Ue& ue, uint32_t session) const
{
    const MacSlice* slice = ue.GetBearer(session, DOWNLINK).slice;
    return ue.GetGnb() == this && slice->statistics->active ? std::optional(slice->id)
                                                            : std::nullopt;
}

void
Gnb::AddSource(Ptr<Ue> ue, uint32_t session, Ptr<Source> source)
{
    CheckServes(*ue);
    source->Validate();
    CatchUp();
    m_layers->ingress.AddSource(source, ue->GetBearer(session, source->GetDirection()), GetNow());
    Arm();
}

void
Gnb::Send(Ptr<Ue> ue, uint32_t session, Direction direction, Ptr<Packet> packet)
{
    CatchUp();
    m_layers->ingress.Hold(ue->GetBearer(session, direction),
                           {GetNow(), packet->GetSize(), 0, packet});
    Arm();
}

bool
Gnb::EnterBackhaul(Ptr<Ue> ue, uint32_t session, uint32_t bytes, const BackhaulExit& exit)
{
    CatchUp();
    const bool queued = m_layers->ingress.OfferToBackhaul(ue->GetBearer(session, DOWNLINK),
                                                          {GetNow(), bytes},
                                                          &exit);
    Arm();
    return queued;
}

void
Gnb::LeaveBackhaul(BackhaulPacket waiting, Ptr<Packet> packet)
{
    CatchUp();
    waiting.sdu.packet = packet;
    packet ? m_layers->ingress.Cross(waiting, GetNow())
           : m_layers->ingress.DropFromBackhaul(waiting, GetNow(), BACKHAUL_FULL);
    Arm();
}

void
Gnb::TakeForwarded(const BackhaulPacket& packet, Nanos now)
{
    // An idle cell is behind, and would send the packet in a slot that is past. One that is running
    // has called the other, and goes on by itself.
    const bool idle = !m_running;
    if (idle)
    {
        CatchUp();
    }
    m_layers->ingress.TakeOver(*packet.bearer, packet.sdu, now);
    if (idle)
    {
        Arm();
    }
}

void
Gnb::CatchUp()
{
    // A trace sink may call back into the gNB, which must not then start another slot.
    if (m_running)
    {
        Fail("a trace sink of a cell cannot send packets or change UEs; schedule an event for it");
    }
    Mac& mac = m_layers->mac;
    Ingress& ingress = m_layers->ingress;
    const Nanos now = GetNow();
    const Carrier& clock = mac.GetClock();
    const int64_t end = clock.SlotFrom(now);
    if (mac.GetNextSlot() == end && !ingress.HasWorkBefore(now))
    {
        return;
    }
    m_running = true;
    for (int64_t slot = ingress.NextBusySlot(); slot < end; slot = ingress.NextBusySlot())
    {
        mac.SkipTo(slot);
        ingress.Drain(clock.Start(slot));
        mac.RunSlot();
        ingress.RunBackhaul();
    }
    mac.SkipTo(end);
    ingress.Drain(now - 1);
    m_running = false;
}

void
Gnb::Arm()
{
    if (!m_live)
    {
        return;
    }
    if (int64_t slot = m_layers->ingress.NextBusySlot(); slot < m_wakeSlot)
    {
        // One tick late, so that the frame has begun and the packets of the same instant are in.
        m_wakeSlot = slot;
        Simulator::Schedule(TimeStep(m_layers->mac.GetClock().Start(slot) + 1) - Simulator::Now(),
                            &Gnb::Wake,
                            Ptr<Gnb>(this));
    }
}

void
Gnb::Wake()
{
    // An event is stale if another, for an earlier slot, was scheduled after it.
    if (m_layers && m_wakeSlot < m_layers->mac.GetClock().SlotFrom(GetNow()))
    {
        m_wakeSlot = INT64_MAX;
        CatchUp();
        Arm();
    }
}

} // namespace ns3::slicing
