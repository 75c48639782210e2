// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CSV_ROWS_H
#define SLICING_CSV_ROWS_H

#include <cstddef>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace ns3::slicing
{

/// Splits a file into rows of fields with libcsv, a line at a time, and knows their line numbers.
class CsvRows
{
  public:
    struct EmptyRow
    {
        std::size_t line;
        bool hasFields; //!< it has delimiters or quotes, and is no blank line
    };

    /**
     * Throws an Error, here or in Next, for a file that cannot be read or is not text.
     * \param delimiter if a space, any run of spaces
     */
    CsvRows(const std::string& file, char delimiter);
    ~CsvRows();

    /// Moves to the next row that is not empty. \return false at the end of the file
    bool Next();

    /// \return the rows that Next passed over on its way to this one
    const std::vector<EmptyRow>& GetEmptyRows() const
    {
        return m_emptyRows;
    }

    /// \return whether the file ends with this row
    bool IsLast();

    /// \return whether the row has a misplaced or unclosed quote, so that its fields mean nothing
    bool IsMalformed() const
    {
        return m_malformed;
    }

    /// \return the line on which the row begins, from 1
    std::size_t GetLine() const
    {
        return m_line;
    }

    std::size_t GetSize() const
    {
        return m_ends.size();
    }

    /// \return a field without the quotes and spaces around it; empty beyond the end of the row
    std::string_view operator[](std::size_t index) const;

  private:
    bool ReadRow();
    /// \return the next line with its end; empty at the end of the file
    std::string_view TakeLine();

    std::string m_file;
    char m_delimiter;
    std::ifstream m_stream;
    std::unique_ptr<csv_parser> m_parser;
    std::string m_text;      //!< up to a line feed: many lines, if they end in carriage returns
    std::string_view m_rest; //!< of that text
    std::size_t m_linesTaken{0};
    std::size_t m_line{0};
    std::string m_fields; //!< those of the row, end to end
    std::vector<std::size_t> m_ends;
    std::vector<EmptyRow> m_emptyRows;
    bool m_complete{false};
    bool m_malformed{false};
};

} // namespace ns3::slicing

#endif // SLICING_CSV_ROWS_H
