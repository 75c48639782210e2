// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_NR_LIMITS_H
#define SLICING_NR_LIMITS_H

#include "slicing-scenario.h"

#include "ns3/slicing-types.h"

namespace ns3::slicing
{

/**
 * Throws an Error that names the first thing in a scenario that 5G-LENA cannot honour, and notes
 * where it differs from a service's defaults. The scenario's cell is a Gnb.
 */
void CheckForNr(Scenario& scenario);

/// \return whether any slice has traffic in a direction
bool HasTraffic(const Scenario& scenario, Direction direction);

/// \return the value of an attribute, as in `ReadAttribute<DoubleValue>(gnb, "TxPower")`
template <typename Value>
auto
ReadAttribute(const ObjectBase& object, const std::string& name)
{
    Value value;
    object.GetAttribute(name, value);
    return value.Get();
}

} // namespace ns3::slicing

#endif // SLICING_NR_LIMITS_H
