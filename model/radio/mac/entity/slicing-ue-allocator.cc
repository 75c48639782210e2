// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ue-allocator.h"

#include "ns3/log.h"
#include "ns3/slicing-error.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingUeAllocator");

/// Works out only what a scheduler asks for.
class UeAllocator::View final : public UeInfo
{
  public:
    View(UeAllocator& allocator, const Bearer& bearer, uint32_t rbs, uint32_t rbg)
        : m_allocator(allocator),
          m_bearer(bearer),
          m_rbs(rbs),
          m_rbg(rbg)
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
        return TimeStep(m_bearer.rlc.GetHeadOfLineDelay(m_allocator.m_slot->decided));
    }

    double GetSinr() const override
    {
        return m_rbg == WIDEBAND ? m_bearer.link.GetSinr() : m_bearer.link.GetSinr(m_rbg);
    }

    uint32_t GetMcs() const override
    {
        const MacSlice& slice = *m_bearer.slice;
        const LinkAdaptation& link = m_bearer.link;
        return slice.Adjust(m_rbg == WIDEBAND
                                ? link.GetMcs()
                                : link.GetMcs(*slice.mcsRule, uint64_t{1} << m_rbg, 1));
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
        if (const auto& control = m_bearer.slice->control)
        {
            if (const auto given = control->ues.find(GetId()); given != control->ues.end())
            {
                return given->second.weight;
            }
        }
        return *m_bearer.weight;
    }

  private:
    UeAllocator& m_allocator;
    const Bearer& m_bearer;
    uint32_t m_rbs;
    uint32_t m_rbg;
};

UeAllocator::UeAllocator(const Carrier& carrier, ControlChannel& control, uint32_t window)
    : m_carrier(carrier),
      m_control(control),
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

double
UeAllocator::GetMetric(const Bearer& bearer, uint32_t rbs, uint32_t rbg)
{
    const double metric = m_scheduler->GetMetric(View(*this, bearer, rbs, rbg));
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

void
UeAllocator::Defer(MacSlice& slice, uint32_t rbs)
{
    const std::size_t reach = GetReach(slice, rbs);
    if (m_candidates.size() < 4 * reach || !m_scheduler->KeepsOrder() || m_scheduler->RanksEachRb())
    {
        return;
    }
    // Enough stay for the slots until the next reports.
    const Nanos wait = m_candidates.front().bearer->link.GetNextReport() - m_slot->decided;
    const auto slots = static_cast<std::size_t>(wait / m_carrier.SlotLength());
    const std::size_t needed = 2 * reach + slots * slice.served;
    const std::size_t staying = needed + needed / 4;
    if (slots < 2 || 2 * staying > m_candidates.size())
    {
        return;
    }
    constexpr std::size_t sampledOfStaying = 32;
    const std::size_t stride = staying / sampledOfStaying;
    m_sample.clear();
    for (std::size_t i = 0; i < m_candidates.size(); i += stride)
    {
        m_sample.push_back(m_candidates[i]);
    }
    const auto last = m_sample.end() - static_cast<std::ptrdiff_t>(staying / stride);
    std::nth_element(m_sample.begin(), last, m_sample.end());

    // The candidates are in the order of the backlog.
    Candidate best{};
    auto next = m_candidates.begin();
    auto keptCandidate = m_candidates.begin();
    auto kept = slice.backlog.begin();
    for (Bearer* bearer : slice.backlog)
    {
        if (next != m_candidates.end() && next->bearer == bearer)
        {
            // Feedback would move a bearer's MCS.
            const Candidate& candidate = *next++;
            if (candidate < *last && bearer->harq.IsIdle())
            {
                const bool isBest = !best.bearer || best < candidate;
                best = isBest ? candidate : best;
                slice.deferred.Add(*bearer, isBest);
                continue;
            }
            *keptCandidate++ = candidate;
        }
        *kept++ = bearer;
    }
    m_candidates.erase(keptCandidate, m_candidates.end());
    slice.backlog.erase(kept, slice.backlog.end());
}

bool
UeAllocator::MayReachDeferred(const MacSlice& slice, uint32_t rbs)
{
    const Bearer& best = *slice.deferred.GetBest();
    const double metric = GetMetric(best, 0);
    auto isAbove = [&](const Candidate& other) {
        return other.metric > metric ||
               (other.metric == metric && other.bearer->listing < best.listing);
    };
    const auto above = std::count_if(m_candidates.begin(), m_candidates.end(), isAbove);
    return static_cast<std::size_t>(above) < GetReach(slice, rbs);
}

inline std::size_t
UeAllocator::RankFrom(std::size_t first)
{
    // One pass over all finds a little more than the last grant took, which is mostly enough.
    constexpr std::size_t few = 16;
    const auto begin = m_candidates.begin() + static_cast<std::ptrdiff_t>(first);
    const std::size_t left = m_candidates.size() - first;
    const std::size_t count = std::min(left, std::max(m_taken + m_taken / 2, 2 * first));
    if (left <= few || count <= 1)
    {
        std::iter_swap(begin, std::max_element(begin, m_candidates.end()));
        return first + 1;
    }
    std::partial_sort(begin,
                      begin + static_cast<std::ptrdiff_t>(count),
                      m_candidates.end(),
                      [](const Candidate& a, const Candidate& b) { return b < a; });
    return first + count;
}

bool
UeAllocator::NoteUnannounced([[maybe_unused]] const Bearer& bearer,
                             [[maybe_unused]] const SlotTime& slot)
{
    NS_LOG_DEBUG("slot " << slot.number << ": UE " << bearer.channel->GetId()
                         << " waits, since the control channel has no room for its grant");
    return false;
}

const std::vector<UeAllocator::Share>&
UeAllocator::Divide(uint32_t rbs)
{
    m_scheduler->RanksEachRb() ? DivideByRb(rbs) : DivideByUe(rbs);
    for (std::size_t i = m_taken; i < m_candidates.size(); ++i)
    {
        [[maybe_unused]] const Candidate& candidate = m_candidates[i];
        NS_LOG_DEBUG("slot " << m_slot->number << ": UE " << candidate.bearer->channel->GetId()
                             << " waits, since UEs with a metric above " << candidate.metric
                             << " went first");
    }
    return m_shares;
}

void
UeAllocator::DivideByUe(uint32_t rbs)
{
    const uint32_t grant = rbs;
    const std::size_t rivals = m_candidates.size();
    bool isNarrowed = false;
    std::size_t taken = 0;
    for (std::size_t ranked = 0;
         rbs > 0 && taken < rivals && taken < m_shares.size() + MOST_REFUSALS;)
    {
        if (taken == ranked)
        {
            ranked = RankFrom(taken);
        }
        Bearer& bearer = *m_candidates[taken++].bearer;
        if (!Announce(bearer, *m_slot))
        {
            continue;
        }
        bearer.slice->SizeNeed(bearer, *m_slot->format);
        const uint32_t widest = GetWidest(bearer, grant, rivals);
        const uint32_t width = std::min({rbs, bearer.need, widest});
        isNarrowed |= bearer.need > widest;
        m_shares.push_back({&bearer, width});
        rbs -= width;
    }
    m_taken = taken;
    if (isNarrowed)
    {
        Widen(rbs);
    }
}

void
UeAllocator::Widen(uint32_t rbs)
{
    auto isNarrow = [](const Share& share) { return share.rbs < share.bearer->need; };
    for (auto narrow =
             static_cast<uint32_t>(std::count_if(m_shares.begin(), m_shares.end(), isNarrow));
         narrow > 0 && rbs > 0;)
    {
        const uint32_t part = std::max(1U, rbs / std::exchange(narrow, 0));
        for (Share& share : m_shares)
        {
            const uint32_t more = std::min({part, rbs, share.bearer->need - share.rbs});
            share.rbs += more;
            rbs -= more;
            narrow += isNarrow(share);
        }
    }
}

void
UeAllocator::DivideByRb(uint32_t rbs)
{
    m_taken = 0;
    std::make_heap(m_candidates.begin(), m_candidates.end());
    for (uint32_t refusals = 0; rbs > 0 && !m_candidates.empty() && refusals < MOST_REFUSALS;)
    {
        std::pop_heap(m_candidates.begin(), m_candidates.end());
        Candidate& best = m_candidates.back();
        Bearer& bearer = *best.bearer;
        uint32_t step = 1;
        if (best.share == 0)
        {
            if (!Announce(bearer, *m_slot))
            {
                ++refusals;
                m_candidates.pop_back();
                continue;
            }
            m_shares.push_back({&bearer, 0});
            best.share = static_cast<uint32_t>(m_shares.size());
            const MacSlice& slice = *bearer.slice;
            slice.SizeNeed(bearer, *m_slot->format);
            const uint32_t least = m_slot->format->RbsFor(slice.Adjust(bearer.link.GetMcs()),
                                                          slice.GetLeastBlockBytes(bearer));
            step = std::clamp(std::max(least, slice.reservedRbs), 1U, std::min(rbs, bearer.need));
        }
        rbs -= step;
        if (const uint32_t given = m_shares[best.share - 1].rbs += step; given < bearer.need)
        {
            best.metric = GetMetric(bearer, given);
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
