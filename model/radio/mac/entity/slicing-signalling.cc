// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-signalling.h"

#include "ns3/log.h"

#include <algorithm>

namespace ns3::slicing
{

NS_LOG_COMPONENT_DEFINE("SlicingSignalling");

namespace
{

/// \return the upper end of a buffer's level in table 6.1.3.1-1 of TS 38.321
uint64_t
RoundUpToLevel(uint64_t bytes)
{
    static constexpr std::array<uint64_t, 31> levels{
        0,     10,    14,    20,    28,    38,    53,    74,     102,   142,  198,
        276,   384,   535,   745,   1038,  1446,  2014,  2806,   3909,  5446, 7587,
        10570, 14726, 20516, 28581, 39818, 55474, 77284, 107669, 150000};
    return bytes > levels.back() ? bytes : *std::lower_bound(levels.begin(), levels.end(), bytes);
}

} // namespace

Signalling::Signalling(const RadioParameters& parameters,
                       const Carrier& carrier,
                       const RadioEnvironment& environment)
    : m_parameters(parameters),
      m_carrier(carrier),
      m_environment(environment),
      m_rlcRoundTrip(carrier.Slots(parameters.rlcRoundTrip)),
      m_accessDelay(carrier.Slots(parameters.accessDelay)),
      m_accessBackoff(carrier.Slots(parameters.accessBackoff))
{
}

void
Signalling::Push(int64_t slot, Bearer& bearer, Event event, uint64_t bytes)
{
    ++bearer.status.m_timers;
    m_timers.push_back({slot, m_order++, &bearer, event, bytes});
    std::push_heap(m_timers.begin(), m_timers.end());
}

bool
Signalling::IsRaw(const Bearer& bearer) const
{
    return m_parameters.rawBufferReports && bearer.slice->access == SCHEDULING_REQUEST;
}

void
Signalling::Request(Bearer& bearer, int64_t slot)
{
    if (bearer.slice->reservedRbs > 0)
    {
        return bearer.status.m_requesting ? void() : AwaitOccasion(bearer, slot);
    }
    if (IsRaw(bearer))
    {
        const bool heard =
            bearer.status.m_reporting &&
            (bearer.listed || bearer.status.m_timers > bearer.rlc.CountAwaitedStatus());
        if (!bearer.status.m_requesting && !heard && bearer.rlc.GetQueuedBytes() > 0)
        {
            bearer.status.m_reporting = true;
            AwaitOccasion(bearer, slot);
        }
        return;
    }
    // Bytes that were reported will be granted, and that transmission carries a buffer status
    // report.
    bool covered = bearer.status.m_reported > bearer.rlc.GetRemovedBytes() &&
                   bearer.slice->access != CONFIGURED_GRANT;
    if (!bearer.status.m_requesting && !covered &&
        bearer.rlc.GetArrivedBytes() >
            std::max(bearer.status.m_reported, bearer.rlc.GetRemovedBytes()))
    {
        AwaitOccasion(bearer, slot);
    }
}

void
Signalling::AwaitOccasion(Bearer& bearer, int64_t slot)
{
    // Random access occasions are common to all; the others are staggered between UEs.
    const int64_t period = bearer.slice->period;
    const Direction direction = bearer.slice->direction;
    const uint32_t toAir = m_parameters.SlotsToAir(direction);
    const int64_t offset = bearer.slice->access == RANDOM_ACCESS ? 0 : bearer.channel->GetId();
    auto occasion = [&](int64_t from) {
        return from + (period - (from + offset) % period) % period;
    };
    // Under TDD an occasion is put off to the next slot of its direction, so one just past may
    // still be open.
    int64_t from = slot;
    while (from > 0 && !m_carrier.Format(direction, from - 1 + toAir))
    {
        --from;
    }
    const int64_t next =
        m_carrier.NextSlot(direction, std::max(slot, occasion(from)) + toAir) - toAir;
    NS_LOG_DEBUG("slot " << slot << ": UE " << bearer.channel->GetId()
                         << " waits for its occasion in slot " << next);
    bearer.status.m_requesting = true;
    Push(next, bearer, OCCASION);
}

void
Signalling::SendBsr(Bearer& bearer, uint64_t bytes, int64_t slot)
{
    if (bytes > std::max(bearer.status.m_reported, bearer.rlc.GetRemovedBytes()))
    {
        bearer.status.m_reported = bytes;
        Push(slot, bearer, REPORT, bytes);
    }
}

int64_t
Signalling::GetGrantedSlot(int64_t slot) const
{
    // The grant waits for a downlink slot.
    const uint32_t toAir = m_parameters.uplinkSendingDelay;
    return m_carrier.NextSlot(DOWNLINK, slot + toAir + 1) - toAir + m_parameters.grantDelay;
}

void
Signalling::SendStatusReport(Bearer& bearer, int64_t slot)
{
    Push(slot + m_rlcRoundTrip, bearer, STATUS_REPORT);
}

void
Signalling::ReportBuffer(Bearer& bearer, int64_t slot)
{
    bearer.status.m_served = bearer.rlc.GetRemovedBytes();
    if (IsRaw(bearer))
    {
        const uint64_t queued = bearer.rlc.GetQueuedBytes();
        bearer.status.m_reporting &= queued > 0;
        Push(GetGrantedSlot(slot) + 1,
             bearer,
             RAW_REPORT,
             queued > 0 ? RoundUpToLevel(queued + bearer.slice->blockHeader) : 0);
    }
    else if (bearer.slice->reservedRbs > 0)
    {
        // What did not fit waits for the next occasion.
        bearer.status.m_known = bearer.rlc.GetRemovedBytes();
    }
    else if (bearer.slice->access != CONFIGURED_GRANT)
    {
        SendBsr(bearer, bearer.rlc.GetArrivedBytes(), GetGrantedSlot(slot));
    }
}

void
Signalling::Cancel(Bearer& bearer)
{
    if (bearer.status.m_timers > 0)
    {
        m_timers.erase(
            std::remove_if(m_timers.begin(),
                           m_timers.end(),
                           [&bearer](const Timer& timer) { return timer.bearer == &bearer; }),
            m_timers.end());
        std::make_heap(m_timers.begin(), m_timers.end());
    }
    bearer.status.m_timers = 0;
    bearer.status.m_requesting = bearer.status.m_reporting = false;
    bearer.status.m_preambles = 0;
    bearer.status.m_reported = bearer.status.m_known = bearer.rlc.GetRemovedBytes();
    bearer.status.m_served = bearer.status.m_known;
}

PerDirection<bool>
Signalling::Run(int64_t slot)
{
    PerDirection<bool> woken{};
    while (NextSlot() <= slot)
    {
        std::pop_heap(m_timers.begin(), m_timers.end());
        Timer timer = m_timers.back();
        m_timers.pop_back();
        Bearer& bearer = *timer.bearer;
        --bearer.status.m_timers;
        woken[bearer.slice->direction] = true;
        switch (timer.event)
        {
        case OCCASION:
            UseOccasion(bearer, slot);
            break;
        case REPORT:
            bearer.slice->MakeKnown(bearer, timer.bytes);
            break;
        case RAW_REPORT:
            bearer.status.m_known = 0;
            bearer.status.m_served = bearer.rlc.GetRemovedBytes();
            bearer.slice->MakeKnown(bearer, bearer.rlc.GetRemovedBytes() + timer.bytes);
            break;
        case STATUS_REPORT:
            bearer.rlc.ReceiveStatus();
            bearer.slice->period > 0
                ? Request(bearer, slot)
                : bearer.slice->MakeKnown(bearer, bearer.rlc.GetArrivedBytes());
            break;
        }
    }
    if (!m_contenders.empty())
    {
        ResolveContention(slot);
    }
    return woken;
}

void
Signalling::UseOccasion(Bearer& bearer, int64_t slot)
{
    bearer.status.m_requesting = false;
    switch (bearer.slice->access)
    {
    case CONFIGURED_GRANT:
        bearer.status.m_reported = bearer.rlc.GetArrivedBytes();
        bearer.slice->MakeKnown(bearer, bearer.rlc.GetArrivedBytes());
        if (bearer.slice->reservedRbs > 0)
        {
            // It takes its RBs with or without data.
            bearer.status.MakeKnown(bearer.rlc.GetRemovedBytes() + 1);
            AwaitOccasion(bearer, slot + 1);
        }
        break;
    case RANDOM_ACCESS: {
        Random random(m_environment.GetSeed(),
                      PREAMBLE_DRAWS,
                      bearer.channel->GetId(),
                      bearer.key,
                      slot);
        m_contenders.emplace_back(uint64_t{bearer.slice->id} << 32 |
                                      random.Below(m_parameters.accessPreambles),
                                  &bearer);
        break;
    }
    default:
        if (IsRaw(bearer))
        {
            Push(GetGrantedSlot(slot), bearer, RAW_REPORT, m_parameters.firstGrantBytes);
            break;
        }
        SendBsr(bearer,
                std::min(bearer.rlc.GetArrivedBytes(),
                         bearer.rlc.GetRemovedBytes() + m_parameters.firstGrantBytes),
                GetGrantedSlot(slot));
    }
}

void
Signalling::ResolveContention(int64_t slot)
{
    std::stable_sort(m_contenders.begin(), m_contenders.end(), [](const auto& a, const auto& b) {
        return a.first < b.first;
    });
    for (std::size_t i = 0; i < m_contenders.size(); ++i)
    {
        auto [preamble, bearer] = m_contenders[i];
        bool collided = (i > 0 && m_contenders[i - 1].first == preamble) ||
                        (i + 1 < m_contenders.size() && m_contenders[i + 1].first == preamble);
        if (collided)
        {
            NS_LOG_DEBUG("slot " << slot << ": the preamble of UE " << bearer->channel->GetId()
                                 << " collides");
        }
        if (collided && ++bearer->status.m_preambles < m_parameters.accessAttempts)
        {
            Random random(m_environment.GetSeed(),
                          BACKOFF_DRAWS,
                          bearer->channel->GetId(),
                          bearer->key,
                          slot);
            AwaitOccasion(*bearer,
                          slot + m_accessDelay +
                              random.Below(static_cast<uint32_t>(m_accessBackoff)));
            continue;
        }
        bearer->status.m_preambles = 0;
        if (collided)
        {
            bearer->rlc.DropQueue(m_carrier.Start(slot), ACCESS_FAILED);
        }
        SendBsr(*bearer, bearer->rlc.GetArrivedBytes(), slot + m_accessDelay);
    }
    m_contenders.clear();
}

} // namespace ns3::slicing
