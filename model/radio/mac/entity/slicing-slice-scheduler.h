// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SLICE_SCHEDULER_H
#define SLICING_SLICE_SCHEDULER_H

#include "slicing-harq.h"
#include "slicing-ue-allocator.h"

#include <map>

namespace ns3::slicing
{

/**
 * Schedules within the slices of one grid, that of slots or that of mini-slots: it says what each
 * needs, and spends each grant on retransmissions and then on UEs. Both directions take one path.
 */
class SliceScheduler
{
  public:
    /// \param cces the size of the control channel; 0 for no limit
    SliceScheduler(const MacContext& context, uint32_t cces);

    const MacContext& GetContext() const
    {
        return m_context;
    }

    ControlChannel& GetControlChannel()
    {
        return m_control;
    }

    Harq& GetHarq()
    {
        return m_harq;
    }

    Signalling& GetSignalling()
    {
        return m_signalling;
    }

    const Signalling& GetSignalling() const
    {
        return m_signalling;
    }

    UeAllocator& GetAllocator()
    {
        return m_allocator;
    }

    /// \return a slice's settings in this grid, with nothing queued
    MacSlice MakeSlice(SliceId id, Direction direction);

    /**
     * \return the RBs, summed over slots, by which a packet raises what would carry its bearer's
     *         arrivals of one slot at once, with headers and in whole RBs
     */
    double GetDemand(Bearer& bearer, uint32_t bytes, Nanos now) const;

    /// \return the RBs that would empty the slice's queues, at most the band
    uint32_t GetNeed(MacSlice& slice, const SlotTime& slot);

    /// Calls visit(bearer) for each bearer of a slice that can take new data.
    template <typename Visit>
    void Nominate(MacSlice& slice, const SlotTime& slot, Visit visit)
    {
        const auto& backlog = slice.backlog;
        for (std::size_t i = 0; i < backlog.size(); ++i)
        {
            // Thousands of busy UEs do not fit the cache.
            if (constexpr std::size_t ahead = 16; i + ahead < backlog.size())
            {
                __builtin_prefetch(backlog[i + ahead]);
                __builtin_prefetch(&backlog[i + ahead]->link);
                __builtin_prefetch(&backlog[i + ahead]->rlc);
                if (const Bearer& near = *backlog[i + ahead / 2]; near.link.IsDue(slot.decided))
                {
                    near.channel->Prefetch();
                }
            }
            Bearer& bearer = *backlog[i];
            if ((i < slice.assessed ? bearer.need : Assess(bearer, slot)) > 0 &&
                !m_harq.IsSending(bearer, slot))
            {
                visit(bearer);
            }
        }
    }

    /**
     * Spends a slice's grant.
     * \param slack further RBs that a block may take if its place has a worse channel than the band
     */
    void Serve(MacSlice& slice, const SlotTime& slot, Region& region, uint32_t rbs, uint32_t slack);

    /// Spends one grant on the UEs of several slices.
    void Serve(const std::vector<MacSlice*>& slices,
               const UeScheduler& scheduler,
               const SlotTime& slot,
               Region& region,
               uint32_t rbs);

    /**
     * Sends new data, on as many of the RBs as there is processing for.
     * \param mcs as link adaptation chose it
     * \param isLeftover the bearer gets only what others have left, so it can wait for a better
     * slot \return the RBs used
     */
    uint32_t Send(Bearer& bearer,
                  const SlotTime& slot,
                  Placement placement,
                  uint32_t mcs,
                  uint32_t turnLength,
                  bool isLeftover);

    /// Takes the bearers with nothing known off the backlog.
    void Prune(MacSlice& slice, int64_t nextSlot);

    /// Forgets all that is under way for a bearer.
    void Cancel(Bearer& bearer);

  private:
    /// Sets the bearer's need for this slot to 0 or SOME_RBS. \return the need
    uint32_t Assess(Bearer& bearer, const SlotTime& slot);
    /// Starts to load the fading that a block of this slot will meet.
    void PrefetchFading(const Bearer& bearer, const SlotTime& slot) const;
    /// \return whether the slice has one UE with data, or enough of everything for all
    bool NeedsNoRanking(const MacSlice& slice, const SlotTime& slot, uint32_t rbs) const;
    /// Enters in the allocator all of a slice's bearers that a grant can reach.
    void Rank(MacSlice& slice, const SlotTime& slot, uint32_t rbs);
    /// \return how many bearers get RBs
    std::size_t ServeShares(const SlotTime& slot, Region& region, uint32_t rbs, uint32_t slack);
    /// Fits a share to the UE's power and to its place, and sends it. \return the RBs used
    uint32_t ServeShare(const UeAllocator::Share& share,
                        const SlotTime& slot,
                        Region& region,
                        uint32_t slack,
                        uint32_t turnLength,
                        bool isLeftover);
    static GrantSize FitSubbands(const Bearer& bearer,
                                 const SlotTime& slot,
                                 const Region& region,
                                 uint32_t rbs,
                                 uint32_t mostRbs);

    MacContext m_context;
    ControlChannel m_control;
    Signalling m_signalling;
    UeAllocator m_allocator;
    Harq m_harq;
    /// By MCS: what an RB of the longest slot is worth in RBs of a mean whole slot.
    PerDirection<std::vector<double>> m_worth;
    /// By block error target and repetitions.
    std::map<std::tuple<Direction, double, uint32_t>, McsRule> m_mcsRules;
};

} // namespace ns3::slicing

#endif // SLICING_SLICE_SCHEDULER_H
