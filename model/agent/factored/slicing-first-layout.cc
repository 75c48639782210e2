// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-first-layout.h"

#include "ns3/slicing-learning.h"
#include "ns3/slicing-plain-network.h"

namespace ns3::slicing::factored
{

namespace
{

/// The network also described a queue, in the last of its inputs and outputs.
constexpr uint32_t FIRST_INPUTS = Forecast::FEATURES + 8;
constexpr uint32_t FIRST_OUTPUTS = Forecast::EXPERTS + 2;

struct FirstLink
{
    void Serialize(Archive& archive)
    {
        // The state of a run's queue, which nothing had been learnt into.
        double backlog = 0;
        std::vector<std::array<uint64_t, 2>> window;
        std::array<uint64_t, 2> sums{};
        std::vector<std::array<double, 3>> arrivals;
        std::array<Average, 5> channel;
        float caution = 0;
        std::array<Average, 2> processing;
        archive(forecast, backlog, window, sums, window, sums, arrivals, channel);
        archive(caution, processing);
    }

    Forecast forecast;
};

/// Copies parameters, or one of Adam's moments, but for those inputs and outputs.
void
CopyForecastPart(const std::vector<uint32_t>& hidden, const float* from, float* to)
{
    for (std::size_t layer = 0; layer <= hidden.size(); ++layer)
    {
        const bool last = layer == hidden.size();
        const uint32_t columns = layer == 0 ? FIRST_INPUTS : hidden[layer - 1];
        const uint32_t rows = last ? FIRST_OUTPUTS : hidden[layer];
        const uint32_t keptRows = last ? Forecast::EXPERTS : rows;
        for (std::size_t row = 0; row < keptRows; ++row)
        {
            to = std::copy_n(from + row * columns, layer == 0 ? Forecast::FEATURES : columns, to);
        }
        from += std::size_t{rows} * columns;
        to = std::copy_n(from, keptRows, to);
        from += rows;
    }
}

} // namespace

void
LoadFirstLayout(Archive& archive, const std::vector<uint32_t>& hidden, FramePlanner* planner)
{
    std::map<std::pair<uint32_t, SliceId>, PerDirection<FirstLink>> links;
    archive(links);
    if (!planner)
    {
        return;
    }
    for (const auto& [key, both] : links)
    {
        planner->GetForecasts()[key] = {both[DOWNLINK].forecast, both[UPLINK].forecast};
    }

    const auto network = learn::MakePlainNetwork({FIRST_INPUTS, hidden, FIRST_OUTPUTS}, 0);
    SerializeState(archive, *network);
    const auto from = network->GetState();
    const auto to = planner->GetNetwork().GetNetwork().GetState();
    for (std::size_t i = 0; i + 1 < from.size(); ++i)
    {
        CopyForecastPart(hidden,
                         static_cast<const float*>(from[i].data),
                         static_cast<float*>(to[i].data));
    }
    std::memcpy(to.back().data, from.back().data, from.back().bytes); // Adam's count of steps

    std::vector<std::array<float, FIRST_INPUTS + 4 + 2 * Forecast::EXPERTS>> unfinishedBatch;
    archive(unfinishedBatch);
}

} // namespace ns3::slicing::factored
