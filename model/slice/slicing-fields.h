// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FIELDS_H
#define SLICING_FIELDS_H

#include "slicing-state.h"

#include <string>
#include <vector>

namespace ns3::slicing
{

/// A raw value of a frame, as result files, observations and Python name it.
template <typename... Of>
struct ReportField
{
    std::string name;        //!< the downlink's, or with `uplink_` in front
    std::string unit;        //!< empty for a ratio, an index or a reward
    std::string description; //!< one line
    std::string kpm;         //!< its name in O-RAN's E2SM-KPM and TS 28.552, if it has one
    /// \return the value, which is not a number if it was not measured
    double (*get)(const CellState& cell, const Of&...);
    bool needsUeReports{false}; //!< it is measured only if the cell's UeReports is on
    bool standard{false};       //!< frames.csv always has it
};

using SliceField = ReportField<SliceState>;
using UeField = ReportField<SliceState, UeReport>;

/// \return all fields of a slice; first the standard ones, in the order of frames.csv
const std::vector<SliceField>& GetSliceFields();

/// \return all fields of a UE in a slice
const std::vector<UeField>& GetUeFields();

/// Throws an Error with a suggestion if there is no such field.
const SliceField& FindSliceField(const std::string& name);

/// Throws an Error with a suggestion if there is no such field.
const UeField& FindUeField(const std::string& name);

/// \param names separated by commas or spaces; `all` stands for every field
std::vector<const SliceField*> FindSliceFields(const std::string& names);

} // namespace ns3::slicing

#endif // SLICING_FIELDS_H
