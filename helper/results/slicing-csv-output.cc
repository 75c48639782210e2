// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-output.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/compile.h>

#include <algorithm>
#include <cstring>

namespace ns3::slicing
{

std::string
CsvText(const std::string& text)
{
    // An apostrophe gets one too, so that a reader can always take the first one away.
    const std::string field = text.find_first_of("'=+-@\t\r") == 0 ? "'" + text : text;
    return field.find_first_of(",;\" \t\r\n") == std::string::npos
               ? field
               : '"' + boost::replace_all_copy(field, "\"", "\"\"") + '"';
}

const char* const FRAMES_HEADER =
    "frame,time_s,cell,slice,demand_rb,allocated_rb,used_rb,processing,delay,fee,rb_penalty,"
    "delay_penalty,reward,uplink_demand_rb,uplink_allocated_rb,uplink_used_rb,buffer,backhaul,"
    "cost,sla_violated\n";

FrameValues
GetFrameValues(const CellState& cell, const SliceState& slice)
{
    const auto& [downlink, uplink] = slice.report.link;
    const auto& quota = slice.quota.amount;
    auto share = [&](Resource resource) {
        return cell.capacity.Limits(resource) ? quota[resource] : 0;
    };
    return {downlink.demandRb,
            quota[DOWNLINK_RB],
            downlink.usedRb,
            quota[PROCESSING],
            slice.report.Delay(),
            slice.reward.fee,
            slice.reward.rbPenalty,
            slice.reward.delayPenalty,
            slice.reward.Total(),
            uplink.demandRb,
            quota[UPLINK_RB],
            uplink.usedRb,
            share(BUFFER),
            share(BACKHAUL),
            slice.reward.cost,
            static_cast<double>(slice.report.SlaViolated())};
}

inline char*
FrameFormatter::Write(char* out, double number)
{
    // Half of the numbers are 0, so one that shared its place would be formatted in every row.
    if (number == 0)
    {
        return std::copy_n("0,", 2, out);
    }
    uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    // Whole numbers differ only in their top bits, which a product alone does not spread.
    Field& field = m_recent[((bits ^ bits >> 32) * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS)];
    if (field.number != number)
    {
        field.number = number;
        field.size =
            fmt::format_to(field.text.data(), FMT_COMPILE("{},"), number) - field.text.data();
    }
    std::memcpy(out, field.text.data(), field.text.size());
    return out + field.size;
}

void
FrameFormatter::AppendRows(std::string& rows,
                           const CellState& cell,
                           const std::vector<std::string>& names)
{
    std::array<char, 3 * sizeof(Field::text)> start;
    char* startEnd = fmt::format_to(start.data(), FMT_COMPILE("{},"), cell.frame);
    startEnd = Write(startEnd, static_cast<double>(cell.frameStart.GetNanoSeconds()) / 1e9);
    startEnd = Write(startEnd, cell.cell);
    for (const auto& slice : cell.slices)
    {
        std::array<char, std::tuple_size_v<FrameValues> * sizeof(Field::text)> numbers;
        numbers[0] = ',';
        char* end = numbers.data() + 1;
        for (double value : GetFrameValues(cell, slice))
        {
            end = Write(end, value);
        }
        end[-1] = '\n';
        rows.append(start.data(), startEnd - start.data());
        rows.append(names[slice.id]);
        rows.append(numbers.data(), end - numbers.data());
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
