// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CARRIER_H
#define SLICING_CARRIER_H

#include "slicing-nr-tables.h"
#include "slicing-radio-parameters.h"

#include "ns3/slicing-types.h"

#include <algorithm>
#include <list>

namespace ns3::slicing
{

/// The symbols of a slot that carry data in one direction.
struct Symbols
{
    uint32_t first;
    uint32_t count;
    double share; //!< of the slot's: below 1 in a mini-slot
};

/// What the RBs of one kind of slot or mini-slot carry, at each MCS.
class SlotFormat
{
  public:
    /// \param elements the resource elements of an RB that carry data
    SlotFormat(const RadioParameters& parameters, uint32_t rbs, Symbols symbols, uint32_t elements);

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
        const auto size = static_cast<uint32_t>(bytes);
        auto rbs = static_cast<uint32_t>(bytes * m_rbsPerByte[mcs] >> 32);
        if (row[rbs] < size)
        {
            while (row[++rbs] < size)
            {
            }
            return rbs;
        }
        for (; rbs > 1 && row[rbs - 1] >= size; --rbs)
        {
        }
        return rbs;
    }

    /// \return the complex channel uses of one RB, over all layers
    uint32_t UsesPerRb() const
    {
        return m_usesPerRb;
    }

    const Symbols& GetSymbols() const
    {
        return m_symbols;
    }

  private:
    uint32_t m_rbs;
    uint32_t m_usesPerRb;
    Symbols m_symbols;
    std::vector<uint32_t> m_bytes;
    std::vector<uint64_t> m_rbsPerByte; //!< over the whole band, times 2^32
};

/**
 * A cell's grid of slots and RBs. Slots are counted from time 0. In the grid of a cell's
 * mini-slots, "slot" means mini-slot throughout.
 */
class Carrier
{
  public:
    /**
     * Throws an Error if the parameters make no carrier.
     * \param miniSlotSymbols 0 for the grid of whole slots
     */
    Carrier(const RadioParameters& parameters,
            uint32_t resourceBlocks,
            double frequency,
            uint32_t miniSlotSymbols = 0);
    Carrier(const Carrier&) = delete;
    Carrier& operator=(const Carrier&) = delete;

    /// \return for mini-slots, the mean
    Nanos SlotLength() const
    {
        return m_wholeLength / m_parts;
    }

    /// \return the mini-slots of a slot, or 1
    uint32_t Parts() const
    {
        return m_parts;
    }

    Nanos Start(int64_t slot) const
    {
        return m_parts == 1 ? slot * m_wholeLength
                            : slot / m_parts * m_wholeLength + m_offsets[slot % m_parts];
    }

    /// \return the first slot that starts at or after the time
    int64_t SlotFrom(Nanos time) const
    {
        return m_parts == 1 ? ((time << m_numerology) + MILLISECOND - 1) / MILLISECOND
                            : MiniSlotFrom(time);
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

    /// \return the RBs of an RBG, which is also a subband. The band's last may have fewer.
    uint32_t RbgSize(Direction direction) const
    {
        return m_rbgSize[direction];
    }

    uint32_t Rbgs(Direction direction) const
    {
        return (Rbs(direction) + RbgSize(direction) - 1) / RbgSize(direction);
    }

    /// \return null if the slot carries no data in this direction
    const SlotFormat* Format(Direction direction, int64_t slot) const
    {
        const auto& period = m_period[direction];
        return period.size() == 1 ? period[0] : period[static_cast<uint64_t>(slot) % period.size()];
    }

    /// \return the first slot from this one on that carries the direction
    int64_t NextSlot(Direction direction, int64_t slot) const
    {
        const auto& waits = m_waits[direction];
        return waits.size() == 1 ? slot : slot + waits[static_cast<uint64_t>(slot) % waits.size()];
    }

    /// \return the format with the most symbols
    const SlotFormat& FullFormat(Direction direction) const
    {
        return *m_full[direction];
    }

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

    int64_t MiniSlotFrom(Nanos time) const;
    /// \return null if the symbols have no room for data
    const SlotFormat* FindFormat(const RadioParameters& parameters, uint32_t rbs, Symbols symbols);
    /// Works out what follows from a direction's period.
    void Summarise(const RadioParameters& parameters, Direction direction);

    uint32_t m_numerology;
    uint32_t m_parts{1};
    Nanos m_wholeLength;
    std::vector<Nanos> m_offsets; //!< of the mini-slots in a slot
    PerDirection<uint32_t> m_rbs{};
    PerDirection<uint32_t> m_rbgSize{};
    std::list<std::pair<uint32_t, SlotFormat>> m_formats; //!< with their RBs
    PerDirection<std::vector<const SlotFormat*>> m_period;
    PerDirection<std::vector<uint32_t>> m_waits;
    PerDirection<const SlotFormat*> m_full{};
    PerDirection<double> m_slotShare{};
    PerDirection<std::vector<double>> m_bytesPerRb;
};

} // namespace ns3::slicing

#endif // SLICING_CARRIER_H
