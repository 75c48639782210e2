// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLA_WINDOW_H
#define SLICING_SLA_WINDOW_H

#include "ns3/slicing-report.h"
#include "ns3/slicing-slice.h"

#include <vector>

namespace ns3::slicing
{

/**
 * Judges one direction of a slice against its SLA, over the latest frames. A window of more than
 * MAX_STEPS frames slides in steps of several frames, so that its memory is bounded.
 */
class SlaWindow
{
  public:
    static constexpr std::size_t MAX_STEPS = 2048;

    /// What a frame adds to the window.
    struct Counts
    {
        uint64_t offeredBytes{0};
        uint64_t excusedBytes{0}; //!< offered, but no longer owed
        uint64_t deliveredBytes{0};
        uint64_t droppedBytes{0};
        uint64_t delivered{0};
        uint64_t dropped{0};
        uint64_t due{0};
        uint64_t late{0};

        bool IsEmpty() const
        {
            return (offeredBytes | excusedBytes | delivered | dropped | due) == 0;
        }
    };

    /// The bytes that are under way at the end of a frame.
    struct UnderWay
    {
        uint64_t all{0};
        uint64_t overdue{0};
    };

    SlaWindow(const Sla& sla, std::size_t frames, Nanos frameLength);

    /// Judges by other targets from now on, also what is already in the window.
    void SetSla(const Sla& sla);

    SlaStatus Add(const Counts& frame, UnderWay bytes);

    void Clear();

  private:
    void Slide(const Counts& frame);
    /// \return the bytes that the rate of the SLA asks to have been delivered within the window
    double GetOwedBytes(UnderWay bytes) const;

    Nanos m_frameLength;
    std::size_t m_stepFrames;
    std::size_t m_mostSteps;

    double m_maxLate{};
    double m_maxLoss{};
    bool m_lateIsLost{};
    double m_bytesPerFrame{}; //!< at the rate promised

    std::vector<Counts> m_steps; //!< a ring, which grows until it is full
    std::size_t m_latest{0};     //!< the step that is being filled
    std::size_t m_filled{0};     //!< its frames
    uint64_t m_added{0};
    Counts m_sum;
};

} // namespace ns3::slicing

#endif // SLICING_SLA_WINDOW_H
