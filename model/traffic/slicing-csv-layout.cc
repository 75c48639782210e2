// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-layout.h"

#include "slicing-csv-rows.h"

#include "ns3/slicing-error.h"
#include "ns3/slicing-suggest.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <functional>
#include <optional>

namespace ns3::slicing
{

namespace
{

using Cells = std::vector<std::string>;

bool
IsWord(const std::string& cell)
{
    return std::isalpha(static_cast<unsigned char>(cell[0])) != 0 && !IsMissingValue(cell);
}

auto
IsNamed(const std::string& name)
{
    return [folded = FoldName(name)](const std::string& cell) { return FoldName(cell) == folded; };
}

/// A row near the top of a file, read with one of the delimiters.
struct TopRow
{
    std::size_t CountWords() const
    {
        return std::count_if(cells.begin(), cells.end(), IsWord);
    }

    std::size_t CountNames(const Cells& names) const
    {
        return std::count_if(names.begin(), names.end(), [this](const std::string& name) {
            return std::any_of(cells.begin(), cells.end(), IsNamed(name));
        });
    }

    bool HasNumber() const
    {
        return std::any_of(cells.begin(), cells.end(), IsNumberText);
    }

    /// \return whether one of its words stands above a number, as none does in a row of data
    bool HeadsNumbers() const
    {
        for (std::size_t i = 0; i < std::min(cells.size(), below.size()); ++i)
        {
            if (IsWord(cells[i]) && IsNumberText(below[i]))
            {
                return true;
            }
        }
        return false;
    }

    char delimiter{};
    std::size_t line{0};
    Cells cells;
    Cells below; //!< those of the next row
};

std::vector<TopRow>
ReadTop(const std::string& file, char delimiter)
{
    std::vector<TopRow> top;
    CsvRows rows(file, delimiter);
    while (rows.Next())
    {
        Cells cells;
        for (std::size_t i = 0; i < rows.GetSize() && !rows.IsMalformed(); ++i)
        {
            cells.emplace_back(rows[i]);
        }
        if (!top.empty())
        {
            top.back().below = cells;
        }
        if (top.size() > CsvLayout::MAX_TITLE_ROWS)
        {
            break;
        }
        top.push_back({delimiter, rows.GetLine(), std::move(cells), {}});
    }
    return top;
}

/// \return the row with the most of the names, or else with the most words
TopRow
FindHeader(const std::string& file, const Cells& names, const std::string& delimiters)
{
    TopRow header;
    std::pair<std::size_t, std::size_t> best;
    for (char delimiter : delimiters)
    {
        for (auto& row : ReadTop(file, delimiter))
        {
            const std::pair rank(row.CountNames(names), row.CountWords());
            // Titles and names have spaces too.
            const bool eligible = delimiter != ' ' || delimiters.size() == 1 ||
                                  (rank.first > best.first && row.cells.size() == row.below.size());
            if (eligible && rank > best)
            {
                best = rank;
                header = std::move(row);
            }
        }
    }
    return header;
}

std::size_t
FindName(const std::string& file, const TopRow& header, const std::string& name)
{
    const char* advice = "; to pick a column by its place, set ColumnNumber in place of Column";
    if (header.cells.empty() || (IsNumberText(name) && !header.HeadsNumbers()))
    {
        Fail(file, ": has no header row to name the column '", name, "'", advice);
    }
    Cells cells = header.cells;
    const auto found = std::find_if(cells.begin(), cells.end(), IsNamed(name));
    if (found == cells.end())
    {
        cells.erase(std::remove(cells.begin(), cells.end(), ""), cells.end());
        Fail(file,
             ":",
             header.line,
             ": there is no column '",
             name,
             "'",
             Suggest(name, cells),
             IsNumberText(name) || header.HasNumber() ? advice : "");
    }
    if (std::any_of(found + 1, cells.end(), IsNamed(name)))
    {
        Fail(file, ":", header.line, ": two columns are named '", name, "'; rename one");
    }
    return found - cells.begin();
}

/// \return the delimiter that first yields a row of several cells with a number among them
char
FindDelimiter(const std::string& file, const std::string& delimiters)
{
    std::optional<TopRow> first;
    for (char delimiter : delimiters)
    {
        for (auto& row : ReadTop(file, delimiter))
        {
            if (row.cells.size() > 1 && row.HasNumber() &&
                (!first || (row.line < first->line && delimiter != ' ')))
            {
                first = std::move(row);
            }
        }
    }
    return first ? first->delimiter : delimiters.front();
}

/// \return the place, from 1, that a name stands for, or 0
std::size_t
PlaceOf(const std::string& name)
{
    std::size_t place = 0;
    const char* end = name.data() + name.size();
    return std::from_chars(name.data(), end, place).ptr == end ? place : 0;
}

} // namespace

bool
IsMissingValue(std::string_view cell)
{
    constexpr std::array<std::string_view, 9>
        marks{"", "-", "?", "NA", "N/A", "#N/A", "NaN", "null", "None"};
    return std::any_of(marks.begin(), marks.end(), [cell](std::string_view mark) {
        return cell.size() == mark.size() && boost::iequals(cell, mark);
    });
}

bool
IsNumberText(std::string_view cell)
{
    std::string text(cell.substr(boost::starts_with(cell, "+") ? 1 : 0));
    std::replace(text.begin(), text.end(), ',', '.');
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

CsvLayout::CsvLayout(const std::string& file, const Cells& names, CsvOptions options)
{
    if (names == Cells{""})
    {
        fields = {0};
        return;
    }
    // Ties go to the first. So a file of one column takes the tab, and keeps a decimal comma.
    const std::string delimiters =
        options.delimiter != 0 ? std::string(1, options.delimiter) : "\t;,| ";
    auto placeOf = [&](const std::string& name) { return options.numbered ? PlaceOf(name) : 0; };
    Cells byName;
    std::copy_if(names.begin(), names.end(), std::back_inserter(byName), std::not_fn(placeOf));

    TopRow header;
    if (byName.empty())
    {
        delimiter = FindDelimiter(file, delimiters);
        const std::size_t needed = placeOf(names.front());
        for (const auto& row : ReadTop(file, delimiter))
        {
            width = row.cells.size();
            if (row.HasNumber() || (row.CountWords() == 0 && width >= needed))
            {
                break;
            }
            headerLine = row.line;
            ++textRows;
        }
    }
    else
    {
        header = FindHeader(file, byName, delimiters);
        delimiter = header.delimiter;
        width = header.cells.size();
        headerLine = header.line;
    }
    for (const auto& name : names)
    {
        fields.push_back(placeOf(name) > 0 ? placeOf(name) - 1 : FindName(file, header, name));
    }
    if (const auto last = *std::max_element(fields.begin(), fields.end()); last >= width)
    {
        Fail(file,
             ": there is no column ",
             last + 1,
             " in rows of ",
             width,
             "; check ColumnNumber, which counts from 1, and Delimiter");
    }
}

} // namespace ns3::slicing
