// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-block-error.h"

#include <boost/math/tools/roots.hpp>

#include <cmath>

namespace ns3::slicing
{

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
    double blocks = std::ceil(bits / mcs.CodeBlockBits());
    double one = CodeBlockErrorRate(sinr, bits / blocks, uses / blocks);
    return blocks == 1 ? one : -std::expm1(blocks * std::log1p(-one));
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

} // namespace ns3::slicing
