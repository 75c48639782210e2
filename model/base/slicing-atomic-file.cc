// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-atomic-file.h"

#include "slicing-error.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace ns3::slicing
{

namespace fs = std::filesystem;

void
CheckWritable(const fs::path& file, bool overwrite)
{
    std::error_code absent;
    if (fs::exists(file, absent) && !fs::is_regular_file(file))
    {
        Fail("cannot write ", file.string(), ": it is not a regular file");
    }
    if (fs::exists(file, absent) && !overwrite)
    {
        Fail(file.string(),
             " exists; choose another place, or give --overwrite (in a script, the Recorder's "
             "second argument)");
    }
    fs::path folder = fs::absolute(file).parent_path();
    while (!fs::exists(fs::symlink_status(folder, absent)))
    {
        folder = folder.parent_path();
    }
    if (!fs::is_directory(folder, absent))
    {
        Fail("cannot write ", file.string(), ": ", folder.string(), " is not a folder");
    }
    if (access(folder.c_str(), W_OK | X_OK) != 0)
    {
        Fail("cannot write in ", folder.string(), ": ", std::strerror(errno));
    }
}

AtomicFile::AtomicFile(const fs::path& path)
    : m_path(path)
{
    CheckWritable(path, true);
    if (std::error_code absent; fs::exists(path, absent))
    {
        // A symbolic link stays one.
        m_path = fs::canonical(path);
    }
    int attempt = 0;
    do
    {
        m_temporary = m_path.string() + ".part" + std::to_string(attempt++);
        m_file = std::fopen(m_temporary.c_str(), "wbx");
    } while (!m_file && errno == EEXIST);
    Check(m_file != nullptr);
}

AtomicFile::~AtomicFile()
{
    if (m_file)
    {
        std::fclose(m_file);
    }
    if (!m_temporary.empty())
    {
        std::remove(m_temporary.c_str());
    }
}

void
AtomicFile::Write(std::string_view bytes)
{
    Check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file) == bytes.size());
}

void
AtomicFile::Seek(long place)
{
    Check(std::fseek(m_file, place, SEEK_SET) == 0);
}

void
AtomicFile::Commit()
{
    Check(std::fflush(m_file) == 0 && fsync(fileno(m_file)) == 0);
    Check(std::fclose(std::exchange(m_file, nullptr)) == 0);
    Check(std::rename(m_temporary.c_str(), m_path.c_str()) == 0);
    m_temporary.clear();
}

void
AtomicFile::Check(bool succeeded) const
{
    if (!succeeded)
    {
        const char* cause = std::strerror(errno);
        Fail("cannot write ", m_path.string(), ": ", cause);
    }
}

} // namespace ns3::slicing
