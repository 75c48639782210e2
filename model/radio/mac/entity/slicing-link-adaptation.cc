// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link-adaptation.h"

#include <cmath>

namespace ns3::slicing
{

McsRule::McsRule(const RadioParameters& parameters,
                 const Carrier& carrier,
                 const Decoder& decoder,
                 Direction direction,
                 double target,
                 uint32_t repetitions)
    : m_decoder(decoder),
      m_direction(direction),
      m_fixedMcs(parameters.mcs),
      m_reportPeriod(carrier.Start(carrier.Slots(parameters.cqiPeriod))),
      m_reportDelay(parameters.cqiDelay.GetNanoSeconds()),
      m_maxCorrection(std::pow(10, parameters.outerLoopLimit / 10)),
      m_thresholds(decoder.GetThresholds(target))
{
    // A fixed error rate says nothing about the MCS, so the loop has nothing to act on.
    const double step = parameters.outerLoopStep;
    m_outerLoop = parameters.bler < 0 && parameters.mcs < 0 && step > 0;
    m_onFailure = std::pow(10, -step / 10);
    m_onSuccess = std::pow(10, step / 10 * target / (1 - target));
    // Where all attempts together mostly fail, sending would only take RBs from the other UEs.
    if (parameters.bler < 0)
    {
        m_leastSinr = decoder.GetThresholds(0.5).front() / (parameters.harqAttempts * repetitions);
    }
}

inline uint32_t
McsRule::Choose(double sinr, uint32_t near) const
{
    if (m_fixedMcs >= 0)
    {
        return static_cast<uint32_t>(m_fixedMcs);
    }
    // The subbands are floats, and a CQI's own SINR must still reach its MCS.
    sinr *= 1 + 1e-5;
    while (near + 1 < m_thresholds.size() && sinr >= m_thresholds[near + 1])
    {
        ++near;
    }
    while (near > 0 && sinr < m_thresholds[near])
    {
        --near;
    }
    return near;
}

void
LinkAdaptation::Report(const McsRule& rule, UeChannel& channel, Nanos now)
{
    const Direction direction = rule.m_direction;
    const Nanos received = now - now % rule.m_reportPeriod;
    const Nanos measured = received - rule.m_reportDelay;
    m_nextReport = received + rule.m_reportPeriod;
    if (direction == UPLINK)
    {
        m_fullPowerRbs = static_cast<float>(std::min<double>(MAX_RBS, channel.GetFullPowerRbs()));
    }

    const uint32_t subbands = channel.GetSubbands(direction);
    m_hasSubbands = subbands > 1;
    double sinr = 0;
    if (m_hasSubbands)
    {
        const float* sinrs = channel.GetSubbandSinrs(direction, measured);
        channel.Prefetch(direction, measured + rule.m_reportPeriod);
        sinr = rule.m_decoder.GetEffectiveSinr(sinrs, GetFirstRbgs(subbands), 1, m_mcs);
        m_subbands.assign(sinrs, sinrs + subbands);
        if (direction == DOWNLINK)
        {
            rule.m_decoder.RoundToCqi(m_subbands);
        }
    }
    else
    {
        sinr = channel.GetSinr(direction, measured);
    }
    // In the downlink the gNB learns only the CQI. Beyond the table's ends, an outer loop would
    // soon have learnt the rest.
    m_reported = sinr < rule.m_leastSinr ? 0
                 : direction == DOWNLINK ? rule.m_decoder.RoundToCqi(sinr)
                                         : sinr;
    m_controlSinr = static_cast<float>(channel.HasTrace() ? sinr : channel.GetMeanSinr(DOWNLINK));
    m_mcs = rule.Choose(m_correction * m_reported, m_mcs);
}

void
LinkAdaptation::Correct(const McsRule& rule, bool success)
{
    // Only an agent's MCS offset could drive the loop further down than this.
    constexpr double least = 1e-4;
    m_correction = std::clamp(m_correction * (success ? rule.m_onSuccess : rule.m_onFailure),
                              least,
                              rule.m_maxCorrection);
    // It acts at once: waiting for the next report, it would fail until then and overshoot.
    m_mcs = rule.Choose(m_correction * m_reported, m_mcs);
}

uint32_t
LinkAdaptation::GetMcs(const McsRule& rule, uint64_t rbgs, uint32_t rbs) const
{
    const double factor = m_correction * std::min(1.0, 1.0 * m_fullPowerRbs / rbs);
    if (!m_hasSubbands || (rbgs & (rbgs - 1)) == 0)
    {
        return rule.Choose(factor * (m_hasSubbands ? GetSinr(__builtin_ctzll(rbgs)) : m_reported),
                           m_mcs);
    }
    // The effective SINR rises a little with the MCS that it is reckoned for.
    auto choose = [&](uint32_t mcs) {
        return rule.Choose(rule.m_decoder.GetEffectiveSinr(m_subbands.data(), rbgs, factor, mcs),
                           mcs);
    };
    const uint32_t guess = rule.Choose(factor * m_reported, m_mcs);
    const uint32_t first = choose(guess);
    return first == guess ? first : choose(first);
}

GrantSize
LinkAdaptation::FitPower(const McsRule& rule,
                         const SlotFormat& format,
                         uint64_t bytes,
                         uint32_t mostRbs) const
{
    const double power = m_correction * m_reported * m_fullPowerRbs;
    GrantSize best{std::min(mostRbs, GetFullPowerRbs()), m_mcs};
    const uint32_t lowest = rule.m_fixedMcs >= 0 ? m_mcs : 0;
    for (uint32_t mcs = m_mcs + 1; mcs-- > lowest;)
    {
        const auto widest = static_cast<uint32_t>(
            std::clamp<double>(power / rule.m_thresholds[mcs], best.rbs, mostRbs));
        if (format.Bytes(mcs, widest) >= bytes)
        {
            return {format.RbsFor(mcs, bytes), mcs};
        }
        if (format.Bytes(mcs, widest) > format.Bytes(best.mcs, best.rbs))
        {
            best = {widest, mcs};
        }
        if (widest == mostRbs)
        {
            break;
        }
    }
    return best;
}

} // namespace ns3::slicing
