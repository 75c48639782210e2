// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-trace-law.h"

#include "slicing-csv-reader.h"
#include "slicing-shared-file.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(TraceLaw);

struct TraceLaw::Column
{
    Column(const std::string& file, const std::string& name, uint64_t skipRows)
    {
        CsvReader reader(file, {name});
        for (uint64_t row = 0; reader.NextRow(); ++row)
        {
            if (row < skipRows)
            {
                continue;
            }
            values.push_back(reader.GetNumber(0));
            zero = zero && values.back() == 0;
            lowest = std::min(lowest, values.back());
            highest = std::max(highest, values.back());
        }
        if (values.empty())
        {
            Fail(file, ": no rows are left after SkipRows (", skipRows, ")");
        }
    }

    std::vector<double> values;
    bool zero{true};
    double lowest{HUGE_VAL};
    double highest{-HUGE_VAL};
};

TypeId
TraceLaw::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::TraceLaw")
            .SetParent<SeededLaw>()
            .SetGroupName("Slicing")
            .AddConstructor<TraceLaw>()
            .AddAttribute("File",
                          "The CSV file.",
                          StringValue(""),
                          UntilSealed(MakeStringAccessor(&TraceLaw::m_file)),
                          MakeStringChecker())
            .AddAttribute("Column",
                          "The column's name; empty for a file of bare numbers, one a line.",
                          StringValue(""),
                          UntilSealed(MakeStringAccessor(&TraceLaw::m_columnName)),
                          MakeStringChecker())
            .AddAttribute("Scale",
                          "Multiplies every value.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&TraceLaw::m_scale),
                          MakeDoubleChecker<double>(0, LARGEST_PARAMETER))
            .AddAttribute("SkipRows",
                          "Rows below the header that are never used.",
                          UintegerValue(0),
                          UntilSealed(MakeUintegerAccessor(&TraceLaw::m_skipRows)),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("Offset",
                          "The row of step 0, counted from 0 after the skipped ones.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&TraceLaw::m_offset),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("StepsPerRow",
                          "The steps for which one row's value holds.",
                          UintegerValue(1),
                          MakeUintegerAccessor(&TraceLaw::m_stepsPerRow),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute(
                "RandomStart",
                "If true, the first row is drawn, and each source that uses the law draws its own.",
                BooleanValue(false),
                MakeBooleanAccessor(&TraceLaw::m_randomStart),
                MakeBooleanChecker());
    return tid;
}

void
TraceLaw::Validate()
{
    if (m_file.empty())
    {
        Fail("a Trace law needs a File");
    }
    m_column = ShareFile<Column>(m_file, m_columnName, m_skipRows);
    Seal("the law is given to a slice, a source or a UE");
}

void
TraceLaw::ValidateRange(const Range& range)
{
    Validate();
    if (range.Contains(m_scale * m_column->lowest) && range.Contains(m_scale * m_column->highest))
    {
        return;
    }
    CsvReader reader(m_file, {m_columnName});
    for (uint64_t row = 0; reader.NextRow(); ++row)
    {
        if (row >= m_skipRows && !range.Contains(m_scale * reader.GetNumber(0)))
        {
            Fail(reader.Describe(0), m_scale == 1 ? " " : ", times Scale, ", range.Explain());
        }
    }
}

double
TraceLaw::Roll(uint64_t step, Dice& dice)
{
    if (!m_column)
    {
        Validate();
    }
    const auto& values = m_column->values;
    uint64_t first = m_offset + (m_randomStart ? dice.owner % values.size() : 0);
    return m_scale * values[(first + step / m_stepsPerRow) % values.size()];
}

bool
TraceLaw::IsZero() const
{
    return m_scale == 0 || (m_column && m_column->zero);
}

} // namespace ns3::slicing
