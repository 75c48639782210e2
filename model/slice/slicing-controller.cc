// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-controller.h"

#include "slicing-feasibility.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(Controller);

namespace
{

/// \return the place of an id among the active slices, or the place where it would go
auto
PlaceOf(std::vector<SliceState>& slices, SliceId id)
{
    return std::lower_bound(slices.begin(),
                            slices.end(),
                            id,
                            [](const SliceState& s, SliceId wanted) { return s.id < wanted; });
}

} // namespace

TypeId
Controller::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::Controller")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddConstructor<Controller>()
            .AddAttribute(
                "CellId",
                "The cell's number in results and for an agent that serves several cells.",
                UintegerValue(0),
                MakeUintegerAccessor(&Controller::m_cellId),
                MakeUintegerChecker<uint32_t>())
            .AddAttribute("Cell",
                          "The cell.",
                          TypeId::ATTR_GET,
                          PointerValue(),
                          MakePointerAccessor(&Controller::m_cell),
                          MakePointerChecker<Cell>())
            .AddAttribute("Agent",
                          "The agent.",
                          PointerValue(),
                          MakePointerAccessor(&Controller::m_agent),
                          MakePointerChecker<Agent>())
            .AddAttribute("Reward",
                          "The reward; if unset, the quadratic form on the frame model and the "
                          "sigmoid form elsewhere.",
                          PointerValue(),
                          MakePointerAccessor(&Controller::m_reward),
                          MakePointerChecker<RewardFunction>())
            .AddAttribute("Admission",
                          "Decides on the slices whose minimums can be met; if unset, all of them "
                          "are admitted.",
                          PointerValue(),
                          MakePointerAccessor(&Controller::m_admission),
                          MakePointerChecker<AdmissionControl>())
            .AddAttribute(
                "Theta",
                "The weight of the latest demand in the estimate (equation 6.5 of the thesis).",
                DoubleValue(0.9),
                MakeDoubleAccessor(&Controller::m_theta),
                MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "TieProcessing",
                "If true, processing follows the RB share whatever the agent asks (equation 6.3).",
                BooleanValue(false),
                MakeBooleanAccessor(&Controller::m_tieProcessing),
                MakeBooleanChecker())
            .AddTraceSource("Allocation",
                            "A frame begins: what was asked for a slice, and its quota.",
                            MakeTraceSourceAccessor(&Controller::m_allocationTrace),
                            "ns3::slicing::Controller::SliceFrameCallback")
            .AddTraceSource("Report",
                            "A frame has ended: a slice's report.",
                            MakeTraceSourceAccessor(&Controller::m_reportTrace),
                            "ns3::slicing::Controller::SliceFrameCallback")
            .AddTraceSource("Reward",
                            "A frame has ended: a slice's fee and penalties.",
                            MakeTraceSourceAccessor(&Controller::m_rewardTrace),
                            "ns3::slicing::Controller::SliceFrameCallback")
            .AddTraceSource("Frame",
                            "A frame has ended: all slices at once.",
                            MakeTraceSourceAccessor(&Controller::m_frameTrace),
                            "ns3::slicing::Controller::FrameCallback")
            .AddTraceSource("SliceAdmitted",
                            "A slice has entered the cell.",
                            MakeTraceSourceAccessor(&Controller::m_admittedTrace),
                            "ns3::slicing::Controller::AdmissionCallback")
            .AddTraceSource("SliceRefused",
                            "A slice was refused admission.",
                            MakeTraceSourceAccessor(&Controller::m_refusedTrace),
                            "ns3::slicing::Controller::AdmissionCallback")
            .AddTraceSource("SliceLeft",
                            "A slice has left the cell.",
                            MakeTraceSourceAccessor(&Controller::m_leftTrace),
                            "ns3::slicing::Controller::AdmissionCallback");
    return tid;
}

void
Controller::DoDispose()
{
    // The agent is not disposed of: it may serve other cells, and later simulations.
    if (m_cell)
    {
        m_cell->Dispose();
    }
    m_agent = nullptr;
    m_agentDecided = false;
    ++m_run;
    Object::DoDispose();
}

void
Controller::SetCell(Ptr<Cell> cell)
{
    if (m_cell)
    {
        Fail("a controller runs one cell");
    }
    m_state.capacity = cell->Configure();
    m_state.frameDuration = cell->GetFrameDuration();
    m_cell = cell;
}

Ptr<Cell>
Controller::GetCell() const
{
    return m_cell;
}

uint32_t
Controller::GetCellId() const
{
    return m_cellId;
}

const Capacity&
Controller::GetCapacity() const
{
    return m_state.capacity;
}

void
Controller::SetAgent(Ptr<Agent> agent)
{
    m_agent = agent;
}

Ptr<Agent>
Controller::GetAgent() const
{
    return m_agent;
}

SliceId
Controller::AddSlice(Ptr<const Slice> slice)
{
    if (!m_cell)
    {
        Fail("give the controller its cell before its slices");
    }
    if (m_members.size() == MAX_SLICES)
    {
        Fail("a cell takes at most ", MAX_SLICES, " slices");
    }
    slice->Validate();
    for (const auto& member : m_members)
    {
        if (member.slice->name == slice->name)
        {
            Fail("two slices are named '", slice->name, "'");
        }
    }
    auto id = static_cast<SliceId>(m_members.size());
    m_cell->AddSlice(id, slice);
    m_members.push_back({slice});
    return id;
}

void
Controller::CheckId(SliceId id) const
{
    if (id >= m_members.size())
    {
        Fail("cell ", m_cellId, " has no slice with id ", id);
    }
}

void
Controller::Arrive(SliceId id)
{
    CheckId(id);
    m_members[id].wanted = true;
}

void
Controller::Leave(SliceId id)
{
    CheckId(id);
    m_members[id].wanted = false;
}

std::size_t
Controller::GetNSlices() const
{
    return m_members.size();
}

Ptr<const Slice>
Controller::GetSlice(SliceId id) const
{
    CheckId(id);
    return m_members[id].slice;
}

SliceId
Controller::FindSlice(const std::string& name) const
{
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (m_members[id].slice->name == name)
        {
            return id;
        }
    }
    Fail("cell ", m_cellId, " has no slice named '", name, "'");
}

bool
Controller::IsActive(SliceId id) const
{
    CheckId(id);
    return m_members[id].active;
}

uint64_t
Controller::GetRefusals(SliceId id) const
{
    CheckId(id);
    return m_members[id].refusals;
}

void
Controller::DescribeCell()
{
    if (!m_cell)
    {
        Fail("the controller has no cell");
    }
    if (!m_reward && m_state.capacity.hasPackets)
    {
        m_reward = CreateObject<SigmoidReward>();
    }
    if (!m_reward)
    {
        m_reward = CreateObject<QuadraticReward>();
    }
    m_state.capacity.processingTied = m_tieProcessing;
    m_state.cell = m_cellId;
    m_state.frame = m_frames;
    m_state.frameStart = Simulator::Now();
    m_state.rewardFunction = m_reward;
}

void
Controller::Validate()
{
    DescribeCell();
    CellState all = m_state;
    all.slices.assign(m_members.size(), {});
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        all.slices[id].id = id;
        all.slices[id].slice = m_members[id].slice;
        all.slices[id].report.delayBound = m_cell->GetDelayBound(*m_members[id].slice);
    }
    if (m_agent && !all.slices.empty())
    {
        m_agent->Validate(all);
    }
}

void
Controller::Start()
{
    Validate();
    Simulator::ScheduleNow(&Controller::Tick, Ptr<Controller>(this), ++m_run);
}

void
Controller::Tick(uint64_t run)
{
    if (run != m_run)
    {
        return;
    }
    Flush();
    BeginFrame();
    Simulator::Schedule(m_state.frameDuration, &Controller::Tick, Ptr<Controller>(this), run);
}

void
Controller::Flush()
{
    if (m_phase == RUNNING && Simulator::Now() >= m_state.frameStart + m_state.frameDuration)
    {
        EndFrame();
    }
}

const CellState&
Controller::Prepare()
{
    if (m_phase != ENDED)
    {
        return m_state;
    }
    DescribeCell();

    auto isDue = [now = m_state.frameStart](const Member& m) {
        return m.wanted && m.slice->start <= now && (m.slice->stop.IsZero() || now < m.slice->stop);
    };
    // Departures come first, since they make room.
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (m_members[id].active && !isDue(m_members[id]))
        {
            m_members[id].active = false;
            m_state.slices.erase(PlaceOf(m_state.slices, id));
            m_leftTrace(id, m_members[id].slice);
        }
    }
    for (SliceId id = 0; id < m_members.size(); ++id)
    {
        if (!m_members[id].active && isDue(m_members[id]))
        {
            Admit(id);
        }
    }
    m_phase = PREPARED;
    return m_state;
}

void
Controller::Admit(SliceId id)
{
    auto slice = m_members[id].slice;
    uint32_t minimums = slice->minRb;
    for (const auto& s : m_state.slices)
    {
        minimums += s.slice->minRb;
    }
    if (minimums > m_state.capacity.NarrowestBand() ||
        (m_admission && !m_admission->Admit(*slice, m_state)))
    {
        m_members[id].wanted = false;
        ++m_members[id].refusals;
        m_refusedTrace(id, slice);
        return;
    }

    SliceState state;
    state.id = id;
    state.slice = slice;
    state.report.delayBound = m_cell->GetDelayBound(*slice);
    for (auto direction : DIRECTIONS)
    {
        state.report.link[direction].estimatedRb =
            std::min(slice->minRb, m_state.capacity.rb[direction]);
    }
    m_state.slices.insert(PlaceOf(m_state.slices, id), state);
    m_members[id].active = true;
    m_members[id].estimators = {};
    m_admittedTrace(id, slice);
}

void
Controller::PrepareToBegin()
{
    if (m_phase == RUNNING)
    {
        Fail("frame ", m_state.frame, " of cell ", m_cellId, " has begun already");
    }
    Prepare();
}

void
Controller::BeginFrame()
{
    if (!m_agent)
    {
        Fail("cell ", m_cellId, " has no agent");
    }
    PrepareToBegin();
    // An agent is spared the frames in which the cell is empty.
    bool ask = !m_state.slices.empty();
    Apply(ask ? m_agent->Decide(m_state) : Allocation(), ask);
}

void
Controller::BeginFrame(const Allocation& allocation)
{
    PrepareToBegin();
    Apply(allocation, false);
}

void
Controller::Apply(const Allocation& allocation, bool fromAgent)
{
    auto refuse = [&](const auto&... cause) {
        Fail(fromAgent ? "agent " + m_agent->GetName() : "the caller",
             ", in frame ",
             m_state.frame,
             " of cell ",
             m_cellId,
             ", ",
             cause...);
    };

    for (auto& s : m_state.slices)
    {
        s.asked = {};
    }
    for (const auto& [id, request] : allocation)
    {
        auto s = PlaceOf(m_state.slices, id);
        if (s == m_state.slices.end() || s->id != id)
        {
            refuse("allocated to slice id ", id, ", which is not active");
        }
        for (auto resource : RESOURCES)
        {
            if (!std::isfinite(request[resource].value_or(0)))
            {
                refuse("asked for ",
                       *request[resource],
                       " ",
                       RESOURCE_NAMES[resource],
                       " for slice '",
                       s->slice->name,
                       "', which is not a finite number");
            }
        }
        s->asked = request;
        if (m_state.capacity.processingTied)
        {
            s->asked[PROCESSING].reset();
        }
    }
    MakeFeasible(m_state.capacity, m_state.slices);

    m_cell->BeginFrame(m_state);
    m_phase = RUNNING;
    m_agentDecided = fromAgent;
    for (const auto& s : m_state.slices)
    {
        m_allocationTrace(m_state, s);
    }
}

const CellState&
Controller::EndFrame()
{
    if (m_phase != RUNNING)
    {
        Fail("cell ", m_cellId, " has no frame to end");
    }
    m_cell->EndFrame(m_state);
    m_phase = ENDED;
    ++m_frames;
    for (auto& s : m_state.slices)
    {
        ++s.age;
        for (auto direction : DIRECTIONS)
        {
            auto& link = s.report.link[direction];
            link.estimatedRb = m_members[s.id].estimators[direction].Update(link.demandRb, m_theta);
        }
        m_reportTrace(m_state, s);
        s.reward = m_reward->Evaluate(*s.slice, m_state.capacity, s.quota, s.report);
        if (!std::isfinite(s.reward.Total()))
        {
            Fail("the reward of slice '",
                 s.slice->name,
                 "' in frame ",
                 m_state.frame,
                 " is not a finite number");
        }
        m_rewardTrace(m_state, s);
    }
    m_frameTrace(m_state);
    if (m_agentDecided)
    {
        m_agent->Observe(m_state);
    }
    return m_state;
}

} // namespace ns3::slicing
