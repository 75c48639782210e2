// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-reader.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ns3::slicing
{

namespace
{

bool
IsTotal(std::string_view label)
{
    constexpr std::array<std::string_view, 6> labels{"sum",
                                                     "total",
                                                     "totals",
                                                     "grand total",
                                                     "mean",
                                                     "average"};
    return std::any_of(labels.begin(), labels.end(), [label](std::string_view known) {
        return label.size() == known.size() && boost::iequals(label, known);
    });
}

bool
IsDigit(char c)
{
    return c >= '0' && c <= '9';
}

/// \return whether the mark could separate thousands, as in 12,345
bool
CouldGroup(std::string_view number, std::size_t mark)
{
    std::size_t lead = number.front() == '-' ? 1 : 0;
    return mark + 4 == number.size() && mark > lead && mark - lead <= 3 && number[lead] != '0' &&
           std::all_of(number.begin() + mark + 1, number.end(), IsDigit);
}

} // namespace

CsvFileReader::CsvFileReader(const std::string& file,
                             const std::vector<std::string>& names,
                             CsvOptions options)
    : m_file(file),
      m_options(options),
      m_layout(file, names, options),
      m_rows(file, m_layout.delimiter),
      m_narrowest(m_layout.width),
      m_firstLine(m_layout.textRows > 0 && m_layout.width > 1 ? 0 : m_layout.headerLine)
{
    for (const auto& name : names)
    {
        m_columns.push_back({name});
    }
    while (m_rows.GetLine() < m_layout.headerLine && m_rows.Next())
    {
    }
}

bool
CsvFileReader::NextRow()
{
    if (!m_rows.Next() || !CheckFields())
    {
        CheckEnd();
        return false;
    }
    // Where the first row has that label too, it is what the rows measure.
    const bool total = IsTotal(m_rows[0]);
    m_measuresTotals = m_count > 0 ? m_measuresTotals : total;
    if (total && !m_measuresTotals)
    {
        Fail(m_file, ":", m_rows.GetLine(), ": the row is a total or a mean, not data; delete it");
    }
    m_followsGap = m_count > 0 && m_rows.GetEmptyRows().size() >
                                      (m_options.allowsMissing ? GetEmptyRows().size() : 0);
    m_gaps += m_followsGap;
    m_lastLine = m_rows.GetLine();
    m_firstLine = m_firstLine > 0 ? m_firstLine : m_lastLine;
    ++m_count;
    return true;
}

bool
CsvFileReader::CheckFields()
{
    auto refuse = [this](const auto&... cause) {
        Fail(m_file, ":", m_rows.GetLine(), ": ", cause...);
    };
    if (m_rows.IsMalformed())
    {
        refuse("a quote is misplaced or never closed");
    }
    const std::size_t size = m_rows.GetSize();
    if (size < m_narrowest && m_count > 0 && m_rows.IsLast())
    {
        if (!m_options.allowsMissing)
        {
            refuse("the last row is cut short, with ",
                   size,
                   " of ",
                   m_narrowest,
                   " fields; delete it, or in a Trace set Missing = \"Skip\"");
        }
        return false;
    }
    m_narrowest = std::min(m_narrowest, size);
    // Between spaces an empty cell leaves no mark, and those after it move left.
    bool wrong = size < m_layout.width && m_layout.delimiter == ' ';
    for (std::size_t i = m_layout.width; i < size; ++i)
    {
        wrong = wrong || !m_rows[i].empty();
    }
    if (wrong)
    {
        refuse("the row has ",
               size,
               " fields instead of ",
               m_layout.width,
               m_columns[0].name.empty() ? "; name the Column, or set ColumnNumber"
               : size > m_layout.width   ? "; a value that holds the delimiter needs quotes"
                                         : "; write NA for a missing value");
    }
    return true;
}

void
CsvFileReader::CheckEnd() const
{
    if (m_count == 0)
    {
        Fail(m_file, ": has no rows of data");
    }
    if (m_gaps == 1 && m_followsGap && m_count > 2)
    {
        Fail(m_file,
             ":",
             m_lastLine,
             ": the last row stands apart, as a total would; delete it, or the empty row above it");
    }
    for (const auto& column : m_columns)
    {
        CheckMarks(column);
    }
}

std::vector<std::size_t>
CsvFileReader::GetEmptyRows() const
{
    std::vector<std::size_t> lines;
    for (const auto& row : m_rows.GetEmptyRows())
    {
        if (m_layout.width == 1
                ? row.hasFields || row.line > m_firstLine
                : row.hasFields && (row.line > m_firstLine || m_layout.textRows == 0))
        {
            lines.push_back(row.line);
        }
    }
    return lines;
}

void
CsvFileReader::CheckMarks(const Column& column) const
{
    if (column.point.cells > 0 && column.comma.cells > 0)
    {
        Fail(column.comma.first,
             " has a comma, but ",
             column.point.first,
             " has a point; save the numbers with one decimal mark and no thousands separator");
    }
    if (column.name.empty() && column.comma.cells > 0 && column.comma.cells == column.numbers)
    {
        Fail(column.comma.first,
             " is ambiguous: every row has a comma, which may be a decimal mark or separate two "
             "columns; set ColumnNumber, or add a header row and name the Column");
    }
    // Semicolons come from the languages in which the comma is the decimal mark.
    const Mark& unexpected = m_layout.delimiter == ';' ? column.point : column.comma;
    if (unexpected.cells > 0 && !unexpected.decimal)
    {
        Fail(unexpected.first,
             " is ambiguous: its mark may be a decimal one or separate thousands; save the file "
             "with commas between fields, decimal points and no thousands separator");
    }
}

std::string_view
CsvFileReader::GetText(std::size_t column) const
{
    return m_rows[m_layout.fields[column]];
}

std::string
CsvFileReader::Describe(std::size_t column) const
{
    const auto& name = m_columns[column].name;
    return m_file + ":" + std::to_string(m_rows.GetLine()) + ": '" +
           std::string(GetText(column).substr(0, 60)) + "'" +
           (name.empty() ? "" : " in column '" + name + "'");
}

double
CsvFileReader::GetNumber(std::size_t column)
{
    auto text = GetText(column);
    if (text.empty())
    {
        Fail(Describe(column), " is an empty cell; fill it in, or delete the row");
    }
    if (text.size() > 1 && text[0] == '+' && IsDigit(text[1]))
    {
        text.remove_prefix(1);
    }
    ++m_columns[column].numbers;
    std::string withPoint;
    auto at = std::find_if(text.begin(), text.end(), [](char c) { return c == '.' || c == ','; });
    if (at != text.end())
    {
        const std::size_t place = at - text.begin();
        Mark& mark = *at == '.' ? m_columns[column].point : m_columns[column].comma;
        if (mark.cells++ == 0)
        {
            mark.first = Describe(column);
        }
        mark.decimal = mark.decimal || !CouldGroup(text, place);
        if (*at == ',')
        {
            withPoint = text;
            withPoint[place] = '.';
            text = withPoint;
        }
    }
    double value = 0;
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
    {
        Fail(Describe(column),
             " is not a finite number written without units or thousands separators",
             m_columns[column].name.empty() ? "; if the file has a header or several columns, name "
                                              "the Column or set ColumnNumber"
                                            : "");
    }
    return value;
}

double
CsvFileReader::GetAmount(std::size_t column)
{
    double value = GetNumber(column);
    if (value < 0)
    {
        Fail(Describe(column), " is negative");
    }
    return value;
}

} // namespace ns3::slicing
