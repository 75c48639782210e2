// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-reward-fit.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

constexpr double MEMORY = 1e5; //!< in samples
constexpr uint64_t LONGEST_UNSOLVED = 512;
constexpr double SURPRISE = 5; //!< an error of so many times the usual is acted on at once

// Ridge penalties: low where a weight is expected, and high where it is not.
constexpr double EXPECTED = 1e-4;
constexpr double POSSIBLE = 1e-2;
constexpr double UNLIKELY = 1;

/// The guess at a miss that was never seen has halved after so many samples.
constexpr double CAUTION_SAMPLES = 10000;

/// In cells' rewards: SLAs are kept even if the reward is all but indifferent to them.
constexpr double LEAST_PENALTY = 0.003;

/// \return what multiplies the fee, the two penalties and the cost in a slice's reward
Eigen::Vector4d
FactorsOf(const Slice& slice)
{
    return {slice.feePrice, -slice.rbPenaltyPrice, -slice.delayPenaltyPrice, -1};
}

} // namespace

void
RewardFit::Add(const CellState& state, const SliceState& slice, const Load& load, float service)
{
    Vector terms;
    terms.head<Tariff::TERMS>() = Tariff::GetTerms(load, service).cast<double>();
    double* term = terms.data() + FIRST_SHARE;
    for (auto resource : RESOURCES)
    {
        *term++ = state.capacity.Limits(resource)
                      ? slice.quota.amount[resource] / state.capacity.Total(resource)
                      : 0;
    }
    for (auto flag : SLA_FLAGS)
    {
        *term++ = state.capacity.hasPackets && slice.report.Missed(flag);
    }

    const Reward& reward = slice.reward;
    const Eigen::Array4d factors = FactorsOf(*slice.slice);
    const Eigen::Array4d parts{reward.fee, -reward.rbPenalty, -reward.delayPenalty, -reward.cost};
    // A part with no price tells nothing, and is taken to be as expected.
    const Eigen::Vector4d unpriced =
        (factors != 0).select(parts / factors, (m_weights.transpose() * terms).array());
    const double error = reward.Total() - GetWeights(*slice.slice).dot(terms);
    const double sharedError = reward.Total() - (m_weights * factors.matrix()).dot(terms);
    Own& own = m_own[slice.slice->name];
    if (own.factors != factors.matrix())
    {
        own = {};
        own.factors = factors;
    }

    // Most terms are 0 in any one frame.
    for (int i = 0; i < SIZE; ++i)
    {
        if (terms[i] != 0)
        {
            m_gram.col(i) += terms[i] * terms;
            own.gram.col(i) += terms[i] * terms;
        }
    }
    m_moments.noalias() += terms * unpriced.transpose();
    own.moments += terms * reward.Total();

    const double rate = 1 / std::min(static_cast<double>(++m_samples), MEMORY / 10);
    m_scale +=
        rate * (std::abs(reward.Total()) * static_cast<double>(state.slices.size()) - m_scale);
    if (m_samples - m_solvedAt > std::min(m_solvedAt / 16, LONGEST_UNSOLVED) ||
        error * error > SURPRISE * SURPRISE * m_squaredError + 1e-8 * m_scale * m_scale)
    {
        Solve();
    }
    m_squaredError += (error * error - m_squaredError) / 100;

    m_sharedSquaredError += (sharedError * sharedError - m_sharedSquaredError) / 100;
    if (own.solvedAt != m_solvedAt)
    {
        Solve(own);
    }
}

void
RewardFit::Solve(Own& own) const
{
    const double kept = std::exp(-static_cast<double>(m_solvedAt - own.solvedAt) / MEMORY);
    own.gram *= kept;
    own.moments *= kept;
    own.solvedAt = m_solvedAt;

    // A shared fit that does much worse than the slices' own mixes up slices that are paid unalike.
    const double unit = m_scale * m_scale + 1e-30;
    const double tolerated = 4 * m_squaredError + 1e-4 * unit;
    Vector start = m_weights * own.factors;
    start.head<FIRST_FLAG>() /= 1 + std::pow(m_sharedSquaredError / tolerated, 2);
    // The noisier the rewards, the more a slice keeps to its start.
    const double ridge = std::clamp(100 * m_squaredError / unit, POSSIBLE, UNLIKELY);
    Square sum = own.gram;
    sum.diagonal().array() += ridge;
    own.weights = start + sum.llt().solve(own.moments - own.gram * start);
}

void
RewardFit::Solve()
{
    const double kept = std::exp(-static_cast<double>(m_samples - m_solvedAt) / MEMORY);
    m_gram *= kept;
    m_moments *= kept;
    m_solvedAt = m_samples;

    auto factorise = [this](double terms, double shares, double flags) {
        Square sum = m_gram;
        sum.diagonal().head<FIRST_SHARE>().array() += terms;
        sum.diagonal().segment<RESOURCES.size()>(FIRST_SHARE).array() += shares;
        sum.diagonal().tail<SLA_FLAGS.size()>().array() += flags;
        return Eigen::LLT<Square>(sum);
    };
    const auto earnings = factorise(POSSIBLE, UNLIKELY, EXPECTED);
    for (int part = 0; part + 1 < PARTS; ++part)
    {
        m_weights.col(part) = earnings.solve(m_moments.col(part));
    }
    m_weights.col(PARTS - 1) =
        factorise(UNLIKELY, EXPECTED, UNLIKELY).solve(m_moments.col(PARTS - 1));
}

RewardFit::Vector
RewardFit::GetWeights(const Slice& slice) const
{
    const auto own = m_own.find(slice.name);
    return own != m_own.end() && own->second.factors == FactorsOf(slice)
               ? own->second.weights
               : Vector(m_weights * FactorsOf(slice));
}

Tariff
RewardFit::GetTariff(const Slice& slice, double missGuess) const
{
    const Vector weights = GetWeights(slice);
    Tariff tariff;
    tariff.scale = m_scale > 0 ? m_scale : 1;
    tariff.weights = weights.head<Tariff::TERMS>().cast<float>();
    for (auto resource : RESOURCES)
    {
        tariff.prices[resource] = std::max(0.0, -weights[FIRST_SHARE + resource]);
    }
    const double guess =
        missGuess * tariff.scale / (1 + static_cast<double>(m_samples) / CAUTION_SAMPLES);
    for (int part : {DELAY, RATE, LOSS})
    {
        const bool seen = m_gram(FIRST_FLAG + part, FIRST_FLAG + part) > 0.1;
        tariff.penalties[part] = static_cast<float>(
            std::max(seen ? -weights[FIRST_FLAG + part] : guess, LEAST_PENALTY * tariff.scale));
    }
    return tariff;
}

void
RewardFit::Own::Serialize(Archive& archive)
{
    SerializeNumbers(archive, gram, moments, weights, factors);
    archive(solvedAt);
}

void
RewardFit::Serialize(Archive& archive)
{
    SerializeNumbers(archive, m_gram, m_moments, m_weights);
    archive(m_own, m_samples, m_solvedAt, m_squaredError, m_sharedSquaredError, m_scale);
}

} // namespace ns3::slicing::factored
