// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-eesm.h"

#include "ns3/assert.h"
#include "ns3/slicing-vectorised.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace ns3::slicing
{

namespace
{

struct CalibratedMcs
{
    Mcs mcs;
    double beta;
};

/// As calibrated for 5G-LENA by CTTC, and used by Sionna too.
constexpr std::array<CalibratedMcs, 37> BETAS{
    {{{2, 120}, 1.6},   {{2, 157}, 1.61},    {{2, 193}, 1.63},   {{2, 251}, 1.65},
     {{2, 308}, 1.67},  {{2, 379}, 1.7},     {{2, 449}, 1.73},   {{2, 526}, 1.76},
     {{2, 602}, 1.79},  {{2, 679}, 1.82},    {{4, 340}, 3.97},   {{4, 378}, 4.27},
     {{4, 434}, 4.71},  {{4, 490}, 5.16},    {{4, 553}, 5.66},   {{4, 616}, 6.16},
     {{4, 658}, 6.5},   {{6, 438}, 9.95},    {{6, 466}, 10.97},  {{6, 517}, 12.92},
     {{6, 567}, 14.96}, {{6, 616}, 17.06},   {{6, 666}, 19.33},  {{6, 719}, 21.85},
     {{6, 772}, 24.51}, {{6, 822}, 27.14},   {{6, 873}, 29.94},  {{6, 910}, 32.05},
     {{6, 948}, 34.28}, {{8, 682.5}, 56.48}, {{8, 711}, 65.0},   {{8, 754}, 78.58},
     {{8, 797}, 92.48}, {{8, 841}, 106.27},  {{8, 885}, 118.74}, {{8, 916.5}, 126.36},
     {{8, 948}, 132.54}}};

constexpr std::size_t EESM_LANES = 8;

/// An exponent whose term no float can add to the first, which is 1.
constexpr float NEGLIGIBLE_EXPONENT = 30;

/// \return 2^-x for x from 0 to NEGLIGIBLE_EXPONENT, within 3e-7 of its value
inline float
HalveTimes(float x)
{
    // x is not negative, and lround would keep the loop from being vectorised.
    const auto whole = static_cast<int32_t>(x + 0.5F); // NOLINT(bugprone-incorrect-roundings)
    const float y = (static_cast<float>(whole) - x) * static_cast<float>(M_LN2);
    const float series =
        1 + y * (1 + y * (1 / 2.F +
                          y * (1 / 6.F + y * (1 / 24.F + y * (1 / 120.F + y * (1 / 720.F))))));
    const int32_t bits = (127 - whole) << 23;
    float power = 0;
    std::memcpy(&power, &bits, sizeof power);
    return series * power;
}

/// \return the sum of 2^(-scale (sinr - least)) over whole vectors, added in a fixed order
SLICING_VECTORISED float
SumExponentials(const float* sinrs, std::size_t count, float least, float scale)
{
    std::array<float, EESM_LANES> sums{};
    for (std::size_t first = 0; first < count; first += EESM_LANES)
    {
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < EESM_LANES; ++lane)
        {
            const float exponent = scale * (sinrs[first + lane] - least);
            sums[lane] +=
                HalveTimes(exponent < NEGLIGIBLE_EXPONENT ? exponent : NEGLIGIBLE_EXPONENT);
        }
    }
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) +
           ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

} // namespace

Eesm::Eesm(uint32_t mcsTable)
{
    for (Mcs mcs : GetMcsTable(mcsTable))
    {
        // The rates of table 3 below all these take the first, since beta has levelled off there.
        const auto found = std::find_if(BETAS.begin(), BETAS.end(), [mcs](const auto& entry) {
            return entry.mcs == mcs;
        });
        m_betas.push_back(static_cast<float>(found == BETAS.end() ? BETAS[0].beta : found->beta));
    }
}

float
Eesm::GetEffectiveSinr(const float* sinrs, uint64_t subbands, uint32_t mcs, float factor) const
{
    NS_ASSERT_MSG(subbands != 0, "a block lies in at least one subband");
    std::array<float, 64 + EESM_LANES> used;
    std::size_t count = 0;
    float least = INFINITY;
    for (; subbands != 0; subbands &= subbands - 1)
    {
        used[count] = factor * sinrs[__builtin_ctzll(subbands)];
        least = std::min(least, used[count++]);
    }
    if (count == 1)
    {
        return least;
    }
    std::fill_n(&used[count], EESM_LANES, INFINITY);

    // Measured from the least SINR, the terms cannot all underflow.
    const float beta = m_betas[mcs];
    const float sum =
        SumExponentials(used.data(), count, least, static_cast<float>(M_LOG2E) / beta);
    return least - beta * std::log(sum / static_cast<float>(count));
}

} // namespace ns3::slicing
