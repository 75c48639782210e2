// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MAC_H
#define SLICING_MAC_H

#include "slicing-mini-slots.h"
#include "slicing-rbg-scheduler.h"

#include <memory>

namespace ns3::slicing
{

/**
 * The MAC of a cell. In each slot it tells the ledger what each slice needs, gives each grant its
 * place in the band, and has it spent. Its clock counts mini-slots if the cell has any.
 */
class Mac
{
  public:
    explicit Mac(const MacContext& context);

    const Decoder& GetDecoder(Direction direction)
    {
        return m_scheduler.GetHarq().GetDecoder(direction);
    }

    /// Throws an Error if the cell cannot serve the slice as its attributes ask.
    void Check(const Slice& slice) const;
    void AddSlice(SliceId id);

    /// Takes the active slices and the agent's controls. Call it after the ledger and the pool have
    /// the quotas.
    void Allocate(const CellState& state);

    /// \return the bytes that the gNB knows to be waiting
    uint64_t GetKnownBytes(SliceId id, Direction direction) const;

    /// \return the slice's UEs that are switched on
    uint32_t CountUes(SliceId id) const
    {
        return m_slices[DOWNLINK][id].ues;
    }

    void Bind(Bearer& bearer, SliceId id, Direction direction);
    void SetPresent(Bearer& bearer, bool present);
    /// Starts the occasions of a bearer's reserved grants, if it has any and is being served.
    void Activate(Bearer& bearer) const;
    /// Forgets all that is under way for a bearer. Call it when its RLC has been emptied.
    static void Cancel(Bearer& bearer);
    static void Unbind(Bearer& bearer);

    /// \return the RBs that a packet needs at the bearer's MCS, summed over slots
    static double GetDemand(Bearer& bearer, uint32_t bytes, Nanos now)
    {
        return bearer.slice->scheduler->GetDemand(bearer, bytes, now);
    }

    /// Notes that a bearer has more data.
    void NotifyData(Bearer& bearer)
    {
        MacSlice& slice = *bearer.slice;
        if (slice.period == 0)
        {
            slice.MakeKnown(bearer, bearer.rlc.GetArrivedBytes());
            m_busy[DOWNLINK] = true;
        }
        else
        {
            slice.scheduler->GetSignalling().Request(bearer, GetNextSlot(slice));
        }
    }

    /// \return the grid whose slots the functions below count
    const Carrier& GetClock() const
    {
        return m_miniSlots ? m_miniSlots->GetCarrier() : m_context.carrier;
    }

    /// \return the first slot that has not been run
    int64_t GetNextSlot() const
    {
        return m_slot;
    }

    /// \return the first slot from that on in which there may be something to do
    int64_t NextBusySlot() const
    {
        return m_busy[DOWNLINK] || m_busy[UPLINK] || m_miniSlots
                   ? m_slot
                   : std::max(m_slot, m_scheduler.GetSignalling().NextSlot());
    }

    void SkipTo(int64_t slot)
    {
        NS_ASSERT_MSG(slot >= m_slot && slot <= NextBusySlot(), "only idle slots are skipped");
        m_slot = slot;
    }

    /// Runs the next slot.
    void RunSlot();

  private:
    /// \return the first slot that has not been run, in a slice's own grid
    int64_t GetNextSlot(const MacSlice& slice) const
    {
        const uint32_t parts = GetClock().Parts();
        return parts == 1 || HasMiniSlots(slice) ? m_slot : (m_slot + parts - 1) / parts;
    }

    bool HasMiniSlots(const MacSlice& slice) const
    {
        return slice.scheduler != &m_scheduler;
    }

    void RunWholeSlot(int64_t number);
    /// Has the ledger divide a slot that carries the direction.
    void Divide(Direction direction, const SlotTime& slot);
    void Serve(Direction direction, const SlotTime& slot);
    void ServeRuns(Direction direction, const SlotTime& slot);
    void ServeRbgs(Direction direction, const SlotTime& slot);

    MacContext m_context;
    SliceScheduler m_scheduler;
    PerDirection<RbOrder> m_orders;
    std::unique_ptr<MiniSlots> m_miniSlots;
    std::unique_ptr<RbgScheduler> m_rbgScheduler;
    Ptr<const UeScheduler> m_pooledScheduler; //!< for the UEs of all slices together
    std::map<TypeId, Ptr<const UeScheduler>> m_chosenSchedulers; //!< by the agent

    PerDirection<std::deque<MacSlice>> m_slices;
    PerDirection<std::vector<MacSlice*>> m_active; //!< in the order of the ledger's claims
    PerDirection<std::vector<MacSlice*>> m_pooled; //!< those that are served as one
    std::vector<RbgScheduler::Group> m_groups;
    bool m_lends{false};
    PerDirection<bool> m_busy{};
    int64_t m_slot{0};
};

} // namespace ns3::slicing

#endif // SLICING_MAC_H
