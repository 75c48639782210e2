// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-trace-law.h"

#include "slicing-shared-file.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-part-accessor.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(TraceLaw);

TypeId
TraceLaw::GetTypeId()
{
    using F = TraceFormat;
    auto text = [](auto field) {
        return UntilSealed(MakePartAccessor<StringValue>(&TraceLaw::m_format, field));
    };
    auto count = [](auto field) {
        return UntilSealed(MakePartAccessor<UintegerValue>(&TraceLaw::m_format, field));
    };
    static TypeId tid =
        TypeId("ns3::slicing::TraceLaw")
            .SetParent<SeededLaw>()
            .SetGroupName("Slicing")
            .AddConstructor<TraceLaw>()
            .AddAttribute("File",
                          "The text file, such as a CSV file.",
                          StringValue(""),
                          UntilSealed(MakeStringAccessor(&TraceLaw::m_file)),
                          MakeStringChecker())
            .AddAttribute("Column",
                          "The column's name; empty for a file of bare numbers, one a line.",
                          StringValue(""),
                          text(&F::column),
                          MakeStringChecker())
            .AddAttribute("ColumnNumber",
                          "The column's place, from 1, instead of its name. Then no header is "
                          "needed, and Where and TimeColumn take places too.",
                          UintegerValue(0),
                          count(&F::columnNumber),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute(
                "Delimiter",
                "What separates the fields. Any takes the one that yields the columns.",
                ChoiceValue<F::Delimiter>(F::ANY),
                UntilSealed(MakePartAccessor<ChoiceValue<F::Delimiter>>(&TraceLaw::m_format,
                                                                        &F::delimiter)),
                MakeEnumChecker(F::ANY,
                                "Any",
                                F::COMMA,
                                "Comma",
                                F::SEMICOLON,
                                "Semicolon",
                                F::TAB,
                                "Tab",
                                F::BAR,
                                "Bar",
                                F::SPACE,
                                "Space"))
            .AddAttribute("Where",
                          "Uses only the rows with these values, as in cell=2, ue=1.",
                          StringValue(""),
                          text(&F::where),
                          MakeStringChecker())
            .AddAttribute("Missing",
                          "What is done about a missing value: Refuse the file, Skip the row, Hold "
                          "the value before, or take Zero.",
                          ChoiceValue<F::Missing>(F::REFUSE),
                          UntilSealed(MakePartAccessor<ChoiceValue<F::Missing>>(&TraceLaw::m_format,
                                                                                &F::missing)),
                          MakeEnumChecker(F::REFUSE,
                                          "Refuse",
                                          F::SKIP,
                                          "Skip",
                                          F::HOLD,
                                          "Hold",
                                          F::ZERO,
                                          "Zero"))
            .AddAttribute("TimeColumn",
                          "The column of time stamps. If set, a value holds until the next row's "
                          "time, and a step takes the mean over its own time.",
                          StringValue(""),
                          text(&F::timeColumn),
                          MakeStringChecker())
            .AddAttribute(
                "TimeUnit",
                "The unit of time stamps that are numbers.",
                TimeValue(Seconds(0)),
                UntilSealed(MakePartAccessor<TimeValue>(&TraceLaw::m_format, &F::timeUnit)),
                MakeTimeChecker(Seconds(0)))
            .AddAttribute("TimeFormat",
                          "The strptime format of time stamps that are dates; empty for ISO 8601.",
                          StringValue(""),
                          text(&F::timeFormat),
                          MakeStringChecker())
            .AddAttribute(
                "Aggregate",
                "Mean or Sum sorts the rows by time and joins those of one time. With None, the "
                "times must rise.",
                ChoiceValue<F::Aggregate>(F::NONE),
                UntilSealed(MakePartAccessor<ChoiceValue<F::Aggregate>>(&TraceLaw::m_format,
                                                                        &F::aggregate)),
                MakeEnumChecker(F::NONE, "None", F::MEAN, "Mean", F::SUM, "Sum"))
            .AddAttribute(
                "ToDecibels",
                "If true, the values are linear ratios, and are drawn in dB, after Scale.",
                BooleanValue(false),
                UntilSealed(MakeBooleanAccessor(&TraceLaw::m_toDecibels)),
                MakeBooleanChecker())
            .AddAttribute("Scale",
                          "Multiplies every value.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&TraceLaw::m_scale),
                          MakeDoubleChecker<double>(0, LARGEST_PARAMETER))
            .AddAttribute("SkipRows",
                          "Rows below the header that are never used.",
                          UintegerValue(0),
                          count(&F::skipRows),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("MaxRows",
                          "The most rows that are used, after the skipped ones; 0 means all.",
                          UintegerValue(0),
                          count(&F::maxRows),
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
TraceLaw::CheckAttributes() const
{
    auto refuseIf = [](bool wrong, const char* cause) {
        if (wrong)
        {
            Fail("a Trace law ", cause);
        }
    };
    const TraceFormat& f = m_format;
    const bool timed = !f.timeColumn.empty();
    refuseIf(m_file.empty(), "needs a File");
    refuseIf(!f.column.empty() && f.columnNumber > 0, "takes a Column or a ColumnNumber, not both");
    refuseIf(f.column.empty() && f.columnNumber == 0 &&
                 (timed || !f.where.empty() || f.delimiter != TraceFormat::ANY),
             "with TimeColumn, Where or Delimiter needs a Column or a ColumnNumber");
    refuseIf(!timed && (!f.timeUnit.IsZero() || !f.timeFormat.empty() ||
                        f.aggregate != TraceFormat::NONE),
             "with TimeUnit, TimeFormat or Aggregate needs a TimeColumn");
    refuseIf(!f.timeUnit.IsZero() && !f.timeFormat.empty(),
             "takes a TimeUnit or a TimeFormat, not both");
    refuseIf(timed && m_stepsPerRow > 1,
             "with a TimeColumn takes no StepsPerRow; to stretch its time, change TimeUnit");
}

void
TraceLaw::Validate()
{
    CheckAttributes();
    m_data = ShareFile<TraceData>(m_file, m_format);
    if (m_toDecibels)
    {
        CheckValues([this](double value) { return m_scale * value > 0; },
                    "is not above 0, so ToDecibels cannot convert it");
    }
    Seal("the law is given to a slice, a source or a UE");
}

void
TraceLaw::ValidateRange(const Range& range)
{
    Validate();
    CheckValues([&](double value) { return range.Contains(Convert(value)); },
                (m_scale == 1 && !m_toDecibels ? "" : "as converted ") + range.Explain());
}

void
TraceLaw::CheckValues(const std::function<bool(double)>& test, const std::string& cause) const
{
    if (test(m_data->lowest) && test(m_data->highest))
    {
        return;
    }
    // Lines are not kept, so the file is read again.
    const TraceData again(m_file, m_format, [&](const CsvFileReader& reader, double value) {
        if (!test(value))
        {
            Fail(reader.Describe(0), " ", cause);
        }
    });
    Fail(m_file,
         ": ",
         test(again.lowest) ? again.highest : again.lowest,
         ", which Missing or Aggregate gives, ",
         cause);
}

void
TraceLaw::SetStepDuration(Time duration)
{
    if (!m_format.timeColumn.empty() && m_stepDuration > 0 &&
        m_stepDuration != duration.GetNanoSeconds())
    {
        Fail("a Trace law with a TimeColumn has steps of one length; give each of its users a law "
             "of its own");
    }
    m_stepDuration = duration.GetNanoSeconds();
}

double
TraceLaw::Convert(double value) const
{
    return m_toDecibels ? 10 * std::log10(m_scale * value) : m_scale * value;
}

double
TraceLaw::Roll(uint64_t step, Dice& dice)
{
    if (!m_data)
    {
        Validate();
    }
    const auto& values = m_data->values;
    const uint64_t first = m_offset + (m_randomStart ? dice.owner % values.size() : 0);
    if (m_format.timeColumn.empty())
    {
        return Convert(values[(first + step / m_stepsPerRow) % values.size()]);
    }
    if (m_stepDuration <= 0)
    {
        Fail(m_file,
             ": a TimeColumn needs steps of a fixed length, as a Demand, a Sinr, a Cqi or a source "
             "with an Interval has");
    }
    return Convert(m_data->GetMean(first % values.size(),
                                   static_cast<Nanos>(step) * m_stepDuration,
                                   m_stepDuration));
}

bool
TraceLaw::IsZero() const
{
    return !m_toDecibels &&
           (m_scale == 0 || (m_data && m_data->lowest == 0 && m_data->highest == 0));
}

} // namespace ns3::slicing
