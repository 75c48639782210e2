// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-output.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/compile.h>

#include <cmath>

namespace ns3::slicing
{

namespace
{

/// The longest number, -1.2345678901234567e-308, and its comma.
constexpr std::size_t NUMBER_SIZE = 25;

/// Appends numbers, each followed by a comma, in the fewest digits that read back exactly.
template <typename... Numbers>
void
AppendNumbers(std::string& rows, Numbers... numbers)
{
    std::array<char, NUMBER_SIZE * sizeof...(numbers)> text;
    char* end = text.data();
    for (double number : {static_cast<double>(numbers)...})
    {
        // Most numbers are whole, and those are written several times as fast.
        const auto whole = static_cast<int64_t>(std::abs(number) < 1e15 ? number : 0);
        end = static_cast<double>(whole) == number ? fmt::format_to(end, FMT_COMPILE("{}"), whole)
                                                   : fmt::format_to(end, FMT_COMPILE("{}"), number);
        *end++ = ',';
    }
    rows.append(text.data(), end - text.data());
}

} // namespace

std::string
CsvText(const std::string& text)
{
    const std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
    return field.find_first_of(",;\" \t\r\n") == std::string::npos
               ? field
               : '"' + boost::replace_all_copy(field, "\"", "\"\"") + '"';
}

const char* const FRAMES_HEADER =
    "frame,time_s,cell,slice,demand_rb,allocated_rb,used_rb,processing,delay,fee,rb_penalty,"
    "delay_penalty,reward,uplink_demand_rb,uplink_allocated_rb,uplink_used_rb,buffer,backhaul,"
    "cost,sla_violated\n";

void
AppendFrameRow(std::string& rows,
               const CellState& cell,
               const SliceState& slice,
               const std::string& name)
{
    const auto& [downlink, uplink] = slice.report.link;
    const auto& quota = slice.quota.amount;
    auto share = [&](Resource resource) {
        return cell.capacity.Limits(resource) ? quota[resource] : 0;
    };
    AppendNumbers(rows,
                  cell.frame,
                  static_cast<double>(cell.frameStart.GetNanoSeconds()) / 1e9,
                  cell.cell);
    rows += name;
    rows += ',';
    AppendNumbers(rows,
                  downlink.demandRb,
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
                  slice.report.SlaViolated());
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
