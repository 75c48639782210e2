// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-shared-file.h"

#include <filesystem>

namespace ns3::slicing
{

std::shared_ptr<ParsedFile>
HoldFile(const std::string& file)
{
    namespace fs = std::filesystem;
    // Its reader says what is wrong with a file that cannot be read.
    std::error_code ignored;
    auto key = std::make_tuple(fs::absolute(file, ignored).string(),
                               fs::last_write_time(file, ignored),
                               fs::file_size(file, ignored));
    thread_local std::map<decltype(key), std::weak_ptr<ParsedFile>> files;
    auto held = files[key].lock();
    if (!held)
    {
        files[key] = held = std::make_shared<ParsedFile>();
    }
    return held;
}

} // namespace ns3::slicing
