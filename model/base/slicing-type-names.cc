// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-type-names.h"

#include "slicing-error.h"
#include "slicing-suggest.h"

#include <algorithm>
#include <regex>

namespace ns3::slicing
{

namespace
{

std::string
ClassName(TypeId type)
{
    const std::string name = type.GetName();
    return name.substr(name.rfind(':') + 1);
}

} // namespace

std::vector<TypeId>
ListTypes(TypeId base)
{
    std::vector<TypeId> types;
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        TypeId type = TypeId::GetRegistered(i);
        if (type.HasConstructor() && (type == base || type.IsChildOf(base)))
        {
            types.push_back(type);
        }
    }
    std::sort(types.begin(), types.end(), [](TypeId a, TypeId b) {
        return a.GetName() < b.GetName();
    });
    return types;
}

std::string
ShortName(TypeId type)
{
    static const std::regex suffix("(.)(Agent|Aqm|Law|Source|Reward|Sharing|Scheduler|"
                                   "RandomVariable|PropagationLossModel|Model)$");
    return std::regex_replace(ClassName(type), suffix, "$1");
}

std::string
DashedName(TypeId type)
{
    std::string dashed;
    for (unsigned char letter : ShortName(type))
    {
        dashed += std::isupper(letter) && !dashed.empty() ? "-" : "";
        dashed += static_cast<char>(std::tolower(letter));
    }
    return dashed;
}

TypeId
FindType(TypeId base, const std::string& name)
{
    const std::string folded = FoldName(name);
    const bool qualified = name.find(':') != std::string::npos;
    std::vector<TypeId> matches;
    std::vector<std::string> known;
    const auto types = ListTypes(base);
    const bool exact = std::any_of(types.begin(), types.end(), [&name](TypeId type) {
        return type.GetName() == name;
    });
    for (TypeId type : types)
    {
        if (exact ? type.GetName() == name
                  : FoldName(ShortName(type)) == folded || FoldName(ClassName(type)) == folded)
        {
            matches.push_back(type);
        }
        known.push_back(qualified ? type.GetName() : ShortName(type));
    }
    if (matches.empty())
    {
        Fail("there is no ", ClassName(base), " named '", name, "'", Suggest(name, known));
    }
    // An optimised ns-3 lets a program register a name that the module has taken.
    if (matches.size() > 1 && matches[0].GetName() == matches[1].GetName())
    {
        Fail("two types are registered as ",
             matches[0].GetName(),
             "; give your own class and its TypeId another name");
    }
    if (matches.size() > 1)
    {
        Fail("'",
             name,
             "' could be ",
             matches[0].GetName(),
             " or ",
             matches[1].GetName(),
             "; write the full name");
    }
    return matches.front();
}

TypeId
RequireType(const std::string& name)
{
    TypeId type;
    if (TypeId::LookupByNameFailSafe(name, &type))
    {
        return type;
    }
    std::vector<std::string> known;
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        if (TypeId::GetRegistered(i).GetGroupName() == "Slicing")
        {
            known.push_back(TypeId::GetRegistered(i).GetName());
        }
    }
    Fail("there is no type '", name, "'", Suggest(name, known));
}

} // namespace ns3::slicing
