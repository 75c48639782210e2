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
constexpr double CERTAIN = 1e-6;
constexpr double EXPECTED = 1e-4;
constexpr double POSSIBLE = 1e-2;
constexpr double UNLIKELY = 1;

/// The guess at a miss that was never seen has halved after so many samples.
constexpr double CAUTION_SAMPLES = 10000;

constexpr uint64_t PROBING_FRAMES = 50;
constexpr uint64_t PROBING_SAMPLES = 1000;

/// In cells' rewards: SLAs are kept even if the reward is all but indifferent to them.
constexpr double LEAST_PENALTY = 0.003;

/// \return what multiplies the fee, the two penalties and the cost in a slice's reward
Eigen::Vector4d
FactorsOf(const Slice& slice)
{
    return {slice.feePrice, -slice.rbPenaltyPrice, -slice.delayPenaltyPrice, -1};
}

} // namespace

RewardFit::Vector
RewardFit::GetTerms(const CellState& state, const SliceState& slice)
{
    const Capacity& capacity = state.capacity;
    const auto& links = slice.report.link;
    Vector terms = Vector::Zero();
    if (capacity.hasPackets)
    {
        terms[0] = 1;
        for (const LinkReport& link : links)
        {
            const double demand = GetPaidDemand(link);
            const double shortfall = demand * (1 - link.satisfaction) / RewardModel::SHORTFALL_UNIT;
            double& served = terms[RewardModel::SERVED];
            double& squared = terms[RewardModel::SQUARED];
            served = std::max(served, demand * link.satisfaction / RewardModel::SERVED_UNIT);
            squared = std::max(squared, shortfall * shortfall);
        }
        terms.segment<COSTS>(FIRST_COST) =
            GetCosts(slice.report, DOWNLINK).max(GetCosts(slice.report, UPLINK)).cast<double>();
    }
    else
    {
        auto service = [&](Direction direction) {
            return std::max(slice.quota.amount[direction], links[direction].usedRb);
        };
        auto strain = [&](Direction direction) {
            return links[direction].demandRb / (service(direction) + 0.1);
        };
        const Direction worse = strain(UPLINK) > strain(DOWNLINK) ? UPLINK : DOWNLINK;
        terms.head<RewardModel::TERMS>() =
            RewardModel::GetTerms(static_cast<float>(links[worse].demandRb),
                                  static_cast<float>(service(worse)),
                                  static_cast<float>(capacity.rb[worse]))
                .cast<double>();
    }
    for (auto resource : RESOURCES)
    {
        terms[FIRST_SHARE + resource] =
            capacity.Limits(resource) ? slice.quota.amount[resource] / capacity.Total(resource) : 0;
    }
    return terms;
}

void
RewardFit::Add(const CellState& state)
{
    // Rewards that are equal and change together are equal parts of one for the whole cell. Each
    // part then follows the mean of the slices' terms, and not those of its own slice.
    const double first = state.slices.empty() ? 0 : state.slices.front().reward.Total();
    const bool equal = state.slices.size() > 1 &&
                       std::all_of(state.slices.begin(),
                                   state.slices.end(),
                                   [first](const auto& s) { return s.reward.Total() == first; });
    const double before = std::exchange(m_equalReward, equal ? first : NAN);
    m_teamFrames =
        equal && (m_teamFrames > 0 || std::abs(first - before) > 0) ? m_teamFrames + 1 : 0;

    // In the first equal frame that is not yet known, but the mean is right either way.
    Vector mean = Vector::Zero();
    const bool shared = m_teamFrames > 0 || (equal && std::isnan(before));
    for (std::size_t i = 0; shared && i < state.slices.size(); ++i)
    {
        mean += GetTerms(state, state.slices[i]) / static_cast<double>(state.slices.size());
    }
    for (const auto& slice : state.slices)
    {
        Add(state, slice, shared ? mean : GetTerms(state, slice));
    }
}

void
RewardFit::Add(const CellState& state, const SliceState& slice, const Vector& terms)
{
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
        Solve(state.capacity.hasPackets);
    }
    // The first error is the whole reward, and no measure of the noise.
    const double weight = m_samples > 1 ? 0.01 : 0;
    m_squaredError += weight * (error * error - m_squaredError);
    m_sharedSquaredError += weight * (sharedError * sharedError - m_sharedSquaredError);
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
    const double mistrust = 1 + std::pow(m_sharedSquaredError / tolerated, 2);
    start.head<FIRST_FLAG>() /= mistrust;
    start.tail<RESOURCES.size()>() /= mistrust;
    // The noisier the rewards, the more a slice keeps to its start.
    const double ridge = std::clamp(100 * m_squaredError / unit, POSSIBLE, UNLIKELY);
    Square sum = own.gram;
    sum.diagonal().array() += ridge;
    own.weights = start + sum.llt().solve(own.moments - own.gram * start);
}

void
RewardFit::Solve(bool queues)
{
    const double kept = std::exp(-static_cast<double>(m_samples - m_solvedAt) / MEMORY);
    m_gram *= kept;
    m_moments *= kept;
    m_solvedAt = m_samples;

    auto factorise = [this](double constant, double terms, double shares, double flags) {
        Square sum = m_gram;
        sum(0, 0) += constant;
        sum.diagonal().segment<FIRST_FLAG - 1>(1).array() += terms;
        sum.diagonal().segment<FIRST_SHARE - FIRST_FLAG>(FIRST_FLAG).array() += flags;
        sum.diagonal().tail<RESOURCES.size()>().array() += shares;
        return Eigen::LLT<Square>(sum);
    };
    // Without queues, the share reserved is hard to tell from the demand served. With them, a
    // constant fee must not be spread over the shares, which would pass for prices.
    const auto earnings = queues ? factorise(CERTAIN, POSSIBLE, POSSIBLE, EXPECTED)
                                 : factorise(POSSIBLE, POSSIBLE, UNLIKELY, EXPECTED);
    for (int part = 0; part + 1 < PARTS; ++part)
    {
        m_weights.col(part) = earnings.solve(m_moments.col(part));
    }
    m_weights.col(PARTS - 1) =
        factorise(UNLIKELY, UNLIKELY, EXPECTED, UNLIKELY).solve(m_moments.col(PARTS - 1));
}

RewardFit::Vector
RewardFit::GetWeights(const Slice& slice) const
{
    const auto own = m_own.find(slice.name);
    return own != m_own.end() && own->second.factors == FactorsOf(slice)
               ? own->second.weights
               : Vector(m_weights * FactorsOf(slice));
}

RewardModel
RewardFit::GetModel(const Slice& slice, double missGuess) const
{
    const Vector weights = GetWeights(slice);
    RewardModel model;
    model.scale = m_scale > 0 ? m_scale : 1;
    model.weights = weights.head<RewardModel::TERMS>().cast<float>();
    double prices = 0;
    for (auto resource : RESOURCES)
    {
        prices += model.prices[resource] = std::max(0.0, -weights[FIRST_SHARE + resource]);
    }
    // A constant in the reward says nothing of what is at stake.
    const double noise = std::max(SURPRISE * std::sqrt(m_squaredError), 1e-3 * model.scale);
    const bool hasConstant = prices > noise && std::abs(weights[0]) > 3 * prices;
    model.scale = hasConstant ? prices : model.scale;
    // Such a reward, or one for the whole cell, shows no price while all RBs are handed out. So at
    // first none are.
    const bool probes = (hasConstant && m_samples < PROBING_SAMPLES) ||
                        (m_teamFrames > 0 && m_teamFrames < PROBING_FRAMES);
    for (std::size_t i = 0; probes && i <= UPLINK_RB; ++i)
    {
        model.prices[i] = std::max(model.prices[i], 0.1 * model.scale);
    }
    auto isSeen = [this](int cost) { return m_gram(FIRST_COST + cost, FIRST_COST + cost) > 0.1; };
    auto fitted = [&weights](int cost) { return -weights[FIRST_COST + cost]; };

    // A part of the SLA that was never missed is taken to cost as much as those that were.
    std::optional<double> dearest;
    for (int cost : {DELAY_MISSED, RATE_MISSED, LOSS_MISSED})
    {
        dearest = isSeen(cost) ? std::max(dearest.value_or(0), fitted(cost)) : dearest;
    }
    const double firstGuess = missGuess * std::max(model.scale, prices / 2);
    const double fading = isSeen(DELAY) ? static_cast<double>(m_samples) / CAUTION_SAMPLES : 0;
    const double guess = dearest.value_or(firstGuess / (1 + fading));
    if (m_gram(RewardModel::LOADED, RewardModel::LOADED) == 0)
    {
        // No frame without queues has been seen, so a shortfall there is taken for a miss.
        model.weights[RewardModel::SHORT] = static_cast<float>(-firstGuess);
    }
    for (int cost = 0; cost < COSTS; ++cost)
    {
        // Lateness that was never seen is taken to cost more than less of it did.
        const double steeper =
            cost == HALF_LATE || cost == MOST_LATE ? 2 * model.penalties[cost - 1] : 0;
        model.penalties[cost] =
            static_cast<float>(cost < DELAY_MISSED ? (isSeen(cost) ? fitted(cost) : steeper)
                                                   : std::max(isSeen(cost) ? fitted(cost) : guess,
                                                              LEAST_PENALTY * model.scale));
    }
    return model;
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
    SerializeSums(archive);
    archive(m_equalReward, m_teamFrames);
}

void
RewardFit::SerializeSums(Archive& archive)
{
    SerializeNumbers(archive, m_gram, m_moments, m_weights);
    archive(m_own, m_samples, m_solvedAt, m_squaredError, m_sharedSquaredError, m_scale);
}

void
RewardFit::LoadFirstLayout(Archive& archive)
{
    SerializeSums(archive);

    // It had four terms for queues from 27 on, which are dropped, and the shares before the flags.
    Square move = Square::Zero();
    move.topLeftCorner<27, 27>().setIdentity();
    move.block<4, 4>(27, 31).setIdentity();
    move.block<5, 5>(FIRST_SHARE, 35).setIdentity();
    move.block<3, 3>(FIRST_FLAG, 40).setIdentity();
    auto convert = [&move](Square& gram, auto& moments, auto& weights) {
        gram = move * gram * move.transpose();
        moments = move * moments;
        weights = move * weights;
    };
    convert(m_gram, m_moments, m_weights);
    for (auto& [name, own] : m_own)
    {
        convert(own.gram, own.moments, own.weights);
    }
}

} // namespace ns3::slicing::factored
