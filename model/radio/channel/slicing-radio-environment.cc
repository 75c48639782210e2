// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-radio-environment.h"

#include "ns3/boolean.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-seed.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(RadioEnvironment);

namespace
{

bool
IsStill(Ptr<MobilityModel> mobility)
{
    return !mobility || DynamicCast<ConstantPositionMobilityModel>(mobility);
}

/// \return the end of the period that the next nanosecond lies in
Nanos
NextMultiple(Time period)
{
    const Nanos span = period.GetNanoSeconds();
    return ((Simulator::Now().GetNanoSeconds() + 1) / span + 1) * span;
}

} // namespace

TypeId
RadioEnvironment::GetTypeId()
{
    using E = RadioEnvironment;
    static TypeId tid = PathLoss::AddAttributes(
        TypeId("ns3::slicing::RadioEnvironment")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddConstructor<RadioEnvironment>()
            .AddAttribute("Fading",
                          "Whether the path to the serving gNB fades.",
                          BooleanValue(false),
                          UntilSealed(MakeBooleanAccessor(&E::m_fading)),
                          MakeBooleanChecker())
            .AddAttribute("Doppler",
                          "The largest Doppler shift in Hz; 0 takes it from a UE's speed at each "
                          "sample of its paths, and at least 3 km/h.",
                          DoubleValue(0),
                          UntilSealed(MakeDoubleAccessor(&E::m_doppler)),
                          MakeDoubleChecker<double>(0, 1e5))
            .AddAttribute("RicianK",
                          "The power of the direct path over that of the scattered ones; 0 for "
                          "Rayleigh fading.",
                          DoubleValue(0),
                          UntilSealed(MakeDoubleAccessor(&E::m_ricianK)),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("Interferers",
                          "How many of the other gNBs, nearest first, a UE hears and disturbs.",
                          UintegerValue(18),
                          UntilSealed(MakeUintegerAccessor(&E::m_interferers)),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("InterferencePeriod",
                          "The span over which a cell's load is averaged.",
                          TimeValue(MilliSeconds(10)),
                          MakeTimeAccessor(&E::m_interferencePeriod),
                          MakeTimeChecker(MicroSeconds(1)))
            .AddAttribute("PathPeriod",
                          "The time between samples of a moving UE's path loss.",
                          TimeValue(MilliSeconds(100)),
                          MakeTimeAccessor(&E::m_pathPeriod),
                          MakeTimeChecker(MicroSeconds(1)))
            .AddAttribute("Handover",
                          "Whether a moving UE changes to the gNB that it hears best.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&E::m_handover),
                          MakeBooleanChecker())
            .AddAttribute("HandoverMargin",
                          "By how many dB another gNB must be the better one.",
                          DoubleValue(3),
                          MakeDoubleAccessor(&E::m_handoverMargin),
                          MakeDoubleChecker<double>(0, 100)),
        &E::m_pathLoss);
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
RadioEnvironment::AddSite(Site* site)
{
    m_sites.push_back(site);
    if (m_started)
    {
        NoteNeighbours();
        Follow(*site);
        for (auto& [id, ue] : m_ues)
        {
            Sample(*ue);
        }
    }
}

void
RadioEnvironment::NoteNeighbours()
{
    if (!m_interferenceScheduled)
    {
        m_lastInterference = Simulator::Now().GetNanoSeconds();
    }
    for (Site* site : m_sites)
    {
        site->SetHasNeighbours(m_sites.size() > 1 && m_interferers > 0);
    }
    ScheduleInterference();
}

void
RadioEnvironment::Close()
{
    m_sites.clear();
    m_ues.clear();
    m_moving.clear();
    m_moved.clear();
}

void
RadioEnvironment::Attach(UeChannel* ue, Site* site)
{
    ue->m_site = site;
    // One that comes from another environment may bring an id that is not free here.
    if (ue->m_id == 0 || ue->m_id > m_lastId || m_ues.count(ue->m_id) > 0)
    {
        ue->m_id = ++m_lastId;
    }
    m_ues[ue->m_id] = ue;
    if (m_started)
    {
        Enter(ue);
    }
}

void
RadioEnvironment::Detach(UeChannel* ue)
{
    if (ue->TakeUplinkRbs() > 0)
    {
        ue->m_site->RemoveTransmitter(ue);
    }
    ue->m_site = nullptr;
    m_ues.erase(ue->m_id);
    m_moving.erase(ue->m_id);
    m_moved.erase(ue->m_id);
}

void
RadioEnvironment::BeginFrame()
{
    if (m_sites.empty())
    {
        Fail("a gNB was disposed of while others in its RadioEnvironment still run");
    }
    if (!std::exchange(m_started, true))
    {
        Start();
    }
}

void
RadioEnvironment::Start()
{
    Seal("the simulation starts");
    m_start = Simulator::Now().GetNanoSeconds();
    NoteNeighbours();
    for (const Site* site : m_sites)
    {
        Follow(*site);
    }
    for (auto& [id, ue] : m_ues)
    {
        Enter(ue);
    }
}

void
RadioEnvironment::Follow(const Site& site)
{
    if (!IsStill(site.GetMobility()))
    {
        m_allVary = true;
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
RadioEnvironment::NoteSiteMove(Ptr<RadioEnvironment> environment,
                               Ptr<const MobilityModel> /* mobility */)
{
    for (const auto& [id, ue] : environment->m_ues)
    {
        environment->m_moved.insert(id);
        environment->SchedulePaths();
    }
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
RadioEnvironment::Enter(UeChannel* ue)
{
    ue->m_traceSeed = Random(m_seed, TRACE_DRAWS, ue->m_id)();
    if (ue->HasTrace() && !ue->m_mobility)
    {
        return;
    }
    Sample(*ue);
    if (!IsStill(ue->m_mobility))
    {
        m_moving.insert(ue->m_id);
        SchedulePaths();
    }
    if (std::exchange(ue->m_entered, true))
    {
        return;
    }
    if (IsStill(ue->m_mobility))
    {
        ue->m_mobility->TraceConnectWithoutContext(
            "CourseChange",
            MakeBoundCallback(&NoteMove, Ptr<RadioEnvironment>(this), ue->m_id));
    }
    if (!m_allVary)
    {
        m_allVary = m_pathLoss.IsRandom(*ue->m_site, *ue);
        SchedulePaths();
    }
    if (m_fading)
    {
        auto make = [&](Direction direction) {
            return Fading(Random(m_seed, FADING_DRAWS, ue->m_id, direction),
                          GetDoppler(*ue),
                          m_ricianK);
        };
        ue->m_fading = std::make_unique<PerDirection<Fading>>(
            PerDirection<Fading>{make(DOWNLINK), make(UPLINK)});
    }
}

double
RadioEnvironment::GetDoppler(const UeChannel& ue) const
{
    constexpr double walking = 3 / 3.6;
    constexpr double light = 299792458;
    const double speed = std::max(walking, ue.m_mobility->GetVelocity().GetLength());
    return m_doppler > 0 ? m_doppler : speed * m_pathLoss.GetFrequency() / light;
}

Site*
RadioEnvironment::Sample(UeChannel& ue)
{
    if (ue.HasTrace() && !ue.m_mobility)
    {
        return ue.m_site;
    }
    if (ue.m_fading)
    {
        for (auto& fading : *ue.m_fading)
        {
            fading.SetDoppler(GetDoppler(ue), Simulator::Now().GetNanoSeconds());
        }
    }
    const double own = m_pathLoss.GetGain(*ue.m_site, ue);
    const Vector position = ue.m_mobility->GetPosition();
    std::vector<std::pair<double, std::size_t>> others;
    for (std::size_t i = 0; i < m_sites.size(); ++i)
    {
        if (m_sites[i] != ue.m_site && m_sites[i]->GetMobility())
        {
            others.emplace_back(
                CalculateDistance(position, m_sites[i]->GetMobility()->GetPosition()),
                i);
        }
    }
    // With interference off, the nearest is still a candidate for handover.
    auto count = std::min<std::size_t>(others.size(), std::max(1U, m_interferers));
    std::partial_sort(others.begin(),
                      others.begin() + static_cast<std::ptrdiff_t>(count),
                      others.end());

    Site* best = ue.m_site;
    double toBeat = ue.m_site->GetDownlinkPower() * own * std::pow(10, m_handoverMargin / 10);
    std::vector<UeChannel::Path> paths;
    for (std::size_t i = 0; i < count; ++i)
    {
        Site* site = m_sites[others[i].second];
        paths.push_back({site, m_pathLoss.GetGain(*site, ue)});
        if (double power = site->GetDownlinkPower() * paths.back().gain; power > toBeat)
        {
            toBeat = power;
            best = site;
        }
    }
    ue.SetPaths(own, std::move(paths));
    return best;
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
    if (m_sites.empty() || !m_sites.front()->HasNeighbours() ||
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
    const Nanos end = Simulator::Now().GetNanoSeconds() + 1;
    Site::UpdateInterference(m_sites, end - std::exchange(m_lastInterference, end));
    m_interferenceScheduled = false;
    ScheduleInterference();
}

void
RadioEnvironment::SchedulePaths()
{
    const bool vary = m_allVary || !m_moving.empty() || !m_moved.empty();
    if (vary && !m_sites.empty() && !std::exchange(m_pathsScheduled, true))
    {
        ScheduleBefore(NextMultiple(m_pathPeriod), &RadioEnvironment::UpdatePaths);
    }
}

void
RadioEnvironment::UpdatePaths()
{
    CatchUp();
    // A handover changes the sets, so they are copied.
    std::vector<uint32_t> movers;
    std::set_union(m_moving.begin(),
                   m_moving.end(),
                   m_moved.begin(),
                   m_moved.end(),
                   std::back_inserter(movers));
    m_moved.clear();
    if (m_allVary)
    {
        for (auto& [id, ue] : m_ues)
        {
            if (!std::binary_search(movers.begin(), movers.end(), id))
            {
                Sample(*ue);
            }
        }
    }
    for (uint32_t id : movers)
    {
        auto* ue = m_ues.at(id);
        if (Site* best = Sample(*ue); m_handover && best != ue->m_site)
        {
            best->GetSetup().takeOver(*ue);
        }
    }
    m_pathsScheduled = false;
    SchedulePaths();
}

} // namespace ns3::slicing
