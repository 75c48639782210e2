// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OVERFLOW_H
#define SLICING_OVERFLOW_H

#include "ns3/slicing-report.h"

#include <deque>

namespace ns3::slicing
{

/**
 * Follows the bytes that a slice lost for want of buffer or backhaul, for as long as they would
 * have waited had there been room. A drop weighs on one frame and a wait on many, so without this a
 * slice that is short of RBs would look the better the more of its packets were turned away.
 */
class Overflow
{
  public:
    void Refuse(uint32_t bytes)
    {
        m_refused += bytes;
    }

    /// What the cell knows of the frame that ends.
    struct Frame
    {
        double seconds;
        double sendable;    //!< the bytes that the slice could have sent, had it had them
        double room;        //!< the bytes more that it could hold with the whole buffer
        double discardTime; //!< in seconds; 0 means never
    };

    /// Sets the report's refusedBytes and refusedDelay.
    void EndFrame(const Frame& frame, LinkReport& link);

  private:
    /// \return the bytes that were offered too recently to have expired
    double CountFresh(const Frame& frame, uint64_t offeredBytes);

    double m_refused{0}; //!< in this frame
    double m_bytes{0};
    double m_age{0};     //!< seconds since there were none
    double m_longest{0}; //!< the longest time that the queue would have taken to send since then
    std::deque<uint64_t> m_offered; //!< in the frames of the last DiscardTime
    uint64_t m_fresh{0};
};

} // namespace ns3::slicing

#endif // SLICING_OVERFLOW_H
