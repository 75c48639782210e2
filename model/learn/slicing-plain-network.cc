// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-plain-network.h"

#include "network/slicing-network.h"

#include <Eigen/Core>

namespace ns3::slicing::learn
{

namespace
{

using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// \param m one whose rows are contiguous
Eigen::Map<Rows, 0, Eigen::OuterStride<>>
RowsOf(const Matrix& m)
{
    return {const_cast<float*>(m.data), m.rows, m.columns, Eigen::OuterStride<>(m.rowStride)};
}

} // namespace

void
Sigmoid(const Matrix& result, const Matrix& x)
{
    RowsOf(result).array() = RowsOf(x).array().logistic();
}

void
Tanh(const Matrix& result, const Matrix& x)
{
    RowsOf(result).array() = RowsOf(x).array().tanh();
}

std::unique_ptr<Network>
MakePlainNetwork(const Shape& shape, uint64_t seed)
{
    return std::make_unique<FlatNetwork>(shape, seed);
}

} // namespace ns3::slicing::learn
