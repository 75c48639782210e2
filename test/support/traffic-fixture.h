// SPDX-License-Identifier: GPL-2.0-only

#ifndef TRAFFIC_FIXTURE_H
#define TRAFFIC_FIXTURE_H

#include "ns3/object-factory.h"
#include "ns3/pointer.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-law.h"
#include "ns3/slicing-source.h"
#include "ns3/string.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace ns3::slicing
{

/// An attribute as text, or as an object.
struct Given
{
    Given(const char* name, const std::string& text)
        : name(name),
          value(Create<StringValue>(text))
    {
    }

    Given(const char* name, Ptr<Object> object)
        : name(name),
          value(Create<PointerValue>(object))
    {
    }

    const char* name;
    Ptr<AttributeValue> value;
};

/// Makes an object by the name of its type.
template <typename T>
Ptr<T>
Make(const std::string& type, const std::vector<Given>& settings = {})
{
    ObjectFactory factory("ns3::slicing::" + type);
    for (const auto& setting : settings)
    {
        factory.Set(setting.name, *setting.value);
    }
    return factory.Create<T>();
}

/// Makes a law or a source, on streams that do not depend on the other tests.
template <typename T>
Ptr<T>
Make(const std::string& type, const std::vector<Given>& settings, int64_t stream)
{
    auto object = Make<T>(type, settings);
    object->Validate();
    object->AssignStreams(stream);
    return object;
}

inline Ptr<Law>
MakeLaw(const std::string& type, const std::vector<Given>& settings = {}, int64_t stream = 1)
{
    return Make<Law>(type + "Law", settings, stream);
}

inline Ptr<Law>
Constant(double value)
{
    return MakeLaw("Constant", {{"Value", std::to_string(value)}});
}

inline Ptr<Source>
MakeSource(const std::string& type, const std::vector<Given>& settings = {}, int64_t stream = 1)
{
    return Make<Source>(type + "Source", settings, stream);
}

/// Times and payloads.
using Packets = std::vector<std::pair<Nanos, uint32_t>>;

constexpr Nanos MS = 1'000'000;
constexpr Nanos SECOND = 1000 * MS;

/// \return the packets before a time; the first one after it is lost
inline Packets
Until(Ptr<Source> source, Nanos end)
{
    Packets packets;
    for (Arrival a = source->Next(); a.time < end; a = source->Next())
    {
        packets.emplace_back(a.time, a.payload);
    }
    return packets;
}

inline uint64_t
PayloadOf(const Packets& packets)
{
    uint64_t sum = 0;
    for (const auto& [time, payload] : packets)
    {
        sum += payload;
    }
    return sum;
}

/// A file that lasts as long as this object.
struct TextFile
{
    explicit TextFile(const std::string& text)
    {
        static int count = 0;
        path = testing::TempDir() + std::to_string(getpid()) + "-" + std::to_string(++count) +
               "-load.csv";
        std::ofstream(path, std::ios::binary) << text;
    }

    TextFile(const TextFile&) = delete;

    ~TextFile()
    {
        std::filesystem::remove(path);
    }

    std::string path;
};

inline auto
FailsWith(const std::string& part)
{
    return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

} // namespace ns3::slicing

#endif // TRAFFIC_FIXTURE_H
