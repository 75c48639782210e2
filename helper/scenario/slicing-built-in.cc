// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-built-in.h"

#include "slicing-random-cell.h"

#include <algorithm>
#include <charconv>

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

std::optional<std::string>
FindBuiltInScenario(const std::string& name)
{
    if (const auto found = GetBuiltInScenarios().find(name); found != GetBuiltInScenarios().end())
    {
        return found->second;
    }
    const std::string prefix = "random-";
    uint64_t number = 0;
    std::from_chars(name.data() + std::min(prefix.size(), name.size()),
                    name.data() + name.size(),
                    number);
    if (number > 0 && name == prefix + std::to_string(number))
    {
        return DescribeRandomCell(number);
    }
    return std::nullopt;
}

std::map<std::string, std::string>
GetVersions()
{
    return {{"slicing", SLICING_VERSION}, {"ns-3", NS3_VERSION}, {"compiler", __VERSION__}};
}

} // namespace ns3::slicing
