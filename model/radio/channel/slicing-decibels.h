// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DECIBELS_H
#define SLICING_DECIBELS_H

#include <cmath>

namespace ns3::slicing
{

inline double
FromDecibels(double decibels)
{
    return std::pow(10, decibels / 10);
}

inline double
ToDecibels(double ratio)
{
    return 10 * std::log10(ratio);
}

} // namespace ns3::slicing

#endif // SLICING_DECIBELS_H
