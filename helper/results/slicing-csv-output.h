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

/// The numbers that follow the slice's name in a row of frames.csv.
using FrameValues = std::array<double, 16>;

FrameValues GetFrameValues(const CellState& cell, const SliceState& slice);

/// Makes rows of frames.csv, with each number in the fewest digits that read back exactly.
class FrameFormatter
{
  public:
    /// \param names those of the cell's slices by id, from CsvText
    void AppendRows(std::string& rows,
                    const CellState& cell,
                    const std::vector<std::string>& names);

  private:
    static constexpr int HASH_BITS = 10;

    /// A number and its text, which ends with a comma.
    struct Field
    {
        double number{0};
        std::array<char, 31> text{};
        uint8_t size{0};
    };

    /// Writes a number and a comma, where there is room for a Field's text. \return their end
    char* Write(char* out, double number);

    /// By a hash of the number. Most recur, and copying is several times as fast as formatting.
    std::vector<Field> m_recent = std::vector<Field>(1 << HASH_BITS);
};

/// \return the content of delays.csv
std::string FormatDelays(const Summary& summary);

} // namespace ns3::slicing

#endif // SLICING_CSV_OUTPUT_H
