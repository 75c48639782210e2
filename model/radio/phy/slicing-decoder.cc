// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-decoder.h"

#include <cmath>

namespace ns3::slicing
{

Decoder::Decoder(const RadioParameters& parameters, const Carrier& carrier, Direction direction)
    : m_direction(direction),
      m_fixedRate(parameters.bler),
      m_table(GetMcsTable(parameters.mcsTable)),
      m_format(carrier.FullFormat(direction)),
      m_rbs(carrier.Rbs(direction)),
      m_errors(parameters.blockErrors, parameters.mcsTable, parameters.sinrGap),
      m_eesm(parameters.mcsTable)
{
    constexpr double negligible = 1e-13;
    for (double sinr : GetThresholds(negligible))
    {
        // The factor covers the sizes and slot formats that were not tried.
        m_safe.push_back(2 * sinr);
    }

    // A CQI stands for the SINR at which its MCS just meets the table's target (TS 38.214 clause
    // 5.2.2.1). The CQIs below MCS 0 go on at the usual 2 dB a step.
    const bool lowRate = parameters.mcsTable == 3;
    const auto thresholds = GetThresholds(lowRate ? 1e-5 : 0.1);
    for (uint32_t cqi = 0; cqi < m_cqiThresholds.size(); ++cqi)
    {
        const double stepsBelow = std::max(0.0, (lowRate ? 1.0 : 2.0) - cqi);
        m_cqiThresholds[cqi] =
            thresholds[McsOfCqi(parameters.mcsTable, cqi)] * std::pow(10, -0.2 * stepsBelow);
    }
}

std::vector<double>
Decoder::GetThresholds(double target) const
{
    std::vector<double> thresholds;
    for (uint32_t mcs = 0; mcs < m_table.size(); ++mcs)
    {
        double worst = mcs > 0 ? thresholds.back() : 0;
        // The smallest blocks are mostly the worst, which spares the search for the others.
        for (int halvings = std::ilogb(m_rbs); halvings >= 0; --halvings)
        {
            const uint32_t rbs = m_rbs >> halvings;
            const double bits = 8.0 * m_format.Bytes(mcs, rbs);
            const double uses = 1.0 * rbs * m_format.UsesPerRb();
            if (worst == 0 || m_errors.GetRate(worst, mcs, bits, uses) > target)
            {
                worst = std::max(worst, m_errors.GetSinr(target, mcs, bits, uses));
            }
        }
        thresholds.push_back(worst);
    }
    return thresholds;
}

double
Decoder::GetEffectiveSinr(const float* sinrs, uint64_t rbgs, double factor, uint32_t mcs) const
{
    std::array<float, MAX_RBGS> scaled;
    float least = INFINITY;
    for (uint64_t left = rbgs; left != 0; left &= left - 1)
    {
        const int rbg = __builtin_ctzll(left);
        least = std::min(least, scaled[rbg] = static_cast<float>(factor) * sinrs[rbg]);
    }
    // So far above the top MCS, the exact figure decides nothing.
    return least >= m_safe.back() ? least : m_eesm.GetEffectiveSinr(scaled.data(), rbgs, mcs);
}

double
Decoder::Puncture(double sinr, uint32_t mcs, double share) const
{
    // The receiver is told which elements are gone, so the rest hold the block at a higher code
    // rate. Above 0.95 it need not try (TS 38.214 clause 5.1.3).
    const Mcs& scheme = m_table[mcs];
    if (scheme.Efficiency() > 0.95 * scheme.modulationOrder * (1 - share))
    {
        return 0;
    }
    return sinr * (std::exp2(scheme.Efficiency()) - 1) /
           (std::exp2(scheme.Efficiency() / (1 - share)) - 1);
}

double
Decoder::GetErrorRate(const TransportBlock& block) const
{
    return block.sinr == 0
               ? 1
               : std::max(m_fixedRate,
                          m_errors.GetRate(block.sinr, block.mcs, 8.0 * block.bytes, block.uses));
}

} // namespace ns3::slicing
