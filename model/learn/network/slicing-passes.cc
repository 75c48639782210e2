// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-passes.h"

#include "../../base/slicing-vectorised.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace ns3::slicing::learn
{

namespace
{

/// \return an integer that orders as the value does: compilers vectorise only integer maxima
inline int32_t
Rank(float value)
{
    int32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits ^ ((bits >> 31) & INT32_MAX);
}

SLICING_VECTORISED uint32_t
FirstLargest(const float* values, uint32_t n)
{
    int32_t largest = INT32_MIN;
    for (std::size_t i = 0; i < n; ++i)
    {
        largest = std::max(largest, Rank(values[i]));
    }
    auto size = static_cast<int32_t>(n);
    int32_t fromEnd = 0;
    for (int32_t i = 0; i < size; ++i)
    {
        fromEnd = std::max(fromEnd, (size - i) & -static_cast<int32_t>(Rank(values[i]) == largest));
    }
    return size - fromEnd;
}

} // namespace

SLICING_VECTORISED void
AdamPass(std::size_t n,
         float* __restrict parameters,
         float* __restrict gradient,
         float* __restrict mean,
         float* __restrict square,
         double learningRate,
         uint64_t step)
{
    constexpr double BETA1 = 0.9;
    constexpr double BETA2 = 0.999;
    constexpr double EPSILON = 1e-8;
    const double root = std::sqrt(1 - std::pow(BETA2, step));
    const auto rate = static_cast<float>(learningRate * root / (1 - std::pow(BETA1, step)));
    const auto floor = static_cast<float>(EPSILON * root);
    for (std::size_t i = 0; i < n; ++i)
    {
        const float g = gradient[i];
        gradient[i] = 0;
        mean[i] = float{BETA1} * mean[i] + float{1 - BETA1} * g;
        square[i] = float{BETA2} * square[i] + float{1 - BETA2} * g * g;
        parameters[i] -= rate * mean[i] / (std::sqrt(square[i]) + floor);
    }
}

uint32_t
ArgMax(const float* values, uint32_t n)
{
    return FirstLargest(values, n);
}

uint32_t
ArgMax(const float* values, uint32_t n, Random& random)
{
    uint32_t place = FirstLargest(values, n);
    const float largest = values[place];
    if (!std::isfinite(largest))
    {
        throw std::range_error("its network's output is not a finite number");
    }
    auto ties = static_cast<uint32_t>(std::count(values + place, values + n, largest));
    for (uint32_t skip = random.Below(ties); skip > 0; --skip)
    {
        place = std::find(values + place + 1, values + n, largest) - values;
    }
    return place;
}

SLICING_VECTORISED float
Dot(const float* a, const float* b, std::size_t n)
{
    std::array<float, 8> lanes{};
    std::size_t i = 0;
    for (; i + lanes.size() <= n; i += lanes.size())
    {
        for (std::size_t k = 0; k < lanes.size(); ++k)
        {
            lanes[k] += a[i + k] * b[i + k];
        }
    }
    return std::inner_product(a + i,
                              a + n,
                              b + i,
                              std::accumulate(lanes.begin(), lanes.end(), 0.0F));
}

SLICING_VECTORISED void
AddScaled(float* __restrict y, float factor, const float* __restrict x, std::size_t n)
{
    for (std::size_t i = 0; i < n; ++i)
    {
        y[i] += factor * x[i];
    }
}

SLICING_VECTORISED void
Relu(float* values, std::size_t n)
{
    for (std::size_t i = 0; i < n; ++i)
    {
        values[i] = values[i] < 0 ? 0 : values[i];
    }
}

SLICING_VECTORISED void
ReluBackward(float* __restrict slopes, const float* __restrict outputs, std::size_t n)
{
    for (std::size_t i = 0; i < n; ++i)
    {
        slopes[i] = outputs[i] > 0 ? slopes[i] : 0;
    }
}

} // namespace ns3::slicing::learn
