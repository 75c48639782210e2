// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-nr-tables.h"

#include "ns3/slicing-error.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ns3::slicing
{

namespace
{

/// TS 38.214 table 5.1.3.2-1.
constexpr std::array<uint32_t, 93> SMALL_BLOCKS{
    24,   32,   40,   48,   56,   64,   72,   80,   88,   96,   104,  112,  120,  128,  136,  144,
    152,  160,  168,  176,  184,  192,  208,  224,  240,  256,  272,  288,  304,  320,  336,  352,
    368,  384,  408,  432,  456,  480,  504,  528,  552,  576,  608,  640,  672,  704,  736,  768,
    808,  848,  888,  928,  984,  1032, 1064, 1128, 1160, 1192, 1224, 1256, 1288, 1320, 1352, 1416,
    1480, 1544, 1608, 1672, 1736, 1800, 1864, 1928, 2024, 2088, 2152, 2216, 2280, 2408, 2472, 2536,
    2600, 2664, 2728, 2792, 2856, 2976, 3104, 3240, 3368, 3496, 3624, 3752, 3824};

/// A bandwidth in MHz, then its RBs at 15, 30, 60 and 120 kHz; 0 where there is no such channel.
using ChannelWidth = std::array<uint32_t, 5>;

/// TS 38.101-1 table 5.3.2-1.
constexpr std::array<ChannelWidth, 16> FR1_CHANNELS{{{3, 15, 0, 0},
                                                     {5, 25, 11, 0},
                                                     {10, 52, 24, 11},
                                                     {15, 79, 38, 18},
                                                     {20, 106, 51, 24},
                                                     {25, 133, 65, 31},
                                                     {30, 160, 78, 38},
                                                     {35, 188, 92, 44},
                                                     {40, 216, 106, 51},
                                                     {45, 242, 119, 58},
                                                     {50, 270, 133, 65},
                                                     {60, 0, 162, 79},
                                                     {70, 0, 189, 93},
                                                     {80, 0, 217, 107},
                                                     {90, 0, 245, 121},
                                                     {100, 0, 273, 135}}};

/// TS 38.101-2 table 5.3.2-1.
constexpr std::array<ChannelWidth, 4> FR2_CHANNELS{
    {{50, 0, 0, 66, 32}, {100, 0, 0, 132, 66}, {200, 0, 0, 264, 132}, {400, 0, 0, 0, 264}}};

/// \return 0 if there is no such channel
template <typename Channels>
uint32_t
FindRbs(const Channels& channels, uint32_t megahertz, uint32_t numerology)
{
    for (const ChannelWidth& channel : channels)
    {
        if (channel[0] == megahertz)
        {
            return channel.at(numerology + 1);
        }
    }
    return 0;
}

} // namespace

const std::vector<Mcs>&
GetMcsTable(uint32_t table)
{
    static const std::array<std::vector<Mcs>, 3> tables{
        {{{2, 120}, {2, 157}, {2, 193}, {2, 251}, {2, 308}, {2, 379}, {2, 449}, {2, 526},
          {2, 602}, {2, 679}, {4, 340}, {4, 378}, {4, 434}, {4, 490}, {4, 553}, {4, 616},
          {4, 658}, {6, 438}, {6, 466}, {6, 517}, {6, 567}, {6, 616}, {6, 666}, {6, 719},
          {6, 772}, {6, 822}, {6, 873}, {6, 910}, {6, 948}},
         {{2, 120}, {2, 193}, {2, 308}, {2, 449}, {2, 602}, {4, 378},   {4, 434},
          {4, 490}, {4, 553}, {4, 616}, {4, 658}, {6, 466}, {6, 517},   {6, 567},
          {6, 616}, {6, 666}, {6, 719}, {6, 772}, {6, 822}, {6, 873},   {8, 682.5},
          {8, 711}, {8, 754}, {8, 797}, {8, 841}, {8, 885}, {8, 916.5}, {8, 948}},
         {{2, 30},  {2, 40},  {2, 50},  {2, 64},  {2, 78},  {2, 99},  {2, 120}, {2, 157},
          {2, 193}, {2, 251}, {2, 308}, {2, 379}, {2, 449}, {2, 526}, {2, 602}, {4, 340},
          {4, 378}, {4, 434}, {4, 490}, {4, 553}, {4, 616}, {6, 438}, {6, 466}, {6, 517},
          {6, 567}, {6, 616}, {6, 666}, {6, 719}, {6, 772}}}};
    return tables.at(table - 1);
}

uint32_t
McsOfCqi(uint32_t table, uint32_t cqi)
{
    constexpr std::array<uint32_t, 16>
        first{0, 0, 0, 2, 4, 6, 8, 11, 13, 15, 18, 20, 22, 24, 26, 28};
    if (table == 1 || cqi <= 1)
    {
        return first.at(cqi);
    }
    return 2 * cqi - (table == 2 ? 3 : 2);
}

uint32_t
ResourceBlocksOf(uint32_t megahertz, uint32_t numerology, double frequency)
{
    const bool fr2 = frequency >= FR2_START;
    const uint32_t inFr1 = FindRbs(FR1_CHANNELS, megahertz, numerology);
    const uint32_t inFr2 = FindRbs(FR2_CHANNELS, megahertz, numerology);
    if (const uint32_t rbs = fr2 ? inFr2 : inFr1; rbs > 0)
    {
        return rbs;
    }
    const char* advice = "choose another Bandwidth or Numerology";
    if (inFr1 + inFr2 > 0)
    {
        advice = fr2 ? "that channel is in FR1, so choose a Frequency below 24.25 GHz"
                     : "that channel is in FR2, so choose a Frequency from 24.25 GHz";
    }
    Fail(fr2 ? "FR2 (TS 38.101-2)" : "FR1 (TS 38.101-1)",
         " has no Bandwidth of ",
         megahertz,
         " MHz at ",
         15 << numerology,
         " kHz (Numerology ",
         numerology,
         "); ",
         advice,
         ", or set ResourceBlocks instead");
}

uint32_t
DataElementsPerRb(uint32_t symbols, uint32_t overhead)
{
    return 12 * symbols > overhead ? std::min(156U, 12 * symbols - overhead) : 0;
}

uint32_t
TransportBlockBits(Mcs mcs, uint32_t elements, uint32_t layers)
{
    // Every value here is a multiple of 1/2048 and far below 2^40, so doubles hold it exactly.
    double info = mcs.Efficiency() * elements * layers;
    if (info == 0)
    {
        return 0;
    }
    if (info <= 3824)
    {
        double step = std::ldexp(1, std::max(3, std::ilogb(info) - 6));
        return *std::lower_bound(SMALL_BLOCKS.begin(),
                                 SMALL_BLOCKS.end(),
                                 step * std::floor(info / step));
    }
    double step = std::ldexp(1, std::ilogb(info - 24) - 5);
    double bits = std::max(3840.0, step * std::round((info - 24) / step));
    double blocks = 1;
    if (mcs.IsLowRate() || bits > 8424)
    {
        blocks = std::ceil((bits + 24) / mcs.CodeBlockBits());
    }
    return static_cast<uint32_t>(8 * blocks * std::ceil((bits + 24) / (8 * blocks)) - 24);
}

} // namespace ns3::slicing
