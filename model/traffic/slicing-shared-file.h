// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SHARED_FILE_H
#define SLICING_SHARED_FILE_H

#include <any>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <typeindex>

namespace ns3::slicing
{

/// All that has been parsed from a file, by type.
using ParsedFile = std::map<std::type_index, std::any>;

/**
 * \return what has been parsed from the file as it now is. That, and what is parsed later, is kept
 *         for as long as anyone holds this or a result of ShareFile.
 */
std::shared_ptr<ParsedFile> HoldFile(const std::string& file);

/**
 * \return Parsed(file, options...), which is built only if it is not held already. It is constant,
 *         so its users stay independent.
 */
template <typename Parsed, typename... Options>
std::shared_ptr<const Parsed>
ShareFile(const std::string& file, const Options&... options)
{
    using ByOptions = std::map<std::tuple<Options...>, Parsed>;
    const auto held = HoldFile(file);
    auto& byOptions =
        std::any_cast<ByOptions&>(held->try_emplace(typeid(ByOptions), ByOptions()).first->second);
    return {held, &byOptions.try_emplace({options...}, file, options...).first->second};
}

} // namespace ns3::slicing

#endif // SLICING_SHARED_FILE_H
