// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-uplink-signalling.h"

#include <algorithm>

namespace ns3::slicing
{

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

UplinkSignalling::UplinkSignalling(const RadioParameters& parameters,
                                   const Carrier& carrier,
                                   const RadioEnvironment& environment)
    : m_parameters(parameters),
      m_carrier(carrier),
      m_environment(environment),
      m_accessDelay(carrier.Slots(parameters.accessDelay)),
      m_accessBackoff(carrier.Slots(parameters.accessBackoff))
{
    m_periods[SCHEDULING_REQUEST] = carrier.Slots(parameters.requestPeriod);
    m_periods[CONFIGURED_GRANT] = carrier.Slots(parameters.configuredGrantPeriod);
    m_periods[RANDOM_ACCESS] = carrier.Slots(parameters.accessPeriod);
}

void
UplinkSignalling::Push(int64_t slot, Bearer& bearer, Event event, uint64_t bytes)
{
    ++bearer.status.m_timers;
    m_timers.push_back({slot, m_order++, &bearer, event, bytes});
    std::push_heap(m_timers.begin(), m_timers.end());
}

bool
UplinkSignalling::IsRaw(const Bearer& bearer) const
{
    return m_parameters.rawBufferReports && bearer.slice->access == SCHEDULING_REQUEST;
}

void
UplinkSignalling::Request(Bearer& bearer, int64_t slot)
{
    if (IsRaw(bearer))
    {
        const bool heard =
            bearer.status.m_reporting && (bearer.listed || bearer.status.m_timers > 0);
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
UplinkSignalling::AwaitOccasion(Bearer& bearer, int64_t slot)
{
    // Random access occasions are common to all; the others are staggered between UEs.
    const int64_t period = m_periods[bearer.slice->access];
    const int64_t offset = bearer.slice->access == RANDOM_ACCESS ? 0 : bearer.channel->GetId();
    auto occasion = [&](int64_t from) {
        return from + (period - (from + offset) % period) % period;
    };
    // Under TDD an occasion is put off to the next uplink slot, so one just past may still be open.
    int64_t from = slot;
    while (from > 0 && !m_carrier.Format(UPLINK, from - 1 + m_parameters.uplinkSendingDelay))
    {
        --from;
    }
    int64_t next = std::max(slot, occasion(from));
    while (!m_carrier.Format(UPLINK, next + m_parameters.uplinkSendingDelay))
    {
        ++next;
    }
    bearer.status.m_requesting = true;
    Push(next, bearer, OCCASION);
}

void
UplinkSignalling::SendBsr(Bearer& bearer, uint64_t bytes, int64_t slot)
{
    if (bytes > std::max(bearer.status.m_reported, bearer.rlc.GetRemovedBytes()))
    {
        bearer.status.m_reported = bytes;
        Push(slot, bearer, REPORT, bytes);
    }
}

void
UplinkSignalling::ReportBuffer(Bearer& bearer, int64_t slot)
{
    if (IsRaw(bearer))
    {
        const uint64_t queued = bearer.rlc.GetQueuedBytes();
        bearer.status.m_reporting &= queued > 0;
        Push(slot + 2 + m_parameters.grantDelay,
             bearer,
             RAW_REPORT,
             queued > 0 ? RoundUpToLevel(queued + bearer.slice->blockHeader) : 0);
    }
    else if (bearer.slice->access != CONFIGURED_GRANT)
    {
        SendBsr(bearer, bearer.rlc.GetArrivedBytes(), slot + 1 + m_parameters.grantDelay);
    }
}

void
UplinkSignalling::Cancel(Bearer& bearer)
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
}

void
UplinkSignalling::Run(int64_t slot)
{
    while (NextSlot() <= slot)
    {
        std::pop_heap(m_timers.begin(), m_timers.end());
        Timer timer = m_timers.back();
        m_timers.pop_back();
        Bearer& bearer = *timer.bearer;
        --bearer.status.m_timers;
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
            bearer.slice->MakeKnown(bearer, bearer.rlc.GetRemovedBytes() + timer.bytes);
            break;
        }
    }
    if (!m_contenders.empty())
    {
        ResolveContention(slot);
    }
}

void
UplinkSignalling::UseOccasion(Bearer& bearer, int64_t slot)
{
    bearer.status.m_requesting = false;
    switch (bearer.slice->access)
    {
    case CONFIGURED_GRANT:
        bearer.status.m_reported = bearer.rlc.GetArrivedBytes();
        bearer.slice->MakeKnown(bearer, bearer.rlc.GetArrivedBytes());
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
            Push(slot + 1 + m_parameters.grantDelay,
                 bearer,
                 RAW_REPORT,
                 m_parameters.firstGrantBytes);
            break;
        }
        SendBsr(bearer,
                std::min(bearer.rlc.GetArrivedBytes(),
                         bearer.rlc.GetRemovedBytes() + m_parameters.firstGrantBytes),
                slot + 1 + m_parameters.grantDelay);
    }
}

void
UplinkSignalling::ResolveContention(int64_t slot)
{
    std::stable_sort(m_contenders.begin(), m_contenders.end(), [](const auto& a, const auto& b) {
        return a.first < b.first;
    });
    for (std::size_t i = 0; i < m_contenders.size(); ++i)
    {
        auto [preamble, bearer] = m_contenders[i];
        bool collided = (i > 0 && m_contenders[i - 1].first == preamble) ||
                        (i + 1 < m_contenders.size() && m_contenders[i + 1].first == preamble);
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
            bearer->rlc.DropQueue(slot * m_carrier.SlotLength(), ACCESS_FAILED);
        }
        SendBsr(*bearer, bearer->rlc.GetArrivedBytes(), slot + m_accessDelay);
    }
    m_contenders.clear();
}

} // namespace ns3::slicing
