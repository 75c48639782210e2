// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RING_H
#define SLICING_RING_H

#include "ns3/assert.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ns3::slicing
{

/**
 * A queue whose elements are filled in place and used again. Boost's circular buffer builds and
 * destroys each twice, and an empty std::deque takes 600 B.
 */
template <typename T>
class Ring
{
  public:
    uint32_t GetSize() const
    {
        return m_size;
    }

    T& operator[](uint32_t place)
    {
        return m_elements[(m_first + place) & (m_capacity - 1)];
    }

    const T& operator[](uint32_t place) const
    {
        return m_elements[(m_first + place) & (m_capacity - 1)];
    }

    /// \return a new last element, which still has the value that it was left with
    T& Append()
    {
        if (m_size == m_capacity)
        {
            Grow();
        }
        return (*this)[m_size++];
    }

    /// Takes an element out, by moving those before it.
    void Remove(uint32_t place)
    {
        NS_ASSERT(place < m_size);
        for (; place > 0; --place)
        {
            std::swap((*this)[place], (*this)[place - 1]);
        }
        ++m_first;
        --m_size;
    }

  private:
    [[gnu::cold]] void Grow()
    {
        const uint32_t first = m_capacity > 0 ? m_first % m_capacity : 0;
        std::rotate(m_elements.begin(), m_elements.begin() + first, m_elements.end());
        m_first = 0;
        m_capacity = std::max(2U, 2 * m_capacity);
        m_elements.resize(m_capacity);
    }

    uint32_t m_first{0}; //!< it may wrap
    uint32_t m_size{0};
    uint32_t m_capacity{0}; //!< a power of 2
    std::vector<T> m_elements;
};

} // namespace ns3::slicing

#endif // SLICING_RING_H
