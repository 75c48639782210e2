// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NUMBERS_H
#define SLICING_NUMBERS_H

#include "ns3/slicing-archive.h"

#include <Eigen/Core>

#include <algorithm>

namespace ns3::slicing::factored
{

constexpr int MAX_KNOTS = 128;

/// One number for each amount of a resource that is being considered.
using Row = Eigen::Array<float, Eigen::Dynamic, 1, 0, MAX_KNOTS>;

/// A demand in RBs per slot, and its probability.
struct Outcome
{
    float demand;
    float probability;
};

/// A mean that weighs its first samples alike, and then forgets with a time constant.
struct Average
{
    void Add(double sample, double span)
    {
        count = std::min(count + 1, span);
        value += (sample - value) / count;
    }

    void Serialize(Archive& archive)
    {
        archive(value, count);
    }

    double value{0};
    double count{0};
};

/// Saves or loads Eigen arrays and matrices of fixed size.
template <typename... Arrays>
void
SerializeNumbers(Archive& archive, Arrays&... arrays)
{
    (std::for_each(arrays.data(), arrays.data() + arrays.size(), std::ref(archive)), ...);
}

} // namespace ns3::slicing::factored

#endif // SLICING_NUMBERS_H
