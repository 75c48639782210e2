// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-decoding-time.h"

#include <cmath>

namespace ns3::slicing
{

// utils/validation/fit_phy.py prints the coefficients. No measurement lies nearer
// than 5.5 dB to capacity, where the decoder takes about its 4 iterations.
DecodingTime::DecodingTime(Mcs mcs)
    : m_fixed(131.1 + 24.2 * mcs.modulationOrder),
      m_perIteration(25.5 * mcs.Efficiency()),
      m_leastSinr(std::pow(10, 0.55) * mcs.ShannonSinr())
{
}

} // namespace ns3::slicing
