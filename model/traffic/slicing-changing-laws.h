// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_CHANGING_LAWS_H
#define SLICING_CHANGING_LAWS_H

#include "slicing-seeded-law.h"

namespace ns3::slicing
{

/// Moves the mean of another law with the step. All who share it see the same mean.
class MovingLaw : public SeededLaw
{
  public:
    static TypeId GetTypeId();

    void Validate() override;
    double Roll(uint64_t step, Dice& dice) final;
    std::vector<double> GetProbabilities(uint64_t step) const final;

    virtual double GetMean(uint64_t step) const = 0;

  protected:
    /// \return the law whose mean is moved
    FamilyLaw& GetFamily() const;

  private:
    Ptr<Law> m_law;
};

/// Test 3 of the thesis: every Period steps, from step 0 on, the mean is drawn from [Min, Max).
class DriftingLaw : public MovingLaw
{
  public:
    static TypeId GetTypeId();

    void Validate() override;
    void ValidateRange(const Range& range) override;
    double GetMean(uint64_t step) const override;
    uint64_t GetEpoch(uint64_t step) const override;

  private:
    double m_min{};
    double m_max{};
    uint64_t m_period{};
};

/// A daily cycle: the mean is the law's own times 1 + Amplitude cos(2 pi (step - Peak) / Period).
class DailyLaw : public MovingLaw
{
  public:
    static TypeId GetTypeId();

    void ValidateRange(const Range& range) override;
    double GetMean(uint64_t step) const override;
    uint64_t GetEpoch(uint64_t step) const override;

  private:
    double m_amplitude{};
    uint64_t m_period{};
    uint64_t m_peak{};
};

/**
 * A Markov chain of two states, each with a law of its own. Each caller of Roll has its own bursts.
 * Callers of Draw cannot be told apart, and have theirs together.
 */
class BurstyLaw : public SeededLaw
{
  public:
    static TypeId GetTypeId();

    void Validate() override;
    void ValidateRange(const Range& range) override;
    void SetStepDuration(Time duration) override;
    double Roll(uint64_t step, Dice& dice) override;
    bool IsZero() const override;
    std::vector<double> GetProbabilities(uint64_t step) const override;
    uint64_t GetEpoch(uint64_t step) const override;
    int64_t AssignStreams(int64_t stream) override;

  private:
    bool IsOn(uint64_t step, const Dice& dice) const;
    Law& GetLaw(bool on) const;

    Ptr<Law> m_on;
    Ptr<Law> m_off;
    double m_onSteps{};
    double m_offSteps{};
};

} // namespace ns3::slicing

#endif // SLICING_CHANGING_LAWS_H
