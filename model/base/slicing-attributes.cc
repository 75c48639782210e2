// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-attributes.h"

#include "slicing-error.h"
#include "slicing-suggest.h"
#include "slicing-type-names.h"
#include "slicing-value-text.h"

#include "ns3/global-value.h"
#include "ns3/pointer.h"
#include "ns3/string.h"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>

namespace ns3::slicing
{

namespace
{

/// \return the text of an object, in a form that ns-3's parser takes
std::string
NormalizeObjectText(TypeId base, const std::string& text)
{
    const ObjectText object = SplitObjectText(text);
    try
    {
        const TypeId type = FindType(base, object.type);
        std::vector<std::string> settings;
        for (const auto& [name, value] : object.settings)
        {
            const auto checker = RequireAttribute(type, name).checker;
            settings.push_back(name + "=" + WriteValue(*ParseValue(name, checker, value), checker));
        }
        return type.GetName() + (settings.empty() ? "" : "[" + boost::join(settings, "|") + "]");
    }
    catch (const Error& error)
    {
        Fail("is wrong: ", error.what());
    }
}

bool
CanSet(const TypeId::AttributeInformation& attribute)
{
    return (attribute.flags & TypeId::ATTR_SET) != 0 && attribute.accessor->HasSetter() &&
           attribute.supportLevel == TypeId::SupportLevel::SUPPORTED;
}

/// \return each attribute that can be set, as the type that declares it and its index there
std::vector<std::pair<TypeId, std::size_t>>
Declarations(TypeId type)
{
    std::vector<std::pair<TypeId, std::size_t>> declarations;
    for (;; type = type.GetParent())
    {
        for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            if (CanSet(type.GetAttribute(i)))
            {
                declarations.emplace_back(type, i);
            }
        }
        if (!type.HasParent())
        {
            return declarations;
        }
    }
}

} // namespace

std::vector<std::string>
ListAttributes(TypeId type)
{
    std::vector<std::string> names;
    for (const auto& [owner, index] : Declarations(type))
    {
        names.push_back(owner.GetAttribute(index).name);
    }
    return names;
}

std::optional<TypeId::AttributeInformation>
LookUpAttribute(TypeId type, const std::string& name)
{
    for (const auto& [owner, index] : Declarations(type))
    {
        if (auto attribute = owner.GetAttribute(index); attribute.name == name)
        {
            return attribute;
        }
    }
    return std::nullopt;
}

TypeId::AttributeInformation
RequireAttribute(TypeId type, const std::string& name)
{
    auto attribute = LookUpAttribute(type, name);
    if (!attribute)
    {
        Fail(type.GetName(), " has no attribute '", name, "'", Suggest(name, ListAttributes(type)));
    }
    return *attribute;
}

std::optional<TypeId>
GetPointee(const AttributeChecker& checker)
{
    const auto* pointer = dynamic_cast<const PointerChecker*>(&checker);
    return pointer ? std::optional(pointer->GetPointeeTypeId()) : std::nullopt;
}

Ptr<const AttributeValue>
ParseValue(const std::string& name, Ptr<const AttributeChecker> checker, const std::string& text)
{
    if (checker->Check(StringValue(text)))
    {
        return Create<StringValue>(text);
    }
    try
    {
        if (auto pointee = GetPointee(*checker))
        {
            return Create<StringValue>(NormalizeObjectText(*pointee, text));
        }
        return ReadValue(checker, text);
    }
    catch (const Error& error)
    {
        Fail(name, ": '", text, "' ", error.what());
    }
}

void
SetChecked(ObjectBase& object, const std::string& name, const std::string& text)
{
    auto checker = RequireAttribute(object.GetInstanceTypeId(), name).checker;
    if (!object.SetAttributeFailSafe(name, *ParseValue(name, checker, text)))
    {
        Fail(name, ": '", text, "' was refused");
    }
}

void
SetChecked(ObjectFactory& factory, const std::string& name, const AttributeValue& value)
{
    auto checker = RequireAttribute(factory.GetTypeId(), name).checker;
    if (const auto* text = dynamic_cast<const StringValue*>(&value))
    {
        factory.Set(name, *ParseValue(name, checker, text->Get()));
        return;
    }
    if (!checker->Check(value))
    {
        Fail(factory.GetTypeId().GetName(),
             ": the value of ",
             name,
             " is out of range, or is not a ",
             checker->GetValueTypeName());
    }
    factory.Set(name, value);
}

std::pair<TypeId, std::size_t>
FindDefault(const std::string& name)
{
    const auto colons = name.rfind("::");
    const TypeId type = RequireType(name.substr(0, colons));
    const std::string key = RequireAttribute(type, name.substr(colons + 2)).name;
    const auto all = Declarations(type);
    const auto [owner, index] = *std::find_if(all.begin(), all.end(), [&key](const auto& entry) {
        return entry.first.GetAttribute(entry.second).name == key;
    });
    if (owner != type)
    {
        Fail(key, " is inherited, so its default is ", owner.GetAttributeFullName(index));
    }
    return {owner, index};
}

void
SetDefaultChecked(const std::string& name, const std::string& text)
{
    std::vector<std::string> known;
    for (auto global = GlobalValue::Begin(); global != GlobalValue::End(); ++global)
    {
        if ((*global)->GetName() == name)
        {
            (*global)->SetValue(*ParseValue(name, (*global)->GetChecker(), text));
            return;
        }
        known.push_back((*global)->GetName());
    }
    if (name.find("::") == std::string::npos)
    {
        Fail("there is no global value '", name, "'", Suggest(name, known));
    }
    auto [owner, index] = FindDefault(name);
    const auto checker = owner.GetAttribute(index).checker;
    owner.SetAttributeInitialValue(index, ParseValue(name, checker, text));
}

} // namespace ns3::slicing
