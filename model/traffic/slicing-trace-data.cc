// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-trace-data.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <optional>
#include <tuple>

namespace ns3::slicing
{

namespace
{

constexpr double LONGEST_TRACE = 2e18; //!< ns, or 63 years
constexpr const char* MISSING_ADVICE = R"(; set Missing to "Skip", "Hold" or "Zero")";

/// A part of Where.
struct Condition
{
    bool IsMet(const CsvFileReader& reader) const
    {
        const auto cell = reader.GetText(column);
        return cell == value || (number && ToNumber(cell) == number);
    }

    static std::optional<double> ToNumber(std::string_view text)
    {
        double number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        // Long identifiers differ in digits that a double lacks.
        return error == std::errc() && end == text.data() + text.size() && std::abs(number) < 1e15
                   ? std::optional(number)
                   : std::nullopt;
    }

    std::size_t column;
    std::string value;
    std::optional<double> number;
};

/// Adds the columns of the conditions to the names.
std::vector<Condition>
ParseWhere(const std::string& where, std::vector<std::string>& names)
{
    std::vector<Condition> conditions;
    std::vector<std::string> parts;
    if (!where.empty())
    {
        boost::split(parts, where, boost::is_any_of(","));
    }
    for (const auto& part : parts)
    {
        const auto equals = part.find('=');
        const auto name = boost::trim_copy(part.substr(0, equals));
        if (equals == std::string::npos || name.empty())
        {
            Fail("Where: '", where, "' is not of the form \"ue=1\" or \"cell=2, ue=1\"");
        }
        const auto value = boost::trim_copy(part.substr(equals + 1));
        conditions.push_back({names.size(), value, Condition::ToNumber(value)});
        names.push_back(name);
    }
    return conditions;
}

/// \return the seconds of a date, after which a fraction of a second and a time zone may follow
std::optional<double>
ParseDate(const std::string& text, const std::string& format)
{
    std::tm date{};
    date.tm_mday = 1;
    const char* rest = strptime(text.c_str(), format.c_str(), &date);
    if (!rest)
    {
        return std::nullopt;
    }
    double fraction = 0;
    if (*rest == '.')
    {
        rest = std::from_chars(rest, text.data() + text.size(), fraction).ptr;
    }
    rest = *rest == '\0' ? rest : strptime(rest, "%z", &date);
    if (!rest || *rest != '\0')
    {
        return std::nullopt;
    }
    const auto zone = date.tm_gmtoff;
    return static_cast<double>(timegm(&date) - zone) + fraction;
}

/// \return the time of a row: in the TimeUnit, or in seconds if it is a date
double
ReadTime(CsvFileReader& reader, std::size_t column, const TraceFormat& format)
{
    const std::string text(reader.GetText(column));
    if (!format.timeUnit.IsZero() && (text.empty() || IsNumberText(text)))
    {
        return reader.GetNumber(column);
    }
    std::string pattern = format.timeFormat;
    if (pattern.empty())
    {
        pattern = text.size() <= 10 ? "%Y-%m-%d" : text[10] == 'T' ? "%Y-%m-%dT%T" : "%Y-%m-%d %T";
    }
    pattern.resize(pattern.size() - (boost::ends_with(pattern, ".%f") ? 3 : 0));
    const auto seconds = format.timeUnit.IsZero() ? ParseDate(text, pattern) : std::nullopt;
    if (!seconds)
    {
        Fail(reader.Describe(column),
             !format.timeFormat.empty() ? " does not fit the TimeFormat"
             : IsNumberText(text)
                 ? R"( is a number, so it needs a TimeUnit, such as "1s" or "1ms")"
                 : " is not a number; a date takes no TimeUnit, and unless it is of "
                   R"(ISO 8601 a TimeFormat, such as "%d.%m.%Y %H:%M:%S")");
    }
    return *seconds;
}

} // namespace

bool
TraceFormat::operator<(const TraceFormat& other) const
{
    auto tie = [](const TraceFormat& f) {
        return std::tie(f.column,
                        f.columnNumber,
                        f.delimiter,
                        f.where,
                        f.skipRows,
                        f.maxRows,
                        f.missing,
                        f.timeColumn,
                        f.timeUnit,
                        f.timeFormat,
                        f.aggregate);
    };
    return tie(*this) < tie(other);
}

TraceData::TraceData(const std::string& file, const TraceFormat& format, const Visit& visit)
{
    Read(file, format, visit);
    if (format.aggregate != TraceFormat::NONE)
    {
        GroupByTime(format.aggregate);
    }
    // What is still missing is to be held. At the start, the first value stands in.
    const auto first =
        std::find_if(values.begin(), values.end(), [](double v) { return !std::isnan(v); });
    if (first == values.end())
    {
        Fail(file, ": the column has no value in the rows that are used");
    }
    double held = *first;
    for (double& value : values)
    {
        value = held = std::isnan(value) ? held : value;
    }
    lowest = *std::min_element(values.begin(), values.end());
    highest = *std::max_element(values.begin(), values.end());
    values.shrink_to_fit();
    if (!m_times.empty())
    {
        EndTimes();
    }
}

void
TraceData::Read(const std::string& file, const TraceFormat& format, const Visit& visit)
{
    const bool timed = !format.timeColumn.empty();
    std::vector<std::string> names{format.columnNumber > 0 ? std::to_string(format.columnNumber)
                                                           : format.column};
    const auto conditions = ParseWhere(format.where, names);
    if (timed)
    {
        names.push_back(format.timeColumn);
    }
    CsvFileReader reader(file,
                         names,
                         {static_cast<char>(format.delimiter),
                          format.columnNumber > 0,
                          format.missing != TraceFormat::REFUSE});

    uint64_t rows = conditions.empty() ? reader.GetLayout().textRows : 0;
    uint64_t used = 0;
    auto useRow = [&] {
        return ++rows > format.skipRows && (++used <= format.maxRows || format.maxRows == 0);
    };
    auto addMissing = [&] {
        if (format.missing != TraceFormat::SKIP)
        {
            values.push_back(format.missing == TraceFormat::ZERO ? 0 : NAN);
        }
    };
    std::optional<double> origin;
    const double unit =
        format.timeUnit.IsZero() ? 1e9 : static_cast<double>(format.timeUnit.GetNanoSeconds());
    while (reader.NextRow())
    {
        // An empty row belongs to no UE and has no time.
        for (auto line : names.size() == 1 ? reader.GetEmptyRows() : std::vector<std::size_t>())
        {
            if (useRow())
            {
                format.missing != TraceFormat::REFUSE
                    ? addMissing()
                    : Fail(file,
                           ":",
                           line,
                           ": the row is empty, so a value is missing",
                           MISSING_ADVICE);
            }
        }
        if (!std::all_of(conditions.begin(),
                         conditions.end(),
                         [&reader](const Condition& c) { return c.IsMet(reader); }) ||
            !useRow())
        {
            continue;
        }
        if (IsMissingValue(reader.GetText(0)))
        {
            format.missing != TraceFormat::REFUSE
                ? addMissing()
                : Fail(reader.Describe(0), " is a missing value", MISSING_ADVICE);
        }
        else
        {
            values.push_back(reader.GetNumber(0));
            visit ? visit(reader, values.back()) : void();
        }
        if (timed && m_times.size() < values.size())
        {
            const double stamp = ReadTime(reader, names.size() - 1, format);
            origin = origin.value_or(stamp);
            const double time = std::round((stamp - *origin) * unit);
            if (std::abs(time) > LONGEST_TRACE)
            {
                Fail(reader.Describe(names.size() - 1),
                     " is over 60 years from the first row; check TimeUnit");
            }
            if (!m_times.empty() && static_cast<Nanos>(time) <= m_times.back() &&
                format.aggregate == TraceFormat::NONE)
            {
                Fail(reader.Describe(names.size() - 1),
                     " is not later than the row before; pick one UE or cell with Where, or group "
                     R"(the rows by time with Aggregate = "Mean" or "Sum")");
            }
            m_times.push_back(static_cast<Nanos>(time));
        }
    }
    if (used == 0)
    {
        rows == 0 ? Fail(file, ": no row meets Where, \"", format.where, "\"")
                  : Fail(file, ": no rows are left after SkipRows (", format.skipRows, ")");
    }
}

void
TraceData::GroupByTime(TraceFormat::Aggregate aggregate)
{
    std::vector<std::pair<Nanos, double>> rows;
    for (std::size_t i = 0; i < values.size(); ++i)
    {
        rows.emplace_back(m_times[i], values[i]);
    }
    std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
        return a.first < b.first;
    });
    m_times.clear();
    values.clear();
    for (auto row = rows.begin(); row != rows.end();)
    {
        const Nanos time = row->first;
        double sum = 0;
        double count = 0;
        for (; row != rows.end() && row->first == time; ++row)
        {
            sum += std::isnan(row->second) ? 0 : row->second;
            count += std::isnan(row->second) ? 0 : 1;
        }
        m_times.push_back(time - rows.front().first);
        values.push_back(count == 0 ? NAN : aggregate == TraceFormat::SUM ? sum : sum / count);
    }
}

void
TraceData::EndTimes()
{
    // The last row lasts for the median gap, which the holes in a log do not move.
    std::vector<Nanos> gaps;
    for (std::size_t i = 1; i < m_times.size(); ++i)
    {
        gaps.push_back(m_times[i] - m_times[i - 1]);
    }
    std::sort(gaps.begin(), gaps.end());
    m_times.push_back(m_times.back() + (gaps.empty() ? 1 : gaps[(gaps.size() - 1) / 2]));
    m_times.shrink_to_fit();
    for (std::size_t i = 0; i < values.size(); ++i)
    {
        m_integral += values[i] * static_cast<double>(m_times[i + 1] - m_times[i]);
    }
}

double
TraceData::GetMean(std::size_t row, Nanos start, Nanos span) const
{
    const Nanos period = m_times.back();
    Nanos time = (m_times[row] + start % period) % period;
    row = std::upper_bound(m_times.begin(), m_times.end(), time) - m_times.begin() - 1;
    if (time + span <= m_times[row + 1])
    {
        return values[row];
    }
    const Nanos passes = span / period;
    double integral = static_cast<double>(passes) * m_integral;
    for (Nanos left = span % period; left > 0;)
    {
        const Nanos part = std::min(left, m_times[row + 1] - time);
        integral += values[row] * static_cast<double>(part);
        left -= part;
        row = (row + 1) % values.size();
        time = m_times[row];
    }
    return integral / static_cast<double>(span);
}

} // namespace ns3::slicing
