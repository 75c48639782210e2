// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CARRIER_H
#define SLICING_CARRIER_H

#include "slicing-nr-tables.h"
#include "slicing-radio-parameters.h"

#include "ns3/slicing-types.h"

#include <algorithm>
#include <map>

namespace ns3::slicing
{

/// What the RBs of one kind of slot carry, at each MCS.
class SlotFormat
{
  public:
    SlotFormat(const RadioParameters& parameters, uint32_t rbs, uint32_t symbols);

    /// \return the transport block size
    uint32_t Bytes(uint32_t mcs, uint32_t rbs) const
    {
        return m_bytes[mcs * (m_rbs + 1) + rbs];
    }

    /// \return the fewest RBs that carry the bytes, or the whole band if it does not
    uint32_t RbsFor(uint32_t mcs, uint64_t bytes) const
    {
        const uint32_t* row = &m_bytes[static_cast<std::size_t>(mcs) * (m_rbs + 1)];
        if (bytes > row[m_rbs])
        {
            return m_rbs;
        }
        auto rbs = static_cast<uint32_t>(static_cast<float>(bytes) * m_rbsPerByte[mcs]);
        for (rbs = std::min(rbs, m_rbs); row[rbs] < bytes; ++rbs)
        {
        }
        for (; rbs > 1 && row[rbs - 1] >= bytes; --rbs)
        {
        }
        return rbs;
    }

    /// \return the complex channel uses of one RB, over all layers
    uint32_t UsesPerRb() const
    {
        return m_usesPerRb;
    }

  private:
    uint32_t m_rbs;
    uint32_t m_usesPerRb;
    std::vector<uint32_t> m_bytes;
    std::vector<float> m_rbsPerByte;
};

/// A cell's grid of slots and RBs. Slots are counted from time 0.
class Carrier
{
  public:
    /// Throws an Error if the parameters make no carrier.
    Carrier(const RadioParameters& parameters, uint32_t resourceBlocks, double frequency);
    Carrier(const Carrier&) = delete;
    Carrier& operator=(const Carrier&) = delete;

    Nanos SlotLength() const
    {
        return m_slotLength;
    }

    /// \return the first slot that starts at or after the time
    int64_t SlotFrom(Nanos time) const
    {
        return ((time << m_numerology) + MILLISECOND - 1) / MILLISECOND;
    }

    /// \return a period in whole slots, at least 1
    int64_t Slots(Time period) const
    {
        return std::max<int64_t>(1, SlotFrom(period.GetNanoSeconds()));
    }

    uint32_t Rbs(Direction direction) const
    {
        return m_rbs[direction];
    }

    /// \return the RBs of an RBG, by configuration 1 of TS 38.214 table 5.1.2.2.1-1
    uint32_t RbgSize(Direction direction) const
    {
        const uint32_t rbs = m_rbs[direction];
        return rbs <= 36 ? 2 : rbs <= 72 ? 4 : rbs <= 144 ? 8 : 16;
    }

    /// \return null if the slot carries no data in this direction
    const SlotFormat* Format(Direction direction, int64_t slot) const
    {
        const auto& period = m_period[direction];
        return period.size() == 1 ? period[0] : period[static_cast<uint64_t>(slot) % period.size()];
    }

    /// \return the format with the most symbols
    const SlotFormat& FullFormat(Direction direction) const
    {
        return *m_full[direction];
    }

    /// \return how many of the slots from `first` up to but not including `end` carry the direction
    int64_t CountSlots(Direction direction, int64_t first, int64_t end) const;

    /// \return the share of all slots that carry the direction
    double SlotShare(Direction direction) const
    {
        return m_slotShare[direction];
    }

    /// \return the bytes of an RB when the whole band is used, over the slots that carry the
    /// direction
    double BytesPerRb(Direction direction, uint32_t mcs) const
    {
        return m_bytesPerRb[direction][mcs];
    }

  private:
    static constexpr Nanos MILLISECOND = 1000000;

    void Lay(const RadioParameters& parameters,
             Direction direction,
             const std::vector<uint32_t>& symbols);

    uint32_t m_numerology;
    Nanos m_slotLength;
    PerDirection<uint32_t> m_rbs{};
    std::map<std::pair<uint32_t, uint32_t>, SlotFormat> m_formats; //!< by RBs and symbols
    PerDirection<std::vector<const SlotFormat*>> m_period;
    PerDirection<const SlotFormat*> m_full{};
    PerDirection<double> m_slotShare{};
    PerDirection<std::vector<double>> m_bytesPerRb;
};

} // namespace ns3::slicing

#endif // SLICING_CARRIER_H
