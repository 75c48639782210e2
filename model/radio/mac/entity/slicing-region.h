// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_REGION_H
#define SLICING_REGION_H

#include "ns3/assert.h"
#include "ns3/slicing-carrier.h"

namespace ns3::slicing
{

/// Where a transport block lies in the band.
struct Placement
{
    uint32_t rbs;
    uint32_t firstRb;
    uint64_t rbgs; //!< a bit for each RBG that it touches
};

/// The RBs of one direction in the order in which a cell gives them out: from FirstRb on, and
/// round.
class RbOrder
{
  public:
    RbOrder(const Carrier& carrier, Direction direction, uint32_t firstRb);

    /// \return the RBs from a place in the order on
    const uint16_t* From(uint32_t place) const
    {
        return m_order.data() + place;
    }

    uint64_t GetRbg(uint32_t rb) const
    {
        return m_rbgs[rb];
    }

    /// \return the RBGs of a run of RBs, which may go round the end of the band
    uint64_t GetRbgs(uint32_t first, uint32_t last) const
    {
        const uint64_t from = ~(m_rbgs[first] - 1);
        const uint64_t upTo = m_rbgs[last] | (m_rbgs[last] - 1);
        return first <= last ? from & upTo : (from | upTo) & m_all;
    }

    /// Appends the RBs of some RBGs to a list.
    void List(uint64_t rbgs, std::vector<uint16_t>& rbs) const;

    /// Appends the RBs of a block to a list. \param inRbgs it has whole RBGs, and is no run of RBs
    void List(const Placement& placement, bool inRbgs, std::vector<uint16_t>& rbs) const;

  private:
    std::vector<uint16_t> m_order;
    std::vector<uint64_t> m_rbgs; //!< by RB, the bit of its RBG
    uint64_t m_all;
};

/// RBs of one slot that are given out in turn.
class Region
{
  public:
    /// The RBs from a place in the order on.
    Region(const RbOrder& order, uint32_t place)
        : m_order(order),
          m_rbs(order.From(place)),
          m_isRun(true)
    {
    }

    /// Any RBs, which must outlive it.
    Region(const RbOrder& order, const uint16_t* rbs)
        : m_order(order),
          m_rbs(rbs),
          m_isRun(false)
    {
    }

    /// \return the place of the next RBs
    Placement Peek(uint32_t rbs) const
    {
        NS_ASSERT(rbs > 0);
        const uint16_t* next = m_rbs + m_used;
        uint64_t rbgs = m_isRun ? m_order.GetRbgs(next[0], next[rbs - 1]) : 0;
        for (uint32_t i = 0; !m_isRun && i < rbs; ++i)
        {
            rbgs |= m_order.GetRbg(next[i]);
        }
        return {rbs, next[0], rbgs};
    }

    void Skip(uint32_t rbs)
    {
        m_used += rbs;
    }

    uint32_t GetUsed() const
    {
        return m_used;
    }

  private:
    const RbOrder& m_order;
    const uint16_t* m_rbs;
    bool m_isRun;
    uint32_t m_used{0};
};

} // namespace ns3::slicing

#endif // SLICING_REGION_H
