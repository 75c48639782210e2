// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

using Row = std::vector<std::string>;

/// A percentile is shown if this many packets lie beyond it.
constexpr double TAIL_PACKETS = 10;
const std::string TOO_FEW = "too few";

std::string
Number(double value, int decimals, const char* unit = "")
{
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}{}", value, decimals, unit);
}

std::string
Percentile(const SliceSummary& slice, const PacketTotals& totals, double percent)
{
    const auto ended = static_cast<double>(totals.delivered + totals.Dropped());
    if (ended * (100 - percent) < 100 * TAIL_PACKETS)
    {
        return TOO_FEW;
    }
    const bool lost = PercentileRank(percent, ended) > static_cast<double>(totals.delivered);
    return lost ? "lost" : Number(slice.DelayMs(totals, percent), 1);
}

Row
SliceRow(const Summary& summary, const SliceSummary& slice)
{
    std::string name = slice.slice->name;
    std::replace_if(
        name.begin(),
        name.end(),
        [](unsigned char c) { return std::iscntrl(c); },
        '?');
    const auto& sums = slice.sums;
    auto rbs = [&](const PerDirection<double>& sum) { return Number(sums.Mean(sum[DOWNLINK]), 1); };
    Row row{name,
            rbs(sums.demandRb),
            rbs(sums.allocatedRb),
            Number(sums.Mean(sums.reward), 4),
            Number(100 * sums.Mean(static_cast<double>(sums.violations)), 1, "%")};
    if (summary.hasPackets)
    {
        const auto both = slice.BothDirections();
        row.insert(row.end(),
                   {Number(summary.Mbps(both.deliveredBytes), 3),
                    std::to_string(both.offered),
                    std::to_string(both.Dropped()),
                    std::to_string(both.underWay),
                    Percentile(slice, both, 50),
                    Percentile(slice, both, 99)});
    }
    return row;
}

std::string
Align(const std::vector<Row>& rows)
{
    std::vector<std::size_t> widths(rows.back().size());
    for (const auto& row : rows)
    {
        for (std::size_t i = 0; i < widths.size(); ++i)
        {
            widths[i] = std::max(widths[i], row[i].size());
        }
    }
    std::string text;
    for (const auto& row : rows)
    {
        text += fmt::format("{:<{}}", row[0], widths[0]);
        for (std::size_t i = 1; i < widths.size(); ++i)
        {
            text += fmt::format("  {:>{}}", row[i], widths[i]);
        }
        text += '\n';
    }
    return text;
}

} // namespace

std::string
FormatTable(const Summary& summary)
{
    std::vector<Row> rows{{"",
                           "RBs",
                           "RBs",
                           "reward",
                           "SLA",
                           "Mbit/s",
                           "packets",
                           "packets",
                           "still",
                           "median",
                           "99th pct"},
                          {"slice",
                           "needed",
                           "given",
                           "a frame",
                           "missed",
                           "carried",
                           "offered",
                           "dropped",
                           "queued",
                           "delay ms",
                           "delay ms"}};
    std::string remarks;
    bool tooFew = false;
    for (const auto& slice : summary.slices)
    {
        const Row& row = rows.emplace_back(SliceRow(summary, slice));
        tooFew = tooFew || row.back() == TOO_FEW;
        if (slice.refusals > 0)
        {
            remarks += fmt::format("Refusals of admission for {}: {}.\n", row[0], slice.refusals);
        }
    }
    if (summary.hasPackets)
    {
        remarks += "Packets are those of both directions. A delay is 'lost' where its rank falls "
                   "on a dropped packet.\n";
    }
    if (summary.hasPackets && tooFew)
    {
        remarks += fmt::format("'{}': a median takes {} packets, and a 99th percentile {}.\n",
                               TOO_FEW,
                               2 * TAIL_PACKETS,
                               100 * TAIL_PACKETS);
    }
    return fmt::format(
        "{}\nRBs are downlink resource blocks per slot, of {} in a cell. "
        "'SLA missed' is a share of the slice's frames.\n{}\n"
        "Reward a frame (higher is better): {} over the run, {} over its last fifth.\n",
        Align(rows),
        summary.resourceBlocks,
        remarks,
        Number(summary.meanReward, 4),
        Number(summary.meanRewardLastFifth, 4));
}

} // namespace ns3::slicing
