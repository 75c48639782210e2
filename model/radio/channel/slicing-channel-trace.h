// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CHANNEL_TRACE_H
#define SLICING_CHANNEL_TRACE_H

#include "ns3/nstime.h"
#include "ns3/slicing-law.h"
#include "ns3/slicing-types.h"

#include <array>
#include <deque>

namespace ns3::slicing
{

/// The SINR of a UE that takes it, or its CQI, from a law. What is read changes no value.
class ChannelTrace
{
  public:
    static constexpr Law::Range SINR_RANGE{-100, 100, "an SINR in dB"};
    static constexpr Law::Range CQI_RANGE{0, 15, "a CQI"};

    /// \param period how long a value lasts
    ChannelTrace(Ptr<Law> law, bool isCqi, Time period, uint64_t seed);

    /// \return whether it was made from these
    bool Reads(Ptr<Law> law, Time period) const
    {
        return law == m_law && period.GetNanoSeconds() == m_period;
    }

    /// \return whether the law has a stream of its own, and so needs DrawAhead
    bool IsDrawnInOrder() const
    {
        return m_inOrder;
    }

    /// Draws every step from the present up to a time, and forgets those that are long past.
    void DrawAhead(Nanos now, Nanos until);

    /// \return the linear SINR
    double Read(Nanos time, const std::array<double, 16>& sinrOfCqi);

  private:
    uint64_t GetStep(Nanos time) const;
    double GetValue(uint64_t step);

    Ptr<Law> m_law;
    bool m_isCqi;
    bool m_inOrder;
    Nanos m_period;
    uint64_t m_seed;
    /// Recent steps, plus 1, and their SINR or CQI.
    std::array<std::pair<uint64_t, double>, 16> m_recent{};
    std::deque<double> m_drawn;
    uint64_t m_firstDrawn{0};
};

} // namespace ns3::slicing

#endif // SLICING_CHANNEL_TRACE_H
