// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-allocator.h"

#include "ns3/log.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingUeAllocator");

/// Works out only what a scheduler asks for.
class UeAllocator::View final : public UeInfo
{
  public:
    View(UeAllocator& allocator, const Bearer& bearer, uint32_t rbs)
        : m_allocator(allocator),
          m_bearer(bearer),
          m_rbs(rbs)
    {
    }

    uint32_t GetId() const override
    {
        return m_bearer.channel->GetId();
    }

    Direction GetDirection() const override
    {
        return m_bearer.slice->direction;
    }

    uint64_t GetQueuedBytes() const override
    {
        return m_bearer.GetKnownBytes();
    }

    Time GetHeadOfLineDelay() const override
    {
        const RlcEntity& rlc = m_bearer.rlc;
        return TimeStep(rlc.HasQueue() ? m_allocator.m_slot->decided - rlc.GetHeadArrival() : 0);
    }

    double GetSinr() const override
    {
        return m_bearer.link.GetSinr();
    }

    uint32_t GetMcs() const override
    {
        return m_bearer.mcs;
    }

    double GetRate() const override
    {
        return m_allocator.m_carrier.BytesPerRb(GetDirection(), GetMcs()) *
               m_allocator.m_rateOfByte;
    }

    double GetMeanRate() const override
    {
        return m_allocator.GetRecentBytes(m_bearer.history, m_allocator.m_slot->number) *
               m_allocator.m_rateOfRecentByte;
    }

    uint32_t GetRbs() const override
    {
        return m_rbs;
    }

    int64_t GetSlotsSinceServed() const override
    {
        return std::max<int64_t>(1, m_allocator.m_slot->number - m_bearer.history.m_lastServed);
    }

    uint64_t GetTurn() const override
    {
        return m_bearer.history.m_turn;
    }

    double GetWeight() const override
    {
        return *m_bearer.weight;
    }

  private:
    UeAllocator& m_allocator;
    const Bearer& m_bearer;
    uint32_t m_rbs;
};

UeAllocator::UeAllocator(const Carrier& carrier, uint32_t window)
    : m_carrier(carrier),
      m_rateOfByte(8e9 / static_cast<double>(carrier.SlotLength())),
      m_rateOfRecentByte(m_rateOfByte / window),
      m_decay(256, 1)
{
    for (std::size_t slots = 1; slots < m_decay.size(); ++slots)
    {
        m_decay[slots] = m_decay[slots - 1] * (1 - 1.0 / window);
    }
}

void
UeAllocator::Enter(Bearer& bearer)
{
    ServiceHistory& history = bearer.history;
    history.m_turn = bearer.slice->turns;
    history.m_bytes = 0;
    history.m_lastServed = 0;
}

void
UeAllocator::Begin(const UeScheduler& scheduler, const SlotTime& slot)
{
    m_scheduler = &scheduler;
    m_slot = &slot;
    m_candidates.clear();
    m_shares.clear();
}

inline double
UeAllocator::GetMetric(const Bearer& bearer, uint32_t rbs)
{
    const double metric = m_scheduler->GetMetric(View(*this, bearer, rbs));
    if (std::isnan(metric))
    {
        Fail(m_scheduler->GetInstanceTypeId().GetName(),
             " gave UE ",
             bearer.channel->GetId(),
             " a metric that is not a number");
    }
    return metric;
}

void
UeAllocator::Add(Bearer& bearer)
{
    const double metric = GetMetric(bearer, 0);
    // Filled in place: a temporary would be stored in parts and loaded whole, which stalls.
    auto& candidate = m_candidates.emplace_back();
    candidate.metric = metric;
    candidate.place = static_cast<uint32_t>(m_candidates.size());
    candidate.bearer = &bearer;
}

inline void
UeAllocator::FindBest(uint32_t taken)
{
    // A few UEs mostly use up a grant, and finding those is cheaper than building a heap of all.
    constexpr uint32_t few = 4;
    if (taken < few)
    {
        std::swap(*std::max_element(m_candidates.begin(), m_candidates.end()), m_candidates.back());
        return;
    }
    if (taken == few)
    {
        std::make_heap(m_candidates.begin(), m_candidates.end());
    }
    std::pop_heap(m_candidates.begin(), m_candidates.end());
}

const std::vector<UeAllocator::Share>&
UeAllocator::Divide(uint32_t rbs)
{
    if (m_scheduler->RanksEachRb())
    {
        DivideByRb(rbs);
    }
    else
    {
        for (; rbs > 0 && !m_candidates.empty(); m_candidates.pop_back())
        {
            FindBest(static_cast<uint32_t>(m_shares.size()));
            Bearer* bearer = m_candidates.back().bearer;
            m_shares.push_back({bearer, std::min(rbs, bearer->need)});
            rbs -= m_shares.back().rbs;
        }
    }
    for ([[maybe_unused]] const Candidate& candidate : m_candidates)
    {
        NS_LOG_DEBUG("slot " << m_slot->number << ": UE " << candidate.bearer->channel->GetId()
                             << " waits, since UEs with a metric above " << candidate.metric
                             << " took its slice's RBs");
    }
    return m_shares;
}

void
UeAllocator::DivideByRb(uint32_t rbs)
{
    std::make_heap(m_candidates.begin(), m_candidates.end());
    for (; rbs > 0 && !m_candidates.empty(); --rbs)
    {
        std::pop_heap(m_candidates.begin(), m_candidates.end());
        Candidate& best = m_candidates.back();
        if (best.share == 0)
        {
            m_shares.push_back({best.bearer, 0});
            best.share = static_cast<uint32_t>(m_shares.size());
        }
        if (const uint32_t given = ++m_shares[best.share - 1].rbs; given < best.bearer->need)
        {
            best.metric = GetMetric(*best.bearer, given);
            std::push_heap(m_candidates.begin(), m_candidates.end());
        }
        else
        {
            m_candidates.pop_back();
        }
    }
}

double
UeAllocator::GetLongDecay(std::size_t age)
{
    // Among thousands of busy UEs, most have waited for thousands of slots.
    constexpr std::size_t most = 1 << 15;
    auto decay = [this](std::size_t slots) {
        return std::pow(m_decay[1], static_cast<double>(slots));
    };
    if (m_decay.size() < most)
    {
        m_decay.push_back(decay(m_decay.size()));
    }
    return decay(age);
}

} // namespace ns3::slicing
