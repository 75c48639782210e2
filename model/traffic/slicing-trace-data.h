// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_TRACE_DATA_H
#define SLICING_TRACE_DATA_H

#include "slicing-csv-reader.h"

#include "ns3/nstime.h"
#include "ns3/slicing-types.h"

#include <functional>

namespace ns3::slicing
{

/// How a column is taken from a file. TraceLaw::GetTypeId describes the fields.
struct TraceFormat
{
    enum Missing
    {
        REFUSE,
        SKIP,
        HOLD,
        ZERO
    };

    enum Aggregate
    {
        NONE,
        MEAN,
        SUM
    };

    enum Delimiter
    {
        ANY = 0,
        TAB = '\t',
        SPACE = ' ',
        COMMA = ',',
        SEMICOLON = ';',
        BAR = '|'
    };

    bool operator<(const TraceFormat& other) const;

    std::string column;
    uint32_t columnNumber{0};
    Delimiter delimiter{ANY};
    std::string where;
    uint64_t skipRows{0};
    uint64_t maxRows{0};
    Missing missing{REFUSE};
    std::string timeColumn;
    Time timeUnit;
    std::string timeFormat;
    Aggregate aggregate{NONE};
};

/// The values of one column of a file, and their times if it has any.
class TraceData
{
  public:
    /// Sees each value as it is read, with the reader whose column 0 holds it.
    using Visit = std::function<void(const CsvFileReader& reader, double value)>;

    TraceData(const std::string& file, const TraceFormat& format, const Visit& visit = {});

    /**
     * \param row the one from whose time the start is counted
     * \return the mean over a span, where a value holds until the next and the trace repeats
     */
    double GetMean(std::size_t row, Nanos start, Nanos span) const;

    std::vector<double> values;
    double lowest;
    double highest;

  private:
    void Read(const std::string& file, const TraceFormat& format, const Visit& visit);
    void GroupByTime(TraceFormat::Aggregate aggregate);
    void EndTimes();

    std::vector<Nanos> m_times; //!< of each value from 0, and then that of the trace's end
    double m_integral{0};       //!< of the values over the trace's time
};

} // namespace ns3::slicing

#endif // SLICING_TRACE_DATA_H
