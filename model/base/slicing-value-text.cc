// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-value-text.h"

#include "slicing-error.h"
#include "slicing-suggest.h"

#include "ns3/boolean.h"
#include "ns3/data-rate.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/nstime.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"
#include "ns3/vector.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <optional>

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
Split(const std::string& text, const char* separator)
{
    std::vector<std::string> parts;
    for (auto& part : boost::split(parts, text, boost::is_any_of(separator)))
    {
        boost::trim(part);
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

std::string
ReadChoice(const AttributeChecker& checker, const std::string& text)
{
    const auto choices = Split(checker.GetUnderlyingTypeInformation(), "|");
    for (const auto& choice : choices)
    {
        if (FoldName(choice) == FoldName(text))
        {
            return choice;
        }
    }
    Fail("is not one of the choices", Suggest(text, choices));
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
        auto value = Create<BooleanValue>();
        if (!value->DeserializeFromString(boost::to_lower_copy(text), checker))
        {
            Fail("is neither true nor false");
        }
        return value;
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
        const auto parts = Split(text, ":");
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
    auto ends = Split(information.substr(information.rfind(' ') + 1), ":");
    for (auto& end : ends)
    {
        if (auto [number, unit] = ReadPrefix<double>(end); number && unit == "ns")
        {
            end = fmt::format("{:g}s", *number / 1e9);
        }
    }
    return ends.size() == 2 ? ", which is " + ends[0] + " to " + ends[1] : "";
}

} // namespace

Ptr<const AttributeValue>
ReadValue(Ptr<const AttributeChecker> checker, const std::string& text)
{
    auto value = Read(checker, boost::trim_copy(text));
    if (!checker->Check(*value))
    {
        Fail("is out of range", DescribeRange(*checker));
    }
    return value;
}

std::string
WriteValue(const AttributeValue& value, Ptr<const AttributeChecker> checker)
{
    if (const auto* number = dynamic_cast<const DoubleValue*>(&value))
    {
        return fmt::format("{}", number->Get());
    }
    if (const auto* time = dynamic_cast<const TimeValue*>(&value))
    {
        return fmt::format("{}ns", time->Get().GetNanoSeconds());
    }
    if (const auto* vector = dynamic_cast<const VectorValue*>(&value))
    {
        return fmt::format("{}:{}:{}", vector->Get().x, vector->Get().y, vector->Get().z);
    }
    return value.SerializeToString(checker);
}

ObjectText
SplitObjectText(const std::string& text)
{
    const auto open = text.find('[');
    ObjectText object{boost::trim_copy(text.substr(0, open)), {}};
    if (open == std::string::npos)
    {
        return object;
    }
    const auto close = text.find_first_of("[]", open + 1);
    if (close == std::string::npos || boost::trim_copy(text.substr(close)) != "]")
    {
        Fail("is not of the form Type[Key=value|Key=value]");
    }
    for (const auto& setting : Split(text.substr(open + 1, close - open - 1), "|"))
    {
        if (const auto equals = setting.find('='); !setting.empty())
        {
            object.settings.emplace_back(
                boost::trim_copy(setting.substr(0, equals)),
                equals == std::string::npos ? "" : boost::trim_copy(setting.substr(equals + 1)));
        }
    }
    return object;
}

} // namespace ns3::slicing
