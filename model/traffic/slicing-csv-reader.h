// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CSV_READER_H
#define SLICING_CSV_READER_H

#include "slicing-csv-layout.h"
#include "slicing-csv-rows.h"

#include "ns3/slicing-error.h"

namespace ns3::slicing
{

/**
 * Reads named columns of a CSV file as people save it. The header and the delimiter are found from
 * the names. Whatever cannot be read with certainty is an Error that gives the file and the line.
 */
class CsvFileReader
{
  public:
    /// \param names the columns wanted; one empty name stands for a file of bare numbers
    CsvFileReader(const std::string& file,
                  const std::vector<std::string>& names,
                  CsvOptions options = {});

    const CsvLayout& GetLayout() const
    {
        return m_layout;
    }

    /**
     * Moves to the next row of data. Read to the end before using any number, since only then is
     * it known what a point or a comma meant.
     * \return false after the last row
     */
    bool NextRow();

    /**
     * \return the lines between this row and the one before that are rows without values. A blank
     *         line is one only in a file of one column.
     */
    std::vector<std::size_t> GetEmptyRows() const;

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
        std::size_t numbers{0}; //!< the cells that were read as numbers
        Mark point{};
        Mark comma{};
    };

    /// \return false for a row to be left out
    bool CheckFields();
    void CheckEnd() const;
    void CheckMarks(const Column& column) const;

    std::string m_file;
    std::vector<Column> m_columns;
    CsvOptions m_options;
    CsvLayout m_layout;
    CsvRows m_rows;
    std::size_t m_narrowest; //!< the fewest fields of a row so far
    std::size_t m_firstLine; //!< of the header, or else of the first row of data
    std::size_t m_count{0};  //!< rows of data
    std::size_t m_lastLine{0};
    std::size_t m_gaps{0}; //!< runs of empty rows between rows of data
    bool m_followsGap{false};
    bool m_measuresTotals{false};
};

} // namespace ns3::slicing

#endif // SLICING_CSV_READER_H
