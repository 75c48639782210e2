// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-scenario.h"

#include "slicing-agent-choice.h"
#include "slicing-built-in.h"
#include "slicing-deployment.h"
#include "slicing-model.h"

#include "ns3/slicing-attributes.h"
#include "ns3/slicing-gnb.h"
#include "ns3/slicing-radio-environment.h"
#include "ns3/slicing-service-source.h"
#include "ns3/slicing-shared-file.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"
#include "ns3/slicing-ue.h"

#include <algorithm>
#include <fstream>

namespace ns3::slicing
{

namespace fs = std::filesystem;

namespace
{

constexpr std::uintmax_t MAX_SCENARIO_BYTES = 1 << 20;

const std::vector<std::string>
    SECTIONS{"Run", "Radio", "Cell", "Layout", "Core", "Controller", "Agent", "Slice", "Change"};

std::string
ReadText(const std::string& file)
{
    if (std::error_code absent; !fs::is_regular_file(file, absent))
    {
        std::vector<std::string> names{"random-1"};
        for (const auto& [name, text] : GetBuiltInScenarios())
        {
            names.push_back(name);
        }
        Fail("'", file, "' is neither a file nor a built-in scenario", Suggest(file, names));
    }
    if (fs::file_size(file) > MAX_SCENARIO_BYTES)
    {
        Fail(file, ": a scenario has at most ", MAX_SCENARIO_BYTES, " bytes");
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream)
    {
        Fail("cannot read ", file);
    }
    return {std::istreambuf_iterator<char>(stream), {}};
}

template <typename T>
Ptr<T>
ReadObject(ObjectSpecReader& reader, const Setting& table)
{
    return reader.ReadAs(T::GetTypeId(), table).template Create<T>();
}

TypeId
ReadModel(const Setting& table, const RunOptions& run)
{
    const Setting* setting = table.Find("Model");
    return At(setting ? setting->place : table.place, [&run] {
        if (TypeId nr; FoldName(run.model) == "nr" &&
                       !TypeId::LookupByNameFailSafe("ns3::slicing::NrModel", &nr))
        {
            Fail("the nr model needs 5G-LENA, which is missing from this build; build the module "
                 "in an ns-3 tree that has contrib/nr");
        }
        return FindType(Model::GetTypeId(), run.model);
    });
}

/// \return the table, unless it has one of the attributes that a Simulation sets
Setting
Without(const std::vector<std::string>& keys, Setting table)
{
    for (const auto& key : keys)
    {
        if (const Setting* setting = table.Find(key))
        {
            Fail(setting->place,
                 ": ",
                 key,
                 " cannot be set here, since it follows from the rest of the scenario");
        }
    }
    return table;
}

/// Removes the keys that have one of the names. \return a table of them
Setting
TakeAll(Setting& table, const std::vector<std::string>& names)
{
    Setting taken{Setting::TABLE, table.key, table.place, "", false, {}};
    for (const auto& name : names)
    {
        if (table.Find(name))
        {
            taken.children.push_back(table.Take(name));
        }
    }
    return taken;
}

/// Turns a Bandwidth into ResourceBlocks, which the cells of all models have.
void
ConvertBandwidth(ObjectSpecReader& reader, Setting& table, const ObjectSpec& radio)
{
    if (!table.Find("Bandwidth"))
    {
        return;
    }
    Setting copy = table;
    const auto gnb = ReadObject<Gnb>(reader, TakeAll(copy, {"Bandwidth", "Numerology"}));
    Setting bandwidth = table.Take("Bandwidth");
    const Setting* rbs = table.Find("ResourceBlocks");
    if (gnb->GetParameters().bandwidth == 0 || (rbs && rbs->overridden && !bandwidth.overridden))
    {
        return;
    }
    if (rbs && rbs->overridden == bandwidth.overridden)
    {
        Fail(bandwidth.place, ": set Bandwidth or ResourceBlocks, not both");
    }
    // Only FR2 has 120 kHz, so that spacing implies the range unless a Frequency says otherwise.
    const double frequency =
        gnb->GetParameters().numerology == 3 && !radio.GetNames().count("Frequency")
            ? FR2_START
            : radio.Create<RadioEnvironment>()->GetFrequency();
    bandwidth.key = "ResourceBlocks";
    bandwidth.text = std::to_string(At(bandwidth.place, [&] {
        return ResourceBlocksOf(gnb->GetParameters().bandwidth,
                                gnb->GetParameters().numerology,
                                frequency);
    }));
    table.Take("ResourceBlocks");
    table.children.push_back(bandwidth);
}

/// Checks the keys that are for the cells of other models, and leaves them out.
ObjectSpec
ReadCell(ObjectSpecReader& reader, TypeId type, Setting table, const ObjectSpec& radio)
{
    ConvertBandwidth(reader, table, radio);
    std::vector<std::string> known;
    for (TypeId other : ListTypes(Cell::GetTypeId()))
    {
        for (const auto& name : ListAttributes(other))
        {
            if (!LookUpAttribute(type, name))
            {
                known.push_back(name);
            }
        }
        reader.ReadAs(other, TakeAll(table, known));
    }
    return reader.ReadAs(type, table, known);
}

std::vector<SlicePlan::Traffic>
ReadTraffic(ObjectSpecReader& reader, const std::vector<Setting>& tables, Service service)
{
    const TypeId byService = GetSourceType(service);
    std::vector<SlicePlan::Traffic> traffic;
    for (Setting table : tables)
    {
        const Setting* direction = table.Find("Direction");
        if (direction && FoldName(direction->text) == "both")
        {
            table.children.push_back(table.Take("Direction"));
            for (bool reverse : {false, true})
            {
                table.children.back().text = reverse ? "Uplink" : "Downlink";
                traffic.push_back(
                    {reader.ReadTyped(Source::GetTypeId(), table, byService), reverse});
            }
        }
        else
        {
            traffic.push_back({reader.ReadTyped(Source::GetTypeId(), table, byService)});
        }
        if (const ObjectSpec& source = traffic.back().source;
            source.type.IsChildOf(ServiceSource::GetTypeId()))
        {
            At(source.place,
               [&source] { source.Create<ServiceSource>()->CheckOneTiming(source.GetNames()); });
        }
        if (traffic.size() > MAX_SOURCES_PER_UE)
        {
            Fail(table.place,
                 ": a slice takes at most ",
                 MAX_SOURCES_PER_UE,
                 " sources of Traffic");
        }
    }
    return traffic;
}

SlicePlan::Group
ReadGroup(ObjectSpecReader& reader,
          Setting table,
          Service service,
          std::vector<SlicePlan::Traffic> traffic,
          const std::vector<uint32_t>& cells)
{
    if (table.Find("Distance") && table.Find("Radius"))
    {
        Fail(table.place, ": give the UEs a Distance or a Radius, not both");
    }
    if (const Setting* whole = table.Find("WholeCell");
        whole && whole->text == "true" && table.Find("Distance"))
    {
        Fail(table.place, ": give the UEs a Distance or a WholeCell, not both");
    }
    if (table.Find("Traffic"))
    {
        traffic = ReadTraffic(reader, table.Take("Traffic").GetTables(), service);
    }
    auto otherKeys = ListAttributes(Ue::GetTypeId());
    const ObjectSpec channel =
        reader.ReadAs(Ue::GetTypeId(), Without({"Mobility"}, TakeAll(table, otherKeys)));
    otherKeys.insert(otherKeys.end(), {"Traffic", "Cells"});
    const auto ues = reader.ReadAs(UeGroup::GetTypeId(), table, otherKeys).Create<UeGroup>();
    At(table.place, [&ues] { ues->Validate(); });
    return {ues, channel, traffic, cells};
}

SlicePlan
ReadSlice(ObjectSpecReader& reader, const Setting& table, uint32_t cells)
{
    SlicePlan plan;
    Setting own = table;
    plan.cells = TakeCells(own, cells);
    own.Take("Load");
    const Setting ues = own.Take("Ues");
    const Setting traffic = own.Take("Traffic");
    if (own.Find("Churn"))
    {
        plan.churn = ReadObject<Churn>(reader, own.Take("Churn"));
    }
    plan.slice =
        reader.ReadAs(Slice::GetTypeId(), own, {"Ues", "Traffic", "Churn", "Cells", "Load"});

    // A Traffic that is not there reads as an empty table, which is the service's default source.
    const auto slice = plan.slice.Create<Slice>();
    const bool hasTraffic = table.Find("Traffic") || !slice->demand;
    const auto sources = ReadTraffic(reader,
                                     hasTraffic ? traffic.GetTables() : std::vector<Setting>(),
                                     slice->service);
    for (Setting group : ues.GetTables())
    {
        const auto homes = TakeCells(group, cells);
        if (!std::all_of(homes.begin(), homes.end(), [&plan](uint32_t cell) {
                return IncludesCell(plan.cells, cell);
            }))
        {
            Fail(group.place, ": the UEs' Cells must be among those of their slice");
        }
        plan.groups.push_back(
            ReadGroup(reader, group, slice->service, sources, homes.empty() ? plan.cells : homes));
    }
    if (plan.groups.empty())
    {
        Fail(ues.place, ": a slice needs at least one group of Ues");
    }
    return plan;
}

void
ReadSlices(ObjectSpecReader& reader, Setting& root, Scenario& scenario)
{
    if (!root.Find("Slice") || root.Find("Slice")->children.empty())
    {
        Fail(scenario.name, ": there is no [[Slice]]");
    }
    uint64_t ues = 0;
    const auto tables = root.Take("Slice").GetTables();
    for (const auto& table : tables)
    {
        if (scenario.slices.size() == MAX_SLICES)
        {
            Fail(table.place, ": a cell takes at most ", MAX_SLICES, " slices");
        }
        scenario.slices.push_back(ReadSlice(reader, table, scenario.layout->cells));
        for (const auto& group : scenario.slices.back().groups)
        {
            ues += group.ues->count;
        }
        if (ues > MAX_UES_PER_CELL || ues * scenario.layout->cells > MAX_UES)
        {
            Fail(table.place,
                 ": a scenario takes at most ",
                 MAX_UES_PER_CELL,
                 " UEs in a cell, and ",
                 MAX_UES,
                 " in all");
        }
    }
    for (uint32_t id = 0; id < tables.size(); ++id)
    {
        if (const Setting* load = tables[id].Find("Load"))
        {
            ReadFirstLoad(*load, id, scenario);
        }
    }
    for (const auto& table : root.Take("Change").GetTables())
    {
        ReadChanges(table, scenario);
    }
}

/// Checks one of each kind of source, and notes the input that it leaves out.
void
NoteTraffic(Scenario& scenario)
{
    for (const auto& slice : scenario.slices)
    {
        for (const auto& group : slice.groups)
        {
            for (const auto& traffic : group.traffic)
            {
                const auto source = traffic.source.Create<Source>();
                At(traffic.source.place, [&source] { source->Validate(); });
                auto& notes = scenario.notes;
                if (const auto note = source->GetNote();
                    !note.empty() && std::find(notes.begin(), notes.end(), note) == notes.end())
                {
                    notes.push_back(note);
                }
            }
        }
    }
}

} // namespace

Scenario
LoadScenario(const std::string& nameOrFile,
             const std::vector<std::string>& overrides,
             const std::string& data)
{
    Scenario scenario;
    scenario.overrides = overrides;
    std::vector<fs::path> folders;
    if (const auto builtIn = FindBuiltInScenario(nameOrFile))
    {
        scenario.text = *builtIn;
    }
    else
    {
        scenario.text = ReadText(nameOrFile);
        folders.push_back(fs::path(nameOrFile).parent_path());
    }
    scenario.name = fs::path(nameOrFile).stem();
    if (!data.empty())
    {
        if (std::error_code absent; !fs::is_directory(data, absent))
        {
            Fail("--data: '", data, "' is not a folder");
        }
        folders.emplace_back(data);
    }

    ObjectSpecReader reader(folders);
    Setting root = ParseToml(scenario.text, nameOrFile);
    const Setting writtenAgent = Setting(root).Take("Agent");
    for (const auto& assignment : overrides)
    {
        assignment.rfind("ns3::", 0) == 0 ? reader.OverrideType(assignment)
                                          : Override(root, assignment);
    }
    for (const auto& section : root.children)
    {
        if (std::find(SECTIONS.begin(), SECTIONS.end(), section.key) == SECTIONS.end())
        {
            RefuseKey(section, "the top of a scenario", SECTIONS);
        }
    }

    const Setting run = root.Take("Run");
    scenario.run = ReadObject<RunOptions>(reader, run);
    if (scenario.run->warmUpFrames >= scenario.run->frames)
    {
        Fail(run.place, ": WarmUpFrames leaves none of the ", scenario.run->frames, " Frames");
    }
    scenario.model = ReadModel(run, *scenario.run);
    scenario.layout = ReadLayout(reader, root);
    scenario.core = ReadObject<CoreLink>(reader, root.Take("Core"));
    const auto model = ObjectSpec{scenario.model, "", {}}.Create<Model>();
    const TypeId cellType = model->GetCellType();
    Setting cell = Without({"Mobility", "Environment"}, root.Take("Cell"));
    ChooseAgent(reader, root.Take("Agent"), writtenAgent, cellType, cell, scenario);
    scenario.radio = reader.ReadAs(RadioEnvironment::GetTypeId(), root.Take("Radio"));
    scenario.cell = ReadCell(reader, cellType, cell, scenario.radio);

    scenario.controller = reader.ReadAs(Controller::GetTypeId(),
                                        Without({"Agent", "CellId"}, root.Take("Controller")));
    ReadSlices(reader, root, scenario);
    CheckDeployment(scenario);
    scenario.files = reader.GetFiles();
    for (const auto& file : scenario.files)
    {
        scenario.parsedFiles.push_back(HoldFile(file));
    }
    NoteTraffic(scenario);
    model->Check(scenario);
    return scenario;
}

} // namespace ns3::slicing
