// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_MATRIX_H
#define SLICING_MATRIX_H

#include "../slicing-learn.h"

#include <boost/align/aligned_allocator.hpp>

namespace ns3::slicing::learn
{

/// Aligned, since the rounding of Eigen's sums depends on addresses.
using Floats = std::vector<float, boost::alignment::aligned_allocator<float, 64>>;

/// \return the buffer's data, which is made to hold at least so many values and never shrinks
inline float*
Grow(Floats& buffer, std::size_t size)
{
    if (buffer.size() < size)
    {
        buffer.resize(size);
    }
    return buffer.data();
}

template <typename Vector>
Block
BlockOf(Vector& vector)
{
    return {vector.data(), vector.size() * sizeof(vector[0])};
}

/// A view of a matrix in someone else's memory. Its rows or its columns are contiguous.
struct Matrix
{
    const float* data;
    int64_t rows;
    int64_t columns;
    int64_t rowStride{columns};
    int64_t columnStride{1};

    Matrix Transposed() const
    {
        return {data, columns, rows, columnStride, rowStride};
    }
};

/// c += a b, with the same bits on every processor. \param c stored row by row
void AddProduct(float* c, const Matrix& a, const Matrix& b);

} // namespace ns3::slicing::learn

#endif // SLICING_MATRIX_H
