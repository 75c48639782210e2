// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-service-source.h"

#include "slicing-laws.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-compat.h"
#include "ns3/slicing-error.h"
#include "ns3/slicing-seed.h"
#include "ns3/uinteger.h"

#include <boost/random/exponential_distribution.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(EmbbSource);
NS_OBJECT_ENSURE_REGISTERED(MmtcSource);
NS_OBJECT_ENSURE_REGISTERED(UrllcSource);

namespace
{

/// A high-definition video stream, in packets that fit an Ethernet frame inside a GTP tunnel.
constexpr ServiceSource::Defaults EMBB_DEFAULTS{DOWNLINK, 1400, 8'000'000, 0};
/// The size is within TR 45.820's 20 to 200 B, and the period is that of TR 37.868's burst.
constexpr ServiceSource::Defaults MMTC_DEFAULTS{UPLINK, 100, 0, 10'000'000'000};
/// Factory automation, TR 38.824 annex A.
constexpr ServiceSource::Defaults URLLC_DEFAULTS{DOWNLINK, 32, 0, 2'000'000};

/// \return the seconds of the gap that a random instant falls into, which favours the long ones
double
RollGapInProgress(Law& law, uint64_t owner)
{
    // The rate at the start is too high by the squared coefficient of variation over this.
    constexpr int samples = 100;
    Dice dice(owner);
    dice.random = Random(owner, samples);
    double sum = 0;
    double chosen = 0;
    for (int i = 0; i < samples; ++i)
    {
        const double gap = std::max(0.0, law.Roll(0, dice));
        sum += gap;
        chosen = dice.random.Uniform() * sum < gap ? gap : chosen;
    }
    return chosen;
}

} // namespace

TypeId
ServiceSource::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::ServiceSource").SetParent<MessageSource>().SetGroupName("Slicing");
    return tid;
}

TypeId
ServiceSource::AddAttributes(TypeId tid, const Defaults& defaults)
{
    return tid.SetParent<ServiceSource>()
        .SetGroupName("Slicing")
        .AddAttribute("Direction",
                      "Whether the UE receives or sends.",
                      ChoiceValue<Direction>(defaults.direction),
                      MakeChoiceAccessor<Direction>(&ServiceSource::m_direction),
                      MakeDirectionChecker())
        .AddAttribute("PacketSize",
                      "The bytes of UDP payload in a packet, unless Size is set.",
                      UintegerValue(defaults.packetSize),
                      MakeUintegerAccessor(&ServiceSource::m_packetSize),
                      MakeUintegerChecker<uint32_t>(1, MAX_PAYLOAD))
        .AddAttribute("Size",
                      "The law of a message's bytes. A message is sent at once, in packets of up "
                      "to SegmentSize.",
                      PointerValue(),
                      MakePointerAccessor(&ServiceSource::m_size),
                      MakePointerChecker<Law>())
        .AddAttribute("SegmentSize",
                      "The bytes of UDP payload above which a message of Size is split.",
                      UintegerValue(1400),
                      MakeUintegerAccessor(&ServiceSource::m_segmentSize),
                      MakeUintegerChecker<uint32_t>(1, MAX_PAYLOAD))
        .AddAttribute("Bytes",
                      "The law of the bytes in each Interval, which are spread over it in packets "
                      "of PacketSize.",
                      PointerValue(),
                      MakePointerAccessor(&ServiceSource::m_bytes),
                      MakePointerChecker<Law>())
        .AddAttribute("DataRate",
                      "The mean rate of UDP payload. Set only one of DataRate, Interval and Gap.",
                      DataRateValue(DataRate(defaults.bitRate)),
                      UntilSealed(MakeDataRateAccessor(&ServiceSource::m_rate)),
                      MakeDataRateChecker())
        .AddAttribute("Interval",
                      "The mean time from one message to the next.",
                      TimeValue(NanoSeconds(defaults.interval)),
                      UntilSealed(MakeTimeAccessor(&ServiceSource::m_interval)),
                      MakeTimeChecker(Seconds(0)))
        .AddAttribute("Gap",
                      "The law of the seconds from one message to the next.",
                      PointerValue(),
                      MakePointerAccessor(&ServiceSource::m_gap),
                      MakePointerChecker<Law>())
        .AddAttribute(
            "Arrivals",
            "Periodic; Poisson; Gaussian or Uniform gaps, from 0 to twice the mean; or Beta, once "
            "in each Interval at a time drawn from Beta(3,4), as in TR 37.868.",
            ChoiceValue<Arrivals>(PERIODIC),
            MakeChoiceAccessor<Arrivals>(&ServiceSource::m_arrivals),
            MakeEnumChecker(PERIODIC,
                            "Periodic",
                            POISSON,
                            "Poisson",
                            GAUSSIAN,
                            "Gaussian",
                            UNIFORM,
                            "Uniform",
                            BETA,
                            "Beta"))
        .AddAttribute(
            "RelativeStdDev",
            "The standard deviation of Gaussian gaps over their mean, before they are truncated.",
            DoubleValue(0.25),
            MakeDoubleAccessor(&ServiceSource::m_relativeStdDev),
            MakeDoubleChecker<double>(0, 1))
        .AddAttribute("RandomStart",
                      "If true, the first message comes at a random phase, so that UEs are not in "
                      "step; if false, at once.",
                      BooleanValue(true),
                      MakeBooleanAccessor(&ServiceSource::m_randomStart),
                      MakeBooleanChecker())
        .AddAttribute("MaxMessages",
                      "The source ends after this many messages; 0 means never.",
                      UintegerValue(0),
                      UntilSealed(MakeUintegerAccessor(&ServiceSource::m_maxMessages)),
                      MakeUintegerChecker<uint64_t>());
}

ServiceSource::ServiceSource(const Defaults& defaults)
    : m_dice(DrawSeed()),
      m_defaults(defaults)
{
}

bool
ServiceSource::IsPaced() const
{
    return !m_gap && m_rate.GetBitRate() > 0 &&
           (m_interval.IsZero() || m_interval.GetNanoSeconds() == m_defaults.interval);
}

void
ServiceSource::CheckOneTiming(const std::set<std::string>& named) const
{
    const bool rateSet = m_rate.GetBitRate() > 0 &&
                         (m_rate.GetBitRate() != m_defaults.bitRate || named.count("DataRate") > 0);
    const bool intervalSet =
        !m_interval.IsZero() &&
        (m_interval.GetNanoSeconds() != m_defaults.interval || named.count("Interval") > 0);
    if ((rateSet && intervalSet) || (m_gap && (rateSet || intervalSet)))
    {
        Fail(GetInstanceTypeId().GetName(), ": set only one of DataRate, Interval and Gap");
    }
}

void
ServiceSource::Validate()
{
    auto refuse = [this](const char* cause) { Fail(GetInstanceTypeId().GetName(), ": ", cause); };
    if (m_gap)
    {
        m_gap->ValidateRange({0, Law::AMOUNT.highest, "a gap", true});
    }
    for (const auto& law : {m_size, m_bytes})
    {
        if (law)
        {
            law->ValidateRange(Law::AMOUNT);
        }
        if (law && !m_gap && !IsPaced())
        {
            law->SetStepDuration(m_interval);
        }
    }
    CheckOneTiming({});
    if (m_size && m_bytes)
    {
        refuse("set only one of Size and Bytes");
    }
    if (m_gap && m_arrivals != PERIODIC)
    {
        refuse("Gap is the whole law of arrivals, so Arrivals cannot be set with it");
    }
    if (m_gap ? m_gap->IsZero() : m_defaults.interval > 0 && m_interval.IsZero() && !IsPaced())
    {
        refuse("the time between messages is always 0; set Interval or Gap above 0");
    }
    if ((m_bytes || m_arrivals == BETA) && IsPaced())
    {
        refuse("Bytes and Beta arrivals need an Interval in place of a DataRate");
    }
    if (m_bytes && m_arrivals == BETA)
    {
        refuse("Beta arrivals take a Size in place of Bytes");
    }
}

Direction
ServiceSource::GetDirection() const
{
    return m_direction;
}

int64_t
ServiceSource::AssignStreams(int64_t stream)
{
    m_dice = Dice(DrawSeed(stream));
    int64_t used = 1;
    for (const auto& law : {m_gap, m_size, m_bytes})
    {
        used += law ? law->AssignStreams(stream + used) : 0;
    }
    return used;
}

void
ServiceSource::Begin()
{
    Validate();
    m_timing = {m_rate, m_interval};
    m_gapPerByte = IsPaced() ? 8e9 / static_cast<double>(m_rate.GetBitRate()) : 0;
    m_fixedGap = IsPaced() ? 0 : static_cast<double>(m_interval.GetNanoSeconds());
    const bool timed = m_gap || m_gapPerByte > 0 || m_fixedGap > 0;
    m_silent = !timed || (m_size && m_size->IsZero()) || (m_bytes && m_bytes->IsZero());
}

inline double
ServiceSource::RollBytes()
{
    if (m_size)
    {
        return std::max(0.0, std::round(m_size->Roll(m_step, m_dice)));
    }
    if (m_bytes)
    {
        m_carry += std::max(0.0, m_bytes->Roll(m_step, m_dice));
        const double bytes = std::floor(m_carry);
        m_carry -= bytes;
        return bytes;
    }
    return m_packetSize;
}

double
ServiceSource::RollBeta()
{
    // The third smallest of six uniform draws has the law Beta(3,4).
    std::array<double, 6> draws{};
    std::generate(draws.begin(), draws.end(), [this] { return m_dice.random.Uniform(); });
    std::nth_element(draws.begin(), draws.begin() + 2, draws.end());
    return draws[2];
}

double
ServiceSource::RollGap()
{
    switch (m_arrivals)
    {
    case POISSON:
        return boost::random::exponential_distribution<>()(m_dice.random);
    case GAUSSIAN:
        return 1 + RollTruncatedGaussian(m_relativeStdDev, 1, m_dice.random);
    case UNIFORM:
        return 2 * m_dice.random.Uniform();
    default:
        return 1;
    }
}

double
ServiceSource::RollPhase()
{
    if (m_arrivals == PERIODIC || m_arrivals == POISSON)
    {
        return m_arrivals == POISSON ? RollGap() : m_dice.random.Uniform();
    }
    // In the steady state, the start falls into a gap with a probability in proportion to its
    // length.
    while (true)
    {
        if (const double phase = 2 * m_dice.random.Uniform(); phase < RollGap())
        {
            return phase;
        }
    }
}

MessageSource::Message
ServiceSource::NextMessage()
{
    // A script may change the load in mid-run, as it would that of an OnOffApplication.
    if (m_rate != m_timing.first || m_interval != m_timing.second)
    {
        Begin();
    }
    if (m_silent || (m_maxMessages > 0 && m_step >= m_maxMessages))
    {
        Seal("the source ends, as it does when it has nothing to send");
        return END;
    }
    const double bytes = RollBytes();
    const double meanGap = m_gap ? std::max(0.0, m_gap->Roll(m_step, m_dice)) * 1e9
                                 : m_fixedGap + m_gapPerByte * bytes;
    if (m_step == 0 && m_randomStart && m_arrivals != BETA)
    {
        m_clock = (m_gap ? RollGapInProgress(*m_gap, m_dice.owner) * 1e9 : meanGap) * RollPhase();
        m_clock = m_arrivals == PERIODIC ? std::floor(m_clock) : m_clock;
    }
    const double gap = m_arrivals == PERIODIC ? meanGap : meanGap * RollGap();
    const double time = m_arrivals == BETA ? m_clock + gap * RollBeta() : m_clock;
    m_clock += gap;
    ++m_step;
    return {time, bytes, m_size ? m_segmentSize : m_packetSize, m_bytes ? gap : 0};
}

TypeId
EmbbSource::GetTypeId()
{
    static TypeId tid = AddAttributes(TypeId("ns3::slicing::EmbbSource"), EMBB_DEFAULTS)
                            .AddConstructor<EmbbSource>();
    return tid;
}

EmbbSource::EmbbSource()
    : ServiceSource(EMBB_DEFAULTS)
{
}

TypeId
MmtcSource::GetTypeId()
{
    static TypeId tid = AddAttributes(TypeId("ns3::slicing::MmtcSource"), MMTC_DEFAULTS)
                            .AddConstructor<MmtcSource>();
    return tid;
}

MmtcSource::MmtcSource()
    : ServiceSource(MMTC_DEFAULTS)
{
}

TypeId
UrllcSource::GetTypeId()
{
    static TypeId tid = AddAttributes(TypeId("ns3::slicing::UrllcSource"), URLLC_DEFAULTS)
                            .AddConstructor<UrllcSource>();
    return tid;
}

UrllcSource::UrllcSource()
    : ServiceSource(URLLC_DEFAULTS)
{
}

TypeId
GetSourceType(Service service)
{
    return service == EMBB    ? EmbbSource::GetTypeId()
           : service == URLLC ? UrllcSource::GetTypeId()
                              : MmtcSource::GetTypeId();
}

} // namespace ns3::slicing
