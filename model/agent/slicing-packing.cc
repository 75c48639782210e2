// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-packing.h"

#include "ns3/slicing-vectorised.h"

#include <algorithm>
#include <array>
#include <limits>

namespace ns3::slicing
{

namespace
{

constexpr double WORST = -std::numeric_limits<double>::infinity();

/// So many sums are worked out at once, in registers. Each row of sums has as many WORST before it.
constexpr uint32_t BLOCK = 32;

/// \return the best that an option adds to the sums of what it leaves, for BLOCK amounts from `at`
SLICING_VECTORISED std::array<double, BLOCK>
BestSums(const std::vector<Packing::Option>& options,
         Amount at,
         const double* sums,
         std::size_t stride)
{
    std::array<double, BLOCK> best;
    best.fill(WORST);
    for (const auto& [amount, value] : options)
    {
        if (amount.second > at.second)
        {
            break;
        }
        if (amount.first < at.first + BLOCK)
        {
            const double* rest =
                sums + (at.second - amount.second) * stride + at.first - amount.first;
            for (std::size_t i = 0; i < BLOCK; ++i)
            {
                const double sum = rest[i] + value;
                best[i] = best[i] > sum ? best[i] : sum;
            }
        }
    }
    return best;
}

} // namespace

void
Packing::Reset(std::size_t slices, Amount capacity)
{
    if (capacity.first != m_capacity.first || capacity.second != m_capacity.second ||
        slices != m_amounts.size())
    {
        m_solved.clear();
    }
    m_capacity = capacity;
    m_width = capacity.first + 1;
    m_rows = capacity.second + 1;
    m_values.assign(slices * m_rows * m_width, 0);
    m_sums.resize(std::max(m_sums.size(), slices * m_rows * (BLOCK + m_width) + BLOCK));
    m_parts.resize(std::max(m_parts.size(), slices));
    m_amounts.resize(slices);
}

double*
Packing::Values(std::size_t slice, uint32_t second)
{
    return &m_values[(slice * m_rows + second) * m_width];
}

double*
Packing::Sums(std::size_t slice, uint32_t second)
{
    return &m_sums[(slice * m_rows + second) * (BLOCK + m_width) + BLOCK];
}

const std::vector<Amount>&
Packing::Solve()
{
    if (m_values == m_solved)
    {
        return m_amounts;
    }
    m_solved = m_values;

    uint32_t later = 0;
    for (std::size_t slice = 0; slice < m_amounts.size(); ++slice)
    {
        ListOptions(slice);
        later += m_parts[slice].most;
    }

    // The earlier slices get at least what the later ones cannot use, and at most what they can.
    uint32_t earlier = 0;
    for (std::size_t slice = 0; slice < m_amounts.size(); ++slice)
    {
        const uint32_t most = std::min(earlier, m_capacity.first);
        FillSums(slice, std::min(most, m_capacity.first - std::min(later, m_capacity.first)), most);
        earlier += m_parts[slice].most;
        later -= m_parts[slice].most;
    }

    Amount left = m_capacity;
    for (std::size_t slice = m_amounts.size(); slice-- > 0;)
    {
        m_amounts[slice] = Choose(slice, left);
        left.first -= m_amounts[slice].first;
        left.second -= m_amounts[slice].second;
    }
    return m_amounts;
}

void
Packing::ListOptions(std::size_t slice)
{
    auto& [options, most] = m_parts[slice];
    options.clear();
    most = 0;
    for (uint32_t y = 0; y < m_rows; ++y)
    {
        const double* values = Values(slice, y);
        double withLess = WORST;
        for (uint32_t x = 0; x < m_width; ++x)
        {
            if (values[x] > withLess && (y == 0 || values[x] > Values(slice, y - 1)[x]))
            {
                withLess = values[x];
                options.emplace_back() = {{x, y}, withLess};
                most = std::max(most, x);
            }
        }
    }
}

void
Packing::FillSums(std::size_t slice, uint32_t least, uint32_t most)
{
    for (uint32_t y = 0; y < m_rows; ++y)
    {
        double* sums = Sums(slice, y);
        std::fill_n(sums - BLOCK, BLOCK, WORST);
        sums[0] = 0;
        for (uint32_t x = least; slice > 0 && x <= most; x += BLOCK)
        {
            const auto best =
                BestSums(m_parts[slice - 1].options, {x, y}, Sums(slice - 1, 0), BLOCK + m_width);
            std::copy_n(best.begin(), std::min(BLOCK, most + 1 - x), sums + x);
        }
        std::fill(sums + most + 1, sums + m_width, double{sums[most]});
    }
}

Amount
Packing::Choose(std::size_t slice, Amount left)
{
    Amount choice;
    double best = WORST;
    for (const auto& [amount, value] : m_parts[slice].options)
    {
        if (amount.first <= left.first && amount.second <= left.second)
        {
            const double sum =
                value + Sums(slice, left.second - amount.second)[left.first - amount.first];
            if (sum > best)
            {
                best = sum;
                choice = amount;
            }
        }
    }
    return choice;
}

} // namespace ns3::slicing
