// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-radio-environment.h"

#include "slicing-decibels.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-seed.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingRadioEnvironment");
NS_OBJECT_ENSURE_REGISTERED(RadioEnvironment);

namespace
{

Nanos
NowInNanos()
{
    return Simulator::Now().GetNanoSeconds();
}

/// \return the end of the period that the next nanosecond lies in
Nanos
NextMultiple(Time period)
{
    const Nanos span = period.GetNanoSeconds();
    return ((NowInNanos() + 1) / span + 1) * span;
}

bool
HaveSameRbgs(const Site& a, const Site& b)
{
    return std::all_of(DIRECTIONS.begin(), DIRECTIONS.end(), [&](Direction direction) {
        const Site::Band& first = a.GetSetup().bands[direction];
        const Site::Band& second = b.GetSetup().bands[direction];
        return first.rbs == second.rbs && first.rbgSize == second.rbgSize &&
               first.rbWidth == second.rbWidth;
    });
}

} // namespace

TypeId
RadioEnvironment::GetTypeId()
{
    using E = RadioEnvironment;
    static TypeId tid =
        FadingModel::AddAttributes(PathLoss::AddAttributes(TypeId("ns3::slicing::RadioEnvironment")
                                                               .SetParent<Object>()
                                                               .SetGroupName("Slicing")
                                                               .AddConstructor<RadioEnvironment>(),
                                                           &E::m_pathLoss),
                                   &E::m_fading)
            .AddAttribute("WrapAround",
                          "The shift to one of six copies of the gNBs that surround them, 60 "
                          "degrees apart; a UE hears the nearest copy of each. 0 means none.",
                          VectorValue(),
                          UntilSealed(MakeVectorAccessor(&E::m_wrapAround)),
                          MakeVectorChecker())
            .AddAttribute("Interferers",
                          "How many of the other sites, nearest first, a UE hears and disturbs, "
                          "each with all its sectors.",
                          UintegerValue(18),
                          UntilSealed(MakeUintegerAccessor(&E::m_interferers)),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("Interference",
                          "Wideband spreads what a cell sends over the band; ByRbg lets it fall on "
                          "the RBGs in use.",
                          ChoiceValue<InterferenceKind>(WIDEBAND),
                          UntilSealed(MakeChoiceAccessor<InterferenceKind>(&E::m_interference)),
                          MakeEnumChecker(WIDEBAND, "Wideband", BY_RBG, "ByRbg"))
            .AddAttribute("DownlinkLoad",
                          "A fixed share of its RBs with which each gNB disturbs the others; -1 "
                          "takes what it sends.",
                          DoubleValue(-1),
                          UntilSealed(MakeDoubleAccessor(&E::m_downlinkLoad)),
                          MakeDoubleChecker<double>(-1, 1))
            .AddAttribute("InterferencePeriod",
                          "The span over which a cell's load is averaged.",
                          TimeValue(MilliSeconds(10)),
                          MakeTimeAccessor(&E::m_interferencePeriod),
                          MakeTimeChecker(MicroSeconds(1), Days(365)))
            .AddAttribute("PathPeriod",
                          "The time between samples of a moving UE's path loss.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&E::m_pathPeriod),
                          MakeTimeChecker(MicroSeconds(1), Days(365)))
            .AddAttribute("Handover",
                          "Whether UEs start in the cell that they hear best, and change to a "
                          "better one as they move.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&E::m_handover),
                          MakeBooleanChecker())
            .AddAttribute(
                "HandoverMargin",
                "By how many dB another gNB must be the better one: the hysteresis of event A3.",
                DoubleValue(3),
                MakeDoubleAccessor(&E::m_handoverMargin),
                MakeDoubleChecker<double>(0, 100))
            .AddAttribute("TimeToTrigger",
                          "For how long another gNB must be the better one, in all samples of the "
                          "UE's paths.",
                          TimeValue(MilliSeconds(480)),
                          MakeTimeAccessor(&E::m_timeToTrigger),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddTraceSource("Handover",
                            "A UE has changed cell, by itself or by command.",
                            MakeTraceSourceAccessor(&E::m_handoverTrace),
                            "ns3::slicing::RadioEnvironment::HandoverCallback")
            .AddTraceSource("Measurement",
                            "Each PathPeriod, for each UE: its cell, coupling loss and SINRs.",
                            MakeTraceSourceAccessor(&E::m_measurementTrace),
                            "ns3::slicing::RadioEnvironment::MeasurementCallback");
    return tid;
}

RadioEnvironment::RadioEnvironment()
    : m_seed(DrawSeed())
{
}

int64_t
RadioEnvironment::AssignStreams(int64_t stream)
{
    m_seed = DrawSeed(stream);
    return 1 + m_pathLoss.ReserveStreams(stream + 1);
}

Ptr<PropagationLossModel>
RadioEnvironment::GetLossModel()
{
    return m_pathLoss.GetLossModel();
}

void
RadioEnvironment::Validate() const
{
    m_fading.Validate();
    if (m_downlinkLoad < 0 && m_downlinkLoad != -1)
    {
        Fail("DownlinkLoad is a share from 0 to 1, or -1 to take what is sent");
    }
    if (m_interferers == 0 && (m_interference == BY_RBG || m_downlinkLoad > 0))
    {
        Fail("with no Interferers, there is no Interference ByRbg and no DownlinkLoad");
    }
    if (m_wrapAround.GetLength() > 0 && m_pathLoss.HasLossModel())
    {
        Fail("WrapAround needs a PathLoss, and no LossModel");
    }
}

bool
RadioEnvironment::HasSubbands() const
{
    return m_fading.IsSelective() || m_interference == BY_RBG;
}

PerDirection<double>
RadioEnvironment::GetNeighbourLoad(const Site& site) const
{
    PerDirection<double> load{};
    for (const Site* other : m_sites)
    {
        for (auto direction : DIRECTIONS)
        {
            load[direction] += other == &site ? 0
                                              : other->GetLoad(direction) /
                                                    static_cast<double>(m_sites.size() - 1);
        }
    }
    return load;
}

void
RadioEnvironment::AddSite(Site* site)
{
    m_sites.push_back(site);
    if (m_started)
    {
        ConnectSites();
        Follow(*site);
        for (auto& [id, ue] : m_ues)
        {
            Sample(*ue);
        }
    }
}

void
RadioEnvironment::ConnectSites()
{
    const bool neighbours = m_sites.size() > 1 && m_interferers > 0;
    for (Site* site : m_sites)
    {
        if (m_interference == BY_RBG && !HaveSameRbgs(*site, *m_sites.front()))
        {
            Fail("Interference ByRbg needs the same RBs and RBGs in all gNBs");
        }
        site->SetCoupling({neighbours, neighbours && m_interference == BY_RBG, m_downlinkLoad});
    }
    m_map.Lay(m_sites, m_wrapAround);
    if (!m_interferenceScheduled)
    {
        m_lastInterference = NowInNanos();
    }
    ScheduleInterference();
}

void
RadioEnvironment::Close()
{
    for (auto& [id, ue] : m_ues)
    {
        ue->m_environment = nullptr;
    }
    m_sites.clear();
    m_map = {};
    m_ues.clear();
    m_moving.clear();
    m_moved.clear();
    m_drawnInOrder.clear();
    m_events.clear();
    m_pathLoss.Close();
}

uint32_t
RadioEnvironment::GetCell(const Site* site) const
{
    return static_cast<uint32_t>(std::find(m_sites.begin(), m_sites.end(), site) - m_sites.begin());
}

void
RadioEnvironment::Attach(UeChannel* ue, Site* site)
{
    // One that comes from another environment may bring an id that is not free here.
    if (ue->m_id == 0 || ue->m_id > m_lastId || m_ues.count(ue->m_id) > 0)
    {
        ue->m_id = ++m_lastId;
    }
    m_ues[ue->m_id] = ue;
    ue->m_site = site;
    if (!m_started)
    {
        return;
    }
    Enter(*ue);
    if (std::exchange(ue->m_selectsCell, false))
    {
        // Its gNB has yet to finish attaching it.
        Simulator::ScheduleNow(&RadioEnvironment::SelectCell,
                               Ptr<RadioEnvironment>(this),
                               ue->m_id);
    }
    else if (const uint32_t from = ue->m_lastCell, to = GetCell(site);
             from < m_sites.size() && from != to)
    {
        NS_LOG_INFO("UE " << ue->m_id << " goes from cell " << from << " to " << to
                          << ", with a coupling loss of " << ue->GetCouplingLoss() << " dB");
        m_handoverTrace({NowInNanos(), ue->m_id, from, to});
    }
}

void
RadioEnvironment::Detach(UeChannel* ue)
{
    if (ue->m_uplinkRbs.whole > 0)
    {
        ue->m_site->RemoveTransmitter(ue);
    }
    ue->m_uplinkRbs = {};
    ue->m_lastCell = ue->m_selecting || !m_started ? UeChannel::NO_CELL : GetCell(ue->m_site);
    ue->m_site = nullptr;
    ue->m_environment = nullptr;
    m_ues.erase(ue->m_id);
    m_moving.erase(ue->m_id);
    m_moved.erase(ue->m_id);
    m_drawnInOrder.erase(ue->m_id);
    m_events.erase(ue->m_id);
}

void
RadioEnvironment::BeginFrame()
{
    if (m_sites.empty())
    {
        Fail("a gNB was disposed of while others in its RadioEnvironment still run");
    }
    if (!m_started)
    {
        Start();
    }
    // A trace sink may have been connected.
    SchedulePaths();
}

void
RadioEnvironment::Start()
{
    Validate();
    m_started = true;
    Seal("the simulation starts");
    m_start = NowInNanos();
    ConnectSites();
    for (const Site* site : m_sites)
    {
        Follow(*site);
    }
    std::vector<uint32_t> selecting;
    for (auto& [id, ue] : m_ues)
    {
        Enter(*ue);
        if (std::exchange(ue->m_selectsCell, false))
        {
            selecting.push_back(id);
        }
    }
    for (uint32_t id : selecting)
    {
        SelectCell(id);
    }
}

void
RadioEnvironment::Follow(const Site& site)
{
    if (!IsStill(site.GetMobility()))
    {
        m_sitesMove = true;
        SchedulePaths();
    }
    else if (site.GetMobility())
    {
        site.GetMobility()->TraceConnectWithoutContext(
            "CourseChange",
            MakeBoundCallback(&NoteSiteMove, Ptr<RadioEnvironment>(this)));
    }
}

void
RadioEnvironment::Follow(UeChannel& ue)
{
    if (!IsStill(ue.m_mobility))
    {
        m_moving.insert(ue.m_id);
    }
    else if (ue.m_mobility &&
             std::exchange(ue.m_followed, PeekPointer(ue.m_mobility)) != PeekPointer(ue.m_mobility))
    {
        ue.m_mobility->TraceConnectWithoutContext(
            "CourseChange",
            MakeBoundCallback(&NoteMove, Ptr<RadioEnvironment>(this), ue.m_id));
    }
}

void
RadioEnvironment::NoteSiteMove(Ptr<RadioEnvironment> environment,
                               Ptr<const MobilityModel> /* mobility */)
{
    environment->m_map.Lay(environment->m_sites, environment->m_wrapAround);
    for (const auto& [id, ue] : environment->m_ues)
    {
        environment->m_moved.insert(id);
    }
    environment->SchedulePaths();
}

void
RadioEnvironment::NoteMove(Ptr<RadioEnvironment> environment,
                           uint32_t id,
                           Ptr<const MobilityModel> /* mobility */)
{
    if (environment->m_ues.count(id) > 0)
    {
        environment->m_moved.insert(id);
        environment->SchedulePaths();
    }
}

void
RadioEnvironment::Enter(UeChannel& ue)
{
    ue.m_environment = this;
    ue.FollowTrace(Random(m_seed, TRACE_DRAWS, ue.m_id)());
    m_drawnInOrder.erase(ue.m_id);
    if (ue.m_trace && ue.m_trace->IsDrawnInOrder())
    {
        m_drawnInOrder.insert(ue.m_id);
        DrawAhead(ue);
    }
    Sample(ue);
    Follow(ue);
    SchedulePaths();
}

void
RadioEnvironment::DrawAhead(UeChannel& ue) const
{
    // Past the next step of the clock, by more than a block is ever decided before its air time.
    ue.m_trace->DrawAhead(NowInNanos(),
                          NextMultiple(m_pathPeriod) + MilliSeconds(200).GetNanoSeconds());
}

void
RadioEnvironment::Sample(UeChannel& ue)
{
    if (ue.HasTrace() && !ue.m_mobility)
    {
        return;
    }
    // With interference off, the nearest is still a candidate for handover.
    auto survey =
        m_map.Look(m_pathLoss, *ue.m_site, ue.m_mobility, ue.m_indoor, std::max(1U, m_interferers));
    if (m_fading.IsOn() && !ue.HasTrace())
    {
        const FadingModel::Circumstances now{m_pathLoss,
                                             *ue.m_site,
                                             ue.m_mobility->GetVelocity().GetLength(),
                                             survey.direct};
        if (!ue.m_fading)
        {
            auto make = [&](Direction direction) {
                return m_fading.Make(Random(m_seed, FADING_DRAWS, ue.m_id, direction),
                                     direction,
                                     now);
            };
            ue.m_fading = std::make_unique<PerDirection<FastFading>>(
                PerDirection<FastFading>{make(DOWNLINK), make(UPLINK)});
        }
        for (auto direction : DIRECTIONS)
        {
            m_fading.Update((*ue.m_fading)[direction], direction, now);
        }
    }
    ue.SetPaths(survey.gain, std::move(survey.others));
}

void
RadioEnvironment::SelectCell(uint32_t id)
{
    if (auto found = m_ues.find(id); found != m_ues.end())
    {
        UeChannel& ue = *found->second;
        A3Event event;
        ue.m_selecting = true;
        Reselect(ue, event, 0, 0);
        ue.m_selecting = false;
    }
}

void
RadioEnvironment::Reselect(UeChannel& ue, A3Event& event, double margin, Nanos timeToTrigger)
{
    if (!m_handover)
    {
        event = {};
        return;
    }
    const Site* own = ue.m_site;
    const double toBeat = own->GetDownlinkPower() * ue.m_gain * FromDecibels(margin);
    for (Site* site : event.Measure(ue.m_interferers, toBeat, NowInNanos(), timeToTrigger))
    {
        site->GetSetup().takeOver(ue);
        if (ue.m_site != own)
        {
            event = {};
            return;
        }
        NS_LOG_INFO("cell " << GetCell(site) << " cannot serve UE " << ue.m_id);
    }
}

void
RadioEnvironment::ScheduleBefore(Nanos time, void (RadioEnvironment::*step)())
{
    // At the time itself, its order with frames and packets would depend on how they are driven.
    Simulator::ScheduleWithContext(Simulator::NO_CONTEXT,
                                   NanoSeconds(time - 1) - Simulator::Now(),
                                   step,
                                   Ptr<RadioEnvironment>(this));
}

void
RadioEnvironment::CatchUp()
{
    for (auto* site : m_sites)
    {
        site->GetSetup().catchUp();
    }
}

void
RadioEnvironment::ScheduleInterference()
{
    if (m_sites.empty() || !m_sites.front()->GetCoupling().hasNeighbours ||
        std::exchange(m_interferenceScheduled, true))
    {
        return;
    }
    // The first spans double from 1 ms, so that a run does not begin with a period of silence.
    const Nanos early = m_lastInterference + std::max<Nanos>(1000000, m_lastInterference - m_start);
    ScheduleBefore(std::min(early, NextMultiple(m_interferencePeriod)),
                   &RadioEnvironment::UpdateInterference);
}

void
RadioEnvironment::UpdateInterference()
{
    CatchUp();
    const Nanos end = NowInNanos() + 1;
    Site::UpdateInterference(m_sites, end - std::exchange(m_lastInterference, end));
    m_interferenceScheduled = false;
    ScheduleInterference();
}

void
RadioEnvironment::SchedulePaths()
{
    const bool needed = m_sitesMove || m_pathLoss.IsRandom() || !m_moving.empty() ||
                        !m_moved.empty() || !m_events.empty() || !m_drawnInOrder.empty() ||
                        !m_measurementTrace.IsEmpty();
    if (needed && !m_sites.empty() && !std::exchange(m_pathsScheduled, true))
    {
        ScheduleBefore(NextMultiple(m_pathPeriod), &RadioEnvironment::UpdatePaths);
    }
}

void
RadioEnvironment::UpdatePaths()
{
    CatchUp();
    for (uint32_t id : m_drawnInOrder)
    {
        DrawAhead(*m_ues.at(id));
    }

    // A handover changes the sets, so they are copied.
    std::set<uint32_t> due = std::exchange(m_moved, {});
    due.insert(m_moving.begin(), m_moving.end());
    auto events = std::exchange(m_events, {});
    for (const auto& [id, event] : events)
    {
        due.insert(id);
    }
    if (m_sitesMove || m_pathLoss.IsRandom())
    {
        for (const auto& [id, ue] : m_ues)
        {
            due.insert(id);
        }
    }
    for (uint32_t id : due)
    {
        UeChannel& ue = *m_ues.at(id);
        Sample(ue);
        A3Event& event = events[id];
        Reselect(ue, event, m_handoverMargin, m_timeToTrigger.GetNanoSeconds());
        if (event.IsPending())
        {
            m_events[id] = std::move(event);
        }
    }
    TraceMeasurements();
    m_pathsScheduled = false;
    SchedulePaths();
}

void
RadioEnvironment::TraceMeasurements()
{
    if (m_measurementTrace.IsEmpty())
    {
        return;
    }
    for (const auto& [id, ue] : m_ues)
    {
        m_measurementTrace(
            {NowInNanos(),
             id,
             GetCell(ue->m_site),
             ue->GetCouplingLoss(),
             {ToDecibels(ue->GetMeanSinr(DOWNLINK)), ToDecibels(ue->GetMeanSinr(UPLINK))}});
    }
}

} // namespace ns3::slicing
