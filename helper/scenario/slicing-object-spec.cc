// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-object-spec.h"

#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-laws.h"
#include "ns3/slicing-suggest.h"
#include "ns3/slicing-type-names.h"
#include "ns3/slicing-value-text.h"

#include <boost/algorithm/string/predicate.hpp>

namespace ns3::slicing
{

namespace fs = std::filesystem;

namespace
{

/**
 * \return the table that an object's short form stands for: `Type[Key=value|Key=value]`, or for a
 *         law also a number or an ns-3 random variable
 */
Setting
Expand(TypeId base, const Setting& value)
{
    ObjectText object;
    if (base == Law::GetTypeId() && value.text.find_first_of("+-.0123456789") == 0)
    {
        object = {ConstantLaw::GetTypeId().GetName(), {{"Value", value.text}}};
    }
    else if (base == Law::GetTypeId() && value.text.find("RandomVariable") != std::string::npos)
    {
        object = {VariableLaw::GetTypeId().GetName(), {{"Variable", value.text}}};
    }
    else
    {
        try
        {
            object = SplitObjectText(value.text);
        }
        catch (const Error& error)
        {
            Fail(value.place, ": ", value.key, ": '", value.text, "' ", error.what());
        }
    }
    object.settings.emplace_back("Type", object.type);
    Setting table{Setting::TABLE, value.key, value.place, "", value.overridden, {}};
    for (const auto& [key, text] : object.settings)
    {
        table.children.push_back({Setting::VALUE, key, value.place, text, value.overridden, {}});
    }
    return table;
}

} // namespace

Ptr<Object>
ObjectSpec::CreateObject() const
{
    ObjectFactory factory;
    factory.SetTypeId(type);
    for (const auto& attribute : attributes)
    {
        factory.Set(attribute.name, *attribute.GetValue());
    }
    return factory.Create();
}

std::set<std::string>
ObjectSpec::GetNames() const
{
    std::set<std::string> names;
    for (const auto& attribute : attributes)
    {
        names.insert(attribute.name);
    }
    return names;
}

void
ObjectSpec::ApplyTo(Object& target) const
{
    for (const auto& attribute : attributes)
    {
        target.SetAttribute(attribute.name, *attribute.GetValue());
    }
}

Ptr<const AttributeValue>
ObjectSpec::Attribute::GetValue() const
{
    if (object)
    {
        return ns3::Create<PointerValue>(object->CreateObject());
    }
    return value;
}

TypeId
ReadType(TypeId base, const Setting& name)
{
    return At(name.place, [&] {
        name.Expect(Setting::VALUE);
        return FindType(base, name.text);
    });
}

void
RefuseKey(const Setting& setting, const std::string& owner, const std::vector<std::string>& known)
{
    Fail(setting.place,
         ": ",
         owner,
         " has no key '",
         setting.key,
         "'",
         Suggest(setting.key, known));
}

ObjectSpecReader::ObjectSpecReader(std::vector<fs::path> folders)
    : m_folders(std::move(folders))
{
}

ObjectSpec
ObjectSpecReader::ReadAs(TypeId type,
                         const Setting& table,
                         const std::vector<std::string>& otherKeys)
{
    At(table.place, [&table] { table.Expect(Setting::TABLE); });
    ObjectSpec spec{type, table.place, {}};
    for (const auto& setting : table.children)
    {
        const auto attribute = LookUpAttribute(type, setting.key);
        if (!attribute)
        {
            auto known = ListAttributes(type);
            known.insert(known.end(), otherKeys.begin(), otherKeys.end());
            RefuseKey(setting, table.key + " (" + type.GetName() + ")", known);
        }
        const Setting* used = &setting;
        for (const auto& [owner, value] : m_typeOverrides)
        {
            if (!setting.overridden && value.key == setting.key &&
                (type == owner || type.IsChildOf(owner)))
            {
                used = &value;
            }
        }
        spec.attributes.push_back(ReadAttribute(*used, attribute->checker));
    }
    return spec;
}

ObjectSpec
ObjectSpecReader::ReadTyped(TypeId base, Setting table, std::optional<TypeId> fallback)
{
    At(table.place, [&table] { table.Expect(Setting::TABLE); });
    if (table.Find("Type"))
    {
        fallback = ReadType(base, table.Take("Type"));
    }
    else if (!fallback && base.HasConstructor())
    {
        fallback = base;
    }
    if (!fallback)
    {
        std::vector<std::string> known;
        for (TypeId type : ListTypes(base))
        {
            known.push_back(ShortName(type));
        }
        Fail(table.place, ": ", table.key, " needs the key 'Type'", Suggest("", known));
    }
    return ReadAs(*fallback, table, {"Type"});
}

ObjectSpec::Attribute
ObjectSpecReader::ReadAttribute(const Setting& setting, Ptr<const AttributeChecker> checker)
{
    if (const auto base = GetPointee(*checker))
    {
        const Setting table = setting.kind == Setting::VALUE ? Expand(*base, setting) : setting;
        return {setting.key, nullptr, std::make_shared<ObjectSpec>(ReadTyped(*base, table))};
    }
    if (setting.kind == Setting::ARRAY && (setting.key == "Address" || setting.key == "Bitrates"))
    {
        Setting list{Setting::VALUE, setting.key, setting.place, "", setting.overridden, {}};
        for (const auto& item : setting.children)
        {
            list.text += (list.text.empty() ? "" : ",") + item.text;
        }
        return ReadAttribute(list, checker);
    }
    return At(setting.place, [&] {
        setting.Expect(Setting::VALUE);
        const bool isFile = boost::ends_with(setting.key, "File") && !setting.text.empty();
        return ObjectSpec::Attribute{
            setting.key,
            ParseValue(setting.key, checker, isFile ? FindFile(setting) : setting.text),
            nullptr};
    });
}

std::string
ObjectSpecReader::FindFile(const Setting& setting)
{
    auto folders = m_folders;
    if (setting.overridden || fs::path(setting.text).is_absolute())
    {
        folders.insert(folders.begin(), fs::path());
    }
    std::string tried;
    for (const auto& folder : folders)
    {
        const fs::path file = folder / setting.text;
        if (std::error_code absent; fs::is_regular_file(file, absent))
        {
            return *m_files.insert(file.string()).first;
        }
        tried += (tried.empty() ? " (tried " : ", ") + file.string();
    }
    Fail("cannot find the file '",
         setting.text,
         "'",
         tried,
         tried.empty() ? "" : ")",
         "; name the folder that holds it with --data");
}

void
ObjectSpecReader::OverrideType(const std::string& assignment)
{
    const auto colons = assignment.rfind("::", assignment.find('='));
    Setting table;
    Override(table, assignment.substr(colons + 2));
    m_typeOverrides.emplace_back(RequireType(assignment.substr(0, colons)), table.children.front());
}

const std::set<std::string>&
ObjectSpecReader::GetFiles() const
{
    return m_files;
}

} // namespace ns3::slicing
