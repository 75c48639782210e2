// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_PROCESSING_POOL_H
#define SLICING_PROCESSING_POOL_H

#include "slicing-ledger.h"

#include "ns3/slicing-decoding-time.h"

#include <algorithm>

namespace ns3::slicing
{

/**
 * The baseband processing of a cell, shared by both directions. A slice's share limits the work
 * done for it in a slot, and delays each block by the slice's work so far in that slot over its
 * rate.
 */
class ProcessingPool
{
  public:
    /// What the work of an RB depends on.
    enum WorkModel
    {
        OPERATIONS,   //!< its MCS, after Xiao, Zhang and Ji (2020), with one antenna per layer
        DECODING_TIME //!< in the uplink, its MCS and SINR; the same at the top MCS and a high SINR
    };

    struct Options
    {
        WorkModel work{OPERATIONS};
        bool lends{false}; //!< what a slice cannot use in a slot goes to those that are short
    };

    /// One slice's part of the pool. Work is counted in units of the whole pool for one slot.
    class Account
    {
      public:
        Account() = default;

        /// One for a mini-slot, outside the pool.
        Account(double rate, double credit)
            : m_rate(rate),
              m_credit(credit * (1 + 1e-9))
        {
        }

        /// \return how many of the RBs, each of this much work, can still be done in this slot
        uint32_t Afford(uint32_t rbs, double work) const
        {
            return rbs * work <= m_credit ? rbs : static_cast<uint32_t>(m_credit / work);
        }

        /// \return when the work is done, in slots
        double Spend(double work)
        {
            m_credit = std::max(0.0, m_credit - work);
            m_spent += work;
            return m_spent > 0 ? m_spent / m_rate : 0;
        }

      private:
        friend ProcessingPool;

        double m_share{0};
        bool m_follows{true}; //!< its share follows its RBs
        double m_rate{0};
        double m_shortfall{0}; //!< while idle processing is lent: what it could still use
        double m_lastRate{0};
        double m_credit{0};
        double m_spent{0};
        int64_t m_slot{0};
    };

    void Configure(const Capacity& capacity,
                   const std::vector<Mcs>& table,
                   uint32_t layers,
                   Options options);
    void BeginFrame(const CellState& state);

    /**
     * Credits the accounts. Call it after the ledger has divided the slot, and again if it then
     * divides the other direction. \param divided the directions that this slot carries
     */
    void BeginSlot(const Ledger& ledger, PerDirection<bool> divided, int64_t slot);

    /// \param claim the slice's place among the ledger's claims
    Account& GetAccount(std::size_t claim)
    {
        return m_accounts[m_pooled ? 0 : claim];
    }

    /// \return the work of one RB, unless that depends on the SINR; 0 if processing is not limited
    double Work(uint32_t mcs) const
    {
        return m_work[mcs];
    }

    double GetLargestWork(Direction direction) const
    {
        return m_largestWork[direction];
    }

    /// \return whether the work of an RB depends on its SINR
    bool NeedsSinr(Direction direction) const
    {
        return direction == UPLINK && !m_decoding.empty();
    }

    /// \return the work of one RB that is received at a linear SINR
    double Work(Direction direction, uint32_t mcs, double sinr) const
    {
        return NeedsSinr(direction) ? m_workPerMicrosecond * m_decoding[mcs].Get(sinr) : Work(mcs);
    }

    const Options& GetOptions() const
    {
        return m_options;
    }

  private:
    void FollowGrants(const Ledger& ledger, PerDirection<bool> divided);
    void Lend(const Ledger& ledger, PerDirection<bool> divided);

    Capacity m_capacity;
    Options m_options;
    bool m_pooled{false};
    bool m_followsQuotas{false}; //!< the rates are those of a slot in which nothing is borrowed
    double m_unclaimed{1};       //!< what the shares that the agent set leave for the others
    PerDirection<double> m_largestWork{}; //!< of one RB
    std::vector<double> m_work;
    std::vector<DecodingTime> m_decoding; //!< by MCS; empty under OPERATIONS
    double m_workPerMicrosecond{0};
    std::vector<Account> m_accounts;
};

} // namespace ns3::slicing

#endif // SLICING_PROCESSING_POOL_H
