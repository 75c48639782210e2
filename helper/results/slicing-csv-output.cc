// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-output.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ns3::slicing
{

constexpr const char* ROW_START = "frame,time_s,cell,slice";

std::string
CsvText(const std::string& text)
{
    // An apostrophe gets one too, so that a reader can always take the first one away.
    const std::string field = text.find_first_of("'=+-@\t\r") == 0 ? "'" + text : text;
    return field.find_first_of(",;\" \t\r\n") == std::string::npos
               ? field
               : '"' + boost::replace_all_copy(field, "\"", "\"\"") + '"';
}

FrameFormatter::FrameFormatter()
    : m_numbers((1 + std::max(GetSliceFields().size(), GetUeFields().size())) * sizeof(Text))
{
    for (const auto& field : GetSliceFields())
    {
        if (field.standard)
        {
            AddField(field);
        }
    }
}

void
FrameFormatter::AddField(const SliceField& field)
{
    if (std::count(m_fields.begin(), m_fields.end(), &field) == 0)
    {
        m_fields.push_back(&field);
    }
}

bool
FrameFormatter::NeedsUeReports() const
{
    return std::any_of(m_fields.begin(), m_fields.end(), [](const SliceField* field) {
        return field->needsUeReports;
    });
}

std::string
FrameFormatter::GetHeader() const
{
    std::string header = ROW_START;
    for (const auto* field : m_fields)
    {
        header += ',' + field->name;
    }
    return header + '\n';
}

std::string
FrameFormatter::GetUeHeader()
{
    std::string header = ROW_START;
    for (const auto& field : GetUeFields())
    {
        header += ',' + field.name;
    }
    return header + '\n';
}

inline char*
FrameFormatter::Write(char* out, double number)
{
    // Half of the numbers are 0, so one that shared its place would be formatted in every row.
    if (number == 0)
    {
        return std::copy_n("0,", 2, out);
    }
    if (std::isnan(number))
    {
        return std::copy_n(",", 1, out);
    }
    uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    // Whole numbers differ only in their top bits, which a product alone does not spread.
    Text& recent = m_recent[((bits ^ bits >> 32) * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS)];
    if (recent.number != number)
    {
        recent.number = number;
        recent.size =
            fmt::format_to(recent.text.data(), FMT_COMPILE("{},"), number) - recent.text.data();
    }
    std::memcpy(out, recent.text.data(), recent.text.size());
    return out + recent.size;
}

char*
FrameFormatter::WriteStart(char* out, const CellState& cell)
{
    out = fmt::format_to(out, FMT_COMPILE("{},"), cell.frame);
    out = Write(out, static_cast<double>(cell.frameStart.GetNanoSeconds()) / 1e9);
    return Write(out, cell.cell);
}

void
FrameFormatter::AppendRows(std::string& rows,
                           const CellState& cell,
                           const std::vector<std::string>& names)
{
    std::array<char, 3 * sizeof(Text)> start;
    char* startEnd = WriteStart(start.data(), cell);
    m_numbers[0] = ',';
    for (const auto& slice : cell.slices)
    {
        char* end = m_numbers.data() + 1;
        for (const auto* field : m_fields)
        {
            end = Write(end, field->get(cell, slice));
        }
        end[-1] = '\n';
        rows.append(start.data(), startEnd - start.data())
            .append(names[slice.id])
            .append(m_numbers.data(), end - m_numbers.data());
    }
}

void
FrameFormatter::AppendUeRows(std::string& rows,
                             const CellState& cell,
                             const std::vector<std::string>& names)
{
    std::array<char, 3 * sizeof(Text)> start;
    char* startEnd = WriteStart(start.data(), cell);
    m_numbers[0] = ',';
    for (const auto& slice : cell.slices)
    {
        for (const auto& ue : slice.ues)
        {
            char* end = m_numbers.data() + 1;
            for (const auto& field : GetUeFields())
            {
                end = Write(end, field.get(cell, slice, ue));
            }
            end[-1] = '\n';
            rows.append(start.data(), startEnd - start.data())
                .append(names[slice.id])
                .append(m_numbers.data(), end - m_numbers.data());
        }
    }
}

std::string
FormatDelays(const Summary& summary)
{
    std::string rows = "slice,direction,delay_ms,packets\n";
    for (const auto& slice : summary.slices)
    {
        const std::string name = CsvText(slice.slice->name);
        for (auto direction : DIRECTIONS)
        {
            for (const auto& [delay, packets] : slice.packets[direction].delays.GetBins())
            {
                rows += fmt::format("{},{},{:.7g},{}\n",
                                    name,
                                    DIRECTION_NAMES[direction],
                                    1e3 * delay,
                                    packets);
            }
        }
    }
    return rows;
}

} // namespace ns3::slicing
