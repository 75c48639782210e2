// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-output-files.h"

#include "slicing-error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace ns3::slicing
{

namespace fs = std::filesystem;

namespace
{

void
Check(bool succeeded, const fs::path& file)
{
    if (!succeeded)
    {
        const char* cause = std::strerror(errno);
        Fail("cannot write ", file.string(), ": ", cause);
    }
}

/// \return the file that a symbolic link leads to, so that the link stays one
fs::path
TargetOf(const fs::path& file)
{
    std::error_code absent;
    return fs::exists(file, absent) ? fs::canonical(file) : file;
}

fs::path
PartOf(const fs::path& file)
{
    return TargetOf(file) += ".slicing-part";
}

fs::path
LockOf(const fs::path& name)
{
    return fs::absolute(name) += ".slicing-lock";
}

} // namespace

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
             " exists; choose another place, or give --overwrite (in Python, overwrite=True; in a "
             "script, the Recorder's second argument)");
    }
}

OutputFile::OutputFile(fs::path path)
    : m_path(std::move(path)),
      m_file(std::fopen(PartOf(m_path).c_str(), "wbx"))
{
    Check(m_file != nullptr, m_path);
}

OutputFile::~OutputFile()
{
    if (m_file)
    {
        std::fclose(m_file);
    }
}

void
OutputFile::Write(std::string_view bytes)
{
    Check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file) == bytes.size(),
          m_path);
}

void
OutputFile::Seek(long place)
{
    Check(std::fseek(m_file, place, SEEK_SET) == 0, m_path);
}

void
OutputFile::Close()
{
    if (m_file)
    {
        Check(std::fflush(m_file) == 0 && !std::ferror(m_file) && fsync(fileno(m_file)) == 0,
              m_path);
        Check(std::fclose(std::exchange(m_file, nullptr)) == 0, m_path);
    }
}

OutputFiles::OutputFiles(const fs::path& name, std::vector<fs::path> files, bool overwrite)
    : m_lockPath(LockOf(name)),
      m_files(std::move(files))
{
    try
    {
        for (const auto& file : m_files)
        {
            CheckWritable(file, true);
        }
        Lock(name);
        RenameListed();
        for (const auto& file : m_files)
        {
            CheckWritable(file, overwrite);
            // What a writer that was killed has left.
            unlink(PartOf(file).c_str());
        }
    }
    catch (...)
    {
        Release();
        throw;
    }
}

OutputFiles::~OutputFiles()
{
    Release();
}

void
OutputFiles::MakeFolder()
{
    std::error_code error;
    fs::path folder = m_lockPath.parent_path();
    for (; !fs::exists(fs::symlink_status(folder, error)); folder = folder.parent_path())
    {
        m_newFolders.push_back(folder);
    }
    if (!fs::is_directory(folder, error))
    {
        Fail("cannot write in ", folder.string(), ": it is not a folder");
    }
    if (fs::create_directories(m_lockPath.parent_path(), error); error)
    {
        Fail("cannot write in ", folder.string(), ": ", error.message());
    }
}

void
OutputFiles::Lock(const fs::path& name)
{
    // The last holder removes the lock file, and may do so between this open and this flock.
    while (m_lock < 0)
    {
        MakeFolder();
        const int file = open(m_lockPath.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        Check(file >= 0, name);
        // Some cluster file systems have no locks, which must not keep all runs from writing.
        const bool busy = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (struct stat status{}; !busy && fstat(file, &status) == 0 && status.st_nlink > 0)
        {
            m_lock = file;
            return;
        }
        close(file);
        if (busy)
        {
            Fail("another run is writing ", name.string(), "; wait, or choose another place");
        }
    }
}

void
OutputFiles::RenameListed()
{
    // Each name ends with a zero byte, and a whole list with an empty name. A name that begins with
    // a slash is that of a file to remove.
    std::ifstream list(m_lockPath, std::ios::binary);
    std::vector<fs::path> names;
    for (std::string name; !m_listed && std::getline(list, name, '\0');)
    {
        m_listed = name.empty();
        names.emplace_back(name);
    }
    for (std::size_t i = 0; m_listed && i + 1 < names.size(); ++i)
    {
        const fs::path file = m_lockPath.parent_path() / names[i].filename();
        const int status = names[i].is_absolute()
                               ? unlink(file.c_str())
                               : std::rename(PartOf(file).c_str(), TargetOf(file).c_str());
        Check(status == 0 || errno == ENOENT, file);
    }
    m_listed = false;
    Check(ftruncate(m_lock, 0) == 0, m_lockPath);
}

OutputFile&
OutputFiles::Open(const fs::path& file)
{
    return m_opened.emplace_back(file);
}

void
OutputFiles::Commit()
{
    std::string list;
    for (const auto& path : m_files)
    {
        const auto file = std::find_if(m_opened.begin(), m_opened.end(), [&](const auto& opened) {
            return opened.GetPath() == path;
        });
        if (file == m_opened.end())
        {
            list.insert(0, '/' + path.filename().string() + '\0');
            continue;
        }
        file->Close();
        list += path.filename().string() + '\0';
    }
    list += '\0';
    errno = ENOSPC; // which a short write does not set
    Check(write(m_lock, list.data(), list.size()) == static_cast<ssize_t>(list.size()) &&
              fsync(m_lock) == 0,
          m_files.back());

    if (m_files.size() > 1 && !fs::is_symlink(m_files.back()))
    {
        unlink(m_files.back().c_str());
    }
    RenameListed();
    m_newFolders.clear();
    Release();
}

void
OutputFiles::Recover(const fs::path& name)
{
    std::error_code absent;
    if (fs::file_size(LockOf(name), absent) > 0 && !absent)
    {
        const OutputFiles none(name, {}, false);
    }
}

void
OutputFiles::Release()
{
    if (m_lock >= 0 && !m_listed)
    {
        for (const auto& file : m_opened)
        {
            unlink(PartOf(file.GetPath()).c_str());
        }
        unlink(m_lockPath.c_str());
    }
    if (m_lock >= 0)
    {
        close(std::exchange(m_lock, -1));
    }
    for (const auto& folder : m_newFolders)
    {
        rmdir(folder.c_str());
    }
}

} // namespace ns3::slicing
