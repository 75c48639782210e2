// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link-value.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// Work that is served now need not be paid for later, and is worth a little more for being done.
constexpr float PROMPTNESS = 1.1F;

/// Clearing a backlog is worth while if it takes less than so many SLA windows.
constexpr float PATIENCE = 5;

/// \return 0, 1, 2... and from 24 on steps of about 5%, ending at `most`
Row
Knots(uint32_t most)
{
    Row knots(MAX_KNOTS);
    Eigen::Index count = 0;
    for (uint32_t rbs = 0; rbs < most; rbs += 1 + rbs / 24)
    {
        knots[count++] = static_cast<float>(rbs);
    }
    // Repeating the last one fills the processor's vectors.
    const Eigen::Index size = (count / KNOT_GROUP + 1) * KNOT_GROUP;
    knots.segment(count, size - count) = static_cast<float>(most);
    return knots.head(size);
}

} // namespace

LinkValue::LinkValue(const CellState& state,
                     const SliceState& slice,
                     Direction direction,
                     Link& link,
                     const Tariff& tariff)
    : m_state(state),
      m_slice(slice),
      m_link(link),
      m_tariff(tariff),
      m_band(static_cast<float>(state.capacity.rb[direction])),
      m_bound(BoundFrames(state, slice)),
      m_discard(DiscardFrames(state, *slice.slice)),
      m_backlog(static_cast<float>(link.queue.backlog))
{
    const Sla sla = slice.slice->GetSla();
    m_owed = static_cast<float>(static_cast<double>(sla.minRate.GetBitRate()) / 8 *
                                state.frameDuration.GetSeconds() / link.queue.GetBytesPerWork());
    link.queue.late.Assess(1 - sla.delayPercentile / 100, state.capacity.slaFrames);
    link.queue.lost.Assess(sla.maxLoss, state.capacity.slaFrames);
}

Load
LinkValue::GetLoad(float backlog, float demand) const
{
    return {backlog + demand, demand, m_bound, m_band, m_state.capacity.hasPackets};
}

bool
LinkValue::IsBehind() const
{
    return m_link.queue.late.IsBroken() && m_backlog > m_bound * m_link.forecast.GetMean() / 2;
}

double
LinkValue::GetUpkeep() const
{
    const double margin = 2 * m_link.forecast.GetSpread() / std::sqrt(std::max(m_bound, 1.F));
    return (m_link.forecast.GetMean() + margin +
            m_backlog / (PATIENCE * m_state.capacity.slaFrames)) /
           m_link.queue.GetEfficiency();
}

float
LinkValue::GetPenalty() const
{
    return m_tariff.penalties[DELAY] + (std::isfinite(m_discard) || m_link.queue.lost.IsBroken()
                                            ? m_tariff.penalties[LOSS]
                                            : 0);
}

void
LinkValue::OfRbs(uint32_t most, float borrowed, float price, std::vector<double>& values) const
{
    const auto efficiency = static_cast<float>(m_link.queue.GetEfficiency());
    const float haste = m_state.capacity.hasPackets
                            ? std::max(1.F, 1.3F / (m_bound * m_link.outlook.lateness.reach))
                            : 1;
    const auto bunch =
        static_cast<float>(m_link.queue.GetBunch(m_link.outcomes.front().demand, m_bound));
    const float enough = (m_backlog + bunch) * haste / efficiency + 2;
    const Row knots = Knots(static_cast<uint32_t>(std::min(enough, static_cast<float>(most))));
    Row worth = Expect(knots.max(borrowed) * efficiency, price / efficiency);

    // More never hurts. Where the fit says otherwise, it is least to be trusted for small amounts.
    for (Eigen::Index k = worth.size() - 1; k > 0; --k)
    {
        worth[k - 1] = std::min(worth[k - 1], worth[k]);
    }
    values.assign(1, worth[0]);
    for (Eigen::Index k = 1; k < knots.size(); ++k)
    {
        const float steps = knots[k] - knots[k - 1];
        for (float step = 1; step <= steps; ++step)
        {
            values.push_back(worth[k - 1] +
                             static_cast<double>(worth[k] - worth[k - 1]) * step / steps);
        }
    }
}

Row
LinkValue::Expect(const Row& service, float price) const
{
    Row value = m_tariff.Expect(GetLoad(m_backlog, 0), m_link.outcomes, service);
    if (!m_state.capacity.hasPackets)
    {
        return value;
    }

    if (IsBehind() && m_owed > 0)
    {
        value += m_tariff.penalties[RATE] * (service >= m_owed).cast<float>();
    }
    if (m_shed)
    {
        return value;
    }

    const QueueModel& queue = m_link.queue;
    const float latePenalty =
        m_tariff.penalties[DELAY] + (m_owed > 0 ? m_tariff.penalties[RATE] : 0);
    value -= latePenalty * GetRisk(service, m_bound, queue.late);
    if (std::isfinite(m_discard))
    {
        value -= m_tariff.penalties[LOSS] * GetRisk(service, m_discard, queue.lost);
    }
    if (IsBehind())
    {
        return value + GetRecovery(service, price);
    }

    // What is left over must be bought later, unless it can be borrowed, and uses up slack.
    const float carried = m_state.capacity.lends ? 0 : PROMPTNESS * price;
    const Row perSlack = (service.max(1) * m_bound).inverse();
    for (const auto& [demand, chance] : m_link.outcomes)
    {
        const Row left = (m_backlog + demand - service).max(0);
        value -= chance * (carried * left + latePenalty * (left * perSlack).min(1).square());
    }
    return value;
}

Row
LinkValue::GetRisk(const Row& service, float deadline, const ErrorBudget& budget) const
{
    const Lateness& lateness = m_link.outlook.lateness;
    const auto packetsPerWork = static_cast<float>(m_link.queue.GetPacketsPerWork());
    Row waiting = Row::Zero(service.size());
    if (const auto urgent = m_link.queue.GetMostUrgent(deadline, lateness.reach))
    {
        const float frames =
            std::max(deadline - urgent->age / lateness.reach, 0.5F / lateness.reach);
        waiting = urgent->work * lateness.GetShare(service * (frames / urgent->work));
    }
    Row risk = Row::Zero(service.size());
    for (const auto& [demand, chance] : m_link.outcomes)
    {
        const auto bunch = static_cast<float>(m_link.queue.GetBunch(demand, deadline));
        const float work = m_backlog + bunch + 1e-6F;
        const float bunches = bunch > 0 ? demand / bunch : 1;
        const Row coming =
            (bunches * work * lateness.GetShare(service * (deadline / work))).min(demand);
        risk += chance * budget.Charge(packetsPerWork * coming.max(waiting));
    }
    return risk;
}

Row
LinkValue::GetRecovery(const Row& service, float price) const
{
    const auto mean = static_cast<float>(m_link.forecast.GetMean());
    const float healthy = m_tariff.Evaluate(GetLoad(0, mean), 2 * mean);
    const float behind = m_tariff.Evaluate(GetLoad(m_backlog, mean), mean);
    const float stake = std::max(0.F, healthy - behind) + GetPenalty();
    const float horizon = PATIENCE * static_cast<float>(m_state.capacity.slaFrames);
    const Row gained = (1 - m_backlog / ((service - mean).max(1e-6F) * horizon)).max(0);
    return gained * (stake + PROMPTNESS * price * service.min(m_backlog + mean));
}

Row
LinkValue::OfBuffer(const Row& bytes, float inflow) const
{
    const auto bytesPerWork = static_cast<float>(m_link.queue.GetBytesPerWork());
    const auto packetsPerByte = static_cast<float>(m_link.queue.GetPacketsPerWork()) / bytesPerWork;
    // The backlog also counts what waits for the backhaul, which takes no memory here.
    const float held =
        std::min(m_backlog * bytesPerWork,
                 static_cast<float>(m_slice.report.usedBuffer *
                                    static_cast<double>(m_state.capacity.bufferBytes)));
    Row value = Row::Zero(bytes.size());
    for (const auto& [demand, chance] : m_link.outcomes)
    {
        const float coming = std::min((m_backlog + demand) * bytesPerWork - held, inflow);
        const Row dropped =
            (held + 1.1F * coming + 2 / packetsPerByte - bytes).max(0) * packetsPerByte;
        // The last term keeps a slope where the SLA is lost either way.
        value -= chance * (m_tariff.penalties[LOSS] * m_link.queue.lost.Charge(dropped) +
                           m_tariff.penalties[DELAY] * m_link.queue.late.Charge(dropped) +
                           static_cast<float>(m_tariff.scale) * dropped /
                               (dropped + coming * packetsPerByte + 1));
    }
    return value;
}

} // namespace ns3::slicing::factored
