// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-rows.h"

#include "ns3/slicing-error.h"

#include <boost/algorithm/string/predicate.hpp>
#include <csv.h>

#include <filesystem>

namespace ns3::slicing
{

namespace
{

/// Unless it is strict, libcsv lets one stray quote swallow the rows that follow.
constexpr unsigned char CSV_OPTIONS = CSV_STRICT | CSV_REPALL_NL;

std::string_view
Trim(std::string_view text)
{
    auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && blank(text.front()))
    {
        text.remove_prefix(1);
    }
    while (!text.empty() && blank(text.back()))
    {
        text.remove_suffix(1);
    }
    return text;
}

} // namespace

CsvRows::CsvRows(const std::string& file, char delimiter)
    : m_file(file),
      m_delimiter(delimiter),
      m_parser(std::make_unique<csv_parser>())
{
    // A pipe has no size, and could not be read again once its header is found.
    if (std::error_code error;
        std::filesystem::file_size(file, error) == static_cast<std::uintmax_t>(-1))
    {
        Fail(file, ": cannot be read: ", error.message());
    }
    m_stream.open(file, std::ios::binary);
    csv_init(m_parser.get(), CSV_OPTIONS);
    csv_set_delim(m_parser.get(), delimiter);
    csv_set_blk_size(m_parser.get(), 1 << 16);
}

CsvRows::~CsvRows()
{
    csv_free(m_parser.get());
}

std::string_view
CsvRows::TakeLine()
{
    if (m_rest.empty())
    {
        if (!std::getline(m_stream, m_text))
        {
            if (!m_stream.eof())
            {
                Fail(m_file, ": cannot be read; check its permissions");
            }
            return {};
        }
        if (m_text.find('\0') != std::string::npos)
        {
            Fail(m_file, ": is UTF-16 or not text at all; save it as CSV in UTF-8");
        }
        // Python's csv module ends lines with CR CR LF on Windows.
        if (boost::ends_with(m_text, "\r\r"))
        {
            m_text.pop_back();
        }
        if (m_text.empty() || m_text.back() != '\r')
        {
            m_text += '\n';
        }
        m_rest = m_text;
        m_rest.remove_prefix(m_linesTaken == 0 && boost::starts_with(m_text, "\xEF\xBB\xBF") ? 3
                                                                                             : 0);
    }
    const auto line = m_rest.substr(0, std::min(m_rest.find('\r'), m_rest.size()) + 1);
    m_rest.remove_prefix(line.size());
    ++m_linesTaken;
    return line;
}

bool
CsvRows::ReadRow()
{
    auto onField = [](void* data, std::size_t size, void* self) {
        auto& rows = *static_cast<CsvRows*>(self);
        rows.m_fields += Trim({static_cast<const char*>(data), size});
        if (size > 0 || rows.m_delimiter != ' ')
        {
            rows.m_ends.push_back(rows.m_fields.size());
        }
    };
    auto onRow = [](int /* terminator */, void* self) {
        static_cast<CsvRows*>(self)->m_complete = true;
    };

    m_fields.clear();
    m_ends.clear();
    m_line = m_linesTaken + 1;
    m_complete = false;
    m_malformed = false;
    while (!m_complete && !m_malformed)
    {
        const auto line = TakeLine();
        if (line.empty() && m_linesTaken < m_line)
        {
            return false;
        }
        m_malformed = line.empty() ||
                      csv_parse(m_parser.get(), line.data(), line.size(), onField, onRow, this) !=
                          line.size();
    }
    if (m_malformed)
    {
        // Resets the parser for the next line.
        csv_fini(m_parser.get(), nullptr, nullptr, nullptr);
    }
    return true;
}

bool
CsvRows::Next()
{
    m_emptyRows.clear();
    while (ReadRow())
    {
        if (m_malformed || !m_fields.empty())
        {
            return true;
        }
        m_emptyRows.push_back({m_line, !m_ends.empty()});
    }
    return false;
}

bool
CsvRows::IsLast()
{
    return m_rest.empty() && m_stream.peek() == std::ifstream::traits_type::eof();
}

std::string_view
CsvRows::operator[](std::size_t index) const
{
    if (index >= m_ends.size())
    {
        return {};
    }
    std::size_t begin = index == 0 ? 0 : m_ends[index - 1];
    return {m_fields.data() + begin, m_ends[index] - begin};
}

} // namespace ns3::slicing
