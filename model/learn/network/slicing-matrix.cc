// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-matrix.h"

#include "../../base/slicing-vectorised.h"

#include <Eigen/Core>

#include <algorithm>
#include <cstring>

namespace ns3::slicing::learn
{

namespace
{

// Eigen and BLAS add in an order that depends on the width of the vectors. Here the lanes are
// columns of the result, and each adds its terms first to last, so that every width rounds alike.
constexpr int64_t PANEL_COLUMNS = 16;

using Float4 [[gnu::vector_size(16)]] = float;
using Float8 [[gnu::vector_size(32)]] = float;
using Float16 [[gnu::vector_size(64)]] = float;

/// \return PANEL_COLUMNS columns of b from `first` on, with contiguous rows, filled up with zeros
Matrix
PanelOf(const Matrix& b, int64_t first)
{
    const int64_t columns = std::min(PANEL_COLUMNS, b.columns - first);
    const float* from = b.data + first * b.columnStride;
    if (b.columnStride == 1 && columns == PANEL_COLUMNS)
    {
        return {from, b.rows, columns, b.rowStride};
    }
    thread_local Floats buffer;
    float* to = Grow(buffer, b.rows * PANEL_COLUMNS);
    if (columns < PANEL_COLUMNS)
    {
        std::fill_n(to, b.rows * PANEL_COLUMNS, 0.0F);
    }
    if (b.columnStride == 1)
    {
        for (int64_t k = 0; k < b.rows; ++k)
        {
            std::copy_n(from + k * b.rowStride, columns, to + k * PANEL_COLUMNS);
        }
        return {to, b.rows, columns, PANEL_COLUMNS};
    }
    for (int64_t j = 0; j < columns; j += 4)
    {
        int64_t k = 0;
        for (; j + 4 <= columns && k + 4 <= b.rows; k += 4)
        {
            Eigen::Matrix4f square = Eigen::Matrix4f::Map(from + j * b.columnStride + k,
                                                          Eigen::OuterStride<>(b.columnStride));
            square.transposeInPlace();
            Eigen::Matrix4f::Map(to + k * PANEL_COLUMNS + j, Eigen::OuterStride<PANEL_COLUMNS>()) =
                square;
        }
        for (; k < b.rows; ++k)
        {
            for (int64_t column = j; column < std::min(j + 4, columns); ++column)
            {
                to[k * PANEL_COLUMNS + column] = from[column * b.columnStride + k];
            }
        }
    }
    return {to, b.rows, columns, PANEL_COLUMNS};
}

/// Adds a times the panel to c, ROWS rows at a time, whose sums stay in registers.
template <typename Vector, int64_t ROWS>
[[gnu::always_inline]] inline void
AddPanel(float* c, int64_t stride, Matrix a, const Matrix panel)
{
    constexpr int64_t LANES = sizeof(Vector) / sizeof(float);
    constexpr int64_t VECTORS = PANEL_COLUMNS / LANES;
    for (; a.rows >= ROWS; a.rows -= ROWS, a.data += ROWS * a.rowStride)
    {
        Vector sums[ROWS][VECTORS]{};
        for (int64_t k = 0; k < panel.rows; ++k)
        {
            for (int64_t j = 0; j < VECTORS; ++j)
            {
                Vector terms;
                std::memcpy(&terms, panel.data + k * panel.rowStride + j * LANES, sizeof terms);
                for (int64_t i = 0; i < ROWS; ++i)
                {
                    sums[i][j] += a.data[i * a.rowStride + k * a.columnStride] * terms;
                }
            }
        }
        for (int64_t i = 0; i < ROWS; ++i, c += stride)
        {
            for (int64_t j = 0; j < VECTORS; ++j)
            {
                Vector sum = sums[i][j];
                if ((j + 1) * LANES <= panel.columns)
                {
                    std::memcpy(&sum, c + j * LANES, sizeof sum);
                    sum += sums[i][j];
                    std::memcpy(c + j * LANES, &sum, sizeof sum);
                    continue;
                }
                for (int64_t lane = 0; lane < panel.columns - j * LANES; ++lane)
                {
                    c[j * LANES + lane] += sum[lane];
                }
            }
        }
    }
    if constexpr (ROWS > 1)
    {
        AddPanel<Vector, ROWS / 2>(c, stride, a, panel);
    }
}

#ifdef __x86_64__
[[gnu::target("avx512f")]] void
AddPanelAvx512(float* c, int64_t stride, const Matrix& a, const Matrix& panel)
{
    AddPanel<Float16, 8>(c, stride, a, panel);
}

[[gnu::target("avx2")]] void
AddPanelAvx2(float* c, int64_t stride, const Matrix& a, const Matrix& panel)
{
    AddPanel<Float8, 4>(c, stride, a, panel);
}
#endif

void
AddPanelWidest(float* c, int64_t stride, const Matrix& a, const Matrix& panel)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
    {
        return AddPanelAvx512(c, stride, a, panel);
    }
    if (__builtin_cpu_supports("avx2"))
    {
        return AddPanelAvx2(c, stride, a, panel);
    }
#endif
    AddPanel<Float4, 2>(c, stride, a, panel);
}

} // namespace

void
AddProduct(float* c, const Matrix& a, const Matrix& b)
{
    for (int64_t first = 0; first < b.columns; first += PANEL_COLUMNS)
    {
        AddPanelWidest(c + first, b.columns, a, PanelOf(b, first));
    }
}

} // namespace ns3::slicing::learn
