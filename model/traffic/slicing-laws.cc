// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-laws.h"

#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/slicing-error.h"

#include <boost/math/special_functions/gamma.hpp>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>

#include <algorithm>
#include <cmath>

namespace ns3::slicing
{

NS_OBJECT_ENSURE_REGISTERED(ConstantLaw);
NS_OBJECT_ENSURE_REGISTERED(GaussianLaw);
NS_OBJECT_ENSURE_REGISTERED(UniformLaw);
NS_OBJECT_ENSURE_REGISTERED(PoissonLaw);
NS_OBJECT_ENSURE_REGISTERED(ExponentialLaw);
NS_OBJECT_ENSURE_REGISTERED(VariableLaw);

double
RollTruncatedGaussian(double stdDev, double bound, Random& random)
{
    while (true)
    {
        if (const double x = boost::random::normal_distribution<>(0, stdDev)(random);
            std::abs(x) <= bound)
        {
            return x;
        }
    }
}

TypeId
ConstantLaw::GetTypeId()
{
    static TypeId tid = AddMean(TypeId("ns3::slicing::ConstantLaw"),
                                "Value",
                                "The value of every draw.",
                                -LARGEST_PARAMETER)
                            .AddConstructor<ConstantLaw>();
    return tid;
}

double
ConstantLaw::RollAround(double mean, Random& /* random */) const
{
    return mean;
}

double
ConstantLaw::GetCeiling(double mean) const
{
    return mean;
}

double
ConstantLaw::GetProbabilityBelow(double mean, double x) const
{
    return mean < x ? 1 : 0;
}

TypeId
GaussianLaw::GetTypeId()
{
    static TypeId tid =
        AddMean(TypeId("ns3::slicing::GaussianLaw"), "Mean", "The mean.", -LARGEST_PARAMETER)
            .AddConstructor<GaussianLaw>()
            .AddAttribute("StdDev",
                          "The standard deviation.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&GaussianLaw::m_stdDev),
                          MakeDoubleChecker<double>(0, LARGEST_PARAMETER));
    return tid;
}

double
GaussianLaw::RollAround(double mean, Random& random) const
{
    return boost::random::normal_distribution<>(mean, m_stdDev)(random);
}

double
GaussianLaw::GetCeiling(double mean) const
{
    return mean + 8 * m_stdDev;
}

double
GaussianLaw::GetProbabilityBelow(double mean, double x) const
{
    return x <= mean && m_stdDev == 0 ? 0 : std::erfc((mean - x) / (m_stdDev * M_SQRT2)) / 2;
}

TypeId
UniformLaw::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::slicing::UniformLaw")
            .SetParent<FamilyLaw>()
            .SetGroupName("Slicing")
            .AddConstructor<UniformLaw>()
            .AddAttribute("Min",
                          "The lowest value.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&UniformLaw::m_min),
                          MakeDoubleChecker<double>(-LARGEST_PARAMETER, LARGEST_PARAMETER))
            .AddAttribute("Max",
                          "The value that draws stay below.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&UniformLaw::m_max),
                          MakeDoubleChecker<double>(-LARGEST_PARAMETER, LARGEST_PARAMETER));
    return tid;
}

void
UniformLaw::Validate()
{
    if (m_max < m_min)
    {
        Fail("Uniform law: Max (", m_max, ") is below Min (", m_min, ")");
    }
}

double
UniformLaw::GetMean() const
{
    return (m_min + m_max) / 2;
}

double
UniformLaw::RollAround(double mean, Random& random) const
{
    return mean + (random.Uniform() - 0.5) * (m_max - m_min);
}

double
UniformLaw::GetCeiling(double mean) const
{
    return mean + (m_max - m_min) / 2;
}

double
UniformLaw::GetProbabilityBelow(double mean, double x) const
{
    return x <= mean && m_max == m_min ? 0
                                       : std::clamp((x - mean) / (m_max - m_min) + 0.5, 0.0, 1.0);
}

TypeId
PoissonLaw::GetTypeId()
{
    static TypeId tid = AddMean(TypeId("ns3::slicing::PoissonLaw"), "Mean", "The mean.", 0)
                            .AddConstructor<PoissonLaw>();
    return tid;
}

void
PoissonLaw::ValidateMean(double mean, const Range& range) const
{
    FamilyLaw::ValidateMean(mean, range);
    if (range.isSeconds && mean > 0 && mean < 1)
    {
        Fail("a Poisson law draws whole numbers, so ",
             range.quantity,
             " with a mean of ",
             mean,
             " s would be 0 or whole seconds; use an Exponential law, or for Poisson arrivals set "
             "Interval = \"",
             mean,
             "s\" and Arrivals = \"Poisson\"");
    }
}

double
PoissonLaw::RollAround(double mean, Random& random) const
{
    return mean > 0
               ? static_cast<double>(boost::random::poisson_distribution<int64_t>(mean)(random))
               : 0;
}

double
PoissonLaw::GetCeiling(double mean) const
{
    return mean > 0 ? mean + 8 * std::sqrt(mean) + 12 : 0;
}

double
PoissonLaw::GetProbabilityBelow(double mean, double x) const
{
    // Far below the mean the probability underflows, and Boost would raise an error on the way
    // there.
    return x < mean - 30 * std::sqrt(mean) ? 0 : boost::math::gamma_q(std::ceil(x), mean);
}

TypeId
ExponentialLaw::GetTypeId()
{
    static TypeId tid = AddMean(TypeId("ns3::slicing::ExponentialLaw"), "Mean", "The mean.", 0)
                            .AddConstructor<ExponentialLaw>();
    return tid;
}

double
ExponentialLaw::RollAround(double mean, Random& random) const
{
    return std::max(0.0, mean) * boost::random::exponential_distribution<>()(random);
}

double
ExponentialLaw::GetCeiling(double mean) const
{
    return 35 * mean;
}

double
ExponentialLaw::GetProbabilityBelow(double mean, double x) const
{
    return -std::expm1(-x / mean);
}

TypeId
VariableLaw::GetTypeId()
{
    static TypeId tid = TypeId("ns3::slicing::VariableLaw")
                            .SetParent<Law>()
                            .SetGroupName("Slicing")
                            .AddConstructor<VariableLaw>()
                            .AddAttribute("Variable",
                                          "The ns-3 random variable.",
                                          PointerValue(),
                                          MakePointerAccessor(&VariableLaw::m_variable),
                                          MakePointerChecker<RandomVariableStream>());
    return tid;
}

RandomVariableStream&
VariableLaw::GetVariable() const
{
    if (!m_variable)
    {
        Fail("a Variable law needs its Variable, an ns-3 random variable");
    }
    return *m_variable;
}

void
VariableLaw::Validate()
{
    GetVariable();
}

double
VariableLaw::Draw(uint64_t /* step */)
{
    double value = GetVariable().GetValue();
    if (!std::isfinite(value))
    {
        Fail(m_variable->GetInstanceTypeId().GetName(),
             " drew ",
             value,
             ", which is not a finite number");
    }
    return value;
}

int64_t
VariableLaw::AssignStreams(int64_t stream)
{
    GetVariable().SetStream(stream);
    return 1;
}

} // namespace ns3::slicing
