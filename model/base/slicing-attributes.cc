// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-attributes.h"

#include "slicing-error.h"
#include "slicing-suggest.h"
#include "slicing-type-names.h"

#include "ns3/boolean.h"
#include "ns3/data-rate.h"
#include "ns3/double.h"
#include "ns3/global-value.h"
#include "ns3/integer.h"
#include "ns3/nstime.h"
#include "ns3/pointer.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"
#include "ns3/vector.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <charconv>
#include <cmath>
#include <map>

namespace ns3::slicing
{

namespace
{

using Units = std::vector<std::pair<std::string, double>>;

const Units NANOSECONDS{{"s", 1e9},
                        {"ms", 1e6},
                        {"us", 1e3},
                        {"ns", 1},
                        {"min", 60e9},
                        {"h", 3600e9},
                        {"d", 86400e9}};

const Units BITS_PER_SECOND = [] {
    Units units;
    for (const auto& [prefix, factor] : Units{{"", 1},
                                              {"k", 1e3},
                                              {"K", 1e3},
                                              {"M", 1e6},
                                              {"G", 1e9},
                                              {"Ki", 0x1p10},
                                              {"Mi", 0x1p20},
                                              {"Gi", 0x1p30}})
    {
        for (const auto& [unit, bits] :
             Units{{"bps", 1}, {"b/s", 1}, {"bit/s", 1}, {"Bps", 8}, {"B/s", 8}})
        {
            units.emplace_back(prefix + unit, factor * bits);
        }
    }
    return units;
}();

std::vector<std::string>
Split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
    {
        parts.push_back(boost::trim_copy(part));
    }
    return parts;
}

/// \return the number that the text begins with, and the rest of the text
template <typename T>
std::pair<std::optional<T>, std::string>
ReadPrefix(const std::string& text)
{
    T number{};
    const char* end = text.data() + text.size();
    auto [rest, error] = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), end, number);
    if (error != std::errc() || !std::isfinite(static_cast<double>(number)))
    {
        return {};
    }
    return {number, boost::trim_copy(std::string(rest, end))};
}

double
ReadNumber(const std::string& text)
{
    auto [number, rest] = ReadPrefix<double>(text);
    if (!number || !rest.empty())
    {
        Fail("is not a finite number");
    }
    return *number;
}

template <typename T>
T
ReadWhole(const std::string& text)
{
    if (auto [whole, rest] = ReadPrefix<T>(text); whole && rest.empty())
    {
        return *whole;
    }
    double number = ReadNumber(text);
    if (number != std::floor(number))
    {
        Fail("is not a whole number");
    }
    if (number < 0 && std::is_unsigned_v<T>)
    {
        Fail("is negative");
    }
    if (std::abs(number) > 0x1p53)
    {
        Fail("is too large");
    }
    return static_cast<T>(number);
}

int64_t
ReadQuantity(const std::string& text, const Units& units, const char* kind)
{
    auto [number, rest] = ReadPrefix<double>(text);
    if (number == 0.0 && rest.empty())
    {
        return 0;
    }
    for (const auto& [unit, factor] : units)
    {
        if (number && rest == unit)
        {
            if (*number < 0 || *number * factor > 0x1p62)
            {
                Fail(*number < 0 ? "is negative" : "is too large");
            }
            return std::llround(*number * factor);
        }
    }
    Fail("is not ", kind);
}

bool
ReadBoolean(const std::string& text)
{
    static const std::map<std::string, bool> words{{"true", true},
                                                   {"t", true},
                                                   {"1", true},
                                                   {"false", false},
                                                   {"f", false},
                                                   {"0", false}};
    auto word = words.find(boost::to_lower_copy(text));
    if (word == words.end())
    {
        Fail("is neither true nor false");
    }
    return word->second;
}

std::string
ReadChoice(const AttributeChecker& checker, const std::string& text)
{
    const auto choices = Split(checker.GetUnderlyingTypeInformation(), '|');
    for (const auto& choice : choices)
    {
        if (FoldName(choice) == FoldName(text))
        {
            return choice;
        }
    }
    Fail("is not one of the choices", Suggest(text, choices));
}

/// \return the text of an object, in a form that ns-3's parser takes
std::string
ReadObjectText(TypeId base, const std::string& text)
{
    const auto open = text.find('[');
    if (open != std::string::npos && text.find_first_of("[]", open + 1) != text.size() - 1)
    {
        Fail("is not of the form Type[Key=value|Key=value]");
    }
    try
    {
        TypeId type = FindType(base, boost::trim_copy(text.substr(0, open)));
        if (open == std::string::npos)
        {
            return type.GetName();
        }
        std::ostringstream settings;
        for (const auto& setting : Split(text.substr(open + 1, text.size() - open - 2), '|'))
        {
            const auto equals = setting.find('=');
            const auto name = boost::trim_copy(setting.substr(0, equals));
            const auto checker = RequireAttribute(type, name).checker;
            const auto value =
                ParseValue(name,
                           checker,
                           equals == std::string::npos ? "" : setting.substr(equals + 1));
            settings << (settings.tellp() > 0 ? "|" : "") << name << '=';
            // ns-3 would write a number with six digits.
            settings << (DynamicCast<const DoubleValue>(value)
                             ? boost::trim_copy(setting.substr(equals + 1))
                             : value->SerializeToString(checker));
        }
        return type.GetName() + "[" + settings.str() + "]";
    }
    catch (const Error& error)
    {
        Fail("is wrong: ", error.what());
    }
}

Ptr<const AttributeValue>
Read(Ptr<const AttributeChecker> checker, const std::string& text)
{
    const std::string kind = checker->GetValueTypeName();
    auto is = [&kind](const char* name) { return kind.find(name) != std::string::npos; };
    if (is("EnumValue"))
    {
        return checker->CreateValidValue(StringValue(ReadChoice(*checker, text)));
    }
    if (is("::DoubleValue"))
    {
        return Create<DoubleValue>(ReadNumber(text));
    }
    if (is("::UintegerValue"))
    {
        return Create<UintegerValue>(ReadWhole<uint64_t>(text));
    }
    if (is("::IntegerValue"))
    {
        return Create<IntegerValue>(ReadWhole<int64_t>(text));
    }
    if (is("BooleanValue"))
    {
        return Create<BooleanValue>(ReadBoolean(text));
    }
    if (is("TimeValue"))
    {
        return Create<TimeValue>(NanoSeconds(
            ReadQuantity(text,
                         NANOSECONDS,
                         "a time with its unit, such as \"20s\", \"10ms\" or \"500us\"")));
    }
    if (is("DataRateValue"))
    {
        return Create<DataRateValue>(
            DataRate(ReadQuantity(text,
                                  BITS_PER_SECOND,
                                  "a rate with its unit, such as \"8Mbps\" or \"64kbps\"")));
    }
    if (is("Vector3DValue") || is("VectorValue"))
    {
        const auto parts = Split(text, ':');
        if (parts.size() != 3)
        {
            Fail("is not of the form x:y:z");
        }
        return Create<VectorValue>(
            Vector(ReadNumber(parts[0]), ReadNumber(parts[1]), ReadNumber(parts[2])));
    }
    Fail("is a ", kind, ", which only a script can set");
}

/// \return the range of a checker, which ns-3 gives as in "uint32_t 1:275" or "Time +0ns:+5ns"
std::string
DescribeRange(const AttributeChecker& checker)
{
    const std::string information = checker.GetUnderlyingTypeInformation();
    auto ends = Split(information.substr(information.rfind(' ') + 1), ':');
    for (auto& end : ends)
    {
        if (auto [number, unit] = ReadPrefix<double>(end); number && unit == "ns")
        {
            end = (std::ostringstream() << *number / 1e9 << "s").str();
        }
    }
    return ends.size() == 2 ? ", which is " + ends[0] + " to " + ends[1] : "";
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
            return Create<StringValue>(ReadObjectText(*pointee, boost::trim_copy(text)));
        }
        auto value = Read(checker, boost::trim_copy(text));
        if (!checker->Check(*value))
        {
            Fail("is out of range", DescribeRange(*checker));
        }
        return value;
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
    const auto colons = name.rfind("::");
    if (colons == std::string::npos)
    {
        Fail("there is no global value '", name, "'", Suggest(name, known));
    }
    const TypeId type = RequireType(name.substr(0, colons));
    const auto attribute = RequireAttribute(type, name.substr(colons + 2));
    for (auto [owner, index] : Declarations(type))
    {
        if (owner.GetAttribute(index).name == attribute.name)
        {
            if (owner != type)
            {
                Fail(attribute.name,
                     " is inherited, so its default is ",
                     owner.GetAttributeFullName(index));
            }
            owner.SetAttributeInitialValue(index, ParseValue(name, attribute.checker, text));
            return;
        }
    }
}

} // namespace ns3::slicing
