// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-checkpoint.h"

#include "ns3/pointer.h"
#include "ns3/slicing-value-text.h"
#include "ns3/string.h"

#include <boost/crc.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace ns3::slicing
{

namespace
{

constexpr std::string_view MAGIC = "ns3-slicing agent\n";
constexpr uint32_t FORMAT_VERSION = 1;

} // namespace

void
WriteCheckpoint(OutputFile& out, const std::function<void(Archive&)>& save)
{
    auto writeHeader = [&out](uint32_t checksum) {
        uint32_t version = FORMAT_VERSION;
        out.Write(MAGIC);
        Archive header([&out](std::string_view bytes) { out.Write(bytes); });
        header(version, checksum);
    };
    writeHeader(0);

    boost::crc_32_type crc;
    Archive content([&](std::string_view bytes) {
        crc.process_bytes(bytes.data(), bytes.size());
        out.Write(bytes);
    });
    save(content);

    out.Seek(0);
    writeHeader(crc.checksum());
    out.Close();
}

std::string
ReadCheckpoint(const std::string& file)
{
    std::ifstream in(file, std::ios::binary);
    if (!in)
    {
        Fail(std::strerror(errno));
    }
    uint32_t version = 0;
    uint32_t checksum = 0;
    std::string start(MAGIC.size() + sizeof version + sizeof checksum, '\0');
    if (!in.read(start.data(), static_cast<std::streamsize>(start.size())) ||
        start.compare(0, MAGIC.size(), MAGIC) != 0)
    {
        Fail("it is not a saved agent");
    }
    Archive header(std::string_view(start).substr(MAGIC.size()));
    header(version, checksum);
    if (version != FORMAT_VERSION)
    {
        Fail("it has format version ",
             version,
             ", and this release reads version ",
             FORMAT_VERSION);
    }
    // A pipe has no size, and then the text grows as it is read.
    std::error_code sizeless;
    const auto size = std::filesystem::file_size(file, sizeless);
    std::string content;
    content.reserve(sizeless ? 0 : size);
    for (std::array<char, 1 << 16> part; in.read(part.data(), part.size()).gcount() > 0;)
    {
        content.append(part.data(), in.gcount());
    }
    boost::crc_32_type crc;
    crc.process_bytes(content.data(), content.size());
    if (crc.checksum() != checksum)
    {
        Fail("it is damaged or cut short (wrong checksum)");
    }
    return content;
}

AttributeTexts
GetAttributeTexts(const Object& object)
{
    AttributeTexts texts;
    for (TypeId tid = object.GetInstanceTypeId(); tid.HasParent(); tid = tid.GetParent())
    {
        for (std::size_t i = 0; i < tid.GetAttributeN(); ++i)
        {
            auto info = tid.GetAttribute(i);
            auto value = info.checker->Create();
            if (info.accessor->HasSetter() && !DynamicCast<PointerValue>(value) &&
                info.accessor->Get(&object, *value))
            {
                texts[info.name] = WriteValue(*value, info.checker);
            }
        }
    }
    return texts;
}

void
RestoreAttributes(Object& object,
                  const AttributeTexts& saved,
                  const std::set<std::string>& chosen,
                  const std::vector<std::string>& shaping)
{
    AttributeTexts changes;
    for (const auto& [name, text] : GetAttributeTexts(object))
    {
        auto entry = saved.find(name);
        if (entry == saved.end() || entry->second == text)
        {
            continue;
        }
        TypeId::AttributeInformation info;
        object.GetInstanceTypeId().LookupAttributeByName(name, &info);
        // Setting a default makes a new value, even an equal one.
        const bool isChosen =
            chosen.count(name) > 0 || info.initialValue != info.originalInitialValue;
        if (!isChosen && text == WriteValue(*info.originalInitialValue, info.checker))
        {
            changes.insert(*entry);
        }
        else if (std::count(shaping.begin(), shaping.end(), name) > 0)
        {
            Fail("it was saved with ",
                 name,
                 " = ",
                 entry->second,
                 ", not ",
                 text,
                 "; leave ",
                 name,
                 " unset");
        }
    }
    for (const auto& [name, text] : changes)
    {
        if (!object.SetAttributeFailSafe(name, StringValue(text)))
        {
            Fail("its ", name, " = ", text, " is not valid");
        }
    }
}

} // namespace ns3::slicing
