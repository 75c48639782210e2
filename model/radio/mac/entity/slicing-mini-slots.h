// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MINI_SLOTS_H
#define SLICING_MINI_SLOTS_H

#include "slicing-slice-scheduler.h"

namespace ns3::slicing
{

/**
 * Serves the slices that are scheduled by the mini-slot. Whole slots are decided earlier, so such a
 * slice either has RBs kept free in each, or pre-empts the downlink blocks that are there.
 */
class MiniSlots
{
  public:
    /// \param whole the scheduler of whole slots \param orders of each direction's RBs
    MiniSlots(const MacContext& context,
              SliceScheduler& whole,
              const PerDirection<RbOrder>& orders);

    SliceScheduler& GetScheduler()
    {
        return m_scheduler;
    }

    const Carrier& GetCarrier() const
    {
        return m_carrier;
    }

    /// Takes the active slices that are its own, with their quotas.
    void Allocate(const CellState& state, const PerDirection<std::vector<MacSlice*>>& active);

    /// \return the RBs that a slice wants kept free in a whole slot
    uint32_t GetNeed(MacSlice& slice, SlotTime slot);

    /// \return the list, now empty, for the RBs that are kept free for a slice in a whole slot
    std::vector<uint16_t>& Reserve(const MacSlice& slice, const SlotTime& slot);

    void Run(int64_t miniSlot);

  private:
    struct Reservation
    {
        int64_t airSlot{-1};
        std::vector<uint16_t> rbs;
    };

    /// A slice in one direction.
    struct Member
    {
        uint32_t quota{0};
        uint32_t ceiling{0};
        double processing{0};
        bool followsRbs{false}; //!< it borrows processing along with RBs
        std::vector<Reservation>
            reservations;    //!< a ring, by the whole slot in which they are on air
        int64_t airSlot{-1}; //!< the whole slot that those below are of
        double usedRbs{0};
        double usedWork{0};
        double savedSlots{0}; //!< of its share of processing, which it may use in that slot
    };

    bool Preempts(Direction direction) const;
    /// Lists the RBs of a whole slot in the order in which they are pre-empted.
    void ListVictims(int64_t airSlot);
    /// \return the RBs that a slice may pre-empt in a mini-slot
    uint32_t GetPreemptible(const Member& member, const SlotTime& slot, uint32_t taken) const;
    /// \return the RBs used
    uint32_t Serve(MacSlice& slice, const SlotTime& slot, const uint16_t* rbs, uint32_t count);
    void Run(Direction direction, const SlotTime& slot);

    Carrier m_carrier;
    SliceScheduler m_scheduler;
    SliceScheduler& m_whole;
    const PerDirection<RbOrder>& m_orders;
    bool m_lends{false};
    PerDirection<std::vector<MacSlice*>> m_active; //!< by their Priority
    PerDirection<std::vector<Member>> m_members;   //!< by slice id

    std::vector<uint16_t> m_preemptible; //!< the free RBs, and then those of each victim
    uint32_t m_free{0};
    std::vector<const Harq::Placed*> m_victims; //!< for each RB after the free ones
};

} // namespace ns3::slicing

#endif // SLICING_MINI_SLOTS_H
