// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-learning.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <dlfcn.h>

#include <charconv>
#include <filesystem>

namespace ns3::slicing
{

namespace
{

constexpr uint32_t MAX_UNITS = 4096;
constexpr std::size_t MAX_LAYERS = 16;

void (*g_guard)() = nullptr;
void (*g_autogradRunner)(const std::function<void()>&) = nullptr;

/// Lets an Archive take a block for a string, without a copy. The string cannot change its size.
struct FixedBytes
{
    char* data() const
    {
        return static_cast<char*>(block.data);
    }

    std::size_t size() const
    {
        return block.bytes;
    }

    void resize(std::size_t bytes) const
    {
        if (bytes != block.bytes)
        {
            Fail("its network or memory has other sizes. If it was saved with a module of your "
                 "own, hand the agent that module before Load");
        }
    }

    learn::Block block;
};

std::filesystem::path
LibraryFile()
{
    const char* named = std::getenv("SLICING_LEARN_LIBRARY");
    if (named && *named)
    {
        return std::filesystem::absolute(named);
    }
    Dl_info module{};
    dladdr(reinterpret_cast<void*>(&LibraryFile), &module);
    return std::filesystem::absolute(module.dli_fname).replace_filename("libslicing-learn.so");
}

const learn::Library&
OpenLibrary()
{
    const std::string file = LibraryFile();
    if (!HasLearnLibrary())
    {
        Fail("this agent needs LibTorch, and ",
             file,
             " is missing. Install LibTorch and build again with -DSLICING_TORCH=ON, or take an "
             "agent that needs none, such as double-dqn with its dense network");
    }
    if (g_guard)
    {
        g_guard();
    }
    void* handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = handle ? dlsym(handle, "SlicingLearnLibrary") : nullptr;
    if (!entry)
    {
        Fail("cannot load the learning library: ", dlerror());
    }
    const auto* library =
        reinterpret_cast<decltype(&learn::SlicingLearnLibrary)>(entry)(learn::Library::VERSION);
    if (!library)
    {
        Fail(file, " belongs to another release of the module; build it again");
    }
    return *library;
}

} // namespace

const learn::Library&
GetLearnLibrary()
{
    static const learn::Library& library = OpenLibrary();
    return library;
}

void
SetLearnLibraryGuard(void (*guard)())
{
    g_guard = guard;
}

void
SetAutogradRunner(void (*runner)(const std::function<void()>&))
{
    g_autogradRunner = runner;
}

void
RunAutograd(const std::function<void()>& update)
{
    g_autogradRunner ? g_autogradRunner(update) : update();
}

bool
HasLearnLibrary()
{
    std::error_code unreadable;
    return std::filesystem::exists(LibraryFile(), unreadable);
}

void
SerializeState(Archive& archive, learn::Stateful& object)
{
    for (const auto& block : object.GetState())
    {
        FixedBytes bytes{block};
        if (!block.constant)
        {
            archive(bytes);
            continue;
        }
        const std::string own(bytes.data(), bytes.size());
        std::string saved = own;
        archive(saved);
        if (saved != own)
        {
            Fail("it was not saved with this module, whose tensors are", own);
        }
    }
}

std::vector<uint32_t>
ParseLayers(const std::string& attribute, const std::string& text)
{
    std::vector<std::string> parts;
    boost::split(parts,
                 boost::trim_copy_if(text, boost::is_any_of("[] ")),
                 boost::is_any_of(", "),
                 boost::token_compress_on);
    std::vector<uint32_t> sizes;
    for (const auto& part : parts)
    {
        uint32_t size = 0;
        const char* end = part.data() + part.size();
        if (std::from_chars(part.data(), end, size).ptr != end || size == 0 || size > MAX_UNITS ||
            parts.size() > MAX_LAYERS)
        {
            Fail(attribute,
                 " is '",
                 text,
                 "', but must be up to ",
                 MAX_LAYERS,
                 " sizes from 1 to ",
                 MAX_UNITS,
                 ", as in \"75,75\"");
        }
        sizes.push_back(size);
    }
    return sizes;
}

} // namespace ns3::slicing
