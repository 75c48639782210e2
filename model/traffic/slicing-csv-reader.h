// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CSV_READER_H
#define SLICING_CSV_READER_H

#include "slicing-csv-rows.h"

#include "ns3/slicing-error.h"

#include <optional>

namespace ns3::slicing
{

/**
 * Reads named columns of a CSV file as people save it. The header and the delimiter are found from
 * the names. Whatever cannot be read with certainty is an Error that gives the file and the line.
 */
class CsvReader
{
  public:
    static constexpr std::size_t MAX_TITLE_ROWS = 100;

    /// \param names the columns wanted; one empty name stands for a file of bare numbers
    CsvReader(const std::string& file, const std::vector<std::string>& names);

    /**
     * Moves to the next row of data. Read to the end before using any number, since only then is
     * it known what a point or a comma meant.
     * \return false after the last row
     */
    bool NextRow();

    /// \param column an index into the names
    std::string_view GetText(std::size_t column) const;
    /// \return the cell as a finite number
    double GetNumber(std::size_t column);
    /// \return the cell as a finite number that is not negative
    double GetAmount(std::size_t column);
    /// \return the file, the line and the cell, as the beginning of a message
    std::string Describe(std::size_t column) const;

  private:
    /// What a column has shown of a point, or of a comma.
    struct Mark
    {
        std::string first;   //!< describes the first cell that has it
        bool decimal{false}; //!< in some cell it cannot be a thousands separator
        std::size_t cells{0};
    };

    struct Column
    {
        std::string name;
        std::size_t field{0};
        std::size_t numbers{0}; //!< the cells that were read as numbers
        Mark point{};
        Mark comma{};
    };

    void FindHeader();
    void CheckMarks(const Column& column) const;

    std::string m_file;
    std::vector<Column> m_columns;
    char m_delimiter{'\t'};
    std::size_t m_width{1};
    std::optional<CsvRows> m_rows;
    std::size_t m_count{0}; //!< rows of data
    std::size_t m_lastLine{0};
    std::size_t m_gaps{0}; //!< runs of empty rows between rows of data
    bool m_followsGap{false};
    bool m_measuresTotals{false};
};

} // namespace ns3::slicing

#endif // SLICING_CSV_READER_H
