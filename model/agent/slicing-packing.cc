// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-packing.h"

#include <Eigen/Core>

#include <algorithm>
#include <limits>

namespace ns3::slicing
{

namespace
{

constexpr double WORST = -std::numeric_limits<double>::infinity();

} // namespace

void
Packing::Reset(std::size_t slices, Amount capacity)
{
    m_capacity = capacity;
    m_width = capacity.first + 1;
    m_cells = m_width * (capacity.second + 1);
    m_values.assign(slices * m_cells, 0);
    m_amounts.resize(slices);
}

double*
Packing::Values(std::size_t slice, uint32_t second)
{
    return &m_values[slice * m_cells + second * m_width];
}

const std::vector<Amount>&
Packing::Solve()
{
    m_best.assign(m_values.size(), 0);
    for (std::size_t slice = 1; slice < m_amounts.size(); ++slice)
    {
        Extend(&m_best[(slice - 1) * m_cells], Values(slice - 1), &m_best[slice * m_cells]);
    }
    Amount left = m_capacity;
    for (std::size_t slice = m_amounts.size(); slice-- > 0;)
    {
        m_amounts[slice] = Choose(&m_best[slice * m_cells], Values(slice), left);
        left.first -= m_amounts[slice].first;
        left.second -= m_amounts[slice].second;
    }
    return m_amounts;
}

void
Packing::Extend(const double* before, const double* values, double* after) const
{
    std::fill_n(after, m_cells, WORST);
    for (std::size_t row = 0; row < m_cells; row += m_width)
    {
        double withLess = WORST;
        for (std::size_t x = 0; x < m_width; ++x)
        {
            // An amount that is worth no more than a smaller one is never needed.
            const double value = values[row + x];
            if (value <= withLess || (row > 0 && value <= values[row - m_width + x]))
            {
                continue;
            }
            withLess = value;
            const auto length = static_cast<Eigen::Index>(m_width - x);
            for (std::size_t other = 0; row + other < m_cells; other += m_width)
            {
                auto sums = Eigen::ArrayXd::Map(after + row + other + x, length);
                sums = sums.max(Eigen::ArrayXd::Map(before + other, length) + value);
            }
        }
    }
}

Amount
Packing::Choose(const double* before, const double* values, Amount left) const
{
    Amount choice;
    double best = WORST;
    for (uint32_t y = 0; y <= left.second; ++y)
    {
        for (uint32_t x = 0; x <= left.first; ++x)
        {
            const double sum =
                values[y * m_width + x] + before[(left.second - y) * m_width + left.first - x];
            if (sum > best)
            {
                best = sum;
                choice = {x, y};
            }
        }
    }
    return choice;
}

} // namespace ns3::slicing
