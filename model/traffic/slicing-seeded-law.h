// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_SEEDED_LAW_H
#define SLICING_SEEDED_LAW_H

#include "ns3/slicing-law.h"

namespace ns3::slicing
{

/// No mean, bound or scale of a law is larger in size than this.
constexpr double LARGEST_PARAMETER = 1e12;

/// A law whose randomness comes from one ns-3 stream. A subclass needs only Roll.
class SeededLaw : public Law
{
  public:
    static TypeId GetTypeId();
    SeededLaw();

    double Draw(uint64_t step) final;
    double Roll(uint64_t step, Dice& dice) override = 0;
    bool UsesDice() const override;
    int64_t AssignStreams(int64_t stream) override;

  protected:
    /// \return the dice of Draw, whose owner also serves as the seed of the law itself
    const Dice& GetDice() const
    {
        return m_dice;
    }

  private:
    Dice m_dice;
};

/// A law that is the same at every step, and whose mean another law can move.
class FamilyLaw : public SeededLaw
{
  public:
    static TypeId GetTypeId();

    void ValidateRange(const Range& range) override;
    double Roll(uint64_t step, Dice& dice) final;
    bool IsZero() const final;
    std::vector<double> GetProbabilities(uint64_t step) const final;

    /// Throws an Error if this mean does not suit a quantity.
    virtual void ValidateMean(double mean, const Range& range) const;

    virtual double GetMean() const;
    virtual double RollAround(double mean, Random& random) const = 0;

    /// \return GetProbabilities for another mean; empty if the list would pass a million entries
    std::vector<double> GetProbabilitiesAround(double mean) const;

  protected:
    /// Makes a type a subclass with the attribute that holds its mean.
    static TypeId AddMean(TypeId tid,
                          const std::string& name,
                          const std::string& help,
                          double lowest);

  private:
    /// \return a value that a draw passes with a probability below 1e-15
    virtual double GetCeiling(double mean) const = 0;

    /// \return the probability of a draw below x
    virtual double GetProbabilityBelow(double mean, double x) const = 0;

    double m_mean{};
};

} // namespace ns3::slicing

#endif // SLICING_SEEDED_LAW_H
