// SPDX-License-Identifier: GPL-2.0-only

#include "radio-fixture.h"

#include "ns3/slicing-nr-tables.h"

namespace ns3::slicing
{

namespace
{

TEST(NrTables, TransportBlockSizesFollowTs38214)
{
    // RBs, symbols, DM-RS elements, overhead, table, MCS, layers and bits, in exact arithmetic.
    const std::vector<std::array<uint32_t, 8>> cases{
        {273, 14, 12, 0, 2, 27, 4, 1277992}, {1, 2, 12, 0, 3, 0, 1, 24},
        {273, 14, 6, 0, 3, 0, 1, 2472},      {164, 14, 6, 0, 1, 12, 1, 43032},
        {82, 14, 6, 0, 1, 20, 3, 127080},    {136, 14, 6, 0, 1, 17, 3, 163976},
        {9, 9, 8, 6, 1, 24, 1, 3840},        {10, 14, 12, 12, 1, 10, 2, 3840},
        {12, 12, 24, 0, 1, 10, 2, 3840},     {8, 13, 12, 0, 3, 20, 3, 8192},
        {12, 13, 24, 18, 2, 12, 2, 8192},    {12, 7, 8, 0, 3, 28, 2, 8192},
        {11, 8, 8, 12, 1, 26, 2, 8456},      {24, 5, 6, 0, 2, 24, 1, 8456},
        {48, 7, 24, 0, 3, 16, 2, 8456},      {37, 7, 8, 6, 1, 11, 1, 3840},
        {3, 12, 8, 12, 1, 16, 4, 3840},      {94, 3, 12, 12, 1, 12, 2, 3840},
        {52, 6, 24, 12, 2, 20, 4, 39936},    {225, 5, 12, 0, 2, 20, 2, 114776},
        {98, 8, 16, 12, 2, 20, 4, 143400},   {6, 14, 36, 0, 3, 20, 2, 3824},
        {16, 12, 8, 0, 3, 12, 2, 3824},      {6, 12, 12, 18, 1, 28, 1, 3824},
        {161, 4, 12, 0, 2, 26, 1, 42016},    {49, 14, 18, 18, 2, 20, 3, 104496},
        {4, 4, 4, 6, 2, 26, 2, 2216},        {13, 14, 8, 0, 1, 2, 4, 3104},
        {152, 14, 8, 0, 2, 23, 2, 295176},   {10, 14, 6, 0, 2, 26, 4, 45096},
        {206, 13, 6, 0, 2, 0, 1, 7176},      {75, 5, 6, 0, 3, 9, 2, 3976},
        {90, 12, 24, 0, 1, 3, 2, 10512},     {46, 10, 6, 0, 1, 3, 2, 5128},
        {195, 12, 6, 18, 3, 8, 2, 17416},    {73, 8, 16, 0, 2, 0, 3, 4104},
        {88, 6, 24, 0, 1, 15, 3, 30728},     {9, 13, 18, 0, 2, 22, 4, 29192},
        {202, 5, 6, 0, 2, 4, 2, 25608},      {227, 3, 4, 12, 2, 14, 1, 16392},
        {9, 10, 16, 18, 3, 15, 4, 4096},     {10, 14, 36, 18, 3, 25, 1, 4096},
        {35, 2, 8, 6, 2, 27, 3, 7808},       {91, 2, 6, 6, 3, 24, 2, 7168},
        {7, 11, 8, 0, 3, 20, 3, 6272},       {8, 3, 6, 0, 3, 0, 1, 24},
        {4, 3, 4, 18, 1, 2, 1, 24},          {2, 2, 12, 6, 3, 3, 2, 24},
        {16, 2, 6, 0, 1, 13, 1, 552},        {7, 12, 24, 12, 2, 3, 1, 672},
        {8, 10, 12, 6, 3, 8, 2, 608},        {2, 13, 8, 12, 1, 19, 2, 1672},
        {25, 2, 12, 0, 2, 13, 2, 2024},      {68, 13, 36, 12, 3, 6, 1, 1736},
        {3, 13, 18, 12, 2, 25, 1, 2600},     {12, 11, 12, 0, 3, 10, 3, 2600},
        {7, 12, 18, 6, 3, 23, 1, 2536},      {8, 5, 8, 18, 2, 1, 1, 96},
        {1, 8, 6, 0, 2, 6, 1, 152},          {12, 9, 16, 0, 3, 7, 1, 336},
        {8, 12, 16, 0, 1, 12, 3, 5248},      {12, 7, 8, 12, 1, 12, 4, 5248},
        {32, 6, 24, 0, 1, 12, 2, 5248},      {64, 10, 24, 0, 3, 21, 1, 15880},
        {7, 6, 8, 0, 1, 15, 4, 4352},        {56, 7, 8, 12, 1, 13, 2, 13832},
        {63, 13, 16, 12, 3, 7, 3, 7432},     {10, 8, 16, 18, 1, 7, 1, 640},
        {208, 4, 8, 0, 2, 11, 2, 45096},     {92, 3, 6, 6, 2, 24, 4, 58384},
        {63, 13, 24, 0, 2, 3, 2, 14600},     {163, 6, 24, 6, 1, 10, 2, 17928}};
    for (auto [rbs, symbols, dmrs, overhead, table, mcs, layers, bits] : cases)
    {
        EXPECT_EQ(TransportBlockBits(GetMcsTable(table)[mcs],
                                     rbs * DataElementsPerRb(symbols, dmrs + overhead),
                                     layers),
                  bits);
    }
}

TEST(NrTables, BandwidthsFollowTs38101)
{
    EXPECT_EQ(ResourceBlocksOf(20, 0, 3.5e9), 106U);
    EXPECT_EQ(ResourceBlocksOf(20, 1, 3.5e9), 51U);
    EXPECT_EQ(ResourceBlocksOf(100, 1, 3.5e9), 273U);
    EXPECT_EQ(ResourceBlocksOf(100, 2, 3.5e9), 135U);
    EXPECT_EQ(ResourceBlocksOf(100, 2, 28e9), 132U);
    EXPECT_EQ(ResourceBlocksOf(100, 3, 28e9), 66U);
    EXPECT_EQ(ResourceBlocksOf(400, 3, 39e9), 264U);
}

TEST(NrTables, AChannelMustExistInTheRangeOfItsFrequency)
{
    EXPECT_THAT([] { ResourceBlocksOf(100, 0, 3.5e9); },
                FailsWith("no Bandwidth of 100 MHz at 15 kHz"));
    EXPECT_THAT([] { ResourceBlocksOf(400, 2, 28e9); }, FailsWith("another Bandwidth"));
    EXPECT_THAT([] { ResourceBlocksOf(100, 3, 3.5e9); }, FailsWith("Frequency from 24.25 GHz"));
    EXPECT_THAT([] { ResourceBlocksOf(200, 2, 3.5e9); }, FailsWith("Frequency from 24.25 GHz"));
    EXPECT_THAT([] { ResourceBlocksOf(100, 1, 28e9); }, FailsWith("Frequency below 24.25 GHz"));
}

} // namespace

} // namespace ns3::slicing
