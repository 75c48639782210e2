// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_BUILT_IN_H
#define SLICING_BUILT_IN_H

#include <map>
#include <optional>
#include <string>

namespace ns3::slicing
{

/// \return the text of each file in examples/scenarios when the library was built, by name
const std::map<std::string, std::string>& GetBuiltInScenarios();

/// \return the text of one of those, or of a random cell such as "random-7"
std::optional<std::string> FindBuiltInScenario(const std::string& name);

/// \return the versions of this module, of ns-3 and of the compiler that built them, by name
std::map<std::string, std::string> GetVersions();

} // namespace ns3::slicing

#endif // SLICING_BUILT_IN_H
