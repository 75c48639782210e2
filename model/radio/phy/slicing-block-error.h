// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BLOCK_ERROR_H
#define SLICING_BLOCK_ERROR_H

#include "slicing-nr-tables.h"

namespace ns3::slicing
{

/**
 * The normal approximation of Polyanskiy, Poor and Verdu (2010) for an ideal code.
 * \param sinr linear
 * \param uses complex channel uses
 */
double CodeBlockErrorRate(double sinr, double bits, double uses);

/// \return the chance that one or more of a transport block's code blocks fail
double BlockErrorRate(double sinr, Mcs mcs, double bits, double uses);

/// \return the linear SINR at which BlockErrorRate equals the target
double SinrForErrorRate(double target, Mcs mcs, double bits, double uses);

} // namespace ns3::slicing

#endif // SLICING_BLOCK_ERROR_H
