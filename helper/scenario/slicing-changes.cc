// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-changes.h"

#include "slicing-scenario.h"

#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-application-source.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-load.h"
#include "ns3/slicing-suggest.h"
#include "ns3/uinteger.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>

namespace ns3::slicing
{

namespace
{

const std::vector<std::string> CHANGEABLE_KEYS{"DelayBound",
                                               "DelayPercentile",
                                               "MinRate",
                                               "MaxLoss",
                                               "FiveQi",
                                               "FeePrice",
                                               "RbPenaltyPrice",
                                               "DelayPenaltyPrice",
                                               "Priority",
                                               "Weight",
                                               "Load"};

bool
IsLoad(const Change& change)
{
    return change.slice && change.key == "Load";
}

double
ParseLoad(const std::string& text)
{
    const auto checker = MakeDoubleChecker<double>(LoadSchedule::LOWEST, LoadSchedule::HIGHEST);
    return DynamicCast<const DoubleValue>(ParseValue("Load", checker, text))->Get();
}

void
CheckLoad(const SlicePlan& plan, const std::string& text)
{
    ParseLoad(text);
    for (const auto& group : plan.groups)
    {
        for (const auto& traffic : group.traffic)
        {
            if (traffic.source.type.IsChildOf(ApplicationSource::GetTypeId()))
            {
                Fail("a Load cannot scale the application at ",
                     traffic.source.place,
                     ", which keeps its own time; change the number of UEs");
            }
        }
    }
}

/// Calls a function for each value in a table, with its path.
template <typename Function>
void
ForEachValue(const Setting& table, const std::string& prefix, Function function)
{
    for (const auto& child : table.children)
    {
        if (child.kind == Setting::TABLE)
        {
            ForEachValue(child, prefix + child.key + ".", function);
            continue;
        }
        At(child.place, [&child] { child.Expect(Setting::VALUE); });
        function(prefix + child.key, child);
    }
}

Ptr<RewardFunction>
RewardOf(const Controller& controller)
{
    PointerValue reward;
    controller.GetAttribute("Reward", reward);
    return reward.Get<RewardFunction>();
}

} // namespace

std::vector<uint32_t>
TakeCells(Setting& table, uint32_t cells)
{
    if (!table.Find("Cells"))
    {
        return {};
    }
    const Setting list = table.Take("Cells");
    return At(list.place, [&] {
        list.Expect(Setting::ARRAY);
        if (list.children.empty())
        {
            Fail("Cells lists no cell");
        }
        std::vector<uint32_t> numbers;
        for (const auto& cell : list.children)
        {
            cell.Expect(Setting::VALUE);
            const auto value =
                ParseValue("Cells", MakeUintegerChecker<uint32_t>(0, cells - 1), cell.text);
            numbers.push_back(DynamicCast<const UintegerValue>(value)->Get());
        }
        return numbers;
    });
}

bool
IncludesCell(const std::vector<uint32_t>& cells, uint32_t cell)
{
    return cells.empty() || std::find(cells.begin(), cells.end(), cell) != cells.end();
}

std::vector<Change>
ReadChange(const Scenario& scenario, const std::string& assignment, Change like)
{
    return At(like.place, [&]() -> std::vector<Change> {
        const auto equals = assignment.rfind('=');
        const std::string path = boost::trim_copy(assignment.substr(0, equals));
        const auto dot = path.rfind('.');
        const std::string owner = path.substr(0, dot);
        if (equals == std::string::npos ||
            (owner != "Controller.Reward" && !boost::starts_with(owner, "Slice.")))
        {
            Fail("only Slice.NAME.Key and Controller.Reward.Key can change in a run, not ", path);
        }
        like.key = path.substr(dot + 1);
        like.text = boost::trim_copy(assignment.substr(equals + 1));
        if (owner == "Controller.Reward")
        {
            return {like};
        }
        if (std::count(CHANGEABLE_KEYS.begin(), CHANGEABLE_KEYS.end(), like.key) == 0)
        {
            Fail("a slice's ",
                 like.key,
                 " cannot change in a run",
                 Suggest(like.key, CHANGEABLE_KEYS));
        }
        const std::string name = owner.substr(owner.find('.') + 1);
        std::vector<std::string> names;
        std::vector<Change> changes;
        for (const auto& plan : scenario.slices)
        {
            const auto trial = plan.slice.Create<Slice>();
            like.slice = names.size();
            names.push_back(trial->name);
            if (name != trial->name && name != "*")
            {
                continue;
            }
            IsLoad(like) ? CheckLoad(plan, like.text) : SetChecked(*trial, like.key, like.text);
            trial->demand = nullptr; // spares reading its file
            trial->Validate();
            changes.push_back(like);
        }
        if (changes.empty())
        {
            Fail("there is no slice '", name, "'", Suggest(name, names));
        }
        return changes;
    });
}

void
ReadFirstLoad(const Setting& load, uint32_t slice, Scenario& scenario)
{
    At(load.place, [&] {
        load.Expect(Setting::VALUE);
        CheckLoad(scenario.slices[slice], load.text);
    });
    scenario.changes.push_back({Time(), {}, slice, load.key, load.text, load.place});
}

void
ReadChanges(Setting table, Scenario& scenario)
{
    Change like;
    like.cells = TakeCells(table, scenario.layout->cells);
    if (table.Find("Time"))
    {
        const Setting time = table.Take("Time");
        like.time = At(time.place, [&time] {
            time.Expect(Setting::VALUE);
            const auto value = ParseValue("Time", MakeTimeChecker(Seconds(0)), time.text);
            return DynamicCast<const TimeValue>(value)->Get();
        });
    }
    ForEachValue(table, "", [&](const std::string& path, const Setting& value) {
        like.place = value.place;
        for (const auto& change : ReadChange(scenario, path + "=" + value.text, like))
        {
            scenario.changes.push_back(change);
        }
    });
}

void
ChangeSchedule::Equip(const Scenario& scenario, uint32_t cell, uint32_t id, Slice& slice)
{
    if (scenario.changes.empty() && !scenario.takesCalls)
    {
        return;
    }
    const auto load = Create<LoadSchedule>();
    for (const auto& change : scenario.changes)
    {
        if (IsLoad(change) && change.slice == id && IncludesCell(change.cells, cell))
        {
            load->Set(change.time, ParseLoad(change.text));
        }
    }
    slice.load = load;
}

void
ChangeSchedule::Start(const Scenario& scenario, const std::vector<Ptr<Controller>>& controllers)
{
    m_controllers = controllers;
    for (auto change = scenario.changes.rbegin(); change != scenario.changes.rend(); ++change)
    {
        if (!IsLoad(*change))
        {
            Check(m_pending.emplace_back(*change));
        }
    }
    std::stable_sort(m_pending.begin(), m_pending.end(), [](const Change& a, const Change& b) {
        return a.time > b.time;
    });
}

void
ChangeSchedule::Advance(Time now)
{
    for (; !m_pending.empty() && m_pending.back().time <= now; m_pending.pop_back())
    {
        Apply(m_pending.back(), now);
    }
}

void
ChangeSchedule::Make(const std::vector<Change>& changes, Time now)
{
    std::for_each(changes.begin(), changes.end(), [this](const Change& change) { Check(change); });
    for (const auto& change : changes)
    {
        Apply(change, now);
    }
}

void
ChangeSchedule::Check(const Change& change) const
{
    At(change.place, [&] {
        for (uint32_t cell : change.cells)
        {
            if (cell >= m_controllers.size())
            {
                Fail("there is no cell ", cell);
            }
        }
        if (!change.slice)
        {
            const ObjectFactory factory(RewardOf(*m_controllers[0])->GetInstanceTypeId().GetName());
            SetChecked(*factory.Create(), change.key, change.text);
        }
        else if (IsLoad(change) && !m_controllers[0]->GetSlice(*change.slice)->load)
        {
            Fail("to change a load by a call, set Scenario::takesCalls before the run");
        }
    });
}

void
ChangeSchedule::Apply(const Change& change, Time now)
{
    for (const auto& controller : m_controllers)
    {
        if (!IncludesCell(change.cells, controller->GetCellId()))
        {
            continue;
        }
        // Each cell of a scenario has slices and a reward of its own.
        const auto slice = ConstCast<Slice>(controller->GetSlice(change.slice.value_or(0)));
        if (IsLoad(change))
        {
            slice->load->Set(now, ParseLoad(change.text));
        }
        else if (change.slice)
        {
            SetChecked(*slice, change.key, change.text);
        }
        else
        {
            SetChecked(*RewardOf(*controller), change.key, change.text);
        }
        // An agent that keeps its plan for as long as the demands' epochs last must plan again.
        for (SliceId id = 0; id < controller->GetNSlices(); ++id)
        {
            if (const auto& load = controller->GetSlice(id)->load)
            {
                load->Revise();
            }
        }
    }
}

} // namespace ns3::slicing
