// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-output.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/compile.h>

#include <cstring>
#include <tuple>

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

const FrameFormatter::Field&
FrameFormatter::Format(double number)
{
    uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    Field& field = m_recent[(bits * 0x9e3779b97f4a7c15) >> (64 - HASH_BITS)];
    if (field.number != number)
    {
        field.number = number;
        field.size =
            fmt::format_to(field.text.data(), FMT_COMPILE("{},"), number) - field.text.data();
    }
    return field;
}

template <typename... Numbers>
void
FrameFormatter::AppendNumbers(std::string& rows, Numbers... numbers)
{
    std::array<char, sizeof(Field::text) * sizeof...(numbers)> text;
    char* end = text.data();
    for (double number : {static_cast<double>(numbers)...})
    {
        const Field& field = Format(number);
        std::memcpy(end, field.text.data(), field.text.size());
        end += field.size;
    }
    rows.append(text.data(), end - text.data());
}

void
FrameFormatter::AppendRow(std::string& rows,
                          const CellState& cell,
                          const SliceState& slice,
                          const std::string& name)
{
    AppendNumbers(rows,
                  cell.frame,
                  static_cast<double>(cell.frameStart.GetNanoSeconds()) / 1e9,
                  cell.cell);
    rows += name;
    rows += ',';
    std::apply([&](auto... values) { AppendNumbers(rows, values...); },
               GetFrameValues(cell, slice));
    rows.back() = '\n';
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
