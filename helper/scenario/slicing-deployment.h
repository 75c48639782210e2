// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DEPLOYMENT_H
#define SLICING_DEPLOYMENT_H

#include "slicing-scenario.h"

namespace ns3::slicing
{

/**
 * Reads the [Layout] of a scenario, and writes what follows from it into the other tables: the keys
 * of its Deployment that the scenario leaves out, the antenna of sectors, and the wrap-around.
 */
Ptr<Layout> ReadLayout(ObjectSpecReader& reader, Setting& root);

/// Throws an Error for what the layout, the radio and the UEs of a scenario cannot do together.
void CheckDeployment(const Scenario& scenario);

} // namespace ns3::slicing

#endif // SLICING_DEPLOYMENT_H
