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

const std::string TOO_FEW = "too few";

std::string
Number(double value, int decimals, const char* unit = "")
{
    return std::isnan(value) ? "-" : fmt::format("{:.{}f}{}", value, decimals, unit);
}

std::string
Percentile(const PacketTotals& totals, double percent)
{
    const auto percentile = totals.GetPercentile(percent);
    if (!percentile.hasTail)
    {
        return TOO_FEW;
    }
    return std::isinf(percentile.delay) ? "lost" : Number(1e3 * percentile.delay, 1);
}

/// \return the directions in which a slice was offered packets, or else the downlink
std::vector<Direction>
DirectionsOf(const SliceSummary& slice)
{
    if (slice.packets[UPLINK].offered == 0)
    {
        return {DOWNLINK};
    }
    return slice.packets[DOWNLINK].offered > 0 ? std::vector{DOWNLINK, UPLINK}
                                               : std::vector{UPLINK};
}

/// \param first the reward and the SLA, which cover both directions, are in this row
Row
SliceRow(const Summary& summary, const SliceSummary& slice, Direction direction, bool first)
{
    std::string name = slice.slice->name;
    std::replace_if(
        name.begin(),
        name.end(),
        [](unsigned char c) { return std::iscntrl(c); },
        '?');
    const auto& sums = slice.sums;
    Row row{name,
            Number(sums.Mean(sums.demandRb[direction]), 1),
            Number(sums.Mean(sums.allocatedRb[direction]), 1),
            first ? Number(sums.Mean(sums.reward), 4) : "",
            first ? Number(100 * sums.Mean(static_cast<double>(sums.violations)), 1, "%") : ""};
    if (summary.hasPackets)
    {
        const auto& packets = slice.packets[direction];
        row.insert(row.end(),
                   {Number(summary.PresentMbps(slice, packets.deliveredBytes), 3),
                    std::to_string(packets.offered),
                    std::to_string(packets.Dropped()),
                    std::to_string(packets.underWay),
                    Percentile(packets, 50),
                    Percentile(packets, 99)});
    }
    row[0] += direction == UPLINK ? " (uplink)" : "";
    return row;
}

/// \return a line for each kind of application that has something to show
std::string
DescribeQoe(const std::string& name, const QoeCounts& qoe)
{
    std::string lines;
    if (qoe.frames > 0)
    {
        lines += fmt::format(
            "{}: {:.2f}% of video or speech frames on time; {} of {} users satisfied.\n",
            name,
            100 * qoe.GetOnTimeRatio(),
            std::llround(qoe.satisfiedUsers),
            std::llround(qoe.users));
    }
    if (qoe.files + qoe.pendingFiles + qoe.abandonedFiles > 0)
    {
        lines += fmt::format("{}: {} files in a mean of {} s, perceived at {} Mbit/s; {} "
                             "unfinished, {} abandoned.\n",
                             name,
                             std::llround(qoe.files),
                             Number(qoe.GetMeanFileTime(), 3),
                             Number(qoe.GetMeanFileRate() / 1e6, 1),
                             std::llround(qoe.pendingFiles),
                             std::llround(qoe.abandonedFiles));
    }
    if (qoe.playSeconds + qoe.stallSeconds > 0)
    {
        lines += fmt::format("{}: video at {} Mbit/s; {} stalls, for {:.2f}% of the time.\n",
                             name,
                             Number(qoe.GetMeanVideoRate() / 1e6, 1),
                             std::llround(qoe.stalls),
                             100 * qoe.GetStallRatio());
    }
    return lines;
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
        const std::size_t first = rows.size();
        for (auto direction : DirectionsOf(slice))
        {
            rows.push_back(SliceRow(summary, slice, direction, rows.size() == first));
            tooFew = tooFew || rows.back().back() == TOO_FEW;
            remarks += DescribeQoe(rows.back()[0], slice.qoe[direction].value_or(QoeCounts()));
        }
        if (slice.refusals > 0)
        {
            remarks +=
                fmt::format("Refusals of admission for {}: {}.\n", rows[first][0], slice.refusals);
        }
    }
    if (summary.hasPackets)
    {
        remarks +=
            "A row is the downlink unless it says otherwise; the reward and the SLA cover both "
            "directions.\nA delay is 'lost' where its rank falls on a lost packet.\n";
    }
    if (summary.hasPackets && tooFew)
    {
        remarks += fmt::format("'{}': a median takes {} packets, and a 99th percentile {}.\n",
                               TOO_FEW,
                               2 * DelayPercentile::TAIL_PACKETS,
                               100 * DelayPercentile::TAIL_PACKETS);
    }
    return fmt::format(
        "{}\nRBs are resource blocks per slot, of {} in a cell's downlink. "
        "Means and rates are over the frames in which a slice was present.\n{}\n"
        "Reward a frame (higher is better): {} over the run, {} over its last fifth.\n",
        Align(rows),
        summary.resourceBlocks,
        remarks,
        Number(summary.meanReward, 4),
        Number(summary.meanRewardLastFifth, 4));
}

} // namespace ns3::slicing
