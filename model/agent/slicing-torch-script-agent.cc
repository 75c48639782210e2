// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-torch-script-agent.h"

#include "slicing-learning.h"
#include "slicing-observation.h"
#include "slicing-split.h"

#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <fstream>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(TorchScriptAgent);

namespace
{

/// \return whether the list of members that ends a ZIP file names one that torch.export.save writes
bool
IsExportedProgram(const std::string& file)
{
    std::ifstream in(file, std::ios::binary | std::ios::ate);
    std::string tail(std::clamp<std::streamoff>(in.tellg(), 0, 1 << 20), '\0');
    const auto size = static_cast<std::streamsize>(tail.size());
    in.seekg(-size, std::ios::end).read(tail.data(), size);
    return tail.find("serialized_exported_program.json") != std::string::npos || // to PyTorch 2.7
           tail.find("/archive_format") != std::string::npos;
}

} // namespace

TypeId
TorchScriptAgent::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::TorchScriptAgent")
            .SetParent<Agent>()
            .SetGroupName("Slicing")
            .AddConstructor<TorchScriptAgent>()
            .AddAttribute("File",
                          "The policy, as written by torch.jit.save. It is a program: use only "
                          "files that you trust.",
                          StringValue(""),
                          MakeStringAccessor(&TorchScriptAgent::m_file),
                          MakeStringChecker())
            .AddAttribute("Fields",
                          "The raw fields that the policy observes, separated by commas; if empty, "
                          "the standard observation.",
                          StringValue(""),
                          MakeStringAccessor(&TorchScriptAgent::m_fieldNames),
                          MakeStringChecker())
            .AddAttribute("MaxSlices",
                          "The rows of an observation; 0 takes the number of slices in the cell, "
                          "active or not.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&TorchScriptAgent::m_maxSlices),
                          MakeUintegerChecker<uint32_t>(0, MAX_SLICES))
            .AddAttribute("ActionStep",
                          "For a policy that answers with an integer: as for JointAgent.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&TorchScriptAgent::m_actionStep),
                          MakeUintegerChecker<uint32_t>(0, MAX_RBS));
    return tid;
}

std::unique_ptr<learn::Script>
TorchScriptAgent::Open() const
{
    if (m_file.empty())
    {
        Fail(Describe(), " needs a File");
    }
    const auto& library = GetLearnLibrary();
    try
    {
        return library.LoadScript(m_file.c_str());
    }
    catch (const std::exception& error)
    {
        Fail("cannot load ",
             m_file,
             " as TorchScript: ",
             IsExportedProgram(m_file)
                 ? "torch.export wrote it. In Python, save the model with "
                   "torch.jit.save(torch.jit.trace(model, example), file) instead; "
                   "torch.export.load(file).module() gives the model back"
                 : error.what());
    }
}

void
TorchScriptAgent::Validate(const CellState& state)
{
    // A policy may keep state, so the trial has a copy of its own, as each cell has.
    m_fields = FindSliceFields(m_fieldNames);
    Run(*Open(), state);
}

Allocation
TorchScriptAgent::Decide(const CellState& state)
{
    auto& script = m_scripts[state.cell];
    if (!script || state.frame == 0)
    {
        script = Open();
        m_fields = FindSliceFields(m_fieldNames);
    }
    return Run(*script, state);
}

Allocation
TorchScriptAgent::Run(learn::Script& script, const CellState& state)
{
    m_slicesSeen = std::max(m_slicesSeen, state.slices.empty() ? 0 : state.slices.back().id + 1);
    const uint32_t rows = m_maxSlices > 0 ? m_maxSlices : m_slicesSeen;
    m_observation.resize(rows *
                         (m_fields.empty() ? GetObservationColumns().size() : 1 + m_fields.size()));
    for (const auto* field : m_fields)
    {
        if (field->needsUeReports && state.frame > 0 && !state.hasRadioReports)
        {
            Fail(Describe(),
                 " observes ",
                 field->name,
                 ", which needs a cell with UeReports = true");
        }
    }
    try
    {
        m_fields.empty() ? EncodeObservation(state, rows, m_observation.data())
                         : EncodeFields(state, rows, m_fields, m_observation.data());
        const auto [values, integral] = script.Run(m_observation);
        if (!integral)
        {
            return DecodeShares(state, rows, values);
        }
        if (values.size() != 1 || values[0] < 0 || values[0] > UINT32_MAX)
        {
            Fail("an answer of integers must be one action's number, from 0");
        }
        const std::pair key{SpareRbs(state, DOWNLINK), state.slices.size()};
        const ActionTable& table = m_tables.try_emplace(key, state, m_actionStep).first->second;
        return table.Decode(static_cast<uint32_t>(values[0]), state);
    }
    catch (const std::exception& error)
    {
        Fail("the policy ",
             m_file,
             ", given ",
             m_observation.size(),
             " values for ",
             rows,
             " slices in frame ",
             state.frame,
             ": ",
             error.what());
    }
}

void
TorchScriptAgent::Serialize(Archive& archive)
{
    archive(m_slicesSeen);
}

} // namespace ns3::slicing
