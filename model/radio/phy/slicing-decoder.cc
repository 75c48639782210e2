// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-decoder.h"

#include "slicing-block-error.h"

#include <cmath>

namespace ns3::slicing
{

Decoder::Decoder(const RadioParameters& parameters, const Carrier& carrier, Direction direction)
    : m_tableNumber(parameters.mcsTable),
      m_table(GetMcsTable(parameters.mcsTable)),
      m_format(carrier.FullFormat(direction)),
      m_rbs(carrier.Rbs(direction)),
      m_fixedRate(parameters.bler),
      m_gap(std::pow(10, parameters.sinrGap / 10))
{
    constexpr double negligible = 1e-13;
    for (double sinr : GetThresholds(negligible))
    {
        // The factor covers the sizes and slot formats that were not tried.
        m_safe.push_back(2 * sinr);
    }
}

std::vector<double>
Decoder::GetThresholds(double target) const
{
    std::vector<double> thresholds;
    for (uint32_t mcs = 0; mcs < m_table.size(); ++mcs)
    {
        double worst = 0;
        // The smallest blocks are mostly the worst, which spares the search for the others.
        for (int halvings = std::ilogb(m_rbs); halvings >= 0; --halvings)
        {
            const uint32_t rbs = m_rbs >> halvings;
            const double bits = 8.0 * m_format.Bytes(mcs, rbs);
            const double uses = 1.0 * rbs * m_format.UsesPerRb();
            if (worst == 0 || BlockErrorRate(worst, m_table[mcs], bits, uses) > target)
            {
                worst = std::max(worst, SinrForErrorRate(target, m_table[mcs], bits, uses));
            }
        }
        thresholds.push_back(std::max(m_gap * worst, mcs > 0 ? thresholds.back() : 0));
    }
    return thresholds;
}

std::array<double, 16>
Decoder::GetCqiThresholds() const
{
    // A CQI stands for the SINR at which its MCS just meets the table's target (TS 38.214 clause
    // 5.2.2.1). The CQIs below MCS 0 go on at the usual 2 dB a step.
    const bool lowRate = m_tableNumber == 3;
    const auto thresholds = GetThresholds(lowRate ? 1e-5 : 0.1);
    std::array<double, 16> sinrs{};
    for (uint32_t cqi = 0; cqi < sinrs.size(); ++cqi)
    {
        const double stepsBelow = std::max(0.0, (lowRate ? 1.0 : 2.0) - cqi);
        sinrs[cqi] = thresholds[McsOfCqi(m_tableNumber, cqi)] * std::pow(10, -2 * stepsBelow / 10);
    }
    return sinrs;
}

double
Decoder::ComputeErrorRate(const TransportBlock& block) const
{
    return BlockErrorRate(block.sinr / m_gap, m_table[block.mcs], 8.0 * block.bytes, block.uses);
}

} // namespace ns3::slicing
