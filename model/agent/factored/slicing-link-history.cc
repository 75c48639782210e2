// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link-history.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// The frames with traffic over which the size of packets, and what an RB carries, are averaged.
constexpr double CHANNEL_SPAN = 32;

/// The steps over which a link remembers how it fared under each option.
constexpr float COUNT_SPAN = 300;

/// The SLA windows over which it remembers its last failure.
constexpr float FAILURE_SPAN = 20;

/// A horizon has at least so many frames, and at most so many times that of an empty queue.
constexpr float LEAST_HORIZON = 8;
constexpr float MOST_STRETCH = 30;

/// The network has seen no cell with more.
constexpr double MOST_SLICES = 16;

/// Keeps ratios of RBs finite.
constexpr float FEW_RBS = 0.01F;

float
ToFrames(const CellState& state, double seconds)
{
    return static_cast<float>(seconds / state.frameDuration.GetSeconds());
}

float
GetWindow(const CellState& state)
{
    return std::max(static_cast<float>(state.capacity.slaFrames), LEAST_HORIZON);
}

float
GetAllowedLate(const Sla& sla)
{
    return static_cast<float>(1 - sla.delayPercentile / 100);
}

} // namespace

float
LinkHistory::FindBound(const CellState& state, const SliceState& slice, Direction direction) const
{
    auto real = [](auto number) { return static_cast<float>(number); };
    auto framesToFill = [&](double bytes) {
        return real(bytes * GetEfficiency() / (m_mean.value * GetBytesPerRb()));
    };
    const Time discard = slice.slice->discardTime;
    float bound =
        ToFrames(state,
                 discard.IsZero() ? slice.report.delayBound
                                  : std::min(slice.report.delayBound, discard.GetSeconds()));
    if (slice.report.link[direction].offeredPackets + m_packetRate.value > 0 && m_mean.value > 0)
    {
        const double room = real(slice.slice->queueLimit) * real(std::max(slice.report.ues, 1U));
        bound = std::min(bound, framesToFill(room));
    }
    if (direction == DOWNLINK && state.capacity.Limits(BUFFER) && m_bytes.value > 0)
    {
        // The buffer must hold the queues, and a frame's arrivals beside them.
        const double room = slice.quota.amount[BUFFER] * real(state.capacity.bufferBytes);
        bound = std::min(bound, std::max(framesToFill(room) - 1, 1.F));
    }
    return bound;
}

void
LinkHistory::Add(const CellState& state,
                 const SliceState& slice,
                 Direction direction,
                 float request)
{
    const LinkReport& link = slice.report.link[direction];
    if (state.capacity.rb[direction] == 0 ||
        (!IsActive() && link.demandRb == 0 && link.backlogRb == 0))
    {
        return;
    }
    auto real = [](auto number) { return static_cast<float>(number); };
    const float window = GetWindow(state);
    m_bound = FindBound(state, slice, direction);
    m_delay = ToFrames(state, state.controlDelay.GetSeconds());
    // Where a simulator tells of no backlog, it is what a used-up quota has left of the demand.
    m_toldBacklog |= link.backlogRb > 0 || link.offeredPackets > 0;
    const bool usedUp = link.usedRb + 0.5 > slice.quota.amount[direction];
    const double unserved = std::clamp(m_backlog + link.demandRb - link.usedRb,
                                       0.0,
                                       2 * m_mean.value * std::max(m_bound, 1.F));
    m_backlog = real(m_toldBacklog ? link.backlogRb : usedUp * unserved);
    m_busyFrames = m_backlog > 0 ? m_busyFrames + 1 : 0;
    const float fading = 1 - 1 / (4 * window);
    m_peak = std::max({m_peak * fading, real(link.demandRb), 1e-6F});
    m_mean.Add(link.demandRb, 2 * std::max(window, m_bound));
    m_recent.Add(link.demandRb, std::max(m_bound / 2, 3.F));
    m_variance.Add(std::pow(m_recent.value - m_mean.value, 2), 2 * window);
    const double paid = factored::GetPaidDemand(link);
    m_paid[0].Add(paid, window);
    m_paid[1].Add(paid * paid, window);
    m_packetRate.Add(real(link.offeredPackets), 2 * window);
    if (link.demandRb > 0)
    {
        m_demand.Add(link.demandRb, CHANNEL_SPAN);
        m_bytes.Add(real(link.offeredBytes), CHANNEL_SPAN);
        m_packets.Add(real(link.offeredPackets), CHANNEL_SPAN);
    }
    if (link.usedRb > 0)
    {
        // Reports that count no bytes say nothing of what an RB carries.
        m_served.Add(m_bytes.value > 0 ? real(link.servedBytes) * m_demand.value / m_bytes.value
                                       : link.usedRb,
                     CHANNEL_SPAN);
        m_used.Add(link.usedRb, CHANNEL_SPAN);
        m_grants.Add(real(link.grants), 4 * CHANNEL_SPAN);
        m_retransmissions.Add(real(link.retransmissions), 4 * CHANNEL_SPAN);
        m_processing.Add(slice.report.usedProcessing, CHANNEL_SPAN);
        m_processedRbs.Add(slice.report.link[DOWNLINK].usedRb * state.capacity.slotShare[DOWNLINK] +
                               slice.report.link[UPLINK].usedRb * state.capacity.slotShare[UPLINK],
                           CHANNEL_SPAN);
    }
    // What has waited beyond the bound is not worth the memory.
    const double inTime = std::max(m_mean.value, m_recent.value) * m_bound * GetBytesPerRb();
    m_peakBytes = std::max(m_peakBytes * fading,
                           real(link.offeredBytes) * std::min(m_bound, 1.F) +
                               real(std::min(link.backlogBytes, inTime)));

    ++m_step.frames;
    m_step.cumulants.costs += GetCosts(slice.report, direction);
    m_step.cumulants.rbs += request;
    m_step.quota += real(slice.quota.amount[direction]);
    m_step.used += real(link.usedRb);
    m_step.due += real(link.duePackets);
    m_step.late += real(link.latePackets);
    m_step.delivered += real(link.deliveredPackets);
    m_step.dropped += real(link.droppedPackets);
}

void
LinkHistory::EndStep(const CellState& state,
                     const SliceState& slice,
                     Direction direction,
                     Step* step)
{
    m_last = std::exchange(m_step, {});
    const auto frames = static_cast<float>(std::max(m_last.frames, 1U));
    m_last.cumulants.costs /= frames;
    m_last.cumulants.rbs /= frames;

    // A miss lasts for a window, so it is this step's failure only if it is new or made worse.
    const Sla sla = slice.slice->GetSla();
    const SlaStatus& status = slice.report.link[direction].sla;
    const bool missed = status.delayMissed || status.rateMissed || status.lossMissed;
    const bool wasMissed = std::exchange(m_missed, missed);
    const bool failed =
        missed && (!wasMissed || state.capacity.slaFrames <= m_last.frames || status.rateMissed ||
                   m_last.late > GetAllowedLate(sla) * m_last.due ||
                   m_last.dropped > sla.maxLoss * (m_last.delivered + m_last.dropped));
    const float sinceFailure = m_sinceFailure;
    m_sinceFailure = failed ? 0 : m_sinceFailure + frames;
    if (!step)
    {
        return;
    }
    step->frames = m_last.frames;
    step->mean = m_last.cumulants;
    m_lastOption = step->option;
    if (missed && !wasMissed)
    {
        const bool again = std::abs(step->option - m_failedOption) < 1 &&
                           sinceFailure < FAILURE_SPAN * GetWindow(state);
        m_relapses = again ? m_relapses + 1 : 0;
        m_failedOption = step->option;
    }
    m_counts.steps *= 1 - 1 / COUNT_SPAN;
    m_counts.failures *= 1 - 1 / COUNT_SPAN;
    // An option is not to blame for a queue that it found, as long as it shortens it.
    const Need& found = step->state.need;
    if (!wasMissed || !found.IsBehind() || m_backlog / GetEfficiency() + found.mean > found.backlog)
    {
        const OptionCounts::PerOption part =
            (1 - OptionCounts::GetDistances(step->option).abs()).max(0);
        m_counts.steps += part;
        m_counts.failures += static_cast<float>(failed) * part;
    }
}

Need
LinkHistory::GetNeed(float least, float most) const
{
    const double perDemand = 1 / GetEfficiency();
    auto rbs = [perDemand](double demand) { return static_cast<float>(demand * perDemand); };
    // A backlog counts as demand too, if it is all that has been seen.
    const float mean = std::max(rbs(m_mean.value), m_backlog > 0 ? FEW_RBS : 0);
    const float recent = rbs(m_recent.value);
    const float waited =
        std::min(rbs(m_backlog) / (std::max(mean, recent) + FEW_RBS), m_busyFrames);
    return {mean, recent, rbs(m_backlog), waited, m_bound, m_delay, least, most};
}

LinkState
LinkHistory::Describe(const CellState& state,
                      const SliceState& slice,
                      Direction direction,
                      const Need& need,
                      const Surroundings& surroundings) const
{
    const Capacity& capacity = state.capacity;
    const Slice& settings = *slice.slice;
    const Sla sla = settings.GetSla();
    const LinkReport& link = slice.report.link[direction];
    const double efficiency = GetEfficiency();
    const double band = capacity.rb[direction];
    const float window = GetWindow(state);
    const double mean = need.mean + FEW_RBS;
    const double bytes = mean * GetBytesPerRb();

    LinkState described;
    described.need = need;
    described.peak = GetPeak();
    described.packet =
        m_packets.value > 0 ? static_cast<float>(m_demand.value / m_packets.value / efficiency) : 0;
    described.room = static_cast<float>(band) - surroundings.othersLevel;
    described.counts = m_counts;
    described.failedOption = m_failedOption;
    described.failureWeight = std::exp(-m_sinceFailure / (FAILURE_SPAN * window));
    // The end of a long queue must be within sight, or nothing would be gained by clearing it.
    const float horizon = std::max(window, 3 * need.bound);
    described.horizon = std::clamp(3 * need.waited, horizon, MOST_STRETCH * horizon);

    float* next = described.features.data();
    auto add = [&next](auto... values) { ((*next++ = static_cast<float>(values)), ...); };
    auto addLogs = [&add](auto... values) {
        add((std::log(std::clamp(static_cast<float>(values), 1e-4F, 1e4F)) / 3)...);
    };
    auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
    const double allowedLate = GetAllowedLate(sla) + 1e-6;
    const double allowedLoss = sla.maxLoss + 1e-6;

    // The SLA.
    addLogs(need.bound,
            slice.report.delayBound / 0.03,
            capacity.slaFrames / 30.0,
            100 * allowedLate,
            1000 * allowedLoss,
            settings.GetPriority() / 50.0);
    add(std::min(1.5, share(slice.report.delayBound, settings.discardTime.GetSeconds())),
        std::min(1.5,
                 static_cast<double>(sla.minRate.GetBitRate()) / 8 *
                     state.frameDuration.GetSeconds() / bytes),
        sla.lateIsLost,
        static_cast<bool>(settings.qoe),
        settings.service == URLLC,
        settings.service == MMTC);

    // The cell.
    addLogs(need.most / 60,
            capacity.slotShare[direction],
            capacity.Limits(BUFFER) && direction == DOWNLINK
                ? 1 + 30.0 * m_peakBytes / static_cast<double>(capacity.bufferBytes)
                : 1,
            std::min(static_cast<double>(state.slices.size()), MOST_SLICES) / 4,
            0.1 + (surroundings.othersPeak + described.peak) / band,
            0.03 + surroundings.othersQueues / band,
            (std::max(0.0, band - surroundings.othersUse) + 1) / (need.mean + 1) / 3,
            1 + need.delay);
    add(direction == UPLINK,
        capacity.lends,
        surroundings.isFree,
        surroundings.setsShares,
        std::min(2.F, (1 + need.delay) / need.bound),
        std::min(2.0, surroundings.othersDemand / band),
        std::min(2.0, (surroundings.othersDemand + need.mean) / band),
        std::min(2.F, surroundings.shareDemand));

    // The traffic and the channel.
    addLogs(mean / 3,
            (need.recent + FEW_RBS) / mean,
            (described.peak + FEW_RBS) / mean,
            0.02 + std::sqrt(m_variance.value) / efficiency / mean,
            0.01 + need.backlog / (need.mean * std::max(need.bound, 1.F) + FEW_RBS),
            0.03 + need.waited / std::max(need.bound, 1.F),
            0.01 + m_packetRate.value * capacity.slaFrames / 100,
            (1.0 + slice.report.ues) / 4,
            link.bytesPerRb > 0 ? link.bytesPerRb / 40 : 1,
            efficiency * efficiency,
            0.1 + 20 * share(m_retransmissions.value, m_grants.value),
            std::min(m_mean.count / window, 1.0));

    // The standing against the SLA, and the last step.
    const Costs& costs = m_last.cumulants.costs;
    addLogs(0.03 + link.sla.lateRatio / allowedLate,
            0.03 + link.sla.lossRatio / allowedLoss,
            0.03 + share(m_last.late, m_last.due) / allowedLate,
            0.03 + share(m_last.dropped, m_last.dropped + m_last.delivered) / allowedLoss,
            (m_last.used + FEW_RBS) / (m_last.quota + FEW_RBS),
            (m_last.quota + 1) / (m_last.cumulants.rbs * static_cast<float>(m_last.frames) + 1),
            0.03 + 3 * costs[DELAY]);
    add(link.sla.delayMissed,
        link.sla.rateMissed,
        link.sla.lossMissed,
        std::sqrt(1 - link.sla.rateRatio),
        std::sqrt(std::max(0.0, 1 - link.satisfaction)),
        std::max(0.F, 1 - m_sinceFailure / static_cast<float>(capacity.slaFrames)),
        described.failureWeight,
        m_lastOption / LAST_OPTION - 0.5F);
    NS_ASSERT(next == described.features.data() + LinkState::FEATURES);
    return described;
}

double
LinkHistory::GetEfficiency() const
{
    return m_used.value > 0 ? std::clamp(m_served.value / m_used.value, 0.1, 1.0) : 1;
}

double
LinkHistory::GetBytesPerRb() const
{
    // Until a packet is seen: one full packet, which is about what the top MCS carries.
    return m_bytes.value > 0 ? GetEfficiency() * m_bytes.value / m_demand.value : 1500;
}

double
LinkHistory::GetProcessingPerRb() const
{
    return m_processedRbs.value > 0 ? m_processing.value / m_processedRbs.value : 0;
}

void
LinkHistory::Sums::Serialize(Archive& archive)
{
    archive(frames, cumulants.rbs, quota, used, due, late, delivered, dropped);
    SerializeNumbers(archive, cumulants.costs);
}

void
LinkHistory::Serialize(Archive& archive)
{
    archive(m_bound, m_delay, m_backlog, m_busyFrames, m_toldBacklog, m_peak, m_peakBytes);
    archive(m_mean, m_recent, m_variance, m_packetRate, m_paid);
    archive(m_demand, m_bytes, m_packets, m_served, m_used, m_grants, m_retransmissions);
    archive(m_processing, m_processedRbs, m_step, m_last, m_lastOption, m_failedOption);
    archive(m_missed, m_sinceFailure, m_relapses);
    SerializeNumbers(archive, m_counts.steps, m_counts.failures);
}

} // namespace ns3::slicing::factored
