// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-ranking.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

Ranking::Ranking(const Carrier& carrier, uint32_t window)
    : m_carrier(carrier),
      m_decay(256, 1)
{
    for (std::size_t slots = 1; slots < m_decay.size(); ++slots)
    {
        m_decay[slots] = m_decay[slots - 1] * (1 - 1.0 / window);
    }
}

Bearer*
Ranking::Take()
{
    if (m_candidates.empty())
    {
        return nullptr;
    }
    // A few UEs mostly use up a grant, and finding those is cheaper than building a heap of all.
    constexpr uint32_t few = 4;
    if (m_taken < few)
    {
        std::swap(*std::max_element(m_candidates.begin(), m_candidates.end()), m_candidates.back());
    }
    else
    {
        if (m_taken == few)
        {
            std::make_heap(m_candidates.begin(), m_candidates.end());
        }
        std::pop_heap(m_candidates.begin(), m_candidates.end());
    }
    ++m_taken;
    Bearer* bearer = m_candidates.back().bearer;
    m_candidates.pop_back();
    return bearer;
}

double
Ranking::LongDecay(std::size_t age)
{
    // Among thousands of busy UEs, most have waited for thousands of slots.
    constexpr std::size_t most = 1 << 15;
    auto decay = [this](std::size_t slots) {
        return std::pow(m_decay[1], static_cast<double>(slots));
    };
    if (m_decay.size() < most)
    {
        m_decay.push_back(decay(m_decay.size()));
    }
    return decay(age);
}

} // namespace ns3::slicing
