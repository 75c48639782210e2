// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-deployment.h"

#include "ns3/slicing-radio-environment.h"
#include "ns3/string.h"

#include <fmt/format.h>

#include <array>

namespace ns3::slicing
{

namespace
{

/// What all deployments of TR 38.901 clause 7.2 share. The antenna is that of table 7.8-1, and P0
/// that of TR 38.858.
constexpr auto ANY_DEPLOYMENT = R"(
Layout = { Cells = 57, Sectors = 3 }
Cell = { AntennaRows = 10, UeNoiseFigure = 9, UplinkP0 = -80 }
)";

/// By Layout::Deployment, from 1. Powers are those of table 7.8-1, for 20 MHz.
constexpr std::array DEPLOYMENTS{R"(
Layout = { InterSiteDistance = 500, Height = 25 }
Radio = { PathLoss = "UMa" }
Cell = { TxPower = 49, Tilt = 12 }
Ues = { MinDistance = 35, IndoorShare = 0.8 }
)",
                                 R"(
Layout = { InterSiteDistance = 200, Height = 10 }
Radio = { PathLoss = "UMi" }
Cell = { TxPower = 44, Tilt = 12 }
Ues = { MinDistance = 10, IndoorShare = 0.8 }
)",
                                 R"(
Layout = { InterSiteDistance = 1732, Height = 35 }
Radio = { PathLoss = "RMa" }
Cell = { TxPower = 49, Tilt = 6 }
Ues = { MinDistance = 35, IndoorShare = 0.5, HighLossShare = 0, Floors = 1 }
)"};

/// Adds a value to a table, unless it has that key.
void
SetDefault(Setting& table, const std::string& key, const std::string& text)
{
    if (table.kind == Setting::TABLE && !table.Find(key))
    {
        table.children.push_back({Setting::VALUE, key, table.place, text, false, {}});
    }
}

void
SetDefaults(Setting& table, const Setting* defaults)
{
    for (const auto& setting : defaults ? defaults->children : std::vector<Setting>())
    {
        // A UE's own building stands in for the share.
        if (setting.key != "IndoorShare" || !table.Find("Indoor"))
        {
            SetDefault(table, setting.key, setting.text);
        }
    }
}

/// \return a child, which is added as an empty table if it is missing
Setting&
GetChild(Setting& parent, const std::string& key)
{
    for (auto& child : parent.children)
    {
        if (child.key == key)
        {
            return child;
        }
    }
    return parent.children.emplace_back(parent.Take(key));
}

template <typename Visit>
void
ForEachTable(Setting& setting, Visit visit)
{
    if (setting.kind == Setting::TABLE)
    {
        visit(setting);
        return;
    }
    for (auto& element : setting.children)
    {
        ForEachTable(element, visit);
    }
}

void
Deploy(Setting& root, Layout::Deployment deployment)
{
    for (const char* text : {DEPLOYMENTS.at(deployment - 1), ANY_DEPLOYMENT})
    {
        const Setting defaults = ParseToml(text, "Deployment");
        for (const char* section : {"Layout", "Radio", "Cell"})
        {
            SetDefaults(GetChild(root, section), defaults.Find(section));
        }
        if (!root.Find("Slice") || root.Find("Slice")->children.empty())
        {
            continue;
        }
        ForEachTable(GetChild(root, "Slice"), [&defaults](Setting& slice) {
            ForEachTable(GetChild(slice, "Ues"), [&defaults](Setting& ues) {
                SetDefaults(ues, defaults.Find("Ues"));
                if (!ues.Find("Distance") && !ues.Find("Radius"))
                {
                    SetDefault(ues, "WholeCell", "true");
                }
            });
        });
    }
}

void
RefuseIfSet(const Setting& table, const std::string& key, const std::string& advice)
{
    if (const Setting* setting = table.Find(key))
    {
        Fail(setting->place, ": ", key, " cannot be set here; ", advice);
    }
}

} // namespace

Ptr<Layout>
ReadLayout(ObjectSpecReader& reader, Setting& root)
{
    auto read = [&] {
        return reader.ReadAs(Layout::GetTypeId(), GetChild(root, "Layout")).Create<Layout>();
    };
    auto layout = read();
    if (layout->deployment != Layout::NO_DEPLOYMENT)
    {
        Deploy(root, layout->deployment);
        SetDefault(GetChild(root, "Layout"),
                   "WrapAround",
                   read()->GetRings() > 0 ? "true" : "false");
        layout = read();
    }
    At(root.Take("Layout").place, [&layout] { layout->Validate(); });

    if (layout->sectors > 1)
    {
        RefuseIfSet(GetChild(root, "Cell"), "Bearing", "each sector has its own");
        SetDefault(GetChild(root, "Cell"), "Antenna", "ns3::ThreeGppAntennaModel");
    }
    if (layout->staggerFirstRb)
    {
        RefuseIfSet(GetChild(root, "Cell"), "FirstRb", "StaggerFirstRb gives each cell its own");
    }
    Setting& radio = GetChild(root, "Radio");
    RefuseIfSet(radio, "WrapAround", "write WrapAround = true in [Layout]");
    if (layout->wrapAround)
    {
        const Vector shift = layout->GetWrapAround();
        SetDefault(radio, "WrapAround", fmt::format("{}:{}:0", shift.x, shift.y));
    }
    return layout;
}

void
CheckDeployment(const Scenario& scenario)
{
    const auto environment = scenario.radio.Create<RadioEnvironment>();
    At(scenario.radio.place, [&environment] { environment->Validate(); });
    StringValue pathLoss;
    environment->GetAttribute("PathLoss", pathLoss);
    const bool hasBuildings =
        pathLoss.Get() != "FreeSpace" && scenario.radio.GetNames().count("LossModel") == 0;
    for (const auto& slice : scenario.slices)
    {
        for (const auto& group : slice.groups)
        {
            const UeGroup& ues = *group.ues;
            const auto& place = group.channel.place;
            if (ues.wholeCell && ues.minDistance > 0.45 * scenario.layout->interSiteDistance)
            {
                Fail(place,
                     ": the UEs' MinDistance leaves no room in a WholeCell of this "
                     "InterSiteDistance");
            }
            if (ues.indoorShare > 0 && !hasBuildings)
            {
                Fail(place,
                     ": an IndoorShare needs a PathLoss of UMa, UMi or RMa, and no LossModel");
            }
            if (ues.indoorShare > 0 && group.channel.GetNames().count("Indoor") > 0)
            {
                Fail(place, ": give the UEs an Indoor or an IndoorShare, not both");
            }
        }
    }
}

} // namespace ns3::slicing
