// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-agent-choice.h"

#include "ns3/slicing-attributes.h"
#include "ns3/slicing-static-agent.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"

#include <algorithm>

namespace ns3::slicing
{

namespace
{

const std::vector<std::string> SHARING_BASELINES{"no-slicing",
                                                 "strict-priority",
                                                 "nvs-resource",
                                                 "nvs-rate",
                                                 "ratios"};

struct Choice
{
    TypeId type;
    std::string name;
    bool isSharing{false};
};

Choice
Choose(const Setting* setting)
{
    if (!setting)
    {
        const TypeId type = FindType(Agent::GetTypeId(), DEFAULT_AGENT);
        return {type, DashedName(type)};
    }
    for (const auto& name : SHARING_BASELINES)
    {
        if (FoldName(name) == FoldName(setting->text))
        {
            return {StaticAgent::GetTypeId(), name, true};
        }
    }
    try
    {
        const TypeId type = FindType(Agent::GetTypeId(), setting->text);
        return {type, DashedName(type)};
    }
    catch (const Error& error)
    {
        const auto types = ListTypes(Agent::GetTypeId());
        if (std::any_of(types.begin(), types.end(), [setting](TypeId type) {
                return type.GetName() == setting->text ||
                       FoldName(ShortName(type)) == FoldName(setting->text);
            }))
        {
            Fail(setting->place, ": ", error.what()); // which names the types that share the name
        }
        Fail(setting->place,
             ": there is no single agent named '",
             setting->text,
             "'",
             Suggest(setting->text, ListAgentNames()));
    }
}

void
SetSharing(const std::string& name, const std::string& place, Setting& cell)
{
    // A table that is already of this type keeps its attributes.
    const Setting* sharing = cell.Find("Sharing");
    const Setting* type = sharing ? sharing->Find("Type") : nullptr;
    if (!type || FoldName(type->text).find(FoldName(name)) == std::string::npos)
    {
        cell.Take("Sharing");
        cell.children.push_back({Setting::VALUE, "Sharing", place, name, true, {}});
    }
}

/// \return the type that a key was meant for
TypeId
FindOwner(const Setting& setting, TypeId chosen, const Setting* writtenType)
{
    if (LookUpAttribute(Agent::GetTypeId(), setting.key))
    {
        return chosen;
    }
    if (writtenType && !setting.overridden)
    {
        return Choose(writtenType).type;
    }
    auto types = ListTypes(Agent::GetTypeId());
    types.insert(types.begin(), chosen);
    std::set<std::string> known{"Type"};
    for (TypeId type : types)
    {
        if (LookUpAttribute(type, setting.key))
        {
            return type;
        }
        const auto names = ListAttributes(type);
        known.insert(names.begin(), names.end());
    }
    RefuseKey(setting, "Agent", {known.begin(), known.end()});
}

} // namespace

std::vector<std::string>
ListAgentNames()
{
    std::vector<std::string> names;
    for (TypeId type : ListTypes(Agent::GetTypeId()))
    {
        names.push_back(DashedName(type));
    }
    names.insert(names.end(), SHARING_BASELINES.begin(), SHARING_BASELINES.end());
    return names;
}

void
ChooseAgent(ObjectSpecReader& reader,
            Setting table,
            const Setting& written,
            TypeId cellType,
            Setting& cell,
            Scenario& scenario)
{
    At(table.place, [&table] { table.Expect(Setting::TABLE); });
    const Choice choice = Choose(table.Find("Type"));
    const std::string place = table.Take("Type").place;
    if (choice.isSharing)
    {
        if (!LookUpAttribute(cellType, "Sharing"))
        {
            Fail(place,
                 ": ",
                 choice.name,
                 " divides slots, which the ",
                 DashedName(scenario.model),
                 " model does not have; use --model=slot");
        }
        SetSharing(choice.name, place, cell);
    }

    scenario.agentName = choice.name;
    scenario.agent = {choice.type, place, {}};
    const auto settings = std::move(table.children);
    for (const auto& setting : settings)
    {
        const TypeId owner = FindOwner(setting, choice.type, written.Find("Type"));
        table.children = {setting};
        const ObjectSpec spec = reader.ReadAs(owner, table, {"Type"});
        if (owner == choice.type)
        {
            scenario.agent.attributes.push_back(spec.attributes.front());
        }
        else
        {
            scenario.notes.push_back(setting.place + ": " + setting.key + " is for the agent " +
                                     DashedName(owner) + ", and is not used by " + choice.name);
        }
    }
}

} // namespace ns3::slicing
