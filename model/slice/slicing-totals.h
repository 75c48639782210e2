// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TOTALS_H
#define SLICING_TOTALS_H

#include "slicing-types.h"

#include <cstring>
#include <vector>

namespace ns3::slicing
{

/// Delays in rising order, each with its count of packets.
using DelayBins = std::vector<std::pair<double, uint64_t>>;

/// A percentile of the delays of packets, among which the lost rank last.
struct DelayPercentile
{
    /// A percentile is more than chance if so many packets rank beyond it.
    static constexpr int TAIL_PACKETS = 10;

    /// Takes the nearest rank. \param percent from 0 to 100
    DelayPercentile(const DelayBins& delivered, uint64_t lost, double percent);

    double delay; //!< infinite if the rank falls on a lost packet; not a number without packets
    bool hasTail; //!< TAIL_PACKETS rank beyond it
};

/// Counts delays in bins that are at most 0.4% wide, so that its size does not grow with a run.
class DelayHistogram
{
  public:
    void Add(Nanos delay)
    {
        std::size_t bin = BinOf(delay);
        if (bin >= m_counts.size())
        {
            m_counts.resize(bin + 1);
        }
        ++m_counts[bin];
    }

    DelayHistogram& operator+=(const DelayHistogram& other);
    /// \param earlier a copy of this histogram from before
    DelayHistogram& operator-=(const DelayHistogram& earlier);

    /// \return the middle of each bin that is not empty, in seconds, with its count; in rising
    /// order
    DelayBins GetBins() const;

    /// \return the nearest-rank percentile in seconds, or 0 if there are no packets
    double GetPercentile(double percent) const;

  private:
    static constexpr int SHIFT = 15; //!< keeps 8 of a float's 23 mantissa bits
    static constexpr uint32_t FIRST = (127 + 10)
                                      << 8; //!< the bin of 1,024 ns, which takes all below

    static std::size_t BinOf(Nanos delay)
    {
        auto value = static_cast<float>(delay < 1024 ? 1024 : delay);
        uint32_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        return (bits >> SHIFT) - FIRST;
    }

    std::vector<uint64_t> m_counts;
};

/// A slice's packets in one direction over a whole run. Bytes are those of IP packets.
struct PacketTotals
{
    uint64_t offered{0};
    uint64_t offeredBytes{0};
    uint64_t delivered{0};
    uint64_t deliveredBytes{0};
    uint64_t underWay{0}; //!< counted by itself: offered = delivered + dropped + underWay
    std::array<uint64_t, DROP_REASON_NAMES.size()> droppedBy{};
    DelayHistogram delays; //!< of the delivered packets

    uint64_t Dropped() const;
    /// \return the dropped packets but for those whose UE or slice had left, which are excused
    uint64_t Lost() const;
    /// \return a percentile, in seconds, over the delivered and the lost packets
    DelayPercentile GetPercentile(double percent) const;
    PacketTotals& operator+=(const PacketTotals& other);
    /// \return what came after an earlier copy. Packets under way then count as offered, their
    /// bytes do not.
    PacketTotals Since(const PacketTotals& earlier) const;
};

} // namespace ns3::slicing

#endif // SLICING_TOTALS_H
