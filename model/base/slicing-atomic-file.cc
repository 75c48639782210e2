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

AtomicFile::AtomicFile(const fs::path& path)
    : m_path(path)
{
    std::error_code absent;
    if (fs::exists(path, absent))
    {
        if (!fs::is_regular_file(path))
        {
            Fail("cannot write ", path.string(), ": it is not a regular file");
        }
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
    Check(std::fwrite(bytes.data(), 1, bytes.size(), m_file) == bytes.size());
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
