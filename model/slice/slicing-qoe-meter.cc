// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-qoe-meter.h"

#include "ns3/double.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(QoeSla);

namespace
{

constexpr int MARKS_PER_WINDOW = 100;
/// A shorter wait for a first file is mostly the time to its first packet.
constexpr double SHORTEST_JUDGED_WAIT = 0.1;

} // namespace

TypeId
QoeSla::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::QoeSla")
            .SetParent<Object>()
            .SetGroupName("Slicing")
            .AddConstructor<QoeSla>()
            .AddAttribute("MinFramesOnTime",
                          "The percentage of frames of video or speech that must be on time.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&QoeSla::minFramesOnTime),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute(
                "MinSatisfiedUsers",
                "The percentage of XR or voice users who must be satisfied, over the run so far.",
                DoubleValue(0),
                MakeDoubleAccessor(&QoeSla::minSatisfiedUsers),
                MakeDoubleChecker<double>(0, 100))
            .AddAttribute("MaxFileTime",
                          "The limit of the mean completion time, and of the age of any unfinished "
                          "file; 0 means none.",
                          TimeValue(Seconds(0)),
                          MakeTimeAccessor(&QoeSla::maxFileTime),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("MinFileRate",
                          "The least rate of the files' bytes over the time waited for them.",
                          DataRateValue(DataRate(0)),
                          MakeDataRateAccessor(&QoeSla::minFileRate),
                          MakeDataRateChecker())
            .AddAttribute("MaxStallTime",
                          "The percentage of the players' time that may be spent stalled.",
                          DoubleValue(100),
                          MakeDoubleAccessor(&QoeSla::maxStallTime),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute("Window",
                          "The latest time, over which the targets are judged.",
                          TimeValue(Seconds(1)),
                          MakeTimeAccessor(&QoeSla::window),
                          MakeTimeChecker(MilliSeconds(1), Days(1)));
    return tid;
}

void
QoeSla::Judge(const QoeCounts& counts, SlaStatus& status) const
{
    // An excess that is not a number is that of a target with nothing to judge.
    auto check = [&status](double excess, bool SlaStatus::*part) {
        if (excess > 1e-12)
        {
            status.*part = true;
            status.shortfall += excess;
        }
    };
    check(minFramesOnTime / 100 - counts.GetOnTimeRatio(), &SlaStatus::delayMissed);
    check(minSatisfiedUsers / 100 - counts.GetSatisfiedRatio(), &SlaStatus::delayMissed);
    check(counts.GetStallRatio() - maxStallTime / 100, &SlaStatus::rateMissed);
    if (!maxFileTime.IsZero())
    {
        // A mean over completed files alone would miss those that starve.
        const double time = std::fmax(counts.GetMeanFileTime(), counts.longestWait);
        check(1 - maxFileTime.GetSeconds() / time, &SlaStatus::rateMissed);
    }
    if (minFileRate.GetBitRate() > 0 && counts.waitSeconds >= SHORTEST_JUDGED_WAIT)
    {
        check(1 - 8 * counts.fileBytes / counts.waitSeconds /
                      static_cast<double>(minFileRate.GetBitRate()),
              &SlaStatus::rateMissed);
    }
}

void
QoeMeter::Add(Ptr<const Source> source)
{
    m_sources.push_back(source);
}

void
QoeMeter::Report(Time now, const QoeSla* sla, LinkReport& report)
{
    if (m_sources.empty())
    {
        return;
    }
    QoeCounts sums;
    for (const auto& source : m_sources)
    {
        sums += *source->GetQoe();
    }
    report.qoe = sums.Since(m_reported);
    m_reported = sums;
    if (!sla)
    {
        return;
    }
    while (m_marks.size() > 1 && m_marks[1].first <= now - sla->window)
    {
        m_marks.pop_front();
    }
    sla->Judge(sums.Since(m_marks.front().second), report.sla);
    if (now - m_marks.back().first >= sla->window / MARKS_PER_WINDOW)
    {
        m_marks.emplace_back(now, sums);
    }
}

} // namespace ns3::slicing
