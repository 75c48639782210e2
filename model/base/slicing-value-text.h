// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_VALUE_TEXT_H
#define SLICING_VALUE_TEXT_H

#include "ns3/attribute.h"

#include <string>
#include <utility>
#include <vector>

namespace ns3::slicing
{

// An Error from these functions continues a sentence about the text, as in "is negative".

/// Reads a value other than an object or a string. Times and rates need a unit, unless they are 0.
Ptr<const AttributeValue> ReadValue(Ptr<const AttributeChecker> checker, const std::string& text);

/// \return text that ns-3 reads back as the same value, where ns-3 itself would keep six digits
std::string WriteValue(const AttributeValue& value, Ptr<const AttributeChecker> checker);

/// The parts of `Type[Key=value|Key=value]`, which is how ns-3 writes an object.
struct ObjectText
{
    std::string type;
    std::vector<std::pair<std::string, std::string>> settings;
};

ObjectText SplitObjectText(const std::string& text);

} // namespace ns3::slicing

#endif // SLICING_VALUE_TEXT_H
