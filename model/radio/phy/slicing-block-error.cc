// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-block-error.h"

#include "ns3/assert.h"
#include "ns3/slicing-error.h"

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/tools/roots.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// The arguments at which erfc / 2 is 10% and 1%.
constexpr double TEN_PERCENT = 0.9061938024368232;
constexpr double ONE_PERCENT = 1.6449763571331870;

constexpr double DB_PER_NEPER = 10 / M_LN10;

double
CountCodeBlocks(Mcs mcs, double bits)
{
    return std::max(1.0, std::ceil(bits / mcs.CodeBlockBits()));
}

/// \return the probability that any of so many independent trials fails
double
AnyFails(double each, double count)
{
    return count == 1 ? each : -std::expm1(count * std::log1p(-each));
}

} // namespace

double
CodeBlockErrorRate(double sinr, double bits, double uses)
{
    double capacity = std::log2(1 + sinr);
    double dispersion = (1 - 1 / ((1 + sinr) * (1 + sinr))) * M_LOG2E * M_LOG2E;
    return std::erfc((uses * capacity - bits + 0.5 * std::log2(uses)) /
                     std::sqrt(2 * uses * dispersion)) /
           2;
}

double
BlockErrorRate(double sinr, Mcs mcs, double bits, double uses)
{
    const double blocks = CountCodeBlocks(mcs, bits);
    return AnyFails(CodeBlockErrorRate(sinr, bits / blocks, uses / blocks), blocks);
}

double
SinrForErrorRate(double target, Mcs mcs, double bits, double uses)
{
    auto excess = [&](double log2Sinr) {
        return BlockErrorRate(std::exp2(log2Sinr), mcs, bits, uses) - target;
    };
    auto closeEnough = [](double low, double high) { return high - low < 1e-3; };
    return std::exp2(boost::math::tools::bisect(excess, -20.0, 40.0, closeEnough).second);
}

BlockErrorModel::BlockErrorModel(Curves curves, uint32_t mcsTable, double sinrGap)
    : m_table(&GetMcsTable(mcsTable))
{
    const bool hasGap = sinrGap != NO_GAP;
    if (hasGap && sinrGap < 0)
    {
        Fail("SinrGap is at least 0 dB, or -1 for none");
    }
    if (hasGap && curves == SIONNA)
    {
        Fail("SinrGap belongs to BlockErrors = NormalApproximation; Sionna's curves take none");
    }
    if (hasGap || curves == NORMAL_APPROXIMATION)
    {
        m_gap = std::pow(10, (hasGap ? sinrGap : 2) / 10);
        return;
    }
    for (Mcs mcs : *m_table)
    {
        m_curves.push_back(curves == LENA ? GetLenaCurve(mcs) : GetSionnaCurve(mcs));
    }
}

double
BlockErrorModel::GetRate(double sinr, uint32_t mcs, double bits, double uses) const
{
    if (!(sinr > 0))
    {
        return 1;
    }
    if (m_curves.empty())
    {
        return BlockErrorRate(sinr / m_gap, (*m_table)[mcs], bits, uses);
    }
    const double blocks = CountCodeBlocks((*m_table)[mcs], bits);
    const auto [threshold, spread] = m_curves[mcs].Locate(bits / blocks);
    const double spreads = (DB_PER_NEPER * std::log(sinr) - threshold) / spread;
    return AnyFails(std::erfc(TEN_PERCENT + (ONE_PERCENT - TEN_PERCENT) * spreads) / 2, blocks);
}

double
BlockErrorModel::GetSinr(double target, uint32_t mcs, double bits, double uses) const
{
    NS_ASSERT(target > 0 && target < 1);
    if (m_curves.empty())
    {
        return m_gap * SinrForErrorRate(target, (*m_table)[mcs], bits, uses);
    }
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double blocks = CountCodeBlocks((*m_table)[mcs], bits);
    const auto [threshold, spread] = m_curves[mcs].Locate(bits / blocks);
    const double argument = boost::math::erfc_inv(2 * AnyFails(target, 1 / blocks), InDoubles());
    const double spreads = (argument - TEN_PERCENT) / (ONE_PERCENT - TEN_PERCENT);
    return std::exp((threshold + spread * spreads) / DB_PER_NEPER);
}

} // namespace ns3::slicing
