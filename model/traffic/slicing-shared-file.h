// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SHARED_FILE_H
#define SLICING_SHARED_FILE_H

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <tuple>

namespace ns3::slicing
{

/**
 * \return Parsed(file, options...), which is built only if nobody holds one for the same options
 *         and the same state of the file. The result is constant, so its users stay independent.
 */
template <typename Parsed, typename... Options>
std::shared_ptr<const Parsed>
ShareFile(const std::string& file, const Options&... options)
{
    namespace fs = std::filesystem;
    // Parsed says what is wrong with a file that cannot be read.
    std::error_code ignored;
    auto key = std::make_tuple(fs::absolute(file, ignored).string(),
                               fs::last_write_time(file, ignored),
                               fs::file_size(file, ignored),
                               options...);
    thread_local std::map<decltype(key), std::weak_ptr<const Parsed>> held;
    auto parsed = held[key].lock();
    if (!parsed)
    {
        held[key] = parsed = std::make_shared<const Parsed>(file, options...);
    }
    return parsed;
}

} // namespace ns3::slicing

#endif // SLICING_SHARED_FILE_H
