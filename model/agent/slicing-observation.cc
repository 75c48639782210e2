// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-observation.h"

#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// Maps [0, infinity) onto [0, 1), and `half` to one half.
double
Squash(double value, double half)
{
    return value > 0 ? value / (value + half) : 0;
}

/// Calls `column(prefix, name, value)` for each column of a slice, so that names and values agree.
template <typename Column>
void
VisitColumns(const Capacity& capacity, const SliceState& s, Column column)
{
    const SliceReport& report = s.report;
    column("", "active", 1);
    column("", "embb", s.slice->service == EMBB);
    column("", "urllc", s.slice->service == URLLC);
    column("", "mmtc", s.slice->service == MMTC);
    column("", "min_rb", s.slice->minRb / std::max<double>(capacity.rb[DOWNLINK], 1));
    column("", "delay_bound", Squash(report.delayBound, 0.05));
    column("", "sla_violated", report.SlaViolated());
    column("", "processing", s.quota.amount[PROCESSING]);
    column("", "used_processing", report.usedProcessing);
    column("", "used_buffer", report.usedBuffer);
    column("", "used_backhaul", report.usedBackhaul);
    for (auto direction : DIRECTIONS)
    {
        const LinkReport& link = report.link[direction];
        const char* prefix = direction == DOWNLINK ? "dl_" : "ul_";
        const double band = std::max<double>(capacity.rb[direction], 1);
        column(prefix, "demand", Squash(link.demandRb, band / 4));
        column(prefix, "estimate", Squash(link.estimatedRb, band / 4));
        column(prefix, "backlog", Squash(link.backlogRb, band));
        column(prefix, "allocated", s.quota.amount[direction] / band);
        column(prefix, "used", link.usedRb / band);
        column(prefix, "satisfaction", link.satisfaction);
        column(prefix, "delay", Squash(link.delay, report.delayBound));
        column(prefix, "channel", Squash(link.bytesPerRb, 50));
    }
}

void
CheckRow(const SliceState& s, uint32_t maxSlices)
{
    if (s.id >= maxSlices)
    {
        Fail("slice '",
             s.slice->name,
             "' has id ",
             s.id,
             ", so MaxSlices must be at least ",
             s.id + 1,
             ", not ",
             maxSlices);
    }
}

} // namespace

const std::vector<std::string>&
GetObservationColumns()
{
    static const auto columns = [] {
        std::vector<std::string> names;
        SliceState blank;
        blank.slice = CreateObject<Slice>();
        VisitColumns({}, blank, [&](const std::string& prefix, const char* name, double) {
            names.push_back(prefix + name);
        });
        return names;
    }();
    return columns;
}

void
EncodeObservation(const CellState& state, uint32_t maxSlices, float* observation)
{
    const std::size_t width = GetObservationColumns().size();
    std::fill_n(observation, maxSlices * width, 0);
    for (const auto& s : state.slices)
    {
        CheckRow(s, maxSlices);
        float* next = observation + s.id * width;
        VisitColumns(state.capacity, s, [&](const char*, const char*, double value) {
            *next++ = static_cast<float>(std::clamp(value, 0.0, 1.0));
        });
    }
}

void
EncodeFields(const CellState& state,
             uint32_t maxSlices,
             const std::vector<const SliceField*>& fields,
             float* observation)
{
    const std::size_t width = 1 + fields.size();
    std::fill_n(observation, maxSlices * width, 0);
    for (const auto& s : state.slices)
    {
        CheckRow(s, maxSlices);
        float* next = observation + s.id * width;
        *next++ = 1;
        for (const auto* field : fields)
        {
            const double value = field->get(state, s);
            *next++ = std::isnan(value) ? 0 : static_cast<float>(value);
        }
    }
}

Allocation
DecodeShares(const CellState& state, uint32_t maxSlices, const std::vector<double>& shares)
{
    const std::size_t resources = shares.size() / std::max(maxSlices, 1U);
    if (resources == 0 || resources > RESOURCES.size() || resources * maxSlices != shares.size())
    {
        Fail("an action has ",
             shares.size(),
             " shares, but needs ",
             maxSlices,
             " (MaxSlices) for each of 1 to ",
             RESOURCES.size(),
             " resources");
    }
    Allocation allocation;
    for (const auto& s : state.slices)
    {
        CheckRow(s, maxSlices);
        for (std::size_t r = 0; r < resources; ++r)
        {
            const double share = shares[r * maxSlices + s.id];
            // The controller refuses what is not finite.
            allocation[s.id][r] = std::isfinite(share) ? std::clamp(share, 0.0, 1.0) *
                                                             state.capacity.Total(RESOURCES[r])
                                                       : share;
        }
    }
    return allocation;
}

} // namespace ns3::slicing
