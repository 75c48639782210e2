// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MAC_H
#define SLICING_MAC_H

#include "slicing-harq.h"
#include "slicing-ue-allocator.h"
#include "slicing-uplink-signalling.h"

#include <map>

namespace ns3::slicing
{

/**
 * The gNB's decision in each slot: it tells the ledger what each slice needs, and spends each grant
 * on retransmissions and then on the slice's UEs. Both directions take the same path.
 */
class Mac
{
  public:
    explicit Mac(const MacContext& context);

    const Decoder& GetDecoder(Direction direction) const
    {
        return m_harq.GetDecoder(direction);
    }

    void AddSlice(SliceId id);

    /// Takes the active slices. Call it after the ledger has them.
    void Allocate(const CellState& state);

    /// Drops what has expired by now.
    void Expire(Nanos now);

    /// \return the bytes that the gNB knows to be waiting
    uint64_t GetKnownBytes(SliceId id, Direction direction) const;

    /// \return the slice's UEs that are switched on
    uint32_t CountUes(SliceId id) const
    {
        return m_slices[DOWNLINK][id].ues;
    }

    void Bind(Bearer& bearer, SliceId id, Direction direction);
    void SetPresent(Bearer& bearer, bool present);
    /// Forgets all that is under way for a bearer. Call it when its RLC has been emptied.
    void Cancel(Bearer& bearer);
    void Unbind(Bearer& bearer);

    /// \return the RBs that a packet needs at the bearer's MCS, summed over slots
    double GetDemand(Bearer& bearer, uint32_t bytes, Nanos now) const
    {
        const MacSlice& slice = *bearer.slice;
        const uint32_t mcs = bearer.link.GetMcs(*slice.mcsRule, *bearer.channel, now);
        return bytes / m_context.carrier.BytesPerRb(slice.direction, mcs);
    }

    /// Notes that a bearer has more data.
    void NotifyData(Bearer& bearer)
    {
        if (bearer.slice->direction == DOWNLINK)
        {
            bearer.slice->MakeKnown(bearer, bearer.rlc.GetArrivedBytes());
            m_busy[DOWNLINK] = true;
        }
        else
        {
            m_signalling.Request(bearer, m_slot);
        }
    }

    /// \return the first slot that has not been run
    int64_t GetNextSlot() const
    {
        return m_slot;
    }

    /// \return the first slot from that on in which there may be something to do
    int64_t NextBusySlot() const
    {
        return m_busy[DOWNLINK] || m_busy[UPLINK] ? m_slot
                                                  : std::max(m_slot, m_signalling.NextSlot());
    }

    void SkipTo(int64_t slot)
    {
        NS_ASSERT_MSG(slot >= m_slot && slot <= NextBusySlot(), "only idle slots are skipped");
        m_slot = slot;
    }

    /// Runs the next slot.
    void RunSlot();

  private:
    /// Sets the bearer's MCS and need for this slot. \return the need
    uint32_t Assess(Bearer& bearer, const SlotTime& slot);
    uint32_t GetNeed(MacSlice& slice, const SlotTime& slot);
    void Serve(Direction direction, const SlotTime& slot);
    void ServeSlice(MacSlice& slice, const SlotTime& slot, uint32_t rbs);
    uint32_t Retransmit(MacSlice& slice, const SlotTime& slot, uint32_t rbs);
    void Nominate(MacSlice& slice, const SlotTime& slot);
    void ServeNominees(const SlotTime& slot, uint32_t rbs);
    /// \return the RBs used
    uint32_t ServeBearer(Bearer& bearer, const SlotTime& slot, uint32_t rbs, uint32_t turnLength);
    /// Takes the bearers with nothing known off the backlog.
    void Prune(MacSlice& slice, int64_t nextSlot);

    MacContext m_context;
    Harq m_harq;
    UplinkSignalling m_signalling;
    UeAllocator m_allocator;
    Ptr<const UeScheduler> m_pooledScheduler; //!< for the UEs of all slices together

    std::map<std::pair<Direction, double>, McsRule> m_mcsRules; //!< by block error target
    PerDirection<std::deque<MacSlice>> m_slices;
    PerDirection<std::vector<MacSlice*>> m_active; //!< in the order of the ledger's claims
    PerDirection<bool> m_busy{};
    int64_t m_slot{0};
};

} // namespace ns3::slicing

#endif // SLICING_MAC_H
