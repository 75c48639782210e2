// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_STATIC_AGENT_H
#define SLICING_STATIC_AGENT_H

#include "ns3/slicing-agent.h"

namespace ns3::slicing
{

/// Divides the RBs by the slices' Weight, whatever their demand.
class StaticAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    Allocation Decide(const CellState& state) override;

  private:
    uint32_t m_totalRb{};
};

} // namespace ns3::slicing

#endif // SLICING_STATIC_AGENT_H
