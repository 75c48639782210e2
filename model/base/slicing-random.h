// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_RANDOM_H
#define SLICING_RANDOM_H

#include <cstdint>
#include <limits>

namespace ns3::slicing
{

/**
 * The SplitMix64 generator. Its whole state is one word, so it is cheap to save, and cheap to
 * derive from a key: Random(seed, a, b) gives the same numbers whatever else has been drawn.
 */
class Random
{
  public:
    using result_type = uint64_t;

    template <typename... Keys>
    explicit Random(uint64_t seed = 0, Keys... keys)
        : state(seed)
    {
        ((state = (*this)() ^ static_cast<uint64_t>(keys)), ...);
    }

    static constexpr uint64_t min()
    {
        return 0;
    }

    static constexpr uint64_t max()
    {
        return std::numeric_limits<uint64_t>::max();
    }

    uint64_t operator()()
    {
        uint64_t z = state += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    /// \return a draw from [0, 1)
    double Uniform()
    {
        return static_cast<double>((*this)() >> 11) * 0x1p-53;
    }

    /// \return a whole number from [0, n)
    uint32_t Below(uint32_t n)
    {
        return static_cast<uint32_t>(Uniform() * n);
    }

    uint64_t state;
};

} // namespace ns3::slicing

#endif // SLICING_RANDOM_H
