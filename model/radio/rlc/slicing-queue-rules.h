// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_QUEUE_RULES_H
#define SLICING_QUEUE_RULES_H

#include "ns3/slicing-slice.h"
#include "ns3/slicing-source.h"

namespace ns3::slicing
{

/// When a UE's queue refuses a packet, and when it gives one up, on every model with packets.
class QueueRules
{
  public:
    explicit QueueRules(const Slice& slice)
        : m_limit(slice.queueLimit),
          m_discardTime(slice.discardTime.GetNanoSeconds())
    {
    }

    /// \param queuedBytes of IP packets, as far as they are not sent
    bool Admits(uint64_t queuedBytes, uint32_t bytes) const
    {
        return queuedBytes + bytes <= m_limit;
    }

    /**
     * \return when a packet is discarded, or NEVER. One of which a segment has been sent by then is
     *         spared (TS 38.322 clause 5.4).
     */
    Nanos GetExpiry(Nanos arrival) const
    {
        return m_discardTime > 0 ? arrival + m_discardTime : NEVER;
    }

  private:
    uint64_t m_limit;
    Nanos m_discardTime;
};

} // namespace ns3::slicing

#endif // SLICING_QUEUE_RULES_H
