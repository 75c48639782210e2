// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-table.h"

#include "slicing-csv-output.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// \return the fields in the order of ues.csv: the most wanted, and then all others
std::vector<const UeField*>
ListUeColumns()
{
    std::vector<const UeField*> columns;
    for (const char* name : {"ue",
                             "x_m",
                             "y_m",
                             "coupling_loss_db",
                             "sinr_db",
                             "throughput_mbps",
                             "uplink_throughput_mbps"})
    {
        columns.push_back(&FindUeField(name));
    }
    for (const auto& field : GetUeFields())
    {
        if (field.name != "present" && std::count(columns.begin(), columns.end(), &field) == 0)
        {
            columns.push_back(&field);
        }
    }
    return columns;
}

} // namespace

void
UeTable::Mean::Add(double value, double weight)
{
    if (!std::isnan(value))
    {
        sum += value * weight;
        weights += weight;
    }
}

double
UeTable::Mean::Get() const
{
    return weights > 0 ? sum / weights : UNMEASURED;
}

void
UeTable::Row::Add(const UeReport& ue, bool radio)
{
    for (auto direction : DIRECTIONS)
    {
        const auto& link = ue.link[direction];
        auto& mean = means[direction];
        if (link.offeredPackets + link.deliveredPackets + link.droppedPackets + link.grants > 0)
        {
            auto& sum = total.link[direction];
            sum.offeredBytes += link.offeredBytes;
            sum.deliveredBytes += link.deliveredBytes;
            sum.offeredPackets += link.offeredPackets;
            sum.deliveredPackets += link.deliveredPackets;
            sum.droppedPackets += link.droppedPackets;
            sum.latePackets += link.latePackets;
            sum.grants += link.grants;
            sum.retransmissions += link.retransmissions;
            sum.usedRb += link.usedRb;
            mean.mcs.Add(link.mcs, static_cast<double>(link.grants));
            mean.delay.Add(link.delay, static_cast<double>(link.deliveredPackets));
        }
        if (radio && ue.present)
        {
            mean.backlogBytes.Add(link.backlogBytes, 1);
            mean.headOfLineDelay.Add(link.headOfLineDelay, 1);
            mean.cqi.Add(link.cqi, 1);
            mean.sinrDb.Add(link.sinrDb, 1);
        }
    }
}

UeReport
UeTable::Row::Summarize() const
{
    UeReport run = total;
    for (auto direction : DIRECTIONS)
    {
        auto& link = run.link[direction];
        const auto& mean = means[direction];
        link.usedRb /= frames;
        link.mcs = mean.mcs.Get();
        link.delay = mean.delay.Get();
        link.backlogBytes = mean.backlogBytes.Get();
        link.headOfLineDelay = mean.headOfLineDelay.Get();
        link.cqi = mean.cqi.Get();
        link.sinrDb = mean.sinrDb.Get();
    }
    return run;
}

const UeTable::Index&
UeTable::Find(const void* numbering, uint32_t cell, const SliceState& slice)
{
    Index& index = m_indexes[{cell, slice.id}];
    index.resize(slice.ues.size());
    for (std::size_t i = 0; i < index.size(); ++i)
    {
        if (const UeReport& ue = slice.ues[i]; !index[i] || index[i]->total.id != ue.id)
        {
            UeReport start = ue;
            start.link = {};
            index[i] =
                &m_rows
                     .try_emplace({numbering, ue.id, slice.slice->name}, Row{cell, slice.id, start})
                     .first->second;
        }
    }
    return index;
}

void
UeTable::Meet(const void* numbering, const CellState& state)
{
    for (const auto& slice : state.slices)
    {
        Find(numbering, state.cell, slice);
    }
}

void
UeTable::Add(const void* numbering, const CellState& state)
{
    for (const auto& slice : state.slices)
    {
        auto next = Find(numbering, state.cell, slice).begin();
        for (const auto& ue : slice.ues)
        {
            Row& row = **next++;
            row.Add(ue, state.hasRadioReports);
            row.frames += ue.presentShare;
        }
    }
}

std::string
UeTable::Format(Time frameDuration) const
{
    std::vector<const decltype(m_rows)::value_type*> rows;
    rows.reserve(m_rows.size());
    for (const auto& row : m_rows)
    {
        rows.push_back(&row);
    }
    auto order = [](const Row& row) { return std::tuple(row.cell, row.sliceId, row.total.id); };
    std::sort(rows.begin(), rows.end(), [&](const auto* a, const auto* b) {
        return order(a->second) < order(b->second);
    });

    const auto columns = ListUeColumns();
    std::string text = "cell,slice";
    for (const auto* field : columns)
    {
        text += ',' + field->name;
    }
    text += ",present_s\n";
    for (const auto* entry : rows)
    {
        const auto& [key, row] = *entry;
        CellState run;
        run.frameDuration = NanoSeconds(
            std::llround(static_cast<double>(frameDuration.GetNanoSeconds()) * row.frames));
        const UeReport ue = row.Summarize();
        text += fmt::format("{},{}", row.cell, CsvText(std::get<std::string>(key)));
        for (const auto* field : columns)
        {
            const double value = field->get(run, {}, ue);
            text += std::isfinite(value) ? fmt::format(",{}", value) : ",";
        }
        text += fmt::format(",{}\n", static_cast<double>(run.frameDuration.GetNanoSeconds()) / 1e9);
    }
    return text;
}

} // namespace ns3::slicing
