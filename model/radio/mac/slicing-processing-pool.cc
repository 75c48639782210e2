// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-processing-pool.h"

#include <cmath>
#include <utility>

namespace ns3::slicing
{

void
ProcessingPool::Configure(const Capacity& capacity,
                          const std::vector<Mcs>& table,
                          uint32_t layers,
                          Options options)
{
    m_capacity = capacity;
    m_options = options;
    auto work = [layers](Mcs mcs) {
        return 3.0 * layers + layers * layers + mcs.Efficiency() * layers / 3;
    };
    double pool =
        capacity.processing * work(table.back()) * (capacity.rb[DOWNLINK] + capacity.rb[UPLINK]);
    for (auto mcs : table)
    {
        m_work.push_back(pool > 0 ? work(mcs) / pool : 0);
    }
    if (options.work == DECODING_TIME && pool > 0)
    {
        m_decoding = std::vector<DecodingTime>(table.begin(), table.end());
        m_workPerMicrosecond = m_work.back() / m_decoding.back().Get(INFINITY);
    }
    for (auto direction : DIRECTIONS)
    {
        m_largestWork[direction] = Work(direction, static_cast<uint32_t>(table.size()) - 1, 0);
    }
}

void
ProcessingPool::BeginFrame(const CellState& state)
{
    m_accounts.resize(state.slices.size());
    m_unclaimed = 1;
    m_followsQuotas = false;
    for (std::size_t i = 0; i < m_accounts.size(); ++i)
    {
        auto& account = m_accounts[i];
        const auto& quota = state.slices[i].quota;
        double share = m_capacity.Limits(PROCESSING) ? quota.amount[PROCESSING] : 1;
        account.m_share = share;
        account.m_rate = share;
        account.m_follows = quota.derived[PROCESSING];
        m_unclaimed -= account.m_follows ? 0 : share;
    }
}

void
ProcessingPool::FollowGrants(const Ledger& ledger, PerDirection<bool> divided)
{
    // A slice holds its grant, and as much of its unused quota as was not lent.
    PerDirection<double> kept{1, 1};
    bool borrows = false;
    for (auto direction : DIRECTIONS)
    {
        if (!divided[direction])
        {
            continue;
        }
        uint32_t quotas = 0;
        uint32_t unused = 0;
        uint32_t granted = 0;
        for (const Claim& claim : ledger.Claims(direction))
        {
            quotas += claim.quota;
            unused += claim.quota - std::min(claim.quota, claim.grant);
            granted += claim.grant;
        }
        borrows |= granted + unused > quotas;
        const uint32_t idle = m_capacity.rb[direction] - granted;
        kept[direction] = unused > idle ? static_cast<double>(idle) / unused : 1;
    }
    // Without loans of RBs or of processing, the rates of the last slot hold.
    if (std::exchange(m_followsQuotas, !borrows && !m_options.lends) && m_followsQuotas)
    {
        return;
    }

    double held = 0;
    for (std::size_t i = 0; i < m_accounts.size(); ++i)
    {
        Account& account = m_accounts[i];
        account.m_rate = account.m_share;
        if (account.m_follows)
        {
            auto getRbs = [&](Direction direction) {
                const Claim& claim = ledger.Claims(direction)[i];
                const uint32_t unused = claim.quota - std::min(claim.quota, claim.grant);
                return divided[direction] ? claim.grant + kept[direction] * unused : claim.quota;
            };
            const double downlink = getRbs(DOWNLINK);
            const double uplink = getRbs(UPLINK);
            account.m_rate = downlink + uplink;
            held = held + downlink + uplink;
        }
    }
    double scale = std::min(1.0 / (m_capacity.rb[DOWNLINK] + m_capacity.rb[UPLINK]),
                            std::max(0.0, m_unclaimed) / std::max(held, 1.0));
    for (auto& account : m_accounts)
    {
        account.m_rate *= account.m_follows ? scale : 1;
    }
}

void
ProcessingPool::Lend(const Ledger& ledger, PerDirection<bool> divided)
{
    // The MCSs are not chosen yet, so a lender keeps enough for the most work that its RBs can be.
    // It also keeps its rate: its own work is done first, and a loan changes none of its delays.
    double idle = 1;
    std::size_t borrowers = 0;
    for (std::size_t i = 0; i < m_accounts.size(); ++i)
    {
        auto& account = m_accounts[i];
        double most = 0;
        for (auto direction : DIRECTIONS)
        {
            most +=
                divided[direction] * m_largestWork[direction] * ledger.Claims(direction)[i].grant;
        }
        idle -= std::min(most, account.m_rate);
        account.m_shortfall = std::max(0.0, most - account.m_rate);
        borrowers += account.m_shortfall > 0;
    }
    // Equal parts, and again with what some did not need.
    for (std::size_t before = 0; idle > 0 && borrowers > 0 && borrowers != before;)
    {
        const double part = idle / static_cast<double>(borrowers);
        before = std::exchange(borrowers, 0);
        for (auto& account : m_accounts)
        {
            const double loan = std::min(part, account.m_shortfall);
            account.m_rate += loan;
            account.m_shortfall -= loan;
            idle -= loan;
            borrowers += account.m_shortfall > 0;
        }
    }
}

void
ProcessingPool::BeginSlot(const Ledger& ledger, PerDirection<bool> divided, int64_t slot)
{
    const double oneRb = std::max(m_largestWork[DOWNLINK], m_largestWork[UPLINK]);
    if (oneRb == 0 || m_accounts.empty())
    {
        return;
    }
    m_pooled = ledger.IsPooled();
    if (m_pooled)
    {
        m_accounts[0].m_rate = 1;
    }
    else if (m_capacity.lends)
    {
        FollowGrants(ledger, divided);
    }
    else if (m_options.lends)
    {
        for (auto& account : m_accounts)
        {
            account.m_rate = account.m_share;
        }
    }
    if (m_options.lends && !m_pooled)
    {
        Lend(ledger, divided);
    }
    for (auto& account : m_accounts)
    {
        if (slot == account.m_slot)
        {
            account.m_credit =
                std::max(0.0,
                         account.m_credit + (account.m_rate - account.m_lastRate) * (1 + 1e-9));
            account.m_lastRate = account.m_rate;
            continue;
        }
        // Up to one RB of credit is saved, so that a share too small for an RB a slot still moves.
        // It shrinks with the rate, or a block paid for at a high rate would take ages at a low
        // one.
        double saved = std::min(account.m_credit, oneRb);
        if (account.m_rate < account.m_lastRate)
        {
            saved *= account.m_rate / account.m_lastRate;
        }
        if (const int64_t idle = slot - account.m_slot - 1; idle > 0)
        {
            saved += account.m_rate * static_cast<double>(idle);
        }
        account.m_credit = std::min(saved, oneRb) + account.m_rate * (1 + 1e-9);
        account.m_lastRate = account.m_rate;
        account.m_spent = 0;
        account.m_slot = slot;
    }
}

} // namespace ns3::slicing
