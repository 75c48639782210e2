// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FIVE_QI_H
#define SLICING_FIVE_QI_H

#include <cstdint>

namespace ns3::slicing
{

/// A row of TS 23.501 table 5.7.4-1.
struct FiveQi
{
    uint32_t value;
    uint32_t priority; //!< the lower number wins
    int delayBudgetMs; //!< from the UE to the far side of the core
    double errorRate;
    bool delayCritical{false}; //!< a late packet counts as lost
};

/// Throws an Error, which lists the known values, if there is no such row.
const FiveQi& FindFiveQi(uint32_t value);

} // namespace ns3::slicing

#endif // SLICING_FIVE_QI_H
