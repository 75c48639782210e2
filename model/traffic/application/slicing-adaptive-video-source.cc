// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-adaptive-video-source.h"

#include "ns3/data-rate.h"
#include "ns3/slicing-attributes.h"
#include "ns3/slicing-error.h"
#include "ns3/string.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(AdaptiveVideoSource);

namespace
{

constexpr std::size_t REMEMBERED_DOWNLOADS = 5;

} // namespace

TypeId
AdaptiveVideoSource::GetTypeId()
{
    static TypeId tid =
        AddAttributes(TypeId("ns3::slicing::AdaptiveVideoSource"))
            .AddConstructor<AdaptiveVideoSource>()
            .AddAttribute("Bitrates",
                          "The rates at which the video is encoded, with commas between them.",
                          StringValue("1Mbps,2.5Mbps,5Mbps,8Mbps,16Mbps"),
                          UntilSealed(MakeStringAccessor(&AdaptiveVideoSource::m_bitrates)),
                          MakeStringChecker())
            .AddAttribute("SegmentDuration",
                          "The playing time of a segment.",
                          TimeValue(Seconds(2)),
                          UntilSealed(MakeTimeAccessor(&AdaptiveVideoSource::m_segment)),
                          MakeTimeChecker(MilliSeconds(10), Seconds(100)))
            .AddAttribute("MaxBuffer",
                          "The playing time that the buffer holds.",
                          TimeValue(Seconds(30)),
                          UntilSealed(MakeTimeAccessor(&AdaptiveVideoSource::m_maxBuffer)),
                          MakeTimeChecker(MilliSeconds(20), Days(1)));
    return tid;
}

AdaptiveVideoSource::AdaptiveVideoSource()
{
    m_qoe.kinds = QoeCounts::PLAYBACK;
}

void
AdaptiveVideoSource::Validate()
{
    if (m_maxBuffer < 2 * m_segment)
    {
        Fail("an AdaptiveVideo source needs a MaxBuffer of at least two SegmentDurations");
    }
    m_ladder.clear();
    std::vector<std::string> texts;
    for (const auto& text : boost::split(texts, m_bitrates, boost::is_any_of(",")))
    {
        const auto rate =
            DynamicCast<const DataRateValue>(ParseValue("Bitrates", MakeDataRateChecker(), text))
                ->Get();
        if (rate < DataRate(1000) || rate > DataRate(10'000'000'000))
        {
            Fail("Bitrates: '", text, "' is not from 1kbps to 10Gbps");
        }
        m_ladder.push_back(static_cast<double>(rate.GetBitRate()));
    }
    std::sort(m_ladder.begin(), m_ladder.end());
}

Nanos
AdaptiveVideoSource::Update(Nanos now)
{
    const Nanos segment = m_segment.GetNanoSeconds();
    if (m_start < 0)
    {
        Validate();
        Abandon(now);
    }
    if (now < m_start)
    {
        return m_start;
    }
    Play(now);
    if (GetPendingFiles() > 0)
    {
        return NEVER;
    }
    if (const Nanos excess = m_buffer + segment - m_maxBuffer.GetNanoSeconds(); excess > 0)
    {
        return now + excess;
    }
    AddFile(std::llround(ChooseRate() / 8 * m_segment.GetSeconds()));
    return NEVER;
}

double
AdaptiveVideoSource::ChooseRate() const
{
    double slowness = 0;
    for (double throughput : m_throughputs)
    {
        slowness += 1 / throughput;
    }
    const double estimate =
        m_throughputs.empty() ? 0 : static_cast<double>(m_throughputs.size()) / slowness;
    return *(std::upper_bound(m_ladder.begin() + 1, m_ladder.end(), estimate) - 1);
}

void
AdaptiveVideoSource::Play(Nanos until)
{
    const Nanos span = std::max<Nanos>(0, until - m_clock);
    const Nanos played = std::min(span, m_buffer);
    m_clock += span;
    m_buffer -= played;
    m_qoe.playSeconds += static_cast<double>(played) * 1e-9;
    if (span > played)
    {
        m_qoe.stalls += m_stalled ? 0 : 1;
        m_qoe.stallSeconds += static_cast<double>(span - played) * 1e-9;
        m_stalled = true;
    }
}

void
AdaptiveVideoSource::Complete(const File& file, Nanos time)
{
    Play(time);
    m_clock = time;
    m_buffer += m_segment.GetNanoSeconds();
    m_stalled = false;
    const double bits = 8 * static_cast<double>(file.bytes);
    ++m_qoe.segments;
    m_qoe.segmentRates += bits / m_segment.GetSeconds();
    m_throughputs.push_back(bits * 1e9 /
                            static_cast<double>(std::max<Nanos>(1, time - file.start)));
    if (m_throughputs.size() > REMEMBERED_DOWNLOADS)
    {
        m_throughputs.pop_front();
    }
}

void
AdaptiveVideoSource::Abandon(Nanos now)
{
    // The player begins anew, at a random phase. The wait for its first segment is a stall only
    // from when it has lasted as long as that plays.
    const Nanos segment = m_segment.GetNanoSeconds();
    m_start = After(now + 1, m_dice.random.Uniform() * static_cast<double>(segment));
    m_clock = m_start + segment;
    m_buffer = 0;
    m_stalled = false;
    m_throughputs.clear();
}

} // namespace ns3::slicing
