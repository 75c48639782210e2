// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-type-list.h"

#include "ns3/pointer.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-type-names.h"

#include <nlohmann/json.hpp>

namespace ns3::slicing
{

namespace
{

nlohmann::json
DescribeAttribute(const TypeId::AttributeInformation& attribute)
{
    const auto& checker = attribute.checker;
    const auto pointee = GetPointee(*checker);
    std::string initial = attribute.originalInitialValue->SerializeToString(checker);
    if (auto pointer = DynamicCast<const PointerValue>(attribute.originalInitialValue))
    {
        // ns-3 writes a pointer as its address.
        initial = pointer->GetObject() ? pointer->GetObject()->GetInstanceTypeId().GetName() : "";
    }
    return {{"name", attribute.name},
            {"help", attribute.help},
            {"kind", checker->GetValueTypeName()},
            {"values", pointee ? pointee->GetName() : checker->GetUnderlyingTypeInformation()},
            {"default", initial}};
}

nlohmann::json
DescribeType(TypeId type)
{
    auto attributes = nlohmann::json::array();
    for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        attributes.push_back(DescribeAttribute(type.GetAttribute(i)));
    }
    auto traces = nlohmann::json::array();
    for (std::size_t i = 0; i < type.GetTraceSourceN(); ++i)
    {
        const auto trace = type.GetTraceSource(i);
        traces.push_back(
            {{"name", trace.name}, {"help", trace.help}, {"callback", trace.callback}});
    }
    return {{"name", type.GetName()},
            {"short_name", ShortName(type)},
            {"parent", type.GetParent().GetName()},
            {"abstract", !type.HasConstructor()},
            {"attributes", attributes},
            {"traces", traces}};
}

} // namespace

std::string
DescribeTypes()
{
    auto types = nlohmann::json::array();
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        if (const TypeId type = TypeId::GetRegistered(i); type.GetGroupName() == "Slicing")
        {
            types.push_back(DescribeType(type));
        }
    }
    return types.dump(1);
}

} // namespace ns3::slicing
