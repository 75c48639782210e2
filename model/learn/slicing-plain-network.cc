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

/// Hands `use` a view whose type tells Eigen which way the matrix is contiguous.
template <typename Use>
void
WithView(const Matrix& m, Use use)
{
    m.columnStride == 1 ? use(RowsOf(m)) : use(RowsOf(m.Transposed()).transpose());
}

} // namespace

void
Multiply(const Matrix& c, const Matrix& a, const Matrix& b, bool add)
{
    auto result = RowsOf(c);
    if (!add)
    {
        result.setZero();
    }
    WithView(a, [&](const auto& left) {
        WithView(b, [&](const auto& right) { result.noalias() += left * right; });
    });
}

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
