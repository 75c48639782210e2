// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link-adaptation.h"

#include <cmath>

namespace ns3::slicing
{

McsRule::McsRule(const RadioParameters& parameters,
                 const Carrier& carrier,
                 const Decoder& decoder,
                 Direction direction,
                 double target)
    : m_direction(direction),
      m_fixedMcs(parameters.mcs),
      m_reportPeriod(carrier.Slots(parameters.cqiPeriod) * carrier.SlotLength()),
      m_reportDelay(parameters.cqiDelay.GetNanoSeconds()),
      m_thresholds(decoder.GetThresholds(target))
{
    // A fixed error rate says nothing about the MCS, so the loop has nothing to act on.
    const double step = parameters.outerLoopStep;
    m_outerLoop = parameters.bler < 0 && parameters.mcs < 0 && step > 0;
    m_onFailure = std::pow(10, -step / 10);
    m_onSuccess = std::pow(10, step / 10 * target / (1 - target));
}

void
LinkAdaptation::Report(const McsRule& rule, UeChannel& channel, Nanos now)
{
    if (rule.m_fixedMcs >= 0)
    {
        m_mcs = static_cast<uint32_t>(rule.m_fixedMcs);
        m_nextReport = INT64_MAX;
        return;
    }
    const Nanos received = now - now % rule.m_reportPeriod;
    m_nextReport = received + rule.m_reportPeriod;
    m_reported = channel.GetSinr(rule.m_direction, received - rule.m_reportDelay);
    Choose(rule);
}

void
LinkAdaptation::Choose(const McsRule& rule)
{
    const double sinr = m_correction * m_reported;
    const auto& thresholds = rule.m_thresholds;
    while (m_mcs + 1 < thresholds.size() && sinr >= thresholds[m_mcs + 1])
    {
        ++m_mcs;
    }
    while (m_mcs > 0 && sinr < thresholds[m_mcs])
    {
        --m_mcs;
    }
}

} // namespace ns3::slicing
