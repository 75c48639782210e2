// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FORECAST_AGENT_H
#define SLICING_FORECAST_AGENT_H

#include "slicing-prediction.h"

#include "ns3/slicing-agent.h"
#include "ns3/slicing-packing.h"

#include <deque>

namespace ns3::slicing
{

/**
 * Takes the allocation that is best for a histogram of recent demand, knowing the reward's formula.
 * It learns nothing, so freezing it has no effect.
 */
class ForecastAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    Allocation Decide(const CellState& state) override;
    void Observe(const CellState& state) override;

  private:
    /// One slice in one direction.
    struct Link
    {
        void Serialize(Archive& archive);

        std::deque<uint32_t> recent;         //!< demands in whole RBs, the oldest first
        std::map<uint32_t, uint32_t> counts; //!< how often each is in `recent`
        std::map<uint32_t, std::vector<double>>
            rewards;           //!< by demand, for each RB above the minimum
        RewardSample sample{}; //!< the prices at which those were worked out
    };

    void Serialize(Archive& archive) override;
    void Value(const CellState& state,
               const SliceState& slice,
               Direction direction,
               uint32_t spare,
               double* values);

    uint32_t m_window{};
    PerDirection<Packing> m_packings; //!< an idle direction has the same problem in each frame
    std::map<std::pair<uint32_t, SliceId>, PerDirection<Link>> m_links; //!< by cell and slice
};

} // namespace ns3::slicing

#endif // SLICING_FORECAST_AGENT_H
