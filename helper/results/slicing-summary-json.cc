// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-summary.h"

#include "ns3/rng-seed-manager.h"
#include "ns3/slicing-built-in.h"
#include "ns3/slicing-defaults.h"
#include "ns3/string.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace ns3::slicing
{

namespace
{

using Json = nlohmann::ordered_json;

constexpr int SUMMARY_VERSION = 1;

Json
PacketsJson(const Summary& summary,
            const SliceSummary& slice,
            const PacketTotals& totals,
            uint64_t late)
{
    Json drops = Json::object();
    for (std::size_t reason = 0; reason < DROP_REASON_NAMES.size(); ++reason)
    {
        drops[DROP_REASON_NAMES[reason]] = totals.droppedBy[reason];
    }
    auto deliveredMs = [&totals](double percent) {
        return totals.delivered > 0 ? 1e3 * totals.delays.GetPercentile(percent) : NAN;
    };
    return {{"offered_packets", totals.offered},
            {"delivered_packets", totals.delivered},
            {"dropped_packets", totals.Dropped()},
            {"lost_packets", totals.Lost()},
            {"late_packets", late},
            {"queued_packets", totals.underWay},
            {"drops", drops},
            {"offered_mbps", summary.Mbps(totals.offeredBytes)},
            {"throughput_mbps", summary.Mbps(totals.deliveredBytes)},
            {"present_offered_mbps", summary.PresentMbps(slice, totals.offeredBytes)},
            {"present_throughput_mbps", summary.PresentMbps(slice, totals.deliveredBytes)},
            {"delay_p50_ms", slice.DelayMs(totals, 50)},
            {"delay_p99_ms", slice.DelayMs(totals, 99)},
            {"delay_p50_lost", std::isinf(totals.GetPercentile(50).delay)},
            {"delay_p99_lost", std::isinf(totals.GetPercentile(99).delay)},
            {"delivered_delay_p50_ms", deliveredMs(50)},
            {"delivered_delay_p99_ms", deliveredMs(99)}};
}

Json
QoeJson(const QoeCounts& qoe)
{
    auto whole = [](double count) { return std::llround(count); };
    return {{"media_frames", whole(qoe.frames)},
            {"on_time_ratio", qoe.GetOnTimeRatio()},
            {"users", whole(qoe.users)},
            {"satisfied_user_ratio", qoe.GetSatisfiedRatio()},
            {"completed_files", whole(qoe.files)},
            {"pending_files", whole(qoe.pendingFiles)},
            {"abandoned_files", whole(qoe.abandonedFiles)},
            {"file_time_s", qoe.GetMeanFileTime()},
            {"file_rate_mbps", qoe.GetMeanFileRate() / 1e6},
            {"stalls", whole(qoe.stalls)},
            {"stall_s", qoe.stallSeconds},
            {"stall_ratio", qoe.GetStallRatio()},
            {"video_rate_mbps", qoe.GetMeanVideoRate() / 1e6}};
}

Json
RbsJson(const FrameSums& sums, Direction direction)
{
    return {{"mean_demand_rb", sums.Mean(sums.demandRb[direction])},
            {"mean_allocated_rb", sums.Mean(sums.allocatedRb[direction])},
            {"mean_used_rb", sums.Mean(sums.usedRb[direction])}};
}

Json
SliceJson(const Summary& summary, const SliceSummary& s)
{
    const Sla sla = s.slice->GetSla();
    StringValue service;
    s.slice->GetAttribute("Service", service);
    Json json{{"name", s.slice->name},
              {"service", service.Get()},
              {"sst", s.slice->GetSst()},
              {"sd", s.slice->sd},
              {"min_rb", s.slice->minRb},
              {"delay_bound_ms", static_cast<double>(sla.delayBound.GetNanoSeconds()) / 1e6},
              {"delay_percentile", sla.delayPercentile},
              {"min_rate_mbps", static_cast<double>(sla.minRate.GetBitRate()) / 1e6},
              {"max_loss", sla.maxLoss},
              {"active_frames", s.sums.frames},
              {"present_s", summary.PresentSeconds(s)},
              {"refusals", s.refusals},
              {"mean_reward", s.sums.Mean(s.sums.reward)},
              {"sla_violation_rate", s.sums.Mean(static_cast<double>(s.sums.violations))},
              {"mean_sla_shortfall", s.sums.Mean(s.sums.slaShortfall)}};
    json.update(RbsJson(s.sums, DOWNLINK));
    if (summary.hasPackets)
    {
        const auto& late = s.sums.latePackets;
        json.update(PacketsJson(summary, s, s.BothDirections(), late[DOWNLINK] + late[UPLINK]));
        for (auto direction : DIRECTIONS)
        {
            Json& link = json[DIRECTION_NAMES[direction]] = RbsJson(s.sums, direction);
            link.update(PacketsJson(summary, s, s.packets[direction], late[direction]));
            if (s.qoe[direction])
            {
                link["qoe"] = QoeJson(*s.qoe[direction]);
            }
        }
    }
    return json;
}

} // namespace

std::string
FormatJson(const Summary& summary, const RunDescription& run)
{
    Json slices = Json::array();
    for (const auto& slice : summary.slices)
    {
        slices.push_back(SliceJson(summary, slice));
    }
    Json files = Json::array();
    for (const auto& file : run.dataFiles)
    {
        files.push_back({{"path", file.path},
                         {"bytes", file.bytes},
                         {"crc32", fmt::format("{:08x}", file.crc32)}});
    }
    const Json json{{"format_version", SUMMARY_VERSION},
                    {"scenario", run.scenario},
                    {"model", run.model},
                    {"agent", run.agent},
                    {"rng_seed", RngSeedManager::GetSeed()},
                    {"rng_run", RngSeedManager::GetRun()},
                    {"frames", summary.frames},
                    {"first_frame", summary.firstFrame},
                    {"frame_s", static_cast<double>(summary.frameDuration.GetNanoSeconds()) / 1e9},
                    {"cells", summary.cells},
                    {"resource_blocks", summary.resourceBlocks},
                    {"simulated_s", summary.SimulatedSeconds()},
                    {"wall_s", run.wallSeconds},
                    {"interrupted", run.interrupted},
                    {"mean_reward", summary.meanReward},
                    {"mean_reward_last_fifth", summary.meanRewardLastFifth},
                    {"slices", slices},
                    {"notes", run.notes},
                    {"flags", run.flags},
                    {"overrides", run.overrides},
                    {"defaults", GetChangedDefaults()},
                    {"agent_attributes", run.agentAttributes},
                    {"data_files", files},
                    {"versions", GetVersions()},
                    {"scenario_text", run.scenarioText}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace ns3::slicing
