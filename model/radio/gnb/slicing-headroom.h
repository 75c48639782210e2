// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_HEADROOM_H
#define SLICING_HEADROOM_H

#include "ns3/slicing-state.h"

namespace ns3::slicing
{

/// What each slice could have sent in the downlink of a frame that has ended, had it had the data.
class Headroom
{
  public:
    /**
     * \param rbWork the share of processing that an RB takes at most
     * \param slots those of the frame that carried the downlink
     */
    Headroom(const CellState& state, double rbWork, double slots);

    /**
     * \param ceiling the RBs beyond which the ledger lets the slice borrow no more
     * \return at least the bytes served. In doubt it is too little, which no agent can gain from.
     */
    double GetSendableBytes(const SliceState& s, double ceiling) const;

  private:
    const CellState& m_state;
    double m_rbWork;
    double m_slots;
    double m_idleRbs;
    double m_idleBackhaul{1};
};

} // namespace ns3::slicing

#endif // SLICING_HEADROOM_H
