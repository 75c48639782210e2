// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RANKING_H
#define SLICING_RANKING_H

#include "slicing-transmitter.h"

#include <tuple>

namespace ns3::slicing
{

/// Puts the UEs that compete for a grant in order, and remembers what each has had.
class Ranking
{
  public:
    /// \param window the slots over which proportional fair averages a UE's rate
    Ranking(const Carrier& carrier, uint32_t window);

    /// Enters a bearer whose MCS is set. Of two with one rank, the earlier goes first.
    void Add(Bearer& bearer, UeOrder order, const Transmitter::Slot& slot)
    {
        const double rank = GetRank(bearer, order, slot);
        // Filled in place: a temporary would be stored in parts and loaded whole, which stalls.
        auto& candidate = m_candidates.emplace_back();
        candidate.rank = rank;
        candidate.place = static_cast<uint32_t>(m_candidates.size());
        candidate.bearer = &bearer;
    }

    /// Removes the best bearer. \return null if there is none
    Bearer* Take();

    void Clear()
    {
        m_candidates.clear();
        m_taken = 0;
    }

    /// Notes what a bearer was given. \param turnLength the RBs of a turn under round robin
    void NoteServed(Bearer& bearer, int64_t slot, double bytes, uint32_t rbs, uint32_t turnLength)
    {
        bearer.meanBytes = MeanBytes(bearer, slot) + bytes;
        bearer.lastServed = slot;
        // A UE that got only the end of a slot keeps its turn, so that all get equal RBs in the
        // long run.
        bearer.usedInTurn += rbs;
        if (bearer.usedInTurn >= turnLength || bearer.KnownBytes() == 0)
        {
            bearer.usedInTurn = bearer.KnownBytes() == 0 ? 0 : bearer.usedInTurn - turnLength;
            bearer.turn = ++bearer.lane->turns;
        }
    }

  private:
    struct Candidate
    {
        double rank; //!< the lowest goes first
        uint32_t place;
        Bearer* bearer;

        bool operator<(const Candidate& other) const
        {
            return std::tie(rank, place) > std::tie(other.rank, other.place);
        }
    };

    double GetRank(const Bearer& bearer, UeOrder order, const Transmitter::Slot& slot)
    {
        if (order == PROPORTIONAL_FAIR)
        {
            return MeanBytes(bearer, slot.number) /
                   m_carrier.BytesPerRb(bearer.lane->direction, bearer.mcs);
        }
        if (order == ROUND_ROBIN)
        {
            return static_cast<double>(bearer.turn);
        }
        // All of a slice's packets have one bound, so the earliest deadline is the earliest
        // arrival.
        return static_cast<double>(
            bearer.queue.empty() ? 0 : bearer.queue.front().arrival - slot.decided);
    }

    double MeanBytes(const Bearer& bearer, int64_t slot)
    {
        const auto age = static_cast<std::size_t>(slot - bearer.lastServed);
        return bearer.meanBytes * (age < m_decay.size() ? m_decay[age] : LongDecay(age));
    }

    /// \return the decay over more slots than the table has, which grows by one
    double LongDecay(std::size_t age);

    const Carrier& m_carrier;
    std::vector<Candidate> m_candidates;
    uint32_t m_taken{0};
    std::vector<double> m_decay; //!< of a mean rate, after so many slots
};

} // namespace ns3::slicing

#endif // SLICING_RANKING_H
