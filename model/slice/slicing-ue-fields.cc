// SPDX-License-Identifier: GPL-2.0-only

// The table of a UE's fields.

#include "slicing-field-table.h"

namespace ns3::slicing
{

namespace
{

template <Direction D, auto MEMBER>
double
OfUeLink(const CellState& /* cell */, const SliceState& /* slice */, const UeReport& ue)
{
    return static_cast<double>(ue.link[D].*MEMBER);
}

template <Direction D>
void
AddLinkFields(FieldTable<UeField>& table)
{
    table.Add<D>("offered_bytes",
                 "B",
                 "bytes that came to the cell",
                 D == DOWNLINK ? "DRB.PdcpSduVolumeDL" : "",
                 OfUeLink<D, &UeLinkReport::offeredBytes>,
                 true);
    table.Add<D>("delivered_bytes",
                 "B",
                 "bytes delivered",
                 D == DOWNLINK ? "DRB.RlcSduTransmittedVolumeDL" : "DRB.RlcSduTransmittedVolumeUL",
                 OfUeLink<D, &UeLinkReport::deliveredBytes>,
                 true);
    table.Add<D>("backlog_bytes",
                 "B",
                 "bytes in its queue",
                 "",
                 OfUeLink<D, &UeLinkReport::backlogBytes>,
                 true);
    table.Add<D>(
        "throughput_mbps",
        "Mbit/s",
        "the rate delivered",
        D == DOWNLINK ? "DRB.UEThpDl" : "DRB.UEThpUl",
        [](const CellState& c, const SliceState&, const UeReport& ue) -> double {
            return MbpsOf(c, ue.link[D].deliveredBytes);
        },
        true);
    table.Add<D>("offered_packets",
                 "packets",
                 "packets that came to the cell",
                 "",
                 OfUeLink<D, &UeLinkReport::offeredPackets>,
                 true);
    table.Add<D>("delivered_packets",
                 "packets",
                 "packets delivered",
                 "",
                 OfUeLink<D, &UeLinkReport::deliveredPackets>,
                 true);
    table.Add<D>("dropped_packets",
                 "packets",
                 "packets dropped while it was present",
                 "",
                 OfUeLink<D, &UeLinkReport::droppedPackets>,
                 true);
    table.Add<D>("late_packets",
                 "packets",
                 "packets dropped, or delivered after the bound",
                 "",
                 OfUeLink<D, &UeLinkReport::latePackets>,
                 true);
    table.Add<D>("mean_delay_s",
                 "s",
                 "the mean delay of the packets delivered",
                 D == DOWNLINK ? "DRB.RlcSduDelayDl" : "DRB.RlcDelayUl",
                 OfUeLink<D, &UeLinkReport::delay>,
                 true);
    table.Add<D>("head_of_line_delay_s",
                 "s",
                 "the age of the oldest packet in its queue",
                 "",
                 OfUeLink<D, &UeLinkReport::headOfLineDelay>,
                 true);
    table.Add<D>("used_rb",
                 "RB",
                 "RBs per slot used",
                 D == DOWNLINK ? "RRU.PrbUsedDl" : "RRU.PrbUsedUl",
                 OfUeLink<D, &UeLinkReport::usedRb>,
                 true);
    table.Add<D>("grants",
                 "grants",
                 "grants, retransmissions included",
                 "",
                 OfUeLink<D, &UeLinkReport::grants>,
                 true);
    table.Add<D>("retransmissions",
                 "grants",
                 "HARQ retransmissions",
                 "",
                 OfUeLink<D, &UeLinkReport::retransmissions>,
                 true);
    table.Add<D>("mcs",
                 "",
                 "the mean MCS of its grants",
                 D == DOWNLINK ? "CARR.PDSCHMCSDist" : "CARR.PUSCHMCSDist",
                 OfUeLink<D, &UeLinkReport::mcs>,
                 true);
    table.Add<D>("cqi",
                 "",
                 "its wideband CQI",
                 D == DOWNLINK ? "CARR.WBCQIDist" : "",
                 OfUeLink<D, &UeLinkReport::cqi>,
                 true);
    table.Add<D>("sinr_db",
                 "dB",
                 "its SINR, without fast fading",
                 "",
                 OfUeLink<D, &UeLinkReport::sinrDb>,
                 true);
}

void
AddWholeFields(FieldTable<UeField>& table)
{
    table.Add(
        "ue",
        "",
        "its id, as in the cell's trace sources",
        "",
        [](const CellState&, const SliceState&, const UeReport& ue) -> double { return ue.id; },
        true);
    table.Add(
        "present",
        "",
        "1 if it is switched on and in this cell",
        "",
        [](const CellState&, const SliceState&, const UeReport& ue) -> double {
            return ue.present;
        },
        true);
    table.Add(
        "x_m",
        "m",
        "its position along x",
        "",
        [](const CellState&, const SliceState&, const UeReport& ue) -> double { return ue.x; },
        true);
    table.Add(
        "y_m",
        "m",
        "its position along y",
        "",
        [](const CellState&, const SliceState&, const UeReport& ue) -> double { return ue.y; },
        true);
    table.Add(
        "coupling_loss_db",
        "dB",
        "the loss to its cell, antenna gain included",
        "",
        [](const CellState&, const SliceState&, const UeReport& ue) -> double {
            return ue.couplingLossDb;
        },
        true);
}

} // namespace

const std::vector<UeField>&
GetUeFields()
{
    static const auto fields = [] {
        FieldTable<UeField> table;
        AddWholeFields(table);
        AddLinkFields<DOWNLINK>(table);
        AddLinkFields<UPLINK>(table);
        return table.fields;
    }();
    return fields;
}

const UeField&
FindUeField(const std::string& name)
{
    return FindField(GetUeFields(), name, "a UE");
}

} // namespace ns3::slicing
