// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-xr-source.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-laws.h"

#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(XrSource);
NS_OBJECT_ENSURE_REGISTERED(CloudGamingSource);
NS_OBJECT_ENSURE_REGISTERED(XrPoseSource);

namespace
{

// Tables 5.1.1.1-1 and 5.1.1.2-1. Sizes are shares of the mean, and times are in ns.
constexpr double SIZE_DEVIATION = 0.105;
constexpr double SIZE_BOUND = 0.5;
constexpr double JITTER_DEVIATION = 2e6;
constexpr double JITTER_BOUND = 4e6;

constexpr Nanos POSE_PERIOD = 4'000'000;
constexpr uint32_t POSE_BYTES = 100;

} // namespace

TypeId
XrVideoSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::XrVideoSource").SetParent<RealTimeSource>().SetGroupName("Slicing");
    return tid;
}

TypeId
XrVideoSource::AddVideoAttributes(TypeId tid, Nanos budget)
{
    return AddAttributes(tid, DOWNLINK, budget, 99)
        .SetParent<XrVideoSource>()
        .AddAttribute("DataRate",
                      "The mean rate of UDP payload.",
                      DataRateValue(DataRate(30'000'000)),
                      MakeDataRateAccessor(&XrVideoSource::m_rate),
                      MakeDataRateChecker())
        .AddAttribute("FrameRate",
                      "The frames in a second.",
                      DoubleValue(60),
                      UntilSealed(MakeDoubleAccessor(&XrVideoSource::m_frameRate)),
                      MakeDoubleChecker<double>(1, 1000))
        .AddAttribute("Jitter",
                      "If true, a downlink frame comes up to 4 ms early or late.",
                      BooleanValue(true),
                      UntilSealed(MakeBooleanAccessor(&XrVideoSource::m_jitter)),
                      MakeBooleanChecker());
}

void
XrVideoSource::Validate()
{
    if (m_rate < DataRate(8000) || m_rate > DataRate(10'000'000'000))
    {
        Fail(GetInstanceTypeId().GetName(), ": DataRate is from 8kbps to 10Gbps");
    }
}

RealTimeSource::Frame
XrVideoSource::NextFrame(uint64_t number)
{
    Validate();
    const double period = 1e9 / m_frameRate;
    const bool jitter = m_jitter && GetDirection() == DOWNLINK;
    if (number == 0)
    {
        m_phase = period * m_dice.random.Uniform() + (jitter ? JITTER_BOUND : 0);
    }
    const double time =
        m_phase + static_cast<double>(number) * period +
        (jitter ? RollTruncatedGaussian(JITTER_DEVIATION, JITTER_BOUND, m_dice.random) : 0);
    const double bytes = static_cast<double>(m_rate.GetBitRate()) / 8 / m_frameRate *
                         (1 + RollTruncatedGaussian(SIZE_DEVIATION, SIZE_BOUND, m_dice.random));
    return {std::llround(time), static_cast<uint32_t>(std::lround(bytes))};
}

TypeId
XrSource::GetTypeId()
{
    static TypeId tid =
        AddVideoAttributes(TypeId("ns3::slicing::XrSource"), 10'000'000).AddConstructor<XrSource>();
    return tid;
}

TypeId
CloudGamingSource::GetTypeId()
{
    static TypeId tid = AddVideoAttributes(TypeId("ns3::slicing::CloudGamingSource"), 15'000'000)
                            .AddConstructor<CloudGamingSource>();
    return tid;
}

TypeId
XrPoseSource::GetTypeId()
{
    static TypeId tid = AddAttributes(TypeId("ns3::slicing::XrPoseSource"), UPLINK, 10'000'000, 99)
                            .AddConstructor<XrPoseSource>();
    return tid;
}

RealTimeSource::Frame
XrPoseSource::NextFrame(uint64_t number)
{
    if (number == 0)
    {
        m_phase = m_dice.random.Below(POSE_PERIOD);
    }
    return {m_phase + static_cast<Nanos>(number) * POSE_PERIOD, POSE_BYTES};
}

} // namespace ns3::slicing
