// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PROPORTIONAL_AGENT_H
#define SLICING_PROPORTIONAL_AGENT_H

#include "ns3/slicing-agent.h"

namespace ns3::slicing
{

/// Divides the RBs of each direction in proportion to the estimated demands.
class ProportionalAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    Allocation Decide(const CellState& state) override;
};

} // namespace ns3::slicing

#endif // SLICING_PROPORTIONAL_AGENT_H
