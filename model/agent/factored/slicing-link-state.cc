// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link-state.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

constexpr float CAUTION_SPAN = 1000;
constexpr float MOST_CAUTION = 5;
constexpr double PROCESSING_SPAN = 32;

} // namespace

Sample
Link::Describe(const CellState& state, const SliceState& slice, Direction direction) const
{
    Sample described;
    described.logWeights = forecast.GetLogWeights();
    described.caution = caution;
    forecast.Describe(described.inputs.data());
    if (state.capacity.hasPackets)
    {
        auto scaled = [](double x) { return std::log(static_cast<float>(x)) / 2; };
        const std::array own{scaled(1 + queue.backlog / (forecast.GetMean() + 0.5)),
                             scaled(BoundFrames(state, slice)),
                             scaled(0.1 + queue.GetPacketsPerWork() * forecast.GetMean() / 10),
                             scaled(1 + slice.report.ues),
                             scaled(queue.GetBytesPerWork() / 1000),
                             static_cast<float>(queue.GetEfficiency()),
                             scaled(100.1 - slice.slice->GetSla().delayPercentile),
                             static_cast<float>(direction)};
        static_assert(Forecast::FEATURES + own.size() == Sample::INPUTS);
        std::copy(own.begin(), own.end(), described.inputs.begin() + Forecast::FEATURES);
    }
    return described;
}

Served
Link::Observe(const CellState& state, const SliceState& slice, Direction direction, double idle)
{
    const Capacity& capacity = state.capacity;
    const LinkReport& report = slice.report.link[direction];
    const double held =
        std::max(slice.quota.amount[direction], capacity.lends ? report.usedRb + idle : 0);
    const double service = std::max(std::min(held, level), report.usedRb) * queue.GetEfficiency();
    const Served served{{static_cast<float>(queue.backlog + report.demandRb),
                         static_cast<float>(report.demandRb),
                         BoundFrames(state, slice),
                         static_cast<float>(capacity.rb[direction]),
                         capacity.hasPackets},
                        static_cast<float>(service)};
    if (dormant)
    {
        if (report.demandRb == 0)
        {
            return served;
        }
        forecast = Forecast(report.demandRb);
        forecast.Predict(Forecast::PerExpert::Ones(), outcomes);
    }
    sample.chances = forecast.Add(report.demandRb);
    if (!capacity.hasPackets)
    {
        return served;
    }

    sample.verdict = queue.Add(state, slice, direction, service).value_or(Verdict{});
    caution = std::clamp(caution + outlook.GetSurprise(sample.verdict) - caution / CAUTION_SPAN,
                         0.F,
                         MOST_CAUTION);
    double used = 0;
    for (auto either : DIRECTIONS)
    {
        used += slice.report.link[either].usedRb * capacity.slotShare[either];
    }
    if (used > 0 && slice.report.usedProcessing > 0)
    {
        work.Add(slice.report.usedProcessing, PROCESSING_SPAN);
        rbs.Add(used, PROCESSING_SPAN);
    }
    return served;
}

void
Link::Serialize(Archive& archive)
{
    archive(forecast, queue, caution, work, rbs);
}

} // namespace ns3::slicing::factored
