// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-decoder.h"

#include "ns3/slicing-vectorised.h"

#include <cmath>

namespace ns3::slicing
{

namespace
{

constexpr std::size_t CQI_LANES = 8;

/// Tries every level on whole vectors: under fading, each branch of a search is a toss of a coin.
SLICING_VECTORISED void
RoundDown(float* __restrict sinrs,
          std::size_t count,
          const std::array<float, 16>& edges,
          const std::array<float, 16>& levels)
{
    for (std::size_t first = 0; first < count; first += CQI_LANES)
    {
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < CQI_LANES; ++lane)
        {
            const float sinr = sinrs[first + lane];
            float rounded = sinr;
            for (std::size_t cqi = 1; cqi + 1 < levels.size(); ++cqi)
            {
                const float level = levels[cqi];
                rounded = sinr >= edges[cqi] ? level : rounded;
            }
            sinrs[first + lane] = sinr >= edges.back() ? sinr : rounded;
        }
    }
}

} // namespace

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
        const float nearest = m_cqiSinrs[cqi] = static_cast<float>(m_cqiThresholds[cqi]);
        m_cqiEdges[cqi] =
            nearest < m_cqiThresholds[cqi] ? std::nextafter(nearest, INFINITY) : nearest;
    }
}

void
Decoder::RoundToCqi(std::vector<float>& sinrs) const
{
    sinrs.resize((sinrs.size() + CQI_LANES - 1) / CQI_LANES * CQI_LANES);
    RoundDown(sinrs.data(), sinrs.size(), m_cqiEdges, m_cqiSinrs);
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
    float least = INFINITY;
    for (uint64_t left = rbgs; left != 0; left &= left - 1)
    {
        least = std::min(least, sinrs[__builtin_ctzll(left)]);
    }
    least *= static_cast<float>(factor);
    // So far above the top MCS, the exact figure decides nothing.
    return least >= m_safe.back()
               ? least
               : m_eesm.GetEffectiveSinr(sinrs, rbgs, mcs, static_cast<float>(factor));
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
