// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_LAWS_H
#define SLICING_LAWS_H

#include "slicing-seeded-law.h"

#include "ns3/random-variable-stream.h"

namespace ns3::slicing
{

/// \return a draw of a normal law about 0, drawn again while it is beyond a bound on either side
double RollTruncatedGaussian(double stdDev, double bound, Random& random);

/// Always Value.
class ConstantLaw : public FamilyLaw
{
  public:
    static TypeId GetTypeId();
    double RollAround(double mean, Random& random) const override;

  private:
    double GetCeiling(double mean) const override;
    double GetProbabilityBelow(double mean, double x) const override;
};

/// The normal law, with Mean and StdDev.
class GaussianLaw : public FamilyLaw
{
  public:
    static TypeId GetTypeId();
    double RollAround(double mean, Random& random) const override;

  private:
    double GetCeiling(double mean) const override;
    double GetProbabilityBelow(double mean, double x) const override;

    double m_stdDev{};
};

/// Continuous on [Min, Max). It keeps its width when its mean is moved.
class UniformLaw : public FamilyLaw
{
  public:
    static TypeId GetTypeId();
    void Validate() override;
    double GetMean() const override;
    double RollAround(double mean, Random& random) const override;

  private:
    double GetCeiling(double mean) const override;
    double GetProbabilityBelow(double mean, double x) const override;

    double m_min{};
    double m_max{};
};

/// Poisson counts, at a cost that does not grow with Mean.
class PoissonLaw : public FamilyLaw
{
  public:
    static TypeId GetTypeId();
    void ValidateMean(double mean, const Range& range) const override;
    double RollAround(double mean, Random& random) const override;

  private:
    double GetCeiling(double mean) const override;
    double GetProbabilityBelow(double mean, double x) const override;
};

/// The exponential law, with Mean.
class ExponentialLaw : public FamilyLaw
{
  public:
    static TypeId GetTypeId();
    double RollAround(double mean, Random& random) const override;

  private:
    double GetCeiling(double mean) const override;
    double GetProbabilityBelow(double mean, double x) const override;
};

/// Any ns-3 random variable. All who share the law take turns on the variable's one stream.
class VariableLaw : public Law
{
  public:
    static TypeId GetTypeId();
    void Validate() override;
    double Draw(uint64_t step) override;
    int64_t AssignStreams(int64_t stream) override;

  private:
    RandomVariableStream& GetVariable() const;

    Ptr<RandomVariableStream> m_variable;
};

} // namespace ns3::slicing

#endif // SLICING_LAWS_H
