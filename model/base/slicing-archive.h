// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_ARCHIVE_H
#define SLICING_ARCHIVE_H

#include "slicing-error.h"
#include "slicing-random.h"

#include <boost/endian/conversion.hpp>

#include <array>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace ns3::slicing
{

/**
 * Turns values into bytes that every machine reads alike, or back: one function that calls
 * `archive(a, b, c)` both saves and loads.
 *
 * It takes numbers and enumerations of fixed width (not size_t or long), a Random, a class with
 * `void Serialize(Archive&)`, and strings, pairs, arrays, vectors, deques and maps of these.
 */
class Archive
{
  public:
    using Sink = std::function<void(std::string_view bytes)>;

    /// An archive to save into, which hands on its bytes as they come.
    explicit Archive(Sink sink)
        : m_sink(std::move(sink))
    {
    }

    /// An archive to load from. The bytes must outlive it.
    explicit Archive(std::string_view bytes)
        : m_unread(bytes)
    {
    }

    bool IsLoading() const
    {
        return !m_sink;
    }

    /// \return whether bytes are still to be loaded
    bool HasUnread() const
    {
        return !m_unread.empty();
    }

    template <typename... Values>
    void operator()(Values&... values)
    {
        (Transfer(values, 0), ...);
    }

  private:
    static_assert(boost::endian::order::native == boost::endian::order::little,
                  "numbers are stored as a little-endian machine holds them");

    template <typename T>
    static constexpr bool IS_NUMBER = std::is_arithmetic_v<T> || std::is_enum_v<T>;

    void Need(uint64_t bytes) const
    {
        if (IsLoading() && bytes > m_unread.size())
        {
            Fail("it holds less than is expected of it");
        }
    }

    void Copy(void* data, std::size_t size)
    {
        Need(size);
        if (IsLoading())
        {
            m_unread.remove_prefix(m_unread.copy(static_cast<char*>(data), size));
        }
        else
        {
            m_sink({static_cast<const char*>(data), size});
        }
    }

    std::size_t TransferSize(uint64_t size)
    {
        (*this)(size);
        Need(size);
        return size;
    }

    // The second parameter ranks the overloads: an int is preferred to a long.
    template <typename T>
    std::enable_if_t<IS_NUMBER<T>> Transfer(T& number, int)
    {
        Copy(&number, sizeof number);
    }

    void Transfer(Random& random, int)
    {
        (*this)(random.state);
    }

    template <typename T>
    auto Transfer(T& object, int) -> decltype(object.Serialize(*this))
    {
        object.Serialize(*this);
    }

    template <typename A, typename B>
    void Transfer(std::pair<A, B>& pair, int)
    {
        (*this)(pair.first, pair.second);
    }

    template <typename T, std::size_t N>
    void Transfer(std::array<T, N>& array, int)
    {
        for (auto& value : array)
        {
            (*this)(value);
        }
    }

    template <typename Map, typename Value = typename Map::mapped_type>
    void Transfer(Map& map, int)
    {
        const std::size_t size = TransferSize(map.size());
        if (IsLoading())
        {
            map.clear();
            for (std::size_t i = 0; i < size; ++i)
            {
                typename Map::key_type key{};
                (*this)(key);
                (*this)(map.try_emplace(map.end(), std::move(key))->second);
            }
            return;
        }
        for (auto& [fixed, value] : map)
        {
            auto key = fixed;
            (*this)(key, value);
        }
    }

    template <typename Block>
    auto Transfer(Block& block, int)
        -> std::enable_if_t<IS_NUMBER<std::remove_pointer_t<decltype(block.data())>>,
                            decltype(block.resize(0))>
    {
        block.resize(TransferSize(block.size()));
        Copy(block.data(), block.size() * sizeof *block.data());
    }

    template <typename Sequence>
    auto Transfer(Sequence& sequence, long) -> decltype(sequence.resize(0))
    {
        sequence.resize(TransferSize(sequence.size()));
        for (auto& value : sequence)
        {
            (*this)(value);
        }
    }

    Sink m_sink;
    std::string_view m_unread;
};

} // namespace ns3::slicing

#endif // SLICING_ARCHIVE_H
