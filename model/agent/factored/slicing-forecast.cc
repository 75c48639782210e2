// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-forecast.h"

#include <algorithm>
#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

/// Bins are whole RBs up to here, and beyond it grow by 1 / BINS_PER_E.
constexpr double WHOLE_BINS = 32;
constexpr double BINS_PER_E = 32;

constexpr std::array<double, 4> MEAN_SPANS{1, 4, 24, 1024};
constexpr double ERROR_SPAN = 48;
constexpr double RECENT_SPAN = 256;
constexpr double LASTING_SPAN = 4096;
constexpr float WEIGHT_SPAN = 256;
constexpr float FORM_SPAN = 6;

/// In units of the slowest mean.
constexpr std::array<double, 3> LEVEL_BOUNDS{0.25, 1.2, 2.5};

constexpr float LEAST_WEIGHT = 1e-5F;
constexpr float LEAST_PROBABILITY = 1e-7F;
constexpr float FIRST_OUTCOME = 2e-5F;
constexpr float LARGEST_OUTCOME = 0.08F;
constexpr uint64_t FRAMES_TO_DORMANT = 10;

enum Expert
{
    RECENT = 3,
    LASTING,
    BY_LEVEL,
    WIDE
};

double
PlaceOf(double demand)
{
    return demand <= WHOLE_BINS ? demand : WHOLE_BINS + BINS_PER_E * std::log(demand / WHOLE_BINS);
}

template <int BINS>
Eigen::Array<float, BINS, 1>
DemandsAt(double offset)
{
    return Eigen::Array<float, BINS, 1>::NullaryExpr([offset](Eigen::Index bin) {
        const double place = static_cast<double>(bin) + offset;
        return static_cast<float>(
            place <= WHOLE_BINS ? place : WHOLE_BINS * std::exp((place - WHOLE_BINS) / BINS_PER_E));
    });
}

} // namespace

Forecast::Forecast(double guess)
    : m_guess(guess),
      m_weights(PerExpert::Constant(LEAST_WEIGHT))
{
    m_weights[WIDE] = 1;
}

void
Forecast::Describe(float* features) const
{
    auto logRatio = [](double a, double b) {
        return std::log(static_cast<float>((a + 0.5) / (b + 0.5)));
    };
    const double noise = m_errors[2].value + 0.1;
    for (int i = 0; i + 1 < ANCHORS; ++i)
    {
        *features++ = logRatio(m_means[i].value, m_means[i + 1].value);
        *features++ = static_cast<float>(
            std::clamp((m_means[i].value - m_means[i + 1].value) / noise, -4., 4.));
    }
    *features++ = logRatio(m_means.back().value, m_peak);
    *features++ = logRatio(m_errors[2].value, m_errors.back().value);
    *features++ = 10 / static_cast<float>(10 + m_frames);
    PerExpert::Map(features) = m_form;
}

Forecast::PerExpert
Forecast::GetLogWeights() const
{
    return m_weights.log();
}

int
Forecast::GetLevel() const
{
    return static_cast<int>(
        std::count_if(LEVEL_BOUNDS.begin(), LEVEL_BOUNDS.end(), [this](double b) {
            return m_means.front().value > b * m_means.back().value;
        }));
}

void
Forecast::Predict(const PerExpert& weights, std::vector<Outcome>& outcomes)
{
    static const auto centres = DemandsAt<BINS>(0);
    static const auto lowerEdges = DemandsAt<BINS>(-0.5);
    using Bins = Eigen::Array<float, Eigen::Dynamic, 1, 0, BINS>;

    const double guess = m_guess / (1 + static_cast<double>(m_frames) / 4);
    m_bins = std::min(BINS, static_cast<int>(PlaceOf(2 * std::max(m_peak, guess))) / 4 * 4 + 8);
    const int n = m_bins;
    // The first and the last bin take what lies beyond them.
    auto setLaw = [&](int expert, Bins above) {
        above[0] = 1;
        m_laws.col(expert).head(n - 1) = (above.head(n - 1) - above.tail(n - 1)).max(0);
        m_laws(n - 1, expert) = above[n - 1];
    };
    const auto wide = static_cast<float>(std::max({m_peak / 2, guess, 0.5}));
    setLaw(WIDE, (lowerEdges.head(n) / -wide).exp());
    for (int i = 0; i + 1 < ANCHORS; ++i)
    {
        // The mean absolute deviation of a logistic law is ln 4 times its scale.
        const auto slope = static_cast<float>(std::log(4) / (m_errors[i].value + 0.05));
        const auto centre = static_cast<float>(m_means[i].value);
        setLaw(i, (1 + ((lowerEdges.head(n) - centre) * slope).min(30).max(-30).exp()).inverse());
    }
    for (const auto& [expert, histogram] :
         {std::pair{RECENT, &m_recent}, {LASTING, &m_lasting}, {BY_LEVEL, &m_byLevel[GetLevel()]}})
    {
        m_laws.col(expert).head(n) = histogram->count > 0 ? histogram->probabilities.head(n).eval()
                                                          : m_laws.col(WIDE).head(n).eval();
    }

    Bins mixture = Bins::Zero(n);
    for (int expert = 0; expert < EXPERTS; ++expert)
    {
        mixture += weights[expert] * m_laws.col(expert).head(n);
    }
    outcomes.clear();
    float tail = 0;
    Outcome group{0, 0};
    for (int bin = n; bin-- > 0;)
    {
        group.probability += mixture[bin];
        group.demand += mixture[bin] * centres[bin];
        if (group.probability >= std::clamp(1.5F * tail, FIRST_OUTCOME, LARGEST_OUTCOME) ||
            (bin == 0 && group.probability > LEAST_PROBABILITY))
        {
            outcomes.push_back({group.demand / group.probability, group.probability});
            tail += std::exchange(group, {0, 0}).probability;
        }
    }
}

Forecast::PerExpert
Forecast::Add(double demand)
{
    // A demand between two bins counts in both, so that means are kept.
    auto split = [place = PlaceOf(demand)](int bins) { return std::min(place, bins - 1.001); };
    const int below = static_cast<int>(split(m_bins));
    const auto part = static_cast<float>(split(m_bins) - below);
    PerExpert probabilities =
        ((1 - part) * m_laws.row(below) + part * m_laws.row(below + 1)).transpose() +
        LEAST_PROBABILITY;

    const PerExpert credit = m_weights * probabilities;
    const float rate = 1 / std::min(static_cast<float>(m_frames + 2), WEIGHT_SPAN);
    // Early on every expert keeps a part, since none has had the time to show its worth.
    const float least =
        std::max(LEAST_WEIGHT, 0.2F / std::pow(static_cast<float>(m_frames + 1), 2.F));
    m_weights = (m_weights + rate * (credit / credit.sum() - m_weights)).max(least);
    m_form += ((probabilities / probabilities.maxCoeff()).log().max(-5) - m_form) / FORM_SPAN;

    m_peak = std::max(m_peak, demand);
    const int bins = std::min(BINS, static_cast<int>(PlaceOf(m_peak)) + 3);
    m_recent.Add(split(BINS), bins, RECENT_SPAN);
    m_lasting.Add(split(BINS), bins, LASTING_SPAN);
    m_byLevel[GetLevel()].Add(split(BINS), bins, LASTING_SPAN / 2);
    for (int i = 0; i < ANCHORS; ++i)
    {
        m_errors[i].Add(m_frames > 0 ? std::abs(demand - m_means[i].value) : demand / 4,
                        ERROR_SPAN);
        m_means[i].Add(demand, MEAN_SPANS[i]);
    }
    ++m_frames;
    return probabilities;
}

bool
Forecast::IsDormant() const
{
    return m_peak == 0 && m_frames >= FRAMES_TO_DORMANT;
}

double
Forecast::GetMean() const
{
    return m_means[2].value;
}

void
Forecast::Histogram::Add(double place, int bins, double span)
{
    count = std::min(count + 1, span);
    const int below = static_cast<int>(place);
    probabilities.head(bins) *= static_cast<float>(1 - 1 / count);
    probabilities[below] += static_cast<float>((below + 1 - place) / count);
    probabilities[below + 1] += static_cast<float>((place - below) / count);
}

void
Forecast::Histogram::Serialize(Archive& archive)
{
    archive(count);
    SerializeNumbers(archive, probabilities);
}

void
Forecast::Serialize(Archive& archive)
{
    archive(m_guess, m_peak, m_frames, m_means, m_errors, m_recent, m_lasting, m_byLevel);
    SerializeNumbers(archive, m_weights, m_form);
}

} // namespace ns3::slicing::factored
