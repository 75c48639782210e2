// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CSV_OUTPUT_H
#define SLICING_CSV_OUTPUT_H

#include "slicing-summary.h"

#include "ns3/slicing-fields.h"

#include <string>

namespace ns3::slicing
{

/// \return a CSV field that a spreadsheet shows as this text, and never runs as a formula
std::string CsvText(const std::string& text);

/// Makes frames.csv and ue_frames.csv, with each number in the fewest digits that read back
/// exactly.
class FrameFormatter
{
  public:
    /// Begins with the standard fields.
    FrameFormatter();

    /// Adds a column to frames.csv, unless it has it.
    void AddField(const SliceField& field);
    bool NeedsUeReports() const;

    std::string GetHeader() const;
    static std::string GetUeHeader();

    /// \param names those of the cell's slices by id, from CsvText
    void AppendRows(std::string& rows,
                    const CellState& cell,
                    const std::vector<std::string>& names);

    /// The same for each UE in each slice.
    void AppendUeRows(std::string& rows,
                      const CellState& cell,
                      const std::vector<std::string>& names);

  private:
    static constexpr int HASH_BITS = 10;

    /// A number and its text, which ends with a comma.
    struct Text
    {
        double number{0};
        std::array<char, 31> text{};
        uint8_t size{0};
    };

    /// Writes a number and a comma, where there is room for a Text. \return their end
    char* Write(char* out, double number);

    /// Writes a row's frame, time and cell. \return their end
    char* WriteStart(char* out, const CellState& cell);

    std::vector<const SliceField*> m_fields;
    std::vector<char> m_numbers; //!< room for those of a row
    /// By a hash of the number. Most recur, and copying is several times as fast as formatting.
    std::vector<Text> m_recent = std::vector<Text>(1 << HASH_BITS);
};

/// \return the content of delays.csv
std::string FormatDelays(const Summary& summary);

} // namespace ns3::slicing

#endif // SLICING_CSV_OUTPUT_H
