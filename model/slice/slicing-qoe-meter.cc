// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-qoe-meter.h"

#include "ns3/double.h"
#include "ns3/slicing-error.h"

#include <algorithm>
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
QoeSla::CheckMeasured(unsigned kinds, const std::string& slice) const
{
    auto check = [&](bool isSet, const char* target, QoeCounts::Kind kind, const char* sources) {
        if (isSet && (kinds & kind) == 0)
        {
            Fail("slice '",
                 slice,
                 "' has the Qoe target ",
                 target,
                 ", which none of its sources measures. It needs ",
                 sources,
                 " traffic, and in a script a call to Controller::FollowQoe before the run");
        }
    };
    const char* media = "Xr, CloudGaming, XrPose or Voip";
    check(minFramesOnTime > 0, "MinFramesOnTime", QoeCounts::MEDIA_FRAMES, media);
    check(minSatisfiedUsers > 0, "MinSatisfiedUsers", QoeCounts::MEDIA_FRAMES, media);
    check(!maxFileTime.IsZero(), "MaxFileTime", QoeCounts::FILES, "Ftp1 or Ftp3");
    check(minFileRate.GetBitRate() > 0, "MinFileRate", QoeCounts::FILES, "Ftp1 or Ftp3");
    check(maxStallTime < 100, "MaxStallTime", QoeCounts::PLAYBACK, "AdaptiveVideo");
}

void
QoeMeter::Add(Ptr<const Source> source)
{
    m_sources.push_back({source, {}});
    m_kinds |= source->GetQoe()->kinds;
}

std::vector<QoeMeter::Followed>::const_iterator
QoeMeter::Find(Ptr<const Source> source) const
{
    return std::find_if(m_sources.begin(), m_sources.end(), [&source](const Followed& followed) {
        return followed.source == source;
    });
}

bool
QoeMeter::Has(Ptr<const Source> source) const
{
    return Find(source) != m_sources.end();
}

void
QoeMeter::HandOver(Ptr<const Source> source, QoeMeter& target)
{
    const auto followed = Find(source);
    const QoeCounts reported = followed->reported;
    m_sources.erase(followed);
    target.Add(source);
    target.m_sources.back().reported = reported;
}

unsigned
QoeMeter::GetKinds() const
{
    return m_kinds;
}

void
QoeMeter::Report(Time now, const QoeSla* sla, LinkReport& report)
{
    if (m_kinds == 0)
    {
        return;
    }
    QoeCounts frame;
    for (auto& [source, reported] : m_sources)
    {
        const QoeCounts& counts = *source->GetQoe();
        frame += counts.Since(reported);
        reported = counts;
    }
    report.qoe = frame;
    m_sums = m_sums.Then(frame);
    if (!sla)
    {
        return;
    }
    while (m_marks.size() > 1 && m_marks[1].first <= now - sla->window)
    {
        m_marks.pop_front();
    }
    sla->Judge(m_sums.Since(m_marks.front().second), report.sla);
    if (now - m_marks.back().first >= sla->window / MARKS_PER_WINDOW)
    {
        m_marks.emplace_back(now, m_sums);
    }
}

} // namespace ns3::slicing
