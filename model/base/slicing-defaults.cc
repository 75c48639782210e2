// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-defaults.h"

#include "slicing-attributes.h"
#include "slicing-error.h"
#include "slicing-value-text.h"

#include "ns3/global-value.h"
#include "ns3/string.h"

#include <cstdlib>

namespace ns3::slicing
{

namespace
{

/// \return the settings in a variable of the form NAME=VALUE;NAME=VALUE
std::map<std::string, std::string>
ReadEnvironment(const char* variable)
{
    const char* text = std::getenv(variable);
    std::istringstream entries(text ? text : "");
    std::map<std::string, std::string> settings;
    for (std::string entry; std::getline(entries, entry, ';');)
    {
        if (const auto equals = entry.find('='); equals != std::string::npos)
        {
            settings.emplace(entry.substr(0, equals), entry.substr(equals + 1));
        }
    }
    return settings;
}

std::string
WriteDefault(const AttributeValue& value, Ptr<const AttributeChecker> checker)
{
    const auto* text = dynamic_cast<const StringValue*>(&value);
    return text ? text->Get() : WriteValue(value, checker);
}

std::string
WriteGlobal(const GlobalValue& global)
{
    const auto value = global.GetChecker()->Create();
    global.GetValue(*value);
    return WriteValue(*value, global.GetChecker());
}

} // namespace

std::map<std::string, std::string>
GetChangedDefaults()
{
    // ns-3 reads this variable for each new object, and lets it win over any other default.
    auto changed = ReadEnvironment("NS_ATTRIBUTE_DEFAULT");
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        for (std::size_t index = 0; index < type.GetAttributeN(); ++index)
        {
            const auto info = type.GetAttribute(index);
            if (info.initialValue == info.originalInitialValue)
            {
                continue;
            }
            const std::string text = WriteDefault(*info.initialValue, info.checker);
            if (text != WriteDefault(*info.originalInitialValue, info.checker))
            {
                changed.emplace(type.GetAttributeFullName(index), text);
            }
        }
    }

    const auto environment = ReadEnvironment("NS_GLOBAL_VALUE");
    for (auto global = GlobalValue::Begin(); global != GlobalValue::End(); ++global)
    {
        const std::string name = (*global)->GetName();
        GlobalValue initial = **global;
        initial.ResetInitialValue();
        if (name != "RngSeed" && name != "RngRun" &&
            (environment.count(name) > 0 || WriteGlobal(initial) != WriteGlobal(**global)))
        {
            changed[name] = WriteGlobal(**global);
        }
    }
    return changed;
}

void
CheckEnvironmentDefaults()
{
    for (const auto& [name, text] : ReadEnvironment("NS_ATTRIBUTE_DEFAULT"))
    {
        // Other programs may share the variable, and have types that this one lacks.
        if (name.rfind("ns3::slicing::", 0) != 0)
        {
            continue;
        }
        try
        {
            const auto [owner, index] = FindDefault(name);
            const auto checker = owner.GetAttribute(index).checker;
            ParseValue(name, checker, text);
            if (!GetPointee(*checker) && !checker->CreateValidValue(StringValue(text)))
            {
                Fail(name, ": ns-3 does not read '", text, "'; give it as a flag");
            }
        }
        catch (const Error& error)
        {
            Fail("NS_ATTRIBUTE_DEFAULT: ", error.what());
        }
    }
}

} // namespace ns3::slicing
