// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-rbg-scheduler.h"

#include <utility>

namespace ns3::slicing
{

RbgScheduler::RbgScheduler(SliceScheduler& scheduler)
    : m_scheduler(scheduler),
      m_carrier(scheduler.GetContext().carrier),
      m_isChannelAware(scheduler.GetContext().parameters.channelAwareSharing)
{
}

uint32_t
RbgScheduler::GetSize(uint32_t rbg) const
{
    const uint32_t size = m_carrier.RbgSize(m_direction);
    return std::min(size, m_carrier.Rbs(m_direction) - rbg * size);
}

uint64_t
RbgScheduler::TakeInOrder(const Group& group, uint32_t& rbs, uint32_t most)
{
    const uint32_t size = m_carrier.RbgSize(m_direction);
    const uint32_t count = m_carrier.Rbgs(m_direction);
    const uint32_t first = *m_order->From(group.home % m_carrier.Rbs(m_direction)) / size;
    uint64_t taken = 0;
    uint32_t left = std::min(rbs, most);
    // The band's short RBG comes last, for the group whose grant has its size left over.
    for (bool full : {true, false})
    {
        for (uint32_t i = 0; i < count && left > 0; ++i)
        {
            const uint32_t rbg = (first + i) % count;
            if ((m_free >> rbg & 1) != 0 && (GetSize(rbg) == size) == full && GetSize(rbg) <= left)
            {
                taken |= uint64_t{1} << rbg;
                left -= GetSize(rbg);
                rbs -= GetSize(rbg);
            }
        }
    }
    m_free &= ~taken;
    return taken;
}

void
RbgScheduler::Retransmit(const Group& group, Contest& contest)
{
    Harq& harq = m_scheduler.GetHarq();
    const uint32_t size = m_carrier.RbgSize(m_direction);
    for (MacSlice* slice : group.slices)
    {
        const uint32_t need = harq.GetNeed(*slice, *m_slot, contest.owed);
        if (need == 0)
        {
            continue;
        }
        m_rbs.clear();
        m_order->List(TakeInOrder(group, contest.owed, (need + size - 1) / size * size), m_rbs);
        Region region(*m_order, m_rbs.data());
        harq.Retransmit(*slice, *m_slot, region, static_cast<uint32_t>(m_rbs.size()));
    }
}

bool
RbgScheduler::UpdateMetrics(const Group& group, Contest& contest)
{
    UeAllocator& allocator = m_scheduler.GetAllocator();
    allocator.Begin(*group.scheduler, *m_slot);
    const uint32_t count = m_carrier.Rbgs(m_direction);
    bool any = false;
    double* metrics = contest.metrics.data();
    for (Candidate& candidate : contest.candidates)
    {
        if (!candidate.isDone && std::exchange(candidate.rankedAt, candidate.rbs) != candidate.rbs)
        {
            any = true;
            for (uint64_t left = contest.isFlat ? 1 : contest.allowed; left != 0; left &= left - 1)
            {
                const auto rbg = static_cast<uint32_t>(__builtin_ctzll(left));
                metrics[rbg] = allocator.GetMetric(*candidate.bearer, candidate.rbs, rbg);
            }
        }
        metrics += count;
    }
    return any;
}

void
RbgScheduler::Rank(const Group& group, Contest& contest)
{
    if (contest.allowed == 0)
    {
        return;
    }
    const bool changed = UpdateMetrics(group, contest);
    const uint32_t count = m_carrier.Rbgs(m_direction);
    const Preference* previous = nullptr;
    for (uint64_t left = contest.allowed; left != 0; left &= left - 1)
    {
        const auto rbg = static_cast<uint32_t>(__builtin_ctzll(left));
        Preference& preference = contest.preferences[rbg];
        if (contest.isFlat && previous)
        {
            preference = *previous;
        }
        else if (changed || (preference.candidate && preference.candidate->isDone))
        {
            preference = {};
            std::size_t place = contest.isFlat ? 0 : rbg;
            for (Candidate& candidate : contest.candidates)
            {
                const double metric = contest.metrics[std::exchange(place, place + count)];
                if ((!preference.candidate || metric > preference.metric) && !candidate.isDone)
                {
                    preference = {&candidate, metric, candidate.bearer->link.GetSinr(rbg)};
                }
            }
        }
        previous = &preference;
    }
}

bool
RbgScheduler::GiveBest(const std::vector<Group>& groups)
{
    std::size_t winner = groups.size();
    uint32_t rbg = 0;
    double best = -1;
    for (std::size_t i = 0; i < groups.size(); ++i)
    {
        const Contest& contest = m_contests[i];
        for (uint64_t left = contest.owed > 0 ? contest.allowed : 0; left != 0; left &= left - 1)
        {
            const auto one = static_cast<uint32_t>(__builtin_ctzll(left));
            const Preference& preference = contest.preferences[one];
            if (preference.candidate && preference.sinr > best && GetSize(one) <= contest.owed)
            {
                std::tie(winner, rbg, best) = std::tuple(i, one, preference.sinr);
            }
        }
    }
    if (winner == groups.size())
    {
        return false;
    }

    Contest& contest = m_contests[winner];
    Candidate& candidate = *contest.preferences[rbg].candidate;
    Bearer& bearer = *candidate.bearer;
    const MacSlice& slice = *bearer.slice;
    candidate.isDone = candidate.rbs == 0 && !m_scheduler.GetAllocator().Announce(bearer, *m_slot);
    if (!candidate.isDone)
    {
        candidate.rbgs |= uint64_t{1} << rbg;
        candidate.rbs += GetSize(rbg);
        contest.owed -= GetSize(rbg);
        for (Contest& other : m_contests)
        {
            other.allowed &= ~candidate.rbgs;
        }
        const uint32_t mcs = bearer.link.GetMcs(*slice.mcsRule, candidate.rbgs, candidate.rbs);
        const bool isSized =
            slice.reservedRbs > 0 || candidate.rbs >= bearer.link.GetFullPowerRbs();
        candidate.isSated = isSized ? candidate.rbs >= bearer.need
                                    : m_slot->format->Bytes(slice.Adjust(mcs), candidate.rbs) >=
                                          slice.GetBlockBytes(bearer);
        candidate.isDone = candidate.isSated || candidate.rbs >= candidate.widest;
    }
    if (candidate.isDone || groups[winner].scheduler->RanksEachRb())
    {
        Rank(groups[winner], contest);
    }
    return true;
}

bool
RbgScheduler::Reopen(const std::vector<Group>& groups, bool isFirst)
{
    bool any = false;
    for (std::size_t i = 0; i < groups.size(); ++i)
    {
        Contest& contest = m_contests[i];
        for (MacSlice* slice : groups[i].slices)
        {
            m_scheduler.GetControlChannel().Release(slice->controlShare);
        }
        bool own = false;
        for (Candidate& candidate : contest.candidates)
        {
            // One that found no room in the control channel tries once more, with what others left.
            if (candidate.isDone && !candidate.isSated && (candidate.rbs > 0 || isFirst) &&
                contest.owed > 0 && contest.allowed != 0)
            {
                candidate.widest = 2 * std::max(candidate.widest, candidate.rbs);
                candidate.isDone = false;
                candidate.rankedAt = UNRANKED;
                own = true;
            }
        }
        own ? Rank(groups[i], contest) : void();
        any |= own;
    }
    return any;
}

void
RbgScheduler::Send(const Group& group, const Contest& contest)
{
    bool isLeftover = false;
    for (const auto& [bearer, widest, rbgs, rbs, isDone, isSated, rankedAt] : contest.candidates)
    {
        if (rbs > 0)
        {
            const uint32_t firstRb = __builtin_ctzll(rbgs) * m_carrier.RbgSize(m_direction);
            isLeftover |= m_scheduler.Send(*bearer,
                                           *m_slot,
                                           {rbs, firstRb, rbgs},
                                           bearer->link.GetMcs(*bearer->slice->mcsRule, rbgs, rbs),
                                           group.rbs,
                                           isLeftover && !isSated) > 0;
        }
    }
}

void
RbgScheduler::Serve(Direction direction,
                    const SlotTime& slot,
                    const RbOrder& order,
                    std::vector<Group>& groups)
{
    m_direction = direction;
    m_slot = &slot;
    m_order = &order;
    m_free = GetFirstRbgs(m_carrier.Rbgs(direction));
    m_contests.resize(groups.size());
    // Where odd grants ask for more RBGs than there are, the group that is furthest behind goes
    // first.
    auto isBehind = [](const Group& a, const Group& b) { return *a.carried > *b.carried; };
    if (!std::is_sorted(groups.begin(), groups.end(), isBehind))
    {
        std::stable_sort(groups.begin(), groups.end(), isBehind);
    }

    // Retransmissions and mini-slots do not look at the channel, so they choose first.
    for (std::size_t i = 0; i < groups.size(); ++i)
    {
        Group& group = groups[i];
        Contest& contest = m_contests[i];
        contest.owed = group.rbs > 0 ? group.rbs + *group.carried : 0;
        contest.candidates.clear();
        if (group.isReserved)
        {
            group.reserved = TakeInOrder(group, contest.owed, contest.owed);
        }
        else if (contest.owed > 0)
        {
            Retransmit(group, contest);
            for (MacSlice* slice : group.slices)
            {
                m_scheduler.Nominate(*slice, slot, [&](Bearer& bearer) {
                    slice->SizeNeed(bearer, *slot.format);
                    contest.candidates.push_back({&bearer});
                });
            }
        }
    }
    for (std::size_t i = 0; i < groups.size(); ++i)
    {
        Contest& contest = m_contests[i];
        uint32_t rbs = contest.candidates.empty() ? 0 : contest.owed;
        // One that is a whole RBG behind takes its own first, whatever their channel.
        const bool competes =
            m_isChannelAware && rbs > 0 && *groups[i].carried < m_carrier.RbgSize(direction);
        contest.allowed = competes ? m_free : TakeInOrder(groups[i], rbs, rbs);
        contest.isFlat = true;
        contest.metrics.resize(contest.candidates.size() * m_carrier.Rbgs(direction));
        for (Candidate& candidate : contest.candidates)
        {
            contest.isFlat &= !candidate.bearer->link.HasSubbands();
            candidate.widest =
                UeAllocator::GetWidest(*candidate.bearer, contest.owed, contest.candidates.size());
        }
        Rank(groups[i], contest);
    }
    for (bool isFirst = true; GiveBest(groups) || Reopen(groups, std::exchange(isFirst, false));)
    {
    }

    for (std::size_t i = 0; i < groups.size(); ++i)
    {
        const Group& group = groups[i];
        const Contest& contest = m_contests[i];
        Send(group, contest);
        // A grant that makes no whole number of RBGs is met over several slots.
        const bool isShort =
            group.isReserved ||
            std::any_of(group.slices.begin(),
                        group.slices.end(),
                        [](const MacSlice* slice) { return !slice->retransmissions.empty(); }) ||
            std::any_of(contest.candidates.begin(), contest.candidates.end(), [](const auto& one) {
                return !one.isSated;
            });
        if (group.rbs > 0)
        {
            *group.carried = isShort ? std::min(contest.owed, 2 * m_carrier.RbgSize(direction)) : 0;
        }
    }
}

} // namespace ns3::slicing
