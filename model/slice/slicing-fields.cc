// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-fields.h"

#include "slicing-field-table.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace ns3::slicing
{

namespace
{

/// The columns that frames.csv always has, in their order.
constexpr const char* STANDARD_FIELDS =
    "demand_rb allocated_rb used_rb processing delay fee rb_penalty delay_penalty reward "
    "uplink_demand_rb uplink_allocated_rb uplink_used_rb buffer backhaul cost sla_violated "
    "offered_bytes delivered_bytes backlog_bytes dropped_packets late_packets "
    "uplink_offered_bytes uplink_delivered_bytes uplink_backlog_bytes uplink_dropped_packets "
    "uplink_late_packets sla_shortfall";

std::vector<std::string>
SplitFieldNames(const std::string& text)
{
    std::vector<std::string> names;
    boost::split(names, text, boost::is_any_of(", "));
    names.erase(std::remove(names.begin(), names.end(), ""), names.end());
    return names;
}

template <Direction D, auto MEMBER>
double
OfLink(const CellState& /* cell */, const SliceState& slice)
{
    return static_cast<double>(slice.report.link[D].*MEMBER);
}

template <Direction D, auto MEMBER>
double
MeanOfUes(const CellState& /* cell */, const SliceState& slice)
{
    double sum = 0;
    double count = 0;
    for (const auto& ue : slice.ues)
    {
        if (ue.present && !std::isnan(ue.link[D].*MEMBER))
        {
            sum += ue.link[D].*MEMBER;
            ++count;
        }
    }
    return count > 0 ? sum / count : UNMEASURED;
}

template <Direction D>
double
OldestOfUes(const CellState& cell, const SliceState& slice)
{
    double oldest = cell.hasRadioReports && slice.ues.empty() ? 0 : UNMEASURED;
    for (const auto& ue : slice.ues)
    {
        oldest = std::fmax(oldest, ue.link[D].headOfLineDelay);
    }
    return oldest;
}

/// \tparam FIGURE a member of QoeCounts, or a method
template <Direction D, auto FIGURE, int DIVISOR = 1>
double
OfQoe(const CellState& /* cell */, const SliceState& slice)
{
    const auto& qoe = slice.report.link[D].qoe;
    return qoe ? std::invoke(FIGURE, *qoe) / DIVISOR : UNMEASURED;
}

template <Direction D>
void
AddQoeFields(FieldTable<SliceField>& table)
{
    using Q = QoeCounts;
    table.Add<D>("media_frames",
                 "frames",
                 "frames of video or speech whose delay budget ran out",
                 "",
                 OfQoe<D, &Q::frames>);
    table.Add<D>("late_media_frames",
                 "frames",
                 "of those, the ones that had not arrived whole",
                 "",
                 OfQoe<D, &Q::lateFrames>);
    table.Add<D>("satisfied_user_ratio",
                 "",
                 "the share of XR and voice users who are satisfied so far",
                 "",
                 OfQoe<D, &Q::GetSatisfiedRatio>);
    table.Add<D>("completed_files", "files", "files that arrived whole", "", OfQoe<D, &Q::files>);
    table.Add<D>("pending_files", "files", "files under way", "", OfQoe<D, &Q::pendingFiles>);
    table.Add<D>("abandoned_files",
                 "files",
                 "files given up because their user left",
                 "",
                 OfQoe<D, &Q::abandonedFiles>);
    table.Add<D>("file_time_s",
                 "s",
                 "the completed files' mean completion time",
                 "",
                 OfQoe<D, &Q::GetMeanFileTime>);
    table.Add<D>("file_rate_mbps",
                 "Mbit/s",
                 "their mean user-perceived throughput",
                 "",
                 OfQoe<D, &Q::GetMeanFileRate, 1000000>);
    table.Add<D>("stalls",
                 "stalls",
                 "stalls of video players that began",
                 "",
                 OfQoe<D, &Q::stalls>);
    table.Add<D>("stall_s",
                 "s",
                 "the time stalled, summed over the players",
                 "",
                 OfQoe<D, &Q::stallSeconds>);
    table.Add<D>("video_rate_mbps",
                 "Mbit/s",
                 "the mean bit rate of the segments that arrived",
                 "",
                 OfQoe<D, &Q::GetMeanVideoRate, 1000000>);
}

template <Direction D>
void
AddLinkFields(FieldTable<SliceField>& table)
{
    table.Add<D>("demand_rb",
                 "RB",
                 "RBs per slot needed for the frame's arrivals, at each UE's MCS",
                 "",
                 OfLink<D, &LinkReport::demandRb>);
    table.Add<D>("allocated_rb",
                 "RB",
                 "RBs per slot reserved",
                 "",
                 [](const CellState&, const SliceState& s) -> double { return s.quota.amount[D]; });
    table.Add<D>("used_rb",
                 "RB",
                 "RBs per slot used, with those borrowed",
                 D == DOWNLINK ? "RRU.PrbUsedDl" : "RRU.PrbUsedUl",
                 OfLink<D, &LinkReport::usedRb>);
    table.Add<D>("offered_bytes",
                 "B",
                 "bytes that came to the cell",
                 D == DOWNLINK ? "DRB.PdcpSduVolumeDL" : "",
                 OfLink<D, &LinkReport::offeredBytes>);
    table.Add<D>("delivered_bytes",
                 "B",
                 "bytes delivered",
                 D == DOWNLINK ? "DRB.RlcSduTransmittedVolumeDL" : "DRB.RlcSduTransmittedVolumeUL",
                 OfLink<D, &LinkReport::deliveredBytes>);
    table.Add<D>("backlog_bytes",
                 "B",
                 "bytes that wait for their first transmission",
                 "",
                 [](const CellState&, const SliceState& s) -> double {
                     return s.report.link[D].unsentBytes.value_or(s.report.link[D].backlogBytes);
                 });
    table.Add<D>("dropped_packets",
                 "packets",
                 "packets dropped, but for those of a UE that has left",
                 "",
                 OfLink<D, &LinkReport::droppedPackets>);
    table.Add<D>("late_packets",
                 "packets",
                 "of the packets that fell due, those not delivered in time",
                 "",
                 OfLink<D, &LinkReport::latePackets>);
    table.Add<D>("offered_packets",
                 "packets",
                 "packets that came to the cell",
                 "",
                 OfLink<D, &LinkReport::offeredPackets>);
    table.Add<D>("delivered_packets",
                 "packets",
                 "packets delivered",
                 "",
                 OfLink<D, &LinkReport::deliveredPackets>);
    table.Add<D>("due_packets",
                 "packets",
                 "packets whose delay bound ran out",
                 "",
                 OfLink<D, &LinkReport::duePackets>);
    table.Add<D>("throughput_mbps",
                 "Mbit/s",
                 "the rate delivered",
                 D == DOWNLINK ? "DRB.UEThpDl" : "DRB.UEThpUl",
                 [](const CellState& c, const SliceState& s) -> double {
                     return MbpsOf(c, s.report.link[D].deliveredBytes);
                 });
    table.Add<D>("served_bytes",
                 "B",
                 "bytes transmitted for the first time",
                 "",
                 OfLink<D, &LinkReport::servedBytes>);
    table.Add<D>("reported_backlog_bytes",
                 "B",
                 "the backlog that the gNB knows of",
                 "",
                 OfLink<D, &LinkReport::backlogBytes>);
    table.Add<D>("backlog_rb",
                 "RB",
                 "RBs per slot that would clear that backlog in a frame",
                 "",
                 OfLink<D, &LinkReport::backlogRb>);
    table.Add<D>("estimated_rb",
                 "RB",
                 "the estimate of the next frame's demand",
                 "",
                 OfLink<D, &LinkReport::estimatedRb>);
    table.Add<D>("bytes_per_rb",
                 "B",
                 "what an RB carries, over the latest arrivals",
                 "",
                 OfLink<D, &LinkReport::bytesPerRb>);
    table.Add<D>("mcs",
                 "",
                 "the mean MCS of the grants",
                 D == DOWNLINK ? "CARR.PDSCHMCSDist" : "CARR.PUSCHMCSDist",
                 OfLink<D, &LinkReport::mcs>);
    table.Add<D>("grants",
                 "grants",
                 "grants, retransmissions included",
                 "",
                 OfLink<D, &LinkReport::grants>);
    table.Add<D>("retransmissions",
                 "grants",
                 "HARQ retransmissions",
                 "",
                 OfLink<D, &LinkReport::retransmissions>);
    table.Add<D>("mean_delay_s",
                 "s",
                 "the mean delay of packets delivered, dropped or waiting",
                 D == DOWNLINK ? "DRB.RlcSduDelayDl" : "DRB.RlcDelayUl",
                 OfLink<D, &LinkReport::delay>);
    table.Add<D>("satisfaction",
                 "",
                 "of the latest packets, the share in time",
                 "",
                 OfLink<D, &LinkReport::satisfaction>);
    table.Add<D>("capped_delay_s",
                 "s",
                 "their mean delay, each counting at most twice the bound",
                 "",
                 [](const CellState&, const SliceState& s) -> double {
                     return s.report.link[D].cappedDelay.value_or(s.report.link[D].delay);
                 });
    table.Add<D>("late_ratio",
                 "",
                 "the share of packets not in time, over the SLA's window",
                 "",
                 [](const CellState&, const SliceState& s) -> double {
                     return s.report.link[D].sla.lateRatio;
                 });
    table.Add<D>("loss_ratio",
                 "",
                 "the share of packets lost, over the SLA's window",
                 D == DOWNLINK ? "DRB.RlcPacketDropRateDl" : "DRB.PacketLossRateUl",
                 [](const CellState&, const SliceState& s) -> double {
                     return s.report.link[D].sla.lossRatio;
                 });
    table.Add<D>("rate_ratio",
                 "",
                 "the rate delivered over the rate owed, over the SLA's window",
                 "",
                 [](const CellState&, const SliceState& s) -> double {
                     return s.report.link[D].sla.rateRatio;
                 });
    table.Add<D>("head_of_line_delay_s",
                 "s",
                 "the age of the oldest packet in any UE's queue",
                 "",
                 OldestOfUes<D>,
                 true);
    table.Add<D>("cqi",
                 "",
                 "the mean wideband CQI of the UEs",
                 D == DOWNLINK ? "CARR.WBCQIDist" : "",
                 MeanOfUes<D, &UeLinkReport::cqi>,
                 true);
    table.Add<D>("sinr_db",
                 "dB",
                 "the mean SINR of the UEs, without fast fading",
                 "",
                 MeanOfUes<D, &UeLinkReport::sinrDb>,
                 true);
    table.Add<D>(
        "neighbour_load",
        "",
        "the mean share of their RBs that the other cells used",
        "",
        [](const CellState& c, const SliceState&) -> double { return c.neighbourLoad[D]; },
        true);
    AddQoeFields<D>(table);
}

void
AddWholeFields(FieldTable<SliceField>& table)
{
    table.Add(
        "processing",
        "",
        "the share of processing reserved",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.quota.amount[PROCESSING]; });
    table.Add("buffer",
              "",
              "the share of the buffer reserved; 0 if it has no limit",
              "",
              [](const CellState& c, const SliceState& s) -> double {
                  return c.capacity.Limits(BUFFER) ? s.quota.amount[BUFFER] : 0;
              });
    table.Add("backhaul",
              "",
              "the share of the backhaul reserved; 0 if it has no limit",
              "",
              [](const CellState& c, const SliceState& s) -> double {
                  return c.capacity.Limits(BACKHAUL) ? s.quota.amount[BACKHAUL] : 0;
              });
    table.Add(
        "used_processing",
        "",
        "the share of processing used",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.report.usedProcessing; });
    table.Add("used_buffer",
              "",
              "the peak share of the buffer used",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.report.usedBuffer; });
    table.Add(
        "used_backhaul",
        "",
        "the share of the backhaul used",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.report.usedBackhaul; });
    table.Add("delay",
              "s",
              "the mean delay of the worse direction; no unit on the frame model",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.report.Delay(); });
    table.Add("fee",
              "",
              "the reward's fee",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.reward.fee; });
    table.Add("rb_penalty",
              "",
              "the reward's RB penalty",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.reward.rbPenalty; });
    table.Add(
        "delay_penalty",
        "",
        "the reward's delay penalty",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.reward.delayPenalty; });
    table.Add("cost",
              "",
              "the price of the resources reserved",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.reward.cost; });
    table.Add("reward",
              "",
              "the fee less both penalties and the cost",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.reward.Total(); });
    table.Add(
        "sla_violated",
        "",
        "1 if a part of the SLA is missed in either direction",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.report.SlaViolated(); });
    table.Add(
        "sla_shortfall",
        "",
        "how far the SLA is missed in the worse direction; 0 if it is met",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.report.SlaShortfall(); });
    table.Add("delay_bound_s",
              "s",
              "the SLA's delay bound; no unit on the frame model",
              "",
              [](const CellState&, const SliceState& s) -> double { return s.report.delayBound; });
    table.Add("delay_percentile",
              "%",
              "the SLA's share of packets within the bound",
              "",
              [](const CellState&, const SliceState& s) -> double {
                  return s.slice->GetSla().delayPercentile;
              });
    table.Add("min_rate_mbps",
              "Mbit/s",
              "the SLA's rate",
              "",
              [](const CellState&, const SliceState& s) -> double {
                  return static_cast<double>(s.slice->GetMinRate().GetBitRate()) / 1e6;
              });
    table.Add(
        "max_loss",
        "",
        "the SLA's share of packets that may be lost",
        "",
        [](const CellState&, const SliceState& s) -> double { return s.slice->GetSla().maxLoss; });
    table.Add("ues",
              "UEs",
              "the UEs that are present",
              "RRC.ConnMean",
              [](const CellState&, const SliceState& s) -> double { return s.report.ues; });
    table.Add("frame_start_s",
              "s",
              "the simulated time at which the frame begins",
              "",
              [](const CellState& c, const SliceState&) -> double {
                  return static_cast<double>(c.frameStart.GetNanoSeconds()) / 1e9;
              });
}

} // namespace

const std::vector<SliceField>&
GetSliceFields()
{
    static const auto fields = [] {
        FieldTable<SliceField> table;
        AddWholeFields(table);
        AddLinkFields<DOWNLINK>(table);
        AddLinkFields<UPLINK>(table);
        auto& all = table.fields;
        auto next = all.begin();
        for (const auto& name : SplitFieldNames(STANDARD_FIELDS))
        {
            const auto found = all.begin() + (&FindField(all, name, "a slice") - all.data());
            found->standard = true;
            std::rotate(next++, found, found + 1);
        }
        return all;
    }();
    return fields;
}

const SliceField&
FindSliceField(const std::string& name)
{
    return FindField(GetSliceFields(), name, "a slice");
}

std::vector<const SliceField*>
FindSliceFields(const std::string& names)
{
    std::vector<const SliceField*> found;
    for (const auto& name : SplitFieldNames(names))
    {
        if (name != "all")
        {
            found.push_back(&FindSliceField(name));
            continue;
        }
        for (const auto& field : GetSliceFields())
        {
            found.push_back(&field);
        }
    }
    return found;
}

} // namespace ns3::slicing
