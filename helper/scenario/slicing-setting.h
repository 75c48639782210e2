// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SETTING_H
#define SLICING_SETTING_H

#include "ns3/slicing-error.h"

#include <string>
#include <vector>

namespace ns3::slicing
{

/// A value, table or array of a scenario, with the place where it was written.
struct Setting
{
    enum Kind
    {
        VALUE,
        TABLE,
        ARRAY
    };

    Kind kind{TABLE};
    std::string key;
    std::string place; //!< "file:line", or the override that set it
    std::string text;  //!< of a value
    bool overridden{false};
    std::vector<Setting> children; //!< in the order of the file

    /// \return the child with this key, or null
    const Setting* Find(const std::string& name) const;

    /// Removes a child. \return the child, or an empty table if there was none
    Setting Take(const std::string& name);

    /// \return this table, or the tables of this array; throws an Error for anything else
    std::vector<Setting> GetTables() const;

    /// Throws an Error unless this is of the given kind.
    void Expect(Kind wanted) const;
};

/// Parses TOML, or throws an Error with the file, the line and the cause.
Setting ParseToml(const std::string& text, const std::string& file);

/**
 * Applies `Path.Key=value`. In an array, the path picks a table by its Name, by its index from 0 if
 * it has none, or all of them by `*`. A value is plain text, or TOML if it begins with a brace,
 * bracket or quote.
 */
void Override(Setting& root, const std::string& assignment);

/// Calls a function, and puts a place in front of the message of an Error that it throws.
template <typename Function>
auto
At(const std::string& place, Function function)
{
    try
    {
        return function();
    }
    catch (const Error& error)
    {
        Fail(place, ": ", error.what());
    }
}

} // namespace ns3::slicing

#endif // SLICING_SETTING_H
