// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-csv-rows.h"

#include <csv.h>

#include <algorithm>

namespace ns3::slicing
{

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

CsvRows::CsvRows(std::string_view text, char delimiter)
    : m_parser(std::make_unique<csv_parser>()),
      m_rest(text)
{
    // Unless it is strict, libcsv lets one stray quote swallow the rows that follow.
    csv_init(m_parser.get(), CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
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
    auto end =
        std::find_if(m_rest.begin(), m_rest.end(), [](char c) { return c == '\n' || c == '\r'; });
    auto line = m_rest.substr(0, end - m_rest.begin() + 1);
    m_rest.remove_prefix(line.size());
    if (line.back() == '\r' && !m_rest.empty() && m_rest.front() == '\n')
    {
        m_rest.remove_prefix(1);
    }
    ++m_linesTaken;
    return line;
}

void
CsvRows::ReadRow()
{
    auto onField = [](void* data, std::size_t size, void* self) {
        auto& rows = *static_cast<CsvRows*>(self);
        rows.m_fields += Trim({static_cast<const char*>(data), size});
        rows.m_ends.push_back(rows.m_fields.size());
    };
    auto onRow = [](int /* terminator */, void* self) {
        static_cast<CsvRows*>(self)->m_complete = true;
    };

    m_fields.clear();
    m_ends.clear();
    m_line = m_linesTaken + 1;
    m_complete = false;
    m_malformed = false;
    while (!m_complete && !m_malformed && !m_rest.empty())
    {
        auto line = TakeLine();
        m_malformed = csv_parse(m_parser.get(), line.data(), line.size(), onField, onRow, this) !=
                      line.size();
    }
    if (m_malformed)
    {
        // Resets the parser for the next line.
        csv_set_opts(m_parser.get(), 0);
        csv_fini(m_parser.get(), nullptr, nullptr, nullptr);
        csv_set_opts(m_parser.get(), CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    }
    else if (!m_complete)
    {
        m_malformed = csv_fini(m_parser.get(), onField, onRow, this) != 0;
    }
}

bool
CsvRows::Next()
{
    while (!m_rest.empty())
    {
        ReadRow();
        if (m_malformed || !m_fields.empty())
        {
            return true;
        }
    }
    return false;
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
