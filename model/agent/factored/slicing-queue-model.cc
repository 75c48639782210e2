// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-queue-model.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

constexpr double SPAN = 32;
constexpr float LEAST_EXPONENT = -30;

/// A longer bound is treated as one of so many frames.
constexpr float LONGEST_BOUND = 128;

/// Of a longer SLA window, so many frames are remembered.
constexpr uint32_t LONGEST_WINDOW = 4096;

float
Frames(const CellState& state, double seconds)
{
    return static_cast<float>(seconds / state.frameDuration.GetSeconds());
}

} // namespace

float
DiscardFrames(const CellState& state, const Slice& slice)
{
    return slice.discardTime.IsZero() ? INFINITY : Frames(state, slice.discardTime.GetSeconds());
}

float
BoundFrames(const CellState& state, const SliceState& slice)
{
    return state.capacity.hasPackets ? std::min({Frames(state, slice.report.delayBound),
                                                 DiscardFrames(state, *slice.slice),
                                                 LONGEST_BOUND})
                                     : 1;
}

Row
Lateness::GetShare(const Row& cover) const
{
    // A hinge whose corner is replaced by an exponential tail.
    const Row excess = 1 - reach * cover;
    const Row exponent = (excess / softness - 1).min(0).max(LEAST_EXPONENT);

    // The exponential is the dearest part, and is needed only between the two limits.
    static const float faint = Eigen::Array4f::Constant(LEAST_EXPONENT).exp().eval()[0];
    Row share = excess.max(softness);
    for (Eigen::Index i = 0; i < share.size(); i += KNOT_GROUP)
    {
        if (exponent[i] == LEAST_EXPONENT)
        {
            share.segment<KNOT_GROUP>(i) *= faint;
        }
        else if (exponent[i + KNOT_GROUP - 1] < 0)
        {
            share.segment<KNOT_GROUP>(i) *= exponent.segment<KNOT_GROUP>(i).exp();
        }
    }
    return share;
}

float
Lateness::GetShare(float cover) const
{
    const float excess = 1 - reach * cover;
    return std::max(excess, softness) *
           std::exp(std::clamp(excess / softness - 1, LEAST_EXPONENT, 0.F));
}

void
ErrorBudget::Add(uint64_t bad, uint64_t all, uint32_t window)
{
    m_frames.emplace_front(bad, all);
    m_bad += bad;
    m_all += all;
    for (; m_frames.size() > std::min(window, LONGEST_WINDOW); m_frames.pop_back())
    {
        m_bad -= m_frames.back().first;
        m_all -= m_frames.back().second;
    }
}

void
ErrorBudget::Assess(double allowed, uint32_t window)
{
    const double budget = allowed * static_cast<double>(m_all);
    m_broken = static_cast<double>(m_bad) > budget;
    m_left =
        static_cast<float>(std::max(1.0, budget - (m_broken ? 0 : static_cast<double>(m_bad))));
    m_atStake = static_cast<float>(window);
    if (m_broken)
    {
        // The SLA stays missed until the frame that broke it leaves the window. A new miss adds
        // only the frames that have passed since.
        double bad = 0;
        m_atStake = 0;
        for (auto frame = m_frames.begin(); bad <= budget; ++frame, ++m_atStake)
        {
            bad += static_cast<double>(frame->first);
        }
    }
}

Row
ErrorBudget::Charge(const Row& packets) const
{
    // A small part of an budget is nearly free, unless the budget is a single packet.
    const Row used = (packets / m_left).min(1);
    const float linear = m_broken ? 1 : 1 / m_left;
    return m_atStake * used * (linear + (1 - linear) * used);
}

void
ErrorBudget::Serialize(Archive& archive)
{
    archive(m_frames, m_bad, m_all);
}

std::optional<Verdict>
QueueModel::Add(const CellState& state,
                const SliceState& slice,
                Direction direction,
                double service)
{
    const LinkReport& link = slice.report.link[direction];
    auto real = [](uint64_t count) { return static_cast<double>(count); };
    m_cohorts.push_front({link.demandRb, backlog + link.demandRb, service});
    backlog = link.backlogRb;
    late.Add(link.latePackets, link.duePackets, state.capacity.slaFrames);
    lost.Add(link.droppedPackets,
             link.droppedPackets + link.deliveredPackets,
             state.capacity.slaFrames);
    if (link.demandRb > 0)
    {
        m_work.Add(link.demandRb, SPAN);
        m_bytes.Add(real(link.offeredBytes), SPAN);
        m_packets.Add(real(link.offeredPackets), SPAN);
    }
    // Reports that count no bytes say nothing of what an RB carries.
    if (link.usedRb > 0 && (m_bytes.value > 0 || link.servedBytes > 0))
    {
        m_served.Add(real(link.servedBytes) / GetBytesPerWork(), SPAN);
        m_used.Add(link.usedRb, SPAN);
    }

    const float due = Frames(state, slice.report.delayBound);
    const auto lag = static_cast<std::size_t>(std::min(due, LONGEST_BOUND) + 1e-3F);
    m_cohorts.resize(std::min(m_cohorts.size(), lag + 1));
    const Cohort& oldest = m_cohorts.back();
    if (m_cohorts.size() <= lag || due > LONGEST_BOUND || link.duePackets == 0 ||
        oldest.demand == 0)
    {
        return std::nullopt;
    }
    double inTime = 0;
    double left = BoundFrames(state, slice);
    for (auto frame = m_cohorts.rbegin(); frame != m_cohorts.rend() && left > 0; ++frame, --left)
    {
        inTime += frame->service * std::min(left, 1.0);
    }
    const double bunch = GetBunch(oldest.demand, BoundFrames(state, slice));
    const double work = oldest.work - (oldest.demand - bunch);
    return Verdict{static_cast<float>(inTime / work),
                   static_cast<float>(bunch / work),
                   static_cast<float>(real(link.latePackets) / real(link.duePackets))};
}

std::optional<QueueModel::Waiting>
QueueModel::GetMostUrgent(float deadline, float reach) const
{
    std::optional<Waiting> urgent;
    double highest = 0;
    double work = backlog;
    float age = 1;
    for (auto cohort = m_cohorts.begin(); cohort != m_cohorts.end() && work > 0 && age < deadline;
         ++cohort, ++age)
    {
        const double rate = work / std::max(reach * deadline - age, 0.5F);
        if (cohort->demand > 0 && rate > highest)
        {
            highest = rate;
            urgent = {static_cast<float>(work), age};
        }
        work -= cohort->demand;
    }
    return urgent;
}

double
QueueModel::GetBunch(double demand, double deadline) const
{
    // Packets come all through a frame, but none comes in parts.
    return deadline >= 1
               ? demand
               : demand * deadline + (1 - deadline) * std::min(demand, 1 / GetPacketsPerWork());
}

double
QueueModel::GetEfficiency() const
{
    return m_used.value > 0 ? std::clamp(m_served.value / m_used.value, 0.1, 1.0) : 1;
}

double
QueueModel::GetBytesPerWork() const
{
    // Until a packet is seen: one full packet, which is about what the top MCS carries.
    return m_bytes.value > 0 ? m_bytes.value / m_work.value : 1500;
}

double
QueueModel::GetPacketsPerWork() const
{
    return m_packets.value > 0 ? m_packets.value / m_work.value : 1;
}

void
QueueModel::Cohort::Serialize(Archive& archive)
{
    archive(demand, work, service);
}

void
QueueModel::Serialize(Archive& archive)
{
    archive(backlog, late, lost, m_cohorts, m_work, m_bytes, m_packets, m_served, m_used);
}

} // namespace ns3::slicing::factored
