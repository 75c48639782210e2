// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FRAME_PLANNER_H
#define SLICING_FRAME_PLANNER_H

#include "slicing-forecast-network.h"
#include "slicing-iterative-knapsack.h"
#include "slicing-planner.h"

#include <map>

namespace ns3::slicing::factored
{

/**
 * Allocates a cell without queues. No frame then bears on the next, so the value of an amount is
 * the mean reward that it brings under the forecast of the demand.
 */
class FramePlanner : public Planner
{
  public:
    using Forecasts = std::map<std::pair<uint32_t, SliceId>, PerDirection<Forecast>>;

    FramePlanner(const std::vector<uint32_t>& hidden, uint64_t seed);

    Allocation Plan(const CellState& state, const GetModel& getModel, const Trace& trace) override;
    void Observe(const CellState& state, const Learning* learning) override;

    ForecastNetwork& GetNetwork()
    {
        return m_network;
    }

    /// \return those of each link, by cell and slice
    Forecasts& GetForecasts()
    {
        return m_forecasts;
    }

    void Serialize(Archive& archive);

  private:
    /// A link in the frame under way.
    struct Link
    {
        SliceId slice;
        Direction direction;
        RewardModel model;
        Forecast* forecast;
        std::optional<ForecastNetwork::Sample> sample; //!< none if it has never had any demand
        std::vector<Outcome> outcomes;
    };

    void Predict(std::vector<Link>& links);
    void Value(const CellState& state, const std::vector<Link>& links);

    ForecastNetwork m_network;
    Forecasts m_forecasts;

    std::map<uint32_t, std::vector<Link>> m_planned; //!< by cell
    std::vector<ForecastNetwork::Sample> m_samples;
    std::vector<Bid> m_bids;
    Packing m_packing;
};

} // namespace ns3::slicing::factored

#endif // SLICING_FRAME_PLANNER_H
