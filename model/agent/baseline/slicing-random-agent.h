// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RANDOM_AGENT_H
#define SLICING_RANDOM_AGENT_H

#include "ns3/slicing-agent.h"

namespace ns3::slicing
{

/// Takes any allocation of whole RBs that meets the minimums and fits the cell, with equal chance.
class RandomAgent : public Agent
{
  public:
    static TypeId GetTypeId();

    Allocation Decide(const CellState& state) override;
};

} // namespace ns3::slicing

#endif // SLICING_RANDOM_AGENT_H
