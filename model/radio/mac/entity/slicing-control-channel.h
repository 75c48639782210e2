// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CONTROL_CHANNEL_H
#define SLICING_CONTROL_CHANNEL_H

#include "ns3/slicing-carrier.h"

namespace ns3::slicing
{

/// A slice's part of the control channel in one direction. Figures are CCEs.
class ControlShare
{
  public:
    /// Begins a slot.
    void Reset()
    {
        m_wanted = 0;
        m_own = 0;
        m_granted = false;
    }

    void Want(uint32_t cces)
    {
        m_wanted += cces;
    }

  private:
    friend class ControlChannel;

    uint32_t m_wanted{0};
    uint32_t m_own{0};
    uint32_t m_rbs{0};     //!< granted to the slice in this slot
    bool m_granted{false}; //!< it has tried to make a grant in this slot
    uint32_t m_refused{0}; //!< the size of its first grant, if that did not fit
    double m_saved{0};     //!< its shares since then
};

/**
 * The PDCCH of a slot, which holds a limited number of control channel elements (CCEs). A dynamic
 * grant takes 1 to 16 of them, by its UE's SINR. When they are short, each slice is owed a part in
 * proportion to its RBs, so that one with many UEs cannot shut out another.
 */
class ControlChannel
{
  public:
    /// \param cces 0 for no limit
    explicit ControlChannel(uint32_t cces);

    /// \return the CCEs of a cell: those that it was given, or those of its control symbols
    static uint32_t CountCces(const RadioParameters& parameters, const Carrier& carrier);

    uint32_t GetSize() const
    {
        return m_size;
    }

    /// \return the aggregation level for a linear SINR
    uint32_t GetLevel(double sinr) const
    {
        uint32_t step = 0;
        for (; sinr < m_thresholds[step]; ++step)
        {
        }
        return std::min(m_size, 1U << step);
    }

    /// Enters a slice that has been granted RBs in this slot. \param ues those with data
    void Add(ControlShare& share, uint32_t rbs, std::size_t ues)
    {
        share.m_rbs = rbs;
        share.m_own = share.m_wanted;
        m_wanted += share.m_wanted;
        m_ues += ues;
        m_shares.push_back(&share);
    }

    /// Divides the CCEs between the slices that were entered.
    void Divide(int64_t slot)
    {
        m_spare = m_size - std::min(m_size, m_wanted);
        if (m_wanted > m_size)
        {
            Ration(slot);
        }
        m_rivals = static_cast<uint32_t>(std::min<std::size_t>(m_ues, MOST_RIVALS));
        m_wanted = 0;
        m_ues = 0;
        m_shares.clear();
    }

    /// Takes the CCEs of a grant. \return false if they are not to be had
    bool Take(ControlShare& share, double sinr)
    {
        const uint32_t level = GetLevel(sinr);
        const bool fits = level <= share.m_own + m_spare;
        if (!share.m_granted)
        {
            share.m_granted = true;
            share.m_refused = fits ? 0 : level;
        }
        if (fits)
        {
            const uint32_t own = std::min(level, share.m_own);
            share.m_own -= own;
            m_spare -= level - own;
        }
        return fits;
    }

    /// \return whether each of a slice's UEs can have a grant
    bool Suffices(const ControlShare& share) const
    {
        return share.m_own + m_spare >= share.m_wanted;
    }

    /**
     * A weak UE with a narrow grant would fill the control channel and leave the band empty. So one
     * that takes more of the CCEs than of its slice's RBs has only an equal part of them over time.
     * \return the slots from its grant of so many RBs to the earliest next
     */
    uint32_t GetInterval(const ControlShare& share, double sinr, uint32_t rbs) const
    {
        const uint32_t level = GetLevel(sinr);
        const bool hogs =
            level * m_rivals > m_size && uint64_t{level} * share.m_rbs > uint64_t{rbs} * m_size;
        return hogs ? level * m_rivals / m_size : 0;
    }

    /// Leaves what a slice has not used to those that come after it.
    void Release(ControlShare& share)
    {
        m_spare += share.m_own;
        share.m_own = 0;
    }

  private:
    static constexpr std::size_t MOST_RIVALS = 16;

    void Ration(int64_t slot);

    uint32_t m_size;
    uint32_t m_spare;
    uint32_t m_wanted{0};
    std::size_t m_ues{0};
    uint32_t m_rivals{0};
    std::array<double, 5> m_thresholds{}; //!< the least SINR for 1, 2, 4, 8 and 16 CCEs
    std::vector<ControlShare*> m_shares;
};

} // namespace ns3::slicing

#endif // SLICING_CONTROL_CHANNEL_H
