// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RBG_SCHEDULER_H
#define SLICING_RBG_SCHEDULER_H

#include "slicing-slice-scheduler.h"

namespace ns3::slicing
{

/**
 * Spends the grants of a slot in resource block groups (allocation type 0 of TS 38.214). Each RBG
 * of a slice goes to the UE that its scheduler prefers there. With ChannelAwareSharing, the RBGs
 * themselves go to the slices whose preferred UEs make the most of them.
 */
class RbgScheduler
{
  public:
    /// UEs that compete for one grant: those of a slice, or of all.
    struct Group
    {
        std::vector<MacSlice*> slices;
        const UeScheduler* scheduler;
        uint32_t rbs;         //!< its grant
        uint32_t home;        //!< the place in the order of RBs from which it takes RBGs
        bool isReserved;      //!< its RBGs are kept for mini-slots
        uint32_t* carried;    //!< the RBs that it was left short in earlier slots
        uint64_t reserved{0}; //!< the answer, if isReserved
    };

    explicit RbgScheduler(SliceScheduler& scheduler);

    void Serve(Direction direction,
               const SlotTime& slot,
               const RbOrder& order,
               std::vector<Group>& groups);

  private:
    static constexpr uint32_t UNRANKED = UINT32_MAX;

    struct Candidate
    {
        Bearer* bearer;
        uint32_t widest{0}; //!< in this round, if it is short of power
        uint64_t rbgs{0};
        uint32_t rbs{0};
        bool isDone{false}; //!< for this round
        bool isSated{false};
        uint32_t rankedAt{UNRANKED}; //!< the RBs that it had when its metrics were asked for
    };

    /// A group's candidate for one RBG.
    struct Preference
    {
        Candidate* candidate;
        double metric;
        double sinr;
    };

    struct Contest
    {
        uint32_t owed;    //!< RBs
        uint64_t allowed; //!< RBGs
        std::vector<Candidate> candidates;
        bool isFlat;                 //!< no candidate's RBGs differ
        std::vector<double> metrics; //!< for each candidate, by RBG
        std::array<Preference, MAX_RBGS> preferences;
    };

    uint32_t GetSize(uint32_t rbg) const;
    /// Takes free RBGs from a group's home on, for at most `most` RBs. \param rbs falls by theirs
    uint64_t TakeInOrder(const Group& group, uint32_t& rbs, uint32_t most);
    void Retransmit(const Group& group, Contest& contest);
    /// Asks for the metrics of the candidates that are new or have grown. \return whether any were
    bool UpdateMetrics(const Group& group, Contest& contest);
    /// Brings a group's preferences up to date.
    void Rank(const Group& group, Contest& contest);
    /// Gives out the RBG that is worth the most. \return false if none is wanted
    bool GiveBest(const std::vector<Group>& groups);
    /// Opens a further round for the UEs that were held back. \return false if there are none
    bool Reopen(const std::vector<Group>& groups, bool isFirst);
    void Send(const Group& group, const Contest& contest);

    SliceScheduler& m_scheduler;
    const Carrier& m_carrier;
    bool m_isChannelAware;

    Direction m_direction{DOWNLINK};
    const SlotTime* m_slot{nullptr};
    const RbOrder* m_order{nullptr};
    uint64_t m_free{0};
    std::vector<Contest> m_contests; //!< by group
    std::vector<uint16_t> m_rbs;
};

} // namespace ns3::slicing

#endif // SLICING_RBG_SCHEDULER_H
