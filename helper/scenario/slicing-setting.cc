// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-setting.h"

#include "ns3/slicing-suggest.h"

#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <array>
#include <optional>

namespace ns3::slicing
{

namespace
{

constexpr std::ptrdiff_t MAX_PATH_DOTS = 64;

void
MarkOverridden(Setting& setting, const std::string& place)
{
    setting.place = place;
    setting.overridden = true;
    for (auto& child : setting.children)
    {
        MarkOverridden(child, place);
    }
}

void Assign(Setting& node, const std::string& path, const Setting& value);

/// \return what follows a first part of the path, which is empty if the path ends there
std::optional<std::string>
After(const std::string& part, const std::string& path)
{
    if (path == part || path.rfind(part + ".", 0) == 0)
    {
        return path.substr(std::min(path.size(), part.size() + 1));
    }
    return std::nullopt;
}

void
AssignInArray(Setting& array, const std::string& path, const Setting& value)
{
    if (auto rest = After("*", path))
    {
        for (auto& element : array.children)
        {
            Assign(element, *rest, value);
        }
        return;
    }
    // A name may hold dots, so the longest one that fits is meant. Names go before indices.
    std::vector<std::string> labels;
    for (const auto& element : array.children)
    {
        const Setting* name = element.Find("Name");
        labels.push_back(name ? name->text : std::to_string(labels.size()));
    }
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < labels.size(); ++i)
    {
        if (After(labels[i], path) && (!best || labels[i].size() > labels[*best].size()))
        {
            best = i;
        }
    }
    if (!best)
    {
        const std::string wrong = path.substr(0, path.find('.'));
        Fail(array.key, " has no entry '", wrong, "'", Suggest(wrong, labels));
    }
    Assign(array.children[*best], *After(labels[*best], path), value);
}

void
Assign(Setting& node, const std::string& path, const Setting& value)
{
    if (path.empty())
    {
        const std::string key = node.key;
        node = value;
        node.key = key;
        return;
    }
    if (node.kind == Setting::ARRAY)
    {
        AssignInArray(node, path, value);
        return;
    }
    node.Expect(Setting::TABLE);
    const std::string key = path.substr(0, path.find('.'));
    auto child = std::find_if(node.children.begin(), node.children.end(), [&key](const Setting& s) {
        return s.key == key;
    });
    if (child == node.children.end())
    {
        child = node.children.insert(child, {Setting::TABLE, key, value.place, "", true, {}});
    }
    Assign(*child, *After(key, path), value);
}

} // namespace

const Setting*
Setting::Find(const std::string& name) const
{
    auto child = std::find_if(children.begin(), children.end(), [&name](const Setting& s) {
        return s.key == name;
    });
    return child == children.end() ? nullptr : &*child;
}

Setting
Setting::Take(const std::string& name)
{
    const Setting* child = Find(name);
    if (!child)
    {
        return {TABLE, name, place, "", false, {}};
    }
    Setting taken = *child;
    children.erase(children.begin() + (child - children.data()));
    return taken;
}

std::vector<Setting>
Setting::GetTables() const
{
    auto tables = kind == ARRAY ? children : std::vector{*this};
    for (const auto& table : tables)
    {
        At(table.place, [&table] { table.Expect(TABLE); });
    }
    return tables;
}

void
Setting::Expect(Kind wanted) const
{
    static const std::array<const char*, 3> names{"a single value", "a table", "an array"};
    if (kind != wanted)
    {
        Fail(key, " must be ", names[wanted], ", not ", names[kind]);
    }
}

void
Override(Setting& root, const std::string& assignment)
{
    At(assignment, [&] {
        const auto equals = assignment.find('=');
        const std::string path = boost::trim_copy(assignment.substr(0, equals));
        if (equals == std::string::npos || path.empty() ||
            std::count(path.begin(), path.end(), '.') > MAX_PATH_DOTS)
        {
            Fail("an override is written as Path.Key=value, such as Cell.ResourceBlocks=100");
        }
        Setting value{Setting::VALUE,
                      "",
                      "",
                      boost::trim_copy(assignment.substr(equals + 1)),
                      true,
                      {}};
        if (value.text.find_first_of("{[\"") == 0)
        {
            value = ParseToml("value = " + value.text, "value").Take("value");
        }
        MarkOverridden(value, assignment);
        Assign(root, path, value);
    });
}

} // namespace ns3::slicing
