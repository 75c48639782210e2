// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_UE_ALLOCATOR_H
#define SLICING_UE_ALLOCATOR_H

#include "slicing-mac-slice.h"

#include <tuple>

namespace ns3::slicing
{

/// Divides a grant between UEs by the metric of a UeScheduler, and remembers what each has had.
class UeAllocator
{
  public:
    struct Share
    {
        Bearer* bearer;
        uint32_t rbs;
    };

    /// Stands for the whole band, in place of an RBG.
    static constexpr uint32_t WIDEBAND = UINT32_MAX;

    /// \param window the slots over which a UE's rate is averaged
    UeAllocator(const Carrier& carrier, ControlChannel& control, uint32_t window);

    /// Gives a bearer that comes to a slice the history of one that has had nothing.
    static void Enter(Bearer& bearer);

    void Begin(const UeScheduler& scheduler, const SlotTime& slot);

    /// \param rbs those that the bearer has so far \param rbg whose channel the scheduler sees
    double GetMetric(const Bearer& bearer, uint32_t rbs, uint32_t rbg = WIDEBAND);

    /// Enters a bearer that has a need.
    void Add(Bearer& bearer);

    /// Defers those of a slice's bearers, all entered, that are far from being served.
    void Defer(MacSlice& slice, uint32_t rbs);

    /// \return false if a grant is sure to be spent on bearers that rank above the deferred ones
    bool MayReachDeferred(const MacSlice& slice, uint32_t rbs);

    /// \return the RBs that a bearer gets before its rivals for a grant have had theirs
    static uint32_t GetWidest(const Bearer& bearer, uint32_t grant, std::size_t rivals)
    {
        // UEs that are short of power carry more side by side than one after another.
        constexpr std::size_t sideBySide = 8;
        return bearer.slice->reservedRbs > 0
                   ? MAX_RBS
                   : std::max(bearer.link.GetFullPowerRbs(),
                              static_cast<uint32_t>(grant / std::min(rivals, sideBySide)));
    }

    /// Takes the control channel that a bearer's new data needs. \return false if there is none
    bool Announce(Bearer& bearer, const SlotTime& slot)
    {
        MacSlice& slice = *bearer.slice;
        return !slice.isDynamic ||
               m_control.Take(slice.controlShare, bearer.link.GetControlSinr()) ||
               NoteUnannounced(bearer, slot);
    }

    /// \return the RBs of each bearer that gets any, in the order of service; all are announced
    const std::vector<Share>& Divide(uint32_t rbs);

    /// Notes what a bearer was sent. \param turnLength the RBs of a turn
    void NoteServed(Bearer& bearer, int64_t slot, double bytes, uint32_t rbs, uint32_t turnLength)
    {
        ServiceHistory& history = bearer.history;
        history.m_bytes = GetRecentBytes(history, slot) + bytes;
        history.m_lastServed = slot;
        // A UE that got only the end of a slot keeps its turn, so that all get equal RBs in the
        // long run.
        history.m_usedInTurn += rbs;
        const bool emptied = bearer.GetKnownBytes() == 0;
        if (history.m_usedInTurn >= turnLength || emptied)
        {
            history.m_usedInTurn = emptied ? 0 : history.m_usedInTurn - turnLength;
            history.m_turn = ++bearer.slice->turns;
        }
    }

  private:
    class View;

    /// After so many UEs for which the control channel has no room, it is taken to be full.
    static constexpr uint32_t MOST_REFUSALS = 16;

    struct Candidate
    {
        double metric;
        uint32_t place; //!< of two with one metric, the earlier goes first
        uint32_t share; //!< its place in m_shares plus 1, or 0
        Bearer* bearer;

        bool operator<(const Candidate& other) const
        {
            return std::tie(metric, other.place) < std::tie(other.metric, place);
        }
    };

    /// \return the most candidates that a slice's grant can go through
    std::size_t GetReach(const MacSlice& slice, uint32_t rbs) const
    {
        return (slice.isDynamic ? std::min(rbs, m_control.GetSize()) : rbs) + MOST_REFUSALS;
    }

    /// \return false
    static bool NoteUnannounced(const Bearer& bearer, const SlotTime& slot);
    /// Puts the best few of the candidates from a place on in order. \return the end of those
    std::size_t RankFrom(std::size_t first);
    void DivideByUe(uint32_t rbs);
    /// Spreads spare RBs over the shares that were kept narrow.
    void Widen(uint32_t rbs);
    void DivideByRb(uint32_t rbs);

    double GetRecentBytes(const ServiceHistory& history, int64_t slot)
    {
        const auto age = static_cast<std::size_t>(slot - history.m_lastServed);
        return history.m_bytes * (age < m_decay.size() ? m_decay[age] : GetLongDecay(age));
    }

    /// \return the decay over more slots than the table has, which grows by one
    double GetLongDecay(std::size_t age);

    const Carrier& m_carrier;
    ControlChannel& m_control;
    double m_rateOfByte;         //!< the bit/s of one byte in each slot
    double m_rateOfRecentByte;   //!< likewise, in each window
    std::vector<double> m_decay; //!< of the recent bytes, after so many slots

    const UeScheduler* m_scheduler{nullptr};
    const SlotTime* m_slot{nullptr};
    std::vector<Candidate> m_candidates;
    std::vector<Candidate> m_sample;
    std::vector<Share> m_shares;
    std::size_t m_taken{0}; //!< the candidates that the last grant went through
};

} // namespace ns3::slicing

#endif // SLICING_UE_ALLOCATOR_H
