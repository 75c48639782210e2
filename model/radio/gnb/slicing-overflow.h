// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OVERFLOW_H
#define SLICING_OVERFLOW_H

#include "ns3/slicing-report.h"

namespace ns3::slicing
{

/**
 * The bytes that a slice's share of the buffer turned away, and that the whole buffer would still
 * hold. Its satisfaction and delay count them as waiting. Without that, an overloaded slice would
 * look the better the less buffer it had, since a drop counts once and a wait in every frame.
 */
class Overflow
{
  public:
    void Refuse(uint32_t bytes)
    {
        m_refused += bytes;
    }

    /// Notes a slot that did not empty the slice's queues, and so shows how fast it can be served.
    void NoteFullSlot(uint32_t servedBytes)
    {
        ++m_fullSlots;
        m_fullBytes += servedBytes;
    }

    /// What the cell knows of the frame that ends.
    struct Frame
    {
        double seconds;
        double slots;         //!< that carried the downlink
        double bandBytes;     //!< what all RBs of a slot carry for this slice
        double withheldBytes; //!< the buffer that the slice did not get
    };

    /// Takes off what the slice had room to send in this frame, and adds the rest to its report.
    void EndFrame(const Frame& frame, LinkReport& link);

  private:
    double m_bytes{0};
    double m_age{0}; //!< seconds since there were none

    // Of this frame.
    double m_refused{0};
    double m_fullSlots{0};
    double m_fullBytes{0};
};

} // namespace ns3::slicing

#endif // SLICING_OVERFLOW_H
