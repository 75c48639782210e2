// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-value-table.h"

#include "ns3/slicing-error.h"
#include "ns3/slicing-suggest.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::slicing
{

namespace
{

const std::string UE_PREFIX = "ue_";
const std::set<std::string> UNITS_THAT_ADD{"B", "packets", "grants", "Mbit/s", "RB"};

template <int VALUE>
double
Always(const CellState& /* cell */, const SliceState& /* slice */)
{
    return VALUE;
}

double
CellOfUe(const CellState& cell, const SliceState& /* slice */, const UeReport& /* ue */)
{
    return cell.cell;
}

} // namespace

ValueTable::ValueTable(const std::vector<std::string>& names, const ScenarioShape& shape)
    : m_rows(shape.rows),
      m_ues(shape.ueSlices.size())
{
    const auto known = ListNames(false);
    for (const auto& name : names)
    {
        if (std::find(known.begin(), known.end(), name) == known.end())
        {
            Fail("info has no field '", name, "'", Suggest(name, known));
        }
        if (name.rfind(UE_PREFIX, 0) == 0)
        {
            const auto* field =
                name == "ue_cell" ? nullptr : &FindUeField(name.substr(UE_PREFIX.size()));
            m_ueNames.push_back(name);
            m_ueColumns.push_back(
                {field ? field->get : &CellOfUe, field && UNITS_THAT_ADD.count(field->unit) > 0});
            m_needsUeReports = true;
            continue;
        }
        if (name == "asking")
        {
            m_askingColumn = m_sliceNames.size();
        }
        const auto* field = name == "active" || name == "asking" ? nullptr : &FindSliceField(name);
        m_sliceNames.push_back(name);
        m_sliceColumns.push_back(field ? field->get : name == "active" ? &Always<1> : &Always<0>);
        m_needsUeReports |= field && field->needsUeReports;
    }
}

std::vector<std::string>
ValueTable::ListNames(bool standardOnly)
{
    std::vector<std::string> names{"active"};
    for (const auto& field : GetSliceFields())
    {
        if (field.standard || !standardOnly)
        {
            names.push_back(field.name);
        }
    }
    if (!standardOnly)
    {
        names.insert(names.end(), {"asking", "ue_cell"});
        for (const auto& field : GetUeFields())
        {
            if (field.name != "ue")
            {
                names.push_back(UE_PREFIX + field.name);
            }
        }
    }
    return names;
}

void
ValueTable::Fill(const std::vector<const CellState*>& cells, const ValueArrays& arrays) const
{
    const std::size_t stride = cells.size() * m_rows;
    std::fill_n(arrays.slices, m_sliceColumns.size() * stride, 0);
    for (const CellState* cell : cells)
    {
        for (const auto& slice : cell->slices)
        {
            std::size_t place = cell->cell * m_rows + slice.id;
            for (const auto get : m_sliceColumns)
            {
                arrays.slices[place] = get(*cell, slice);
                place += stride;
            }
        }
    }
    if (!m_ueColumns.empty())
    {
        FillUes(cells, arrays.ues);
    }
}

void
ValueTable::FillUes(const std::vector<const CellState*>& cells, double* values) const
{
    std::fill_n(values, m_ueColumns.size() * m_ues, 0);
    // After a handover two cells report on a UE. The one that serves it now has the last word.
    for (bool present : {false, true})
    {
        for (const CellState* cell : cells)
        {
            for (const auto& slice : cell->slices)
            {
                for (const auto& ue : slice.ues)
                {
                    if (ue.id < 1 || ue.id > m_ues)
                    {
                        Fail("this model does not number its UEs from 1, so info cannot list them");
                    }
                    for (std::size_t i = 0; ue.present == present && i < m_ueColumns.size(); ++i)
                    {
                        const double value = m_ueColumns[i].get(*cell, slice, ue);
                        double& entry = values[i * m_ues + ue.id - 1];
                        entry = !m_ueColumns[i].adds ? value
                                : std::isnan(value)  ? entry
                                                     : entry + value;
                    }
                }
            }
        }
    }
}

void
ValueTable::FillAsking(const std::vector<const CellState*>& cells, const ValueArrays& arrays) const
{
    for (std::size_t cell = 0; m_askingColumn && cell < cells.size(); ++cell)
    {
        for (const auto& slice : cells[cell]->asking)
        {
            arrays.slices[(*m_askingColumn * cells.size() + cell) * m_rows + slice.id] = 1;
        }
    }
}

} // namespace ns3::slicing
