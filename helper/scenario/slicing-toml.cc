// SPDX-License-Identifier: GPL-2.0-only

// With asserts on, toml++ 3.3 aborts on a header such as "[.a]" before it can report the error.
#define TOML_ASSERT(expr) static_assert(true)

#include "slicing-setting.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

namespace ns3::slicing
{

namespace
{

/// toml++ limits the nesting of values but not of dotted keys, so the length of a line does that.
constexpr std::size_t MAX_LINE_BYTES = 10000;
constexpr int MAX_DEPTH = 32;

Setting
Convert(const toml::node& node, const std::string& key, const std::string& file, int depth)
{
    Setting setting;
    setting.key = key;
    setting.place = fmt::format("{}:{}", file, node.source().begin.line);
    if (depth > MAX_DEPTH)
    {
        Fail(setting.place, ": tables are nested more than ", MAX_DEPTH, " deep");
    }
    if (const auto* table = node.as_table())
    {
        std::multimap<toml::source_position, Setting> children;
        for (const auto& [name, child] : *table)
        {
            children.emplace(child.source().begin,
                             Convert(child, std::string(name.str()), file, depth + 1));
        }
        for (auto& [position, child] : children)
        {
            setting.children.push_back(std::move(child));
        }
        return setting;
    }
    if (const auto* array = node.as_array())
    {
        setting.kind = Setting::ARRAY;
        for (const auto& element : *array)
        {
            setting.children.push_back(Convert(element, key, file, depth + 1));
        }
        return setting;
    }
    setting.kind = Setting::VALUE;
    setting.text = node.visit([&setting](const auto& value) -> std::string {
        using Value = decltype(value);
        if constexpr (toml::is_string<Value> || toml::is_number<Value> || toml::is_boolean<Value>)
        {
            return fmt::format("{}", value.get());
        }
        Fail(setting.place,
             ": ",
             setting.key,
             " is a date or a time of day; write a time as in \"20s\"");
    });
    return setting;
}

} // namespace

Setting
ParseToml(const std::string& text, const std::string& file)
{
    if (text.find('\0') != std::string::npos)
    {
        Fail(file, ": this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
    }
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
    {
        lines.push_back(line.substr(0, line.find('\r')));
        if (line.size() > MAX_LINE_BYTES)
        {
            Fail(file, ":", lines.size(), ": the line is longer than ", MAX_LINE_BYTES, " bytes");
        }
    }
    try
    {
        return Convert(toml::parse(text), "the scenario", file, 0);
    }
    catch (const toml::parse_error& error)
    {
        const std::size_t line = error.source().begin.line;
        Fail(file,
             ":",
             line,
             ": ",
             error.description(),
             line >= 1 && line <= lines.size() ? "\n    " + lines[line - 1] : "",
             "\nA scenario is TOML in UTF-8, where text, times and rates stand in double quotes.");
    }
}

} // namespace ns3::slicing
