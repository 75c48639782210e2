// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-voip-source.h"

#include "ns3/uinteger.h"

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(VoipSource);

namespace
{

constexpr Nanos SPEECH_PERIOD = 20'000'000;
constexpr uint64_t FRAMES_PER_SID = 8;

} // namespace

TypeId
VoipSource::GetTypeId()
{
    static TypeId tid =
        AddAttributes(TypeId("ns3::slicing::VoipSource"), DOWNLINK, 50'000'000, 98)
            .AddConstructor<VoipSource>()
            .AddAttribute("MeanTalk",
                          "The mean length of a talk spurt.",
                          TimeValue(Seconds(2)),
                          MakeTimeAccessor(&VoipSource::m_meanTalk),
                          MakeTimeChecker(NanoSeconds(SPEECH_PERIOD)))
            .AddAttribute("MeanSilence",
                          "The mean time between talk spurts.",
                          TimeValue(Seconds(2)),
                          MakeTimeAccessor(&VoipSource::m_meanSilence),
                          MakeTimeChecker(NanoSeconds(SPEECH_PERIOD)))
            .AddAttribute("PacketSize",
                          "The UDP payload of a frame of speech: 32 B of AMR at 12.2 kbit/s, and "
                          "12 B of RTP.",
                          UintegerValue(44),
                          MakeUintegerAccessor(&VoipSource::m_speechSize),
                          MakeUintegerChecker<uint32_t>(1, PACKET_SIZE))
            .AddAttribute("SidSize",
                          "The UDP payload of a silence descriptor: 7 B, and 12 B of RTP.",
                          UintegerValue(19),
                          MakeUintegerAccessor(&VoipSource::m_sidSize),
                          MakeUintegerChecker<uint32_t>(1, PACKET_SIZE));
    return tid;
}

RealTimeSource::Frame
VoipSource::NextFrame(uint64_t number)
{
    const auto talk = static_cast<double>(m_meanTalk.GetNanoSeconds());
    const auto silence = static_cast<double>(m_meanSilence.GetNanoSeconds());
    Random& random = m_dice.random;
    if (number == 0)
    {
        // The chain starts in its steady state.
        m_time = random.Below(SPEECH_PERIOD) - SPEECH_PERIOD;
        m_talking = random.Uniform() * (talk + silence) < talk;
    }
    while (true)
    {
        m_time += SPEECH_PERIOD;
        m_talking = m_talking != (random.Uniform() * (m_talking ? talk : silence) < SPEECH_PERIOD);
        if (m_talking)
        {
            m_silentFrames = 0;
            return {m_time, m_speechSize};
        }
        if (m_silentFrames++ % FRAMES_PER_SID == 0)
        {
            return {m_time, m_sidSize, false};
        }
    }
}

} // namespace ns3::slicing
