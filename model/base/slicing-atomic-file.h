// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ATOMIC_FILE_H
#define SLICING_ATOMIC_FILE_H

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace ns3::slicing
{

/**
 * Throws an Error if a file could not be written, its missing folders included, or if it exists
 * and is not to be overwritten. It changes nothing on the disk.
 */
void CheckWritable(const std::filesystem::path& file, bool overwrite);

/**
 * Writes a file whole or not at all. The bytes go to a temporary file beside it, which takes the
 * file's name in Commit and is removed otherwise. Any failure, such as a full disk, is an Error.
 */
class AtomicFile
{
  public:
    explicit AtomicFile(const std::filesystem::path& path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    /// Appends bytes, through a buffer.
    void Write(std::string_view bytes);
    /// Makes later writes replace the bytes from this place on.
    void Seek(long place);

    /// Brings the bytes to the disk and gives them the file's name. Nothing may follow.
    void Commit();

  private:
    void Check(bool succeeded) const;

    std::filesystem::path m_path;
    std::filesystem::path m_temporary;
    std::FILE* m_file{nullptr};
};

} // namespace ns3::slicing

#endif // SLICING_ATOMIC_FILE_H
