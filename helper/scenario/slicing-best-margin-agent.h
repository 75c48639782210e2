// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BEST_MARGIN_AGENT_H
#define SLICING_BEST_MARGIN_AGENT_H

#include "slicing-replay.h"

#include "ns3/slicing-margin-agent.h"

namespace ns3::slicing
{

/// The margin rule with the setting that earns most on one scenario and seed, found in hindsight.
class BestMarginAgent : public MarginAgent
{
  public:
    static TypeId GetTypeId();

    /**
     * Replays the scenario with the present RngRun, and sets the attributes of the rule. Their
     * present values are among those tried. No Simulation may be alive.
     */
    void Search(const Scenario& scenario,
                const SearchProgress& progress = {},
                const ReplayReward& reward = {});

    void Validate(const CellState& state) override;

  private:
    void Serialize(Archive& archive) override;

    uint64_t m_searchFrames{};
    uint32_t m_replays{};
    bool m_searched{false};
};

} // namespace ns3::slicing

#endif // SLICING_BEST_MARGIN_AGENT_H
