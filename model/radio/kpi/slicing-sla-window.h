// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLA_WINDOW_H
#define SLICING_SLA_WINDOW_H

#include "ns3/slicing-report.h"
#include "ns3/slicing-slice.h"

#include <vector>

namespace ns3::slicing
{

/// Judges one direction of a slice against its SLA, over the latest frames.
class SlaWindow
{
  public:
    /// What a frame adds to the window.
    struct Counts
    {
        uint64_t offeredBytes{0};
        uint64_t excusedBytes{0}; //!< offered, but no longer owed
        uint64_t deliveredBytes{0};
        uint64_t delivered{0};
        uint64_t dropped{0};
        uint64_t due{0};
        uint64_t late{0};

        bool IsEmpty() const
        {
            return (offeredBytes | excusedBytes | delivered | dropped | due) == 0;
        }
    };

    SlaWindow(const Sla& sla, std::size_t frames, Nanos frameLength);

    /// \param freshBytes those under way that are not yet due, and so not yet owed
    SlaStatus Add(const Counts& frame, uint64_t freshBytes);

    void Clear();

  private:
    double m_maxLate;
    double m_maxLoss;
    double m_bytesPerFrame; //!< at the rate promised
    std::vector<Counts> m_frames;
    uint64_t m_added{0};
    Counts m_sum;
};

} // namespace ns3::slicing

#endif // SLICING_SLA_WINDOW_H
