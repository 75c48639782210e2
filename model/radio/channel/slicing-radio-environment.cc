// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-radio-environment.h"

#include "slicing-decibels.h"

#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-seed.h"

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

} // namespace

TypeId
RadioEnvironment::AddPartAttributes(TypeId tid)
{
    PathLoss::AddAttributes(tid, &RadioEnvironment::m_pathLoss);
    FadingModel::AddAttributes(tid, &RadioEnvironment::m_fading);
    InterferenceModel::AddAttributes(tid, &RadioEnvironment::m_interference);
    return CellSelection::AddAttributes(tid, &RadioEnvironment::m_selection);
}

TypeId
RadioEnvironment::GetTypeId()
{
    using E = RadioEnvironment;
    static TypeId tid =
        AddPartAttributes(TypeId("ns3::slicing::RadioEnvironment")
                              .SetParent<Object>()
                              .SetGroupName("Slicing")
                              .AddConstructor<RadioEnvironment>())
            .AddAttribute("WrapAround",
                          "The shift to one of six copies of the gNBs that surround them, 60 "
                          "degrees apart; a UE hears the nearest copy of each. 0 means none.",
                          VectorValue(),
                          UntilSealed(MakeVectorAccessor(&E::m_wrapAround)),
                          MakeVectorChecker())
            .AddAttribute("PathPeriod",
                          "The time between samples of a moving UE's path loss.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&E::m_pathPeriod),
                          MakeTimeChecker(MicroSeconds(1), Days(365)))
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
    m_interference.Validate();
    if (m_wrapAround.GetLength() > 0 && m_pathLoss.HasLossModel())
    {
        Fail("WrapAround needs a PathLoss, and no LossModel");
    }
}

bool
RadioEnvironment::HasSubbands() const
{
    return m_fading.IsSelective() || m_interference.IsByRbg();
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
    m_map.Lay(m_sites, m_wrapAround);
    if (m_interference.Connect(m_sites, NowInNanos()))
    {
        ScheduleInterference();
    }
}

void
RadioEnvironment::Close()
{
    for (auto& [id, ue] : m_ues)
    {
        ue->m_environment = nullptr;
        m_selection.Forget(id);
    }
    m_sites.clear();
    m_map = {};
    m_ues.clear();
    m_moving.clear();
    m_moved.clear();
    m_drawnInOrder.clear();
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
    m_selection.Forget(ue->m_id);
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
    auto survey = m_map.Look(m_pathLoss,
                             *ue.m_site,
                             ue.m_mobility,
                             ue.m_indoor,
                             std::max(1U, m_interference.GetInterferers()));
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
        m_selection.SelectFirst(*found->second);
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
    ScheduleBefore(
        std::min(m_interference.GetLatestUpdate(), NextMultiple(m_interference.GetPeriod())),
        &RadioEnvironment::UpdateInterference);
}

void
RadioEnvironment::UpdateInterference()
{
    if (!m_sites.empty())
    {
        CatchUp();
        m_interference.Update(m_sites, NowInNanos() + 1);
        ScheduleInterference();
    }
}

void
RadioEnvironment::SchedulePaths()
{
    const bool needed = m_sitesMove || m_pathLoss.IsRandom() || !m_moving.empty() ||
                        !m_moved.empty() || m_selection.HasPending() || !m_drawnInOrder.empty() ||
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
    const auto pending = m_selection.GetPending();
    due.insert(pending.begin(), pending.end());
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
        m_selection.Measure(ue, NowInNanos());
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
