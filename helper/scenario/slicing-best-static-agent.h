// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BEST_STATIC_AGENT_H
#define SLICING_BEST_STATIC_AGENT_H

#include "slicing-replay.h"
#include "slicing-split-search.h"

#include "ns3/slicing-agent.h"

namespace ns3::slicing
{

/// The fixed split of RBs that earns most on one scenario and seed, found in hindsight.
class BestStaticAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    /// Replays the scenario with the present RngRun, many times. No Simulation may be alive.
    void Search(const Scenario& scenario,
                const SearchProgress& progress = {},
                const ReplayReward& reward = {});

    Allocation Decide(const CellState& state) override;
    void Validate(const CellState& state) override;

  protected:
    void Serialize(Archive& archive) override;

  private:
    uint64_t m_searchFrames{};
    Split m_split;
};

} // namespace ns3::slicing

#endif // SLICING_BEST_STATIC_AGENT_H
