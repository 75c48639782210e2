// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_OUTPUT_FILES_H
#define SLICING_OUTPUT_FILES_H

#include <cstdio>
#include <filesystem>
#include <list>
#include <string_view>
#include <vector>

namespace ns3::slicing
{

/// Throws an Error if a file exists and either is not to be overwritten or is no regular file.
void CheckWritable(const std::filesystem::path& file, bool overwrite);

/// One of some OutputFiles, under its temporary name. A failure, such as a full disk, is an Error.
class OutputFile
{
  public:
    explicit OutputFile(std::filesystem::path path);
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    const std::filesystem::path& GetPath() const
    {
        return m_path;
    }

    /// Appends bytes, through a buffer.
    void Write(std::string_view bytes);
    /// Makes later writes replace the bytes from this place on.
    void Seek(long place);
    /// Brings the bytes to the disk. Nothing may be written afterwards.
    void Close();

  private:
    std::filesystem::path m_path;
    std::FILE* m_file{nullptr};
};

/**
 * Files of one folder that belong together: they have one writer at a time, and are replaced all
 * or not at all.
 *
 * The writer holds a lock on NAME.slicing-lock, and writes each FILE as FILE.slicing-part. Once all
 * are on the disk, it lists them in the lock file and renames them. So the next writer or reader
 * can finish the work of one that was killed while renaming.
 */
class OutputFiles
{
  public:
    /**
     * Makes the folder and takes the lock, or throws an Error and leaves the disk as it was.
     * \param name what the files are known by together, as a path in their folder
     * \param files all that may be written or replaced. Readers take the last as the sign that all
     *              are there, so it is the first to go and the last to come.
     * \param overwrite if false, it is an Error that one of them exists
     */
    OutputFiles(const std::filesystem::path& name,
                std::vector<std::filesystem::path> files,
                bool overwrite);
    /// Without a Commit, removes what was written and the folders that were made.
    ~OutputFiles();
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;

    /// Begins one of the files.
    OutputFile& Open(const std::filesystem::path& file);

    /// Gives the files that were opened their names, and removes the others. Call it once.
    void Commit();

    /// Finishes a Commit that was cut short, before the files are read. One under way is an Error.
    static void Recover(const std::filesystem::path& name);

  private:
    void MakeFolder();
    void Lock(const std::filesystem::path& name);
    void RenameListed();
    void Release();

    std::filesystem::path m_lockPath;
    std::vector<std::filesystem::path> m_files;
    std::vector<std::filesystem::path> m_newFolders; //!< the innermost first
    std::list<OutputFile> m_opened;
    int m_lock{-1};
    bool m_listed{false}; //!< the lock file lists parts that are yet to be renamed
};

} // namespace ns3::slicing

#endif // SLICING_OUTPUT_FILES_H
