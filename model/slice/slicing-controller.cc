// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-controller.h"

#include "slicing-feasibility.h"
#include "slicing-frame-driver.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/log.h"
#include "ns3/object-vector.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingController");
NS_OBJECT_ENSURE_REGISTERED(Controller);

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
            .AddAttribute(
                "SliceList",
                "The slices, by their ids.",
                TypeId::ATTR_GET,
                ObjectVectorValue(),
                MakeObjectVectorAccessor(&Controller::GetSliceForConfig, &Controller::GetNSlices),
                MakeObjectVectorChecker<Slice>())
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
            .AddAttribute("QuotaStep",
                          "Quotas are counted in groups of this many RBs; 0 takes the cell's "
                          "resource block group.",
                          UintegerValue(1),
                          MakeUintegerAccessor(&Controller::m_quotaStep),
                          MakeUintegerChecker<uint32_t>(0, MAX_RBS))
            .AddAttribute("AgentAdmits",
                          "If true, a slice that comes after the first frame waits for the agent "
                          "to admit or refuse it.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Controller::m_agentAdmits),
                          MakeBooleanChecker())
            .AddAttribute("ReportDelay",
                          "The time from the end of a frame until its reports reach the agent.",
                          TimeValue(Seconds(0)),
                          UntilSealed(MakeTimeAccessor(&Controller::m_reportDelay)),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddAttribute("ActionDelay",
                          "The time from the agent's decision until the cell follows it.",
                          TimeValue(Seconds(0)),
                          UntilSealed(MakeTimeAccessor(&Controller::m_actionDelay)),
                          MakeTimeChecker(Seconds(0), Seconds(100)))
            .AddTraceSource("Allocation",
                            "A frame begins, or a late action arrives within one: what was asked "
                            "for a slice, and its quota.",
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
    m_roster.Release();
    m_qoeMeters.clear();
    m_agent = nullptr;
    m_decision.reset();
    m_link.reset();
    m_started = false;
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
    cell->Seal("the cell has a controller, as with the helper's SetCellAttribute");
    m_cell = cell;
}

Ptr<Cell>
Controller::GetCell() const
{
    return m_cell;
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
    const SliceId id = m_roster.Enrol(slice, *m_cell);
    m_estimators.emplace_back();
    return id;
}

Ptr<Slice>
Controller::GetSliceForConfig(std::size_t id) const
{
    // A slice itself refuses the changes that come too late.
    return ConstCast<Slice>(GetSlice(static_cast<SliceId>(id)));
}

uint32_t
Controller::GetCellId() const
{
    return m_cellId;
}

void
Controller::Arrive(SliceId id)
{
    m_roster.SetWanted(id, true);
}

void
Controller::Leave(SliceId id)
{
    m_roster.SetWanted(id, false);
}

void
Controller::FollowQoe(SliceId id, Ptr<const Source> source)
{
    GetSlice(id);
    if (source->GetQoe())
    {
        m_qoeMeters[id][source->GetDirection()].Add(source);
    }
}

void
Controller::HandOverQoe(Ptr<const Source> source, Controller& target)
{
    const Direction direction = source->GetDirection();
    for (auto& [id, meters] : m_qoeMeters)
    {
        if (meters[direction].Has(source))
        {
            const SliceId there = target.FindSlice(GetSlice(id)->name);
            meters[direction].HandOver(source, target.m_qoeMeters[there][direction]);
        }
    }
}

unsigned
Controller::GetQoeKinds(SliceId id) const
{
    const auto meters = m_qoeMeters.find(id);
    return meters == m_qoeMeters.end()
               ? 0
               : meters->second[DOWNLINK].GetKinds() | meters->second[UPLINK].GetKinds();
}

std::size_t
Controller::GetNSlices() const
{
    return m_roster.GetNSlices();
}

Ptr<const Slice>
Controller::GetSlice(SliceId id) const
{
    return m_roster.GetSlice(id);
}

SliceId
Controller::FindSlice(const std::string& name) const
{
    return m_roster.FindSlice(name);
}

bool
Controller::IsActive(SliceId id) const
{
    return m_roster.IsActive(id);
}

uint64_t
Controller::GetRefusals(SliceId id) const
{
    return m_roster.GetRefusals(id);
}

void
Controller::DescribeCell(CellState& state)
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
    state.capacity.processingTied = m_tieProcessing;
    state.controlDelay = m_reportDelay + m_actionDelay;
    state.capacity.quotaStep =
        m_quotaStep > 0 ? PerDirection<uint32_t>{m_quotaStep, m_quotaStep} : state.capacity.rbgSize;
    state.cell = m_cellId;
    state.frame = m_frames;
    state.frameStart = Simulator::Now();
    state.rewardFunction = m_reward;
}

void
Controller::Validate()
{
    CellState all = m_state;
    DescribeCell(all);
    if (!all.capacity.hasPackets && !((m_reportDelay + m_actionDelay) % all.frameDuration).IsZero())
    {
        Fail("on a model without packets, ReportDelay and ActionDelay must add up to whole frames");
    }
    all.slices.clear();
    for (SliceId id = 0; id < GetNSlices(); ++id)
    {
        all.slices.push_back(m_roster.GetFirstState(id, all.capacity, *m_cell));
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
    if (!std::exchange(m_started, true))
    {
        FrameDriver::Start(this);
    }
}

void
Controller::Flush()
{
    if (IsInFrame() && Simulator::Now() >= m_state.frameStart + m_state.frameDuration)
    {
        EndFrame();
    }
}

const CellState&
Controller::Prepare()
{
    if (m_phase == ENDED)
    {
        DescribeCell(m_state);
        m_roster.UpdateActive(m_state, *m_cell, m_agentAdmits && m_frames > 0);
        m_phase = PREPARED;
        if (m_frames == 0)
        {
            Seal("the first frame");
            if (!(m_reportDelay + m_actionDelay).IsZero())
            {
                m_link.emplace(m_reportDelay, m_actionDelay, m_state.frameDuration);
            }
        }
        if (m_link)
        {
            m_link->Prepare(m_state);
        }
    }
    return m_state;
}

const CellState&
Controller::GetReceivedState()
{
    Prepare();
    return m_link ? m_link->GetIndication().before : m_state;
}

void
Controller::PrepareToBegin()
{
    if (IsInFrame())
    {
        Fail("frame ", m_state.frame, " of cell ", m_cellId, " has begun already");
    }
    Prepare();
}

std::optional<Allocation>&
Controller::GetDecision()
{
    return m_link ? m_link->GetIndication().decision : m_decision;
}

const Allocation&
Controller::Decide()
{
    if (!m_agent)
    {
        Fail("cell ", m_cellId, " has no agent");
    }
    PrepareToBegin();
    const CellState& state = GetReceivedState();
    // An agent is spared the frames in which the cell is empty.
    if (state.slices.empty())
    {
        static const Allocation nothing;
        return nothing;
    }
    auto& decision = GetDecision();
    if (!decision)
    {
        decision = m_agent->Decide(state);
    }
    return *decision;
}

void
Controller::BeginFrame()
{
    Apply(Decide(), true);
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
    try
    {
        TakeRequests(allocation, m_link ? m_link->GetIndication().before : m_state);
    }
    catch (const Error& error)
    {
        if (fromAgent)
        {
            GetDecision().reset();
        }
        const std::string author = fromAgent ? "agent " + m_agent->GetName() : "the caller";
        Fail(author, ", in frame ", m_state.frame, " of cell ", m_cellId, ", ", error.what());
    }
    if (m_link)
    {
        SendAction(allocation);
    }
    else
    {
        for (const auto& s : m_state.asking)
        {
            const auto answer = allocation.GetAdmissions().find(s.id);
            m_roster.Answer(s.id, answer == allocation.GetAdmissions().end() || answer->second);
        }
    }
    MakeFeasible(m_state.capacity, m_state.slices);

    m_cell->BeginFrame(m_state);
    m_phase = RUNNING;
    TraceAllocation();
}

void
Controller::SendAction(Allocation allocation)
{
    for (const auto& s : m_link->GetIndication().before.asking)
    {
        if (allocation.GetAdmissions().count(s.id) == 0)
        {
            allocation.Admit(s.id, true);
        }
    }
    m_link->Send(allocation);
    if (m_link->GetOffset().IsZero())
    {
        ReceiveAction();
    }
    else
    {
        Simulator::Schedule(m_link->GetOffset(),
                            &Controller::ReceiveInFrame,
                            Ptr<Controller>(this));
    }
    TakeRequests(m_link->GetInForce(m_state), m_state);
}

bool
Controller::ReceiveAction()
{
    const Allocation* action = m_link->Receive();
    if (!action)
    {
        return false;
    }
    for (const auto& [id, admit] : action->GetAdmissions())
    {
        m_roster.Answer(id, admit);
    }
    return true;
}

void
Controller::ReceiveInFrame()
{
    if (m_link && ReceiveAction())
    {
        TakeRequests(m_link->GetInForce(m_state), m_state);
        MakeFeasible(m_state.capacity, m_state.slices);
        m_cell->Reallocate(m_state);
        TraceAllocation();
    }
}

void
Controller::TraceAllocation() const
{
    for (const auto& s : m_state.slices)
    {
        NS_LOG_DEBUG("cell " << m_cellId << " frame " << m_state.frame << ": slice "
                             << s.slice->name << " asks for " << s.asked[DOWNLINK_RB].value_or(0)
                             << " downlink RBs, and holds " << s.quota.Rb(DOWNLINK) << " down and "
                             << s.quota.Rb(UPLINK) << " up");
        m_allocationTrace(m_state, s);
    }
}

const CellState&
Controller::Measure()
{
    if (m_phase == MEASURED)
    {
        return m_state;
    }
    if (m_phase != RUNNING)
    {
        Fail("cell ", m_cellId, " has no frame to end");
    }
    m_cell->EndFrame(m_state);
    m_phase = MEASURED;
    for (auto& s : m_state.slices)
    {
        if (s.age++ == 0)
        {
            m_estimators[s.id] = {};
        }
        for (auto direction : DIRECTIONS)
        {
            auto& link = s.report.link[direction];
            link.estimatedRb = m_estimators[s.id][direction].Update(link.demandRb, m_theta);
            if (const auto meters = m_qoeMeters.find(s.id); meters != m_qoeMeters.end())
            {
                meters->second[direction].Report(m_state.frameStart + m_state.frameDuration,
                                                 PeekPointer(s.slice->qoe),
                                                 link);
            }
        }
        m_reportTrace(m_state, s);
    }
    m_reward->EvaluateCell(m_state);
    return m_state;
}

void
Controller::SetReward(SliceId id, const Reward& reward)
{
    const auto s = std::lower_bound(m_state.slices.begin(),
                                    m_state.slices.end(),
                                    id,
                                    [](const SliceState& x, SliceId y) { return x.id < y; });
    if (m_phase != MEASURED || s == m_state.slices.end() || s->id != id)
    {
        Fail("a reward is set for an active slice, between Measure and EndFrame");
    }
    s->reward = reward;
}

const CellState&
Controller::EndFrame()
{
    Measure();
    m_phase = ENDED;
    ++m_frames;
    const bool decided = std::exchange(m_decision, std::nullopt).has_value();
    const auto arrived = m_link ? m_link->Report(m_state) : std::nullopt;
    for (const auto& s : m_state.slices)
    {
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
    if (decided || (arrived && arrived->decision))
    {
        m_agent->Observe(arrived ? arrived->after : m_state);
    }
    return m_state;
}

} // namespace ns3::slicing
