// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-changing-laws.h"

#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-error.h"
#include "ns3/uinteger.h"

#include <cmath>
#include <optional>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(DriftingLaw);
NS_OBJECT_ENSURE_REGISTERED(DailyLaw);
NS_OBJECT_ENSURE_REGISTERED(BurstyLaw);

TypeId
MovingLaw::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::MovingLaw")
            .SetParent<SeededLaw>()
            .SetGroupName("Slicing")
            .AddAttribute(
                "Law",
                "The law whose mean is moved: Constant, Gaussian, Uniform, Poisson or Exponential.",
                PointerValue(),
                MakePointerAccessor(&MovingLaw::m_law),
                MakePointerChecker<Law>());
    return tid;
}

FamilyLaw&
MovingLaw::GetFamily() const
{
    auto* family = dynamic_cast<FamilyLaw*>(PeekPointer(m_law));
    if (!family)
    {
        Fail(GetInstanceTypeId().GetName(),
             " needs a Law that is Constant, Gaussian, Uniform, Poisson or Exponential");
    }
    return *family;
}

void
MovingLaw::Validate()
{
    GetFamily().Validate();
}

double
MovingLaw::Roll(uint64_t step, Dice& dice)
{
    return GetFamily().RollAround(GetMean(step), dice.random);
}

std::vector<double>
MovingLaw::GetProbabilities(uint64_t step) const
{
    return GetFamily().GetProbabilitiesAround(GetMean(step));
}

TypeId
DriftingLaw::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::DriftingLaw")
            .SetParent<MovingLaw>()
            .SetGroupName("Slicing")
            .AddConstructor<DriftingLaw>()
            .AddAttribute("Min",
                          "The lowest mean.",
                          DoubleValue(8),
                          MakeDoubleAccessor(&DriftingLaw::m_min),
                          MakeDoubleChecker<double>(-LARGEST_PARAMETER, LARGEST_PARAMETER))
            .AddAttribute("Max",
                          "The value that means stay below.",
                          DoubleValue(20),
                          MakeDoubleAccessor(&DriftingLaw::m_max),
                          MakeDoubleChecker<double>(-LARGEST_PARAMETER, LARGEST_PARAMETER))
            .AddAttribute("Period",
                          "The steps for which one mean holds.",
                          UintegerValue(5000),
                          MakeUintegerAccessor(&DriftingLaw::m_period),
                          MakeUintegerChecker<uint64_t>(1));
    return tid;
}

void
DriftingLaw::Validate()
{
    MovingLaw::Validate();
    if (m_max < m_min)
    {
        Fail("Drifting law: Max (", m_max, ") is below Min (", m_min, ")");
    }
}

void
DriftingLaw::ValidateRange(const Range& range)
{
    Validate();
    GetFamily().ValidateMean(m_min, range);
    GetFamily().ValidateMean(m_max, range);
}

double
DriftingLaw::GetMean(uint64_t step) const
{
    return m_min + (m_max - m_min) * Random(GetDice().owner, GetEpoch(step)).Uniform();
}

uint64_t
DriftingLaw::GetEpoch(uint64_t step) const
{
    return step / m_period;
}

TypeId
DailyLaw::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::DailyLaw")
            .SetParent<MovingLaw>()
            .SetGroupName("Slicing")
            .AddConstructor<DailyLaw>()
            .AddAttribute("Amplitude",
                          "The swing to each side, as a share of the law's mean.",
                          DoubleValue(0.5),
                          MakeDoubleAccessor(&DailyLaw::m_amplitude),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("Period",
                          "The steps of one cycle; the default is a day of 10 ms steps.",
                          UintegerValue(8640000),
                          MakeUintegerAccessor(&DailyLaw::m_period),
                          MakeUintegerChecker<uint64_t>(1))
            .AddAttribute("Peak",
                          "A step at which the mean is highest.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&DailyLaw::m_peak),
                          MakeUintegerChecker<uint64_t>());
    return tid;
}

void
DailyLaw::ValidateRange(const Range& range)
{
    GetFamily().ValidateRange(range);
}

double
DailyLaw::GetMean(uint64_t step) const
{
    double sincePeak = static_cast<double>(GetEpoch(step)) - static_cast<double>(GetEpoch(m_peak));
    return GetFamily().GetMean() *
           (1 + m_amplitude * std::cos(2 * M_PI * sincePeak / static_cast<double>(m_period)));
}

uint64_t
DailyLaw::GetEpoch(uint64_t step) const
{
    return step % m_period;
}

TypeId
BurstyLaw::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::BurstyLaw")
                            .SetParent<SeededLaw>()
                            .SetGroupName("Slicing")
                            .AddConstructor<BurstyLaw>()
                            .AddAttribute("On",
                                          "The law during a burst.",
                                          PointerValue(),
                                          MakePointerAccessor(&BurstyLaw::m_on),
                                          MakePointerChecker<Law>())
                            .AddAttribute("Off",
                                          "The law between bursts.",
                                          PointerValue(),
                                          MakePointerAccessor(&BurstyLaw::m_off),
                                          MakePointerChecker<Law>())
                            .AddAttribute("OnSteps",
                                          "The mean length of a burst, in steps.",
                                          DoubleValue(20),
                                          MakeDoubleAccessor(&BurstyLaw::m_onSteps),
                                          MakeDoubleChecker<double>(2, LARGEST_PARAMETER))
                            .AddAttribute("OffSteps",
                                          "The mean number of steps between bursts.",
                                          DoubleValue(80),
                                          MakeDoubleAccessor(&BurstyLaw::m_offSteps),
                                          MakeDoubleChecker<double>(2, LARGEST_PARAMETER));
    return tid;
}

Law&
BurstyLaw::GetLaw(bool on) const
{
    if (!m_on || !m_off)
    {
        Fail("a Bursty law needs the two laws On and Off");
    }
    return on ? *m_on : *m_off;
}

void
BurstyLaw::Validate()
{
    GetLaw(true).Validate();
    GetLaw(false).Validate();
}

void
BurstyLaw::ValidateRange(const Range& range)
{
    GetLaw(true).ValidateRange(range);
    GetLaw(false).ValidateRange(range);
}

void
BurstyLaw::SetStepDuration(Time duration)
{
    GetLaw(true).SetStepDuration(duration);
    GetLaw(false).SetStepDuration(duration);
}

bool
BurstyLaw::IsOn(uint64_t step, const Dice& dice) const
{
    // The chain is the same as one that, with the probability `renewal` a step, draws its state
    // afresh from the stationary law. So the last such draw alone decides, and as the gaps between
    // them have no memory, it can be sought block by block without running the chain from step 0.
    const double renewal = 1 / m_onSteps + 1 / m_offSteps;
    const double onShare = m_onSteps / (m_onSteps + m_offSteps);
    const double logStay = std::log1p(-renewal);
    const auto length = static_cast<uint64_t>(std::ceil(1 / renewal));
    uint64_t reach = step % length;
    for (uint64_t block = step / length;; --block, reach = length - 1)
    {
        Random random(GetDice().owner, dice.owner, block);
        auto skip = [&] { return std::floor(std::log1p(-random.Uniform()) / logStay); };
        std::optional<bool> on;
        double at = block == 0 ? 0 : skip();
        while (at <= static_cast<double>(reach))
        {
            on = random.Uniform() < onShare;
            at += 1 + skip();
        }
        if (on)
        {
            return *on;
        }
    }
}

double
BurstyLaw::Roll(uint64_t step, Dice& dice)
{
    return GetLaw(IsOn(step, dice)).Roll(step, dice);
}

bool
BurstyLaw::IsZero() const
{
    return GetLaw(true).IsZero() && GetLaw(false).IsZero();
}

std::vector<double>
BurstyLaw::GetProbabilities(uint64_t step) const
{
    // An inner chain follows the dice that it is given, which its GetProbabilities cannot know.
    const Law& law = GetLaw(IsOn(step, GetDice()));
    return dynamic_cast<const BurstyLaw*>(&law) ? std::vector<double>()
                                                : law.GetProbabilities(step);
}

uint64_t
BurstyLaw::GetEpoch(uint64_t step) const
{
    bool on = IsOn(step, GetDice());
    return 2 * GetLaw(on).GetEpoch(step) + (on ? 1 : 0);
}

int64_t
BurstyLaw::AssignStreams(int64_t stream)
{
    int64_t used = SeededLaw::AssignStreams(stream);
    used += GetLaw(true).AssignStreams(stream + used);
    return used + GetLaw(false).AssignStreams(stream + used);
}

} // namespace ns3::slicing
