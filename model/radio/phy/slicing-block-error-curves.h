// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BLOCK_ERROR_CURVES_H
#define SLICING_BLOCK_ERROR_CURVES_H

#include "slicing-nr-tables.h"

#include <utility>

namespace ns3::slicing
{

/**
 * How the code blocks of one MCS fail. Their error rate is a normal tail in the SINR in dB, which
 * for k bits is 10% at `threshold + sizePenalty / k^0.75`, and 1% at `0.07 + spread / k^0.5` above.
 */
struct BlockErrorCurve
{
    double threshold;
    double sizePenalty;
    double spread;
    double fewestBits; //!< beyond the sizes that the source simulated, the nearest one holds
    double mostBits;

    /// \return the SINR in dB at which 10% of the code blocks fail, and the dB from there to 1%
    std::pair<double, double> Locate(double bits) const;
};

/// \return the fit to the link-level tables of 5G-LENA, for an MCS of any table
BlockErrorCurve GetLenaCurve(Mcs mcs);

/// \return the fit to those of Sionna
BlockErrorCurve GetSionnaCurve(Mcs mcs);

} // namespace ns3::slicing

#endif // SLICING_BLOCK_ERROR_CURVES_H
