// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FIELD_TABLE_H
#define SLICING_FIELD_TABLE_H

#include "slicing-fields.h"

#include "ns3/slicing-error.h"
#include "ns3/slicing-suggest.h"

namespace ns3::slicing
{

// What the tables of the slices' and the UEs' fields are built with.

template <typename Field>
struct FieldTable
{
    template <Direction D = DOWNLINK>
    void Add(const std::string& name,
             const char* unit,
             const char* description,
             const char* kpm,
             decltype(Field::get) get,
             bool needsUeReports = false)
    {
        fields.push_back(
            {(D == UPLINK ? "uplink_" : "") + name, unit, description, kpm, get, needsUeReports});
    }

    std::vector<Field> fields;
};

template <typename Field>
const Field&
FindField(const std::vector<Field>& fields, const std::string& name, const char* owner)
{
    std::vector<std::string> known;
    for (const auto& field : fields)
    {
        if (field.name == name)
        {
            return field;
        }
        known.push_back(field.name);
    }
    Fail(owner, " has no field '", name, "'", Suggest(name, known));
}

inline double
MbpsOf(const CellState& cell, uint64_t bytes)
{
    return 8e3 * static_cast<double>(bytes) /
           static_cast<double>(cell.frameDuration.GetNanoSeconds());
}

} // namespace ns3::slicing

#endif // SLICING_FIELD_TABLE_H
