// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-reader.h"

#include "ns3/slicing-suggest.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// A row near the top of a file, read with one of the delimiters.
struct Candidate
{
    char delimiter{};
    std::size_t line{0};
    std::vector<std::string> fields;
    std::size_t matches{0}; //!< how many of the wanted names it has
    std::size_t words{0};   //!< how many of its fields begin with a letter

    auto Rank() const
    {
        return std::make_pair(matches, words);
    }
};

auto
IsNamed(const std::string& name)
{
    return
        [folded = FoldName(name)](const std::string& field) { return FoldName(field) == folded; };
}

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

CsvReader::CsvReader(const std::string& file, const std::vector<std::string>& names)
    : m_file(file)
{
    for (const auto& name : names)
    {
        m_columns.push_back({name});
    }
    if (names == std::vector<std::string>{""})
    {
        m_rows.emplace(m_file, m_delimiter);
    }
    else
    {
        FindHeader();
    }
}

void
CsvReader::FindHeader()
{
    // A file of one column ties, and takes the tab, which leaves a decimal comma in its field.
    Candidate header;
    for (char delimiter : {'\t', ';', ',', '|'})
    {
        CsvRows rows(m_file, delimiter);
        for (std::size_t n = 0; n <= MAX_TITLE_ROWS && rows.Next(); ++n)
        {
            Candidate row{delimiter, rows.GetLine(), {}};
            for (std::size_t i = 0; i < rows.GetSize() && !rows.IsMalformed(); ++i)
            {
                const auto& field = row.fields.emplace_back(rows[i]);
                row.words += std::isalpha(static_cast<unsigned char>(field[0])) ? 1 : 0;
            }
            row.matches =
                std::count_if(m_columns.begin(), m_columns.end(), [&row](const Column& c) {
                    return std::any_of(row.fields.begin(), row.fields.end(), IsNamed(c.name));
                });
            if (row.Rank() > header.Rank())
            {
                header = std::move(row);
            }
        }
    }
    auto& fields = header.fields;
    if (fields.empty())
    {
        Fail(m_file, ": has no header row to name the column '", m_columns[0].name, "'");
    }
    for (auto& column : m_columns)
    {
        auto found = std::find_if(fields.begin(), fields.end(), IsNamed(column.name));
        if (found == fields.end())
        {
            fields.erase(std::remove(fields.begin(), fields.end(), ""), fields.end());
            Fail(m_file,
                 ":",
                 header.line,
                 ": there is no column '",
                 column.name,
                 "'",
                 Suggest(column.name, fields));
        }
        if (std::any_of(found + 1, fields.end(), IsNamed(column.name)))
        {
            Fail(m_file,
                 ":",
                 header.line,
                 ": two columns are named '",
                 column.name,
                 "'; rename one");
        }
        column.field = found - fields.begin();
    }
    m_delimiter = header.delimiter;
    m_width = fields.size();
    m_rows.emplace(m_file, m_delimiter);
    while (m_rows->Next() && m_rows->GetLine() < header.line)
    {
    }
}

bool
CsvReader::NextRow()
{
    if (!m_rows->Next())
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
                 ": the last row stands apart, as a total would; delete it, or the empty row above "
                 "it");
        }
        for (const auto& column : m_columns)
        {
            CheckMarks(column);
        }
        return false;
    }
    if (m_rows->IsMalformed())
    {
        Fail(m_file, ":", m_rows->GetLine(), ": a quote is misplaced or never closed");
    }
    for (std::size_t i = m_width; i < m_rows->GetSize(); ++i)
    {
        if (!(*m_rows)[i].empty())
        {
            Fail(m_file,
                 ":",
                 m_rows->GetLine(),
                 ": the row has ",
                 m_rows->GetSize(),
                 " fields instead of ",
                 m_width,
                 "; a value that holds the delimiter needs quotes");
        }
    }
    // Where the first row has that label too, it is what the rows measure.
    const bool total = IsTotal((*m_rows)[0]);
    m_measuresTotals = m_count > 0 ? m_measuresTotals : total;
    if (total && !m_measuresTotals)
    {
        Fail(m_file, ":", m_rows->GetLine(), ": the row is a total or a mean, not data; delete it");
    }
    m_followsGap = m_count > 0 && m_rows->GetLine() > m_lastLine + 1;
    m_gaps += m_followsGap;
    m_lastLine = m_rows->GetLine();
    ++m_count;
    return true;
}

void
CsvReader::CheckMarks(const Column& column) const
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
             "columns; add a header row, and name the Column");
    }
    // Semicolons come from the languages in which the comma is the decimal mark.
    const Mark& unexpected = m_delimiter == ';' ? column.point : column.comma;
    if (unexpected.cells > 0 && !unexpected.decimal)
    {
        Fail(unexpected.first,
             " is ambiguous: its mark may be a decimal one or separate thousands; save the file "
             "with commas between fields, decimal points and no thousands separator");
    }
}

std::string_view
CsvReader::GetText(std::size_t column) const
{
    return (*m_rows)[m_columns[column].field];
}

std::string
CsvReader::Describe(std::size_t column) const
{
    const auto& name = m_columns[column].name;
    return m_file + ":" + std::to_string(m_rows->GetLine()) + ": '" +
           std::string(GetText(column).substr(0, 60)) + "'" +
           (name.empty() ? "" : " in column '" + name + "'");
}

double
CsvReader::GetNumber(std::size_t column)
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
             m_columns[column].name.empty() ? "; if the file has a header, name the Column" : "");
    }
    return value;
}

double
CsvReader::GetAmount(std::size_t column)
{
    double value = GetNumber(column);
    if (value < 0)
    {
        Fail(Describe(column), " is negative");
    }
    return value;
}

} // namespace ns3::slicing
