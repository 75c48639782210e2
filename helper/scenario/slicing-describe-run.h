// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DESCRIBE_RUN_H
#define SLICING_DESCRIBE_RUN_H

#include "slicing-scenario.h"

#include "ns3/slicing-agent.h"
#include "ns3/slicing-recorder.h"

namespace ns3::slicing
{

/**
 * \return what summary.json says of a run of a scenario, but for its data files
 * \param agent null if the caller allocates
 */
RunDescription DescribeRun(const Scenario& scenario, Ptr<const Agent> agent);

/**
 * \return the files that the scenario and ns-3's defaults name, with their checksums
 * \param load the name that the agents were loaded from, whose files are added
 */
std::vector<DataFile> ListDataFiles(const Scenario& scenario, const std::string& load = "");

/// Tells a recorder what [Run] asks of it. Attach it once the frames of the warm-up have ended.
void ConfigureRecorder(Recorder& recorder, const RunOptions& run);

} // namespace ns3::slicing

#endif // SLICING_DESCRIBE_RUN_H
