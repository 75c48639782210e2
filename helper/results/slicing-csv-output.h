// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CSV_OUTPUT_H
#define SLICING_CSV_OUTPUT_H

#include "slicing-summary.h"

#include "ns3/slicing-state.h"

#include <string>

namespace ns3::slicing
{

/// \return a CSV field that a spreadsheet shows as this text, and never runs as a formula
std::string CsvText(const std::string& text);

/// The first line of frames.csv.
extern const char* const FRAMES_HEADER;

/**
 * Appends a row of frames.csv.
 * \param name the slice's name, from CsvText
 */
void AppendFrameRow(std::string& rows,
                    const CellState& cell,
                    const SliceState& slice,
                    const std::string& name);

/// \return the content of delays.csv
std::string FormatDelays(const Summary& summary);

} // namespace ns3::slicing

#endif // SLICING_CSV_OUTPUT_H
