// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TYPE_NAMES_H
#define SLICING_TYPE_NAMES_H

#include "ns3/type-id.h"

#include <string>
#include <vector>

namespace ns3::slicing
{

/// \return the registered types that are the base or descend from it, and can be created
std::vector<TypeId> ListTypes(TypeId base);

/**
 * \return a type's name without its namespace and without a suffix such as Agent or Law, as in
 * "DoubleDqn" for ns3::slicing::DoubleDqnAgent
 */
std::string ShortName(TypeId type);

/// \return the short name as a command line spells it, as in "double-dqn"
std::string DashedName(TypeId type);

/**
 * Finds one of ListTypes(base) by its registered name, or by its short name with or without the
 * suffix, whatever the letter case and dashes. Throws an Error that suggests a name.
 */
TypeId FindType(TypeId base, const std::string& name);

/// \return the type with this registered name, or else throws an Error that suggests one
TypeId RequireType(const std::string& name);

} // namespace ns3::slicing

#endif // SLICING_TYPE_NAMES_H
