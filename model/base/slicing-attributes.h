// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ATTRIBUTES_H
#define SLICING_ATTRIBUTES_H

#include "ns3/object-factory.h"
#include "ns3/type-id.h"

#include <optional>
#include <string>
#include <vector>

namespace ns3::slicing
{

// ns-3's own parsers abort on some bad text, wrap negative numbers, and ignore what follows a
// number. These functions throw an Error instead, which names the attribute and the cause.

/// \return the names of the attributes that can be set on a type, its parents' included
std::vector<std::string> ListAttributes(TypeId type);

/// \return the attribute that can be set under this name, if the type or a parent has one
std::optional<TypeId::AttributeInformation> LookUpAttribute(TypeId type, const std::string& name);

/// Like LookUpAttribute, but an unknown name is an Error that suggests a known one.
TypeId::AttributeInformation RequireAttribute(TypeId type, const std::string& name);

/// \return the type that an attribute points to, if it holds an object
std::optional<TypeId> GetPointee(const AttributeChecker& checker);

/**
 * Parses and checks a value. Times and rates need a unit, unless they are 0. An object is written
 * as in ns-3, `Type[Key=value|Key=value]`, and each use of the value makes a new one.
 * \param name what messages call the value
 */
Ptr<const AttributeValue> ParseValue(const std::string& name,
                                     Ptr<const AttributeChecker> checker,
                                     const std::string& text);

/// Sets an attribute from text.
void SetChecked(ObjectBase& object, const std::string& name, const std::string& text);

/// Sets an attribute of the objects that a factory makes, from text or from a value of its own
/// type.
void SetChecked(ObjectFactory& factory, const std::string& name, const AttributeValue& value);

/// \return the type and index of a default such as ns3::slicing::Slice::MinRb
std::pair<TypeId, std::size_t> FindDefault(const std::string& name);

/// Sets a global value, such as RngRun, or a default, such as ns3::slicing::Slice::MinRb.
void SetDefaultChecked(const std::string& name, const std::string& text);

} // namespace ns3::slicing

#endif // SLICING_ATTRIBUTES_H
