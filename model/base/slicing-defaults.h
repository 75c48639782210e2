// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_DEFAULTS_H
#define SLICING_DEFAULTS_H

#include <map>
#include <string>

namespace ns3::slicing
{

/**
 * \return the attribute defaults and global values that are not the compiled ones, whatever set
 * them: a flag, a script, ConfigStore, NS_ATTRIBUTE_DEFAULT or NS_GLOBAL_VALUE. RngSeed and RngRun
 * are left out.
 */
std::map<std::string, std::string> GetChangedDefaults();

/// Throws an Error for a setting of this module in NS_ATTRIBUTE_DEFAULT that ns-3 would ignore.
void CheckEnvironmentDefaults();

} // namespace ns3::slicing

#endif // SLICING_DEFAULTS_H
