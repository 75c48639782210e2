// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-built-in.h"

// The build writes this file. It defines SLICING_VERSION, NS3_VERSION and SCENARIOS.
#include "slicing-built-in.inc"

namespace ns3::slicing
{

const std::map<std::string, std::string>&
GetBuiltInScenarios()
{
    static const std::map<std::string, std::string> scenarios(std::begin(SCENARIOS),
                                                              std::end(SCENARIOS));
    return scenarios;
}

std::map<std::string, std::string>
GetVersions()
{
    return {{"slicing", SLICING_VERSION}, {"ns-3", NS3_VERSION}, {"compiler", __VERSION__}};
}

} // namespace ns3::slicing
