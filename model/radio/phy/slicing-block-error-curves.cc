// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-block-error-curves.h"

#include "ns3/assert.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ns3::slicing
{

namespace
{

// utils/validation/fit_phy.py prints the coefficients in this file.

struct FittedMcs
{
    Mcs mcs;
    BlockErrorCurve curve;
};

constexpr std::array<FittedMcs, 37> LENA_CURVES{{
    {{2, 120}, {-1.18, 10.5, 5.1, 24, 3624}},    {{2, 157}, {-0.50, 15.3, 5.1, 24, 3624}},
    {{2, 193}, {0.23, 15.0, 5.1, 24, 3752}},     {{2, 251}, {1.12, 17.7, 5.5, 24, 3752}},
    {{2, 308}, {1.86, 19.6, 5.9, 24, 8064}},     {{2, 379}, {2.64, 23.3, 6.3, 24, 8192}},
    {{2, 449}, {3.37, 26.2, 6.5, 24, 8192}},     {{2, 526}, {4.07, 31.4, 6.4, 24, 8192}},
    {{2, 602}, {4.78, 33.8, 6.7, 56, 8192}},     {{2, 679}, {5.58, 33.6, 7.4, 56, 8192}},
    {{4, 340}, {6.19, 28.3, 6.6, 24, 8192}},     {{4, 378}, {6.72, 41.4, 6.6, 24, 8192}},
    {{4, 434}, {7.58, 43.3, 6.8, 24, 8192}},     {{4, 490}, {8.33, 53.2, 7.3, 32, 8192}},
    {{4, 553}, {9.33, 52.3, 8.2, 32, 8192}},     {{4, 616}, {10.17, 63.9, 8.6, 40, 8192}},
    {{4, 658}, {10.84, 55.9, 8.8, 40, 8192}},    {{6, 438}, {11.57, 54.6, 8.4, 40, 8192}},
    {{6, 466}, {11.99, 72.5, 8.8, 48, 8192}},    {{6, 517}, {13.03, 67.8, 9.2, 48, 8192}},
    {{6, 567}, {13.98, 66.9, 9.4, 56, 7808}},    {{6, 616}, {14.82, 81.2, 9.1, 64, 8192}},
    {{6, 666}, {15.72, 81.3, 10.7, 64, 8192}},   {{6, 719}, {16.67, 100.5, 11.3, 72, 8192}},
    {{6, 772}, {17.67, 106.1, 11.5, 80, 8192}},  {{6, 822}, {18.53, 133.3, 11.7, 320, 8192}},
    {{6, 873}, {19.55, 145.9, 12.1, 120, 8192}}, {{6, 910}, {20.34, 181.4, 13.4, 152, 8192}},
    {{6, 948}, {20.15, 425.7, 21.0, 368, 928}},  {{8, 682.5}, {20.74, 99.7, 11.5, 88, 8192}},
    {{8, 711}, {21.42, 115.4, 11.9, 96, 8192}},  {{8, 754}, {22.25, 126.8, 12.9, 104, 8192}},
    {{8, 797}, {23.19, 149.0, 13.2, 304, 8192}}, {{8, 841}, {24.32, 143.1, 13.6, 72, 8192}},
    {{8, 885}, {25.17, 202.5, 14.0, 256, 8192}}, {{8, 916.5}, {25.94, 240.5, 14.0, 336, 8192}},
    {{8, 948}, {25.92, 667.9, 22.7, 456, 5248}},
}};

double
ShannonDb(Mcs mcs)
{
    return 10 * std::log10(mcs.ShannonSinr());
}

} // namespace

std::pair<double, double>
BlockErrorCurve::Locate(double bits) const
{
    const double inverseRoot = 1 / std::sqrt(std::clamp(bits, fewestBits, mostBits));
    return {threshold + sizePenalty * inverseRoot * std::sqrt(inverseRoot),
            0.07 + spread * inverseRoot};
}

BlockErrorCurve
GetLenaCurve(Mcs mcs)
{
    for (const auto& fitted : LENA_CURVES)
    {
        if (fitted.mcs == mcs)
        {
            return fitted.curve;
        }
    }
    // Below the lowest rate that a source has, a code keeps that rate's distance from capacity.
    auto [lowest, curve] = LENA_CURVES.front();
    NS_ASSERT(mcs.Efficiency() < lowest.Efficiency());
    curve.threshold += ShannonDb(mcs) - ShannonDb(lowest);
    return curve;
}

BlockErrorCurve
GetSionnaCurve(Mcs mcs)
{
    // Sionna's samples are too far apart to place each MCS, so one surface serves all.
    constexpr Mcs lowest{2, 251};
    const Mcs fitted = mcs.Efficiency() < lowest.Efficiency() ? lowest : mcs;
    const double rate = fitted.rateTimes1024 / 1024;
    const double nearOne = std::pow(rate, 4);
    const double gap =
        0.38 + 0.71 * std::log2(fitted.modulationOrder) - 0.21 * rate + 0.64 * nearOne;
    return {ShannonDb(mcs) + gap,
            24.45 + 21.7 * nearOne,
            7.23 + 1.28 * fitted.Efficiency(),
            24,
            2000};
}

} // namespace ns3::slicing
