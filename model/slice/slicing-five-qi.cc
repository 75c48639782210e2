// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-five-qi.h"

#include "ns3/slicing-error.h"

#include <array>
#include <string>

namespace ns3::slicing
{

const FiveQi&
FindFiveQi(uint32_t value)
{
    static constexpr std::array<FiveQi, 19> rows{{
        {1, 20, 100, 1e-2},       {2, 40, 150, 1e-3},       {3, 30, 50, 1e-3},
        {4, 50, 300, 1e-6},       {5, 10, 100, 1e-6},       {6, 60, 300, 1e-6},
        {7, 70, 100, 1e-3},       {8, 80, 300, 1e-6},       {9, 90, 300, 1e-6},
        {70, 55, 200, 1e-6},      {80, 68, 10, 1e-6},       {82, 19, 10, 1e-4, true},
        {83, 22, 10, 1e-4, true}, {84, 24, 30, 1e-5, true}, {85, 21, 5, 1e-5, true},
        {86, 18, 5, 1e-4, true},  {87, 25, 5, 1e-3, true},  {88, 25, 10, 1e-3, true},
        {89, 25, 15, 1e-4, true},
    }};
    for (const auto& row : rows)
    {
        if (row.value == value)
        {
            return row;
        }
    }
    std::string known;
    for (const auto& row : rows)
    {
        known += (known.empty() ? "" : ", ") + std::to_string(row.value);
    }
    Fail("FiveQi ",
         value,
         " is not one of ",
         known,
         "; set DelayBound, DelayPercentile, MaxLoss and Priority instead");
}

} // namespace ns3::slicing
