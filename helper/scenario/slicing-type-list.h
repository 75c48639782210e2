// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TYPE_LIST_H
#define SLICING_TYPE_LIST_H

#include <string>

namespace ns3::slicing
{

/// \return a JSON list of the module's registered types, with their attributes and trace sources
std::string DescribeTypes();

} // namespace ns3::slicing

#endif // SLICING_TYPE_LIST_H
