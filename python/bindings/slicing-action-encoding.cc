// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-action-encoding.h"

#include "ns3/boolean.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-feasibility.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// In the order of ActionEncoding::Kind.
const std::vector<std::string> PART_NAMES{"shares",
                                          "discrete",
                                          "rbgs",
                                          "admit",
                                          "priority",
                                          "scheduler",
                                          "max_mcs",
                                          "uplink_max_mcs",
                                          "mcs_offset",
                                          "uplink_mcs_offset",
                                          "puncture",
                                          "ue_weights",
                                          "ue_puncture"};

constexpr uint32_t HIGHEST_MCS = 28;
constexpr double LARGEST_MCS_OFFSET = 10;

TypeId
FindScheduler(const std::string& name)
{
    return FindType(RequireType("ns3::slicing::UeScheduler"), name);
}

} // namespace

ActionEncoding::ActionEncoding(const EnvironmentOptions& options,
                               const ScenarioShape& shape,
                               Controller& controller)
    : m_rows(shape.rows),
      m_uesOfSlice(shape.rows)
{
    if (options.parts.empty())
    {
        Fail("actions needs at least one part");
    }
    for (uint32_t ue = 0; ue < shape.ueSlices.size(); ++ue)
    {
        m_uesOfSlice[shape.ueSlices[ue]].push_back(ue);
    }
    std::size_t start = 0;
    for (const auto& name : options.parts)
    {
        const auto found = std::find(PART_NAMES.begin(), PART_NAMES.end(), name);
        if (found == PART_NAMES.end())
        {
            Fail("actions is '", name, "', which is no kind of action", Suggest(name, PART_NAMES));
        }
        const auto kind = static_cast<Kind>(found - PART_NAMES.begin());
        if (kind >= SCHEDULER && !DynamicCast<Gnb>(controller.GetCell()))
        {
            Fail("the action '", name, "' needs the model slot or ip");
        }
        Part& part = m_parts.emplace_back(Describe(kind, options, controller));
        part.start = start;
        part.stride = part.per == "ue" ? 0 : part.per == "cell" ? 1 : part.width * m_rows;
        start += part.per == "ue" ? shape.ueSlices.size() : part.stride * shape.cells;
    }
    if (!m_schedulers.empty())
    {
        m_weighted.reset();
    }
}

ActionEncoding::Part
ActionEncoding::Describe(Kind kind, const EnvironmentOptions& options, Controller& controller)
{
    const CellState& first = controller.Prepare();
    Part part{kind, PART_NAMES[kind], kind >= UE_WEIGHTS ? "ue" : "slice", 1, 0, 1, true};
    switch (kind)
    {
    case SHARES:
        part.width = options.resources;
        part.whole = false;
        break;
    case DISCRETE:
        part.per = "cell";
        part.high = m_table.emplace(first, options.actionStep).GetSize() - 1;
        break;
    case RBGS:
        if (options.resources > DIRECTIONS.size())
        {
            Fail("with rbgs, resources is 1 for the downlink, or 2 for both directions");
        }
        part.width = options.resources;
        part.high = std::max(first.capacity.CountSteps(DOWNLINK),
                             part.width > 1 ? first.capacity.CountSteps(UPLINK) : 0);
        break;
    case ADMIT:
        break;
    case PRIORITY:
        if (!first.capacity.lends)
        {
            Fail("the action 'priority' needs a cell that lends; set Cell.Sharing to Lending");
        }
        part.high = m_rows - 1;
        break;
    case SCHEDULER:
        std::transform(options.schedulers.begin(),
                       options.schedulers.end(),
                       std::back_inserter(m_schedulers),
                       &FindScheduler);
        if (m_schedulers.empty())
        {
            Fail("schedulers needs at least one name");
        }
        part.high = static_cast<double>(m_schedulers.size() - 1);
        break;
    case MAX_MCS:
    case UPLINK_MAX_MCS:
        part.high = HIGHEST_MCS;
        break;
    case MCS_OFFSET:
    case UPLINK_MCS_OFFSET:
        part.low = -LARGEST_MCS_OFFSET;
        part.high = LARGEST_MCS_OFFSET;
        break;
    case UE_WEIGHTS:
        m_weighted = FindScheduler("Weighted");
        part.whole = false;
        break;
    case PUNCTURE:
    case UE_PUNCTURE:
        BooleanValue preempts;
        controller.GetCell()->GetAttribute("Preemption", preempts);
        if (!preempts.Get())
        {
            Fail("the action '", part.name, "' needs a cell with MiniSlotSymbols and Preemption");
        }
        part.whole = false;
    }
    return part;
}

bool
ActionEncoding::SetsQuotas() const
{
    return std::any_of(m_parts.begin(), m_parts.end(), [](auto& p) { return p.kind <= RBGS; });
}

void
ActionEncoding::Decode(const double* action, const CellState& state, Allocation& allocation) const
{
    for (const auto& part : m_parts)
    {
        const double* numbers = action + part.start + state.cell * part.stride;
        if (part.kind == DISCRETE)
        {
            for (const auto& [id, rbs] : m_table->Decode(static_cast<uint32_t>(*numbers), state))
            {
                allocation[id] = rbs;
            }
            continue;
        }
        for (const auto& s : part.kind == ADMIT ? state.asking : state.slices)
        {
            DecodeSlice(part, numbers, state.capacity, s.id, allocation);
        }
    }
}

void
ActionEncoding::DecodeSlice(const Part& part,
                            const double* numbers,
                            const Capacity& capacity,
                            SliceId id,
                            Allocation& allocation) const
{
    switch (part.kind)
    {
    case SHARES:
    case RBGS: {
        Request& request = allocation[id];
        for (uint32_t r = 0; r < part.width; ++r)
        {
            request[r] = std::clamp(numbers[r * m_rows + id], 0.0, part.high) *
                         (part.kind == RBGS ? capacity.quotaStep[r] : capacity.Total(RESOURCES[r]));
        }
        break;
    }
    case DISCRETE:
        break;
    case ADMIT:
        allocation.Admit(id, numbers[id] > 0);
        break;
    case PRIORITY:
        allocation.Control(id).priority = numbers[id];
        break;
    case SCHEDULER:
        allocation.Control(id).scheduler = m_schedulers[static_cast<std::size_t>(numbers[id])];
        break;
    case MAX_MCS:
    case UPLINK_MAX_MCS:
        allocation.Control(id).maxMcs[part.kind - MAX_MCS] = static_cast<uint32_t>(numbers[id]);
        break;
    case MCS_OFFSET:
    case UPLINK_MCS_OFFSET:
        allocation.Control(id).mcsOffset[part.kind - MCS_OFFSET] =
            static_cast<int32_t>(numbers[id]);
        break;
    case PUNCTURE:
        allocation.Control(id).vulnerability = numbers[id];
        break;
    case UE_WEIGHTS:
    case UE_PUNCTURE: {
        SliceControl& control = allocation.Control(id);
        if (m_weighted)
        {
            control.scheduler = m_weighted;
        }
        const auto member =
            part.kind == UE_WEIGHTS ? &UeControl::weight : &UeControl::vulnerability;
        for (uint32_t ue : m_uesOfSlice[id])
        {
            control.ues[ue + 1].*member = std::max(0.0, numbers[ue]);
        }
    }
    }
}

void
ActionEncoding::Encode(const Allocation& allocation, CellState state, double* action) const
{
    TakeRequests(allocation, state);
    MakeFeasible(state.capacity, state.slices);
    for (const auto& part : m_parts)
    {
        double* numbers = action + part.start + state.cell * part.stride;
        std::fill_n(numbers, part.stride, part.kind == ADMIT);
        if (part.kind == DISCRETE)
        {
            *numbers = FindNearest(state);
        }
        else if (part.kind == ADMIT)
        {
            for (const auto& [id, admit] : allocation.GetAdmissions())
            {
                numbers[id] = admit;
            }
        }
        for (const auto& s : state.slices)
        {
            EncodeSlice(part, state.capacity, s, numbers);
        }
    }
}

void
ActionEncoding::EncodeSlice(const Part& part,
                            const Capacity& capacity,
                            const SliceState& s,
                            double* numbers) const
{
    const SliceControl control = s.control ? *s.control : SliceControl();
    switch (part.kind)
    {
    case SHARES:
    case RBGS:
        for (uint32_t r = 0; r < part.width; ++r)
        {
            numbers[r * m_rows + s.id] =
                part.kind == RBGS ? std::ceil(s.quota.amount[r] / capacity.quotaStep[r])
                                  : s.quota.amount[r] / std::max(1.0, capacity.Total(RESOURCES[r]));
        }
        break;
    case DISCRETE:
    case ADMIT:
        break;
    case PRIORITY:
        numbers[s.id] =
            std::clamp(std::round(control.priority.value_or(part.high)), 0.0, part.high);
        break;
    case SCHEDULER: {
        const TypeId type = control.scheduler.value_or(s.slice->scheduler->GetInstanceTypeId());
        const auto found = std::find(m_schedulers.begin(), m_schedulers.end(), type);
        if (found == m_schedulers.end())
        {
            Fail("slice '", s.slice->name, "' has ", ShortName(type), "; add it to schedulers");
        }
        numbers[s.id] = static_cast<double>(found - m_schedulers.begin());
        break;
    }
    case MAX_MCS:
    case UPLINK_MAX_MCS:
        numbers[s.id] = control.maxMcs[part.kind - MAX_MCS].value_or(HIGHEST_MCS);
        break;
    case MCS_OFFSET:
    case UPLINK_MCS_OFFSET:
        numbers[s.id] = control.mcsOffset[part.kind - MCS_OFFSET];
        break;
    case PUNCTURE:
        numbers[s.id] = control.vulnerability;
        break;
    case UE_WEIGHTS:
    case UE_PUNCTURE:
        for (uint32_t ue : m_uesOfSlice[s.id])
        {
            const UeControl own = control.GetUe(ue + 1);
            numbers[ue] = part.kind == UE_WEIGHTS ? own.weight : own.vulnerability;
        }
    }
}

uint32_t
ActionEncoding::FindNearest(const CellState& state) const
{
    std::pair<double, uint32_t> best{INFINITY, 0};
    for (uint32_t action = 0; action < m_table->GetSize() && best.first > 0; ++action)
    {
        Allocation listed = m_table->Decode(action, state);
        double distance = 0;
        for (const auto& s : state.slices)
        {
            distance += std::abs(listed[s.id][DOWNLINK_RB].value_or(0) - s.quota.Rb(DOWNLINK));
        }
        best = std::min(best, {distance, action});
    }
    return best.second;
}

} // namespace ns3::slicing
