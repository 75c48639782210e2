// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DRAWS_H
#define SLICING_DRAWS_H

#include "ns3/slicing-random.h"

#include <initializer_list>
#include <string_view>

namespace ns3::slicing
{

/**
 * Random choices that depend only on a seed and their names. So the order in which a compiler
 * evaluates them does not matter, and one name always gives the same draw.
 */
class Draws
{
  public:
    explicit Draws(uint64_t seed)
        : m_seed(seed)
    {
    }

    /// \return independent draws for one of several parts
    Draws Part(uint64_t index) const
    {
        return Draws(Random(m_seed, index)());
    }

    /// \return a whole number from least to most
    int64_t Between(std::string_view name, int64_t least, int64_t most) const
    {
        Random random(m_seed);
        for (char letter : name)
        {
            random = Random(random(), letter);
        }
        return least + static_cast<int64_t>(random() % static_cast<uint64_t>(most - least + 1));
    }

    bool Chance(std::string_view name, int64_t percent) const
    {
        return Between(name, 0, 99) < percent;
    }

    /// \return one of the options; repeat one to make it likelier
    template <typename T>
    T Pick(std::string_view name, std::initializer_list<T> options) const
    {
        return options.begin()[Between(name, 0, static_cast<int64_t>(options.size()) - 1)];
    }

  private:
    uint64_t m_seed;
};

} // namespace ns3::slicing

#endif // SLICING_DRAWS_H
