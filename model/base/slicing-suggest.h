// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SUGGEST_H
#define SLICING_SUGGEST_H

#include <string>
#include <vector>

namespace ns3::slicing
{

/// \return the name in lower case, without dashes, underscores or spaces
std::string FoldName(const std::string& name);

/**
 * \return text to append to a message about an unknown name: "; did you mean 'X'?" when a known
 * name is close to it, else the list of the known names, or nothing when there are none
 */
std::string Suggest(const std::string& wrong, const std::vector<std::string>& known);

} // namespace ns3::slicing

#endif // SLICING_SUGGEST_H
