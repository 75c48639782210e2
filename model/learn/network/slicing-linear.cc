// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-linear.h"

#include "slicing-passes.h"

#include <algorithm>

namespace ns3::slicing::learn
{

namespace
{

Matrix
View(const float* data, std::size_t rows, std::size_t columns)
{
    return {data, static_cast<int64_t>(rows), static_cast<int64_t>(columns)};
}

} // namespace

void
Linear::Forward(const Matrix& x, float* y) const
{
    for (int64_t row = 0; row < x.rows; ++row)
    {
        std::copy_n(weights + outputs * inputs, outputs, y + row * outputs);
    }
    AddProduct(y, x, View(weights, outputs, inputs).Transposed());
}

void
Linear::Backward(const Matrix& x, const float* ySlopes, float* xSlopes) const
{
    const Matrix slopes = View(ySlopes, x.rows, outputs);
    AddProduct(gradient, slopes.Transposed(), x);
    for (int64_t row = 0; row < x.rows; ++row)
    {
        AddScaled(gradient + outputs * inputs, 1, ySlopes + row * outputs, outputs);
    }
    if (xSlopes)
    {
        std::fill_n(xSlopes, x.rows * inputs, 0.0F);
        AddProduct(xSlopes, slopes, View(weights, outputs, inputs));
    }
}

void
Linear::ForwardChosen(const Matrix& x, const uint32_t* chosen, float* y) const
{
    for (int64_t row = 0; row < x.rows; ++row)
    {
        y[row] = Dot(weights + chosen[row] * inputs, x.data + row * x.rowStride, inputs) +
                 weights[outputs * inputs + chosen[row]];
    }
}

void
Linear::BackwardChosen(const Matrix& x,
                       const uint32_t* chosen,
                       const float* ySlopes,
                       float* xSlopes) const
{
    std::fill_n(xSlopes, x.rows * inputs, 0);
    for (int64_t row = 0; row < x.rows; ++row)
    {
        AddScaled(gradient + chosen[row] * inputs,
                  ySlopes[row],
                  x.data + row * x.rowStride,
                  inputs);
        gradient[outputs * inputs + chosen[row]] += ySlopes[row];
        AddScaled(xSlopes + row * inputs, ySlopes[row], weights + chosen[row] * inputs, inputs);
    }
}

} // namespace ns3::slicing::learn
