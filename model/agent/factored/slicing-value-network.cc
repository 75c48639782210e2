// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-value-network.h"

#include "ns3/slicing-learning.h"
#include "ns3/slicing-plain-network.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

using OptionFeatures = Eigen::Array<float, 12, 1>;
constexpr uint32_t VALUE_INPUTS = LinkState::FEATURES + OptionFeatures::SizeAtCompileTime + 6;
constexpr uint32_t VALUE_OUTPUTS = COSTS + 1;
constexpr uint32_t VALUE_UNITS = 96;

/// For each layer the weights and then the biases, as utils/pretrain.sh writes them.
constexpr float PRETRAINED[] = {
#include "slicing-value-weights.inc"
};

constexpr float LAMBDA = 0.95F;

/// A return is cut off where the next option differs by so much.
constexpr float OPTION_TOLERANCE = 0.75F;

/// Keeps logarithms of RBs finite.
constexpr float SOME_RBS = 0.1F;

} // namespace

ValueNetwork::ValueNetwork(uint64_t seed)
    : m_network(
          learn::MakePlainNetwork({VALUE_INPUTS, {VALUE_UNITS, VALUE_UNITS}, VALUE_OUTPUTS}, seed))
{
}

void
ValueNetwork::LoadPretrained()
{
    if (std::size(PRETRAINED) != m_network->GetNParameters())
    {
        Fail("the pretrained weights do not fit the value network; run utils/pretrain.sh");
    }
    std::copy(std::begin(PRETRAINED), std::end(PRETRAINED), m_network->GetParameters());
}

void
ValueNetwork::Ask(const LinkState& state, float option)
{
    if (m_guesses.empty())
    {
        m_inputs.clear();
    }
    const Need& need = state.need;
    const float request = need.GetRequest(option) + SOME_RBS;
    const float guess = need.GuessMean(option, state.horizon) + SOME_RBS;
    const float bound = std::max(need.bound, 1.F);
    m_guesses.push_back(guess);

    OptionFeatures ratios;
    ratios.head<6>() << guess / 8, guess / (need.mean + SOME_RBS), request / guess,
        request / (state.peak + SOME_RBS),
        state.packet > 0 ? guess * need.bound / state.packet / 30 : 1,
        request * bound / (need.backlog + need.recent * bound + SOME_RBS);
    const OptionCounts::PerOption distances = OptionCounts::GetDistances(option);
    auto count = [&, next = ratios.data() + 6](const OptionCounts::PerOption& part) mutable {
        const float steps = (part * state.counts.steps).sum();
        *next++ = (steps + 1) / 10;
        *next++ = 10 * ((part * state.counts.failures).sum() + 0.1F) / (steps + 1);
    };
    count((1 - distances).max(0).min(1));
    count((1 + distances).max(0).min(1));
    count((1.25F - distances.abs()).max(0).min(1));
    ratios = ratios.max(1e-4F).min(1e4F).log() / 3;

    m_inputs.insert(m_inputs.end(), state.features.begin(), state.features.end());
    m_inputs.insert(m_inputs.end(), ratios.data(), ratios.data() + ratios.size());
    m_inputs.insert(m_inputs.end(),
                    {option / 4 - 2,
                     std::min(option, 3.F) / 3 - 1,
                     guess / need.most,
                     (state.room - guess) / (std::abs(state.room) + guess),
                     state.failureWeight * std::clamp(2 * (option - state.failedOption), -1.F, 2.F),
                     need.least / guess});
}

const std::vector<Cumulants>&
ValueNetwork::Predict()
{
    m_answers.clear();
    const float* outputs =
        m_guesses.empty()
            ? nullptr
            : m_network->Forward(m_inputs.data(), static_cast<uint32_t>(m_guesses.size()));
    for (const float guess : m_guesses)
    {
        using Outputs = Eigen::Array<float, VALUE_OUTPUTS, 1>;
        const Outputs odds = Outputs::Map(outputs).max(-20).min(20).exp();
        m_answers.push_back({odds.head<COSTS>() / (1 + odds.head<COSTS>()),
                             guess * std::clamp(odds[COSTS], 0.01F, 100.F)});
        outputs += VALUE_OUTPUTS;
    }
    m_guesses.clear();
    return m_answers;
}

double
ValueNetwork::Learn(const std::vector<const Trajectory*>& batch, double learningRate)
{
    // Each step's option in the state that followed it, and then in its own.
    auto askAll = [&](std::size_t later) {
        for (const Trajectory* steps : batch)
        {
            for (std::size_t t = 0; t + 1 < steps->size(); ++t)
            {
                Ask((*steps)[t + later].state, (*steps)[t].option);
            }
        }
    };
    askAll(1);
    m_continued = Predict();
    askAll(0);
    Predict();

    double loss = 0;
    std::size_t row = m_answers.size();
    m_slopes.resize(row * VALUE_OUTPUTS);
    for (auto steps = batch.rbegin(); steps != batch.rend(); ++steps)
    {
        Cumulants error; // of the next step: its return less its prediction
        for (std::size_t t = (*steps)->size() - 1; t-- > 0;)
        {
            const Step& step = (**steps)[t];
            const Cumulants& predicted = m_answers[--row];
            const Cumulants& continued = m_continued[row];
            const float discount = std::exp(-static_cast<float>(step.frames) / step.state.horizon);
            const float change = std::abs((**steps)[t + 1].option - step.option);
            const float trace = LAMBDA * std::max(0.F, 1 - change / OPTION_TOLERANCE);
            error.costs = (1 - discount) * step.mean.costs +
                          discount * (continued.costs + trace * error.costs) - predicted.costs;
            error.rbs = (1 - discount) * (step.mean.rbs + SOME_RBS) +
                        discount * (continued.rbs + trace * error.rbs) - predicted.rbs;

            // The slopes of the cross-entropy, and of the gamma deviance for the RBs.
            auto slopes =
                Eigen::Array<float, VALUE_OUTPUTS, 1>::Map(&m_slopes[row * VALUE_OUTPUTS]);
            slopes << -error.costs, -std::clamp(error.rbs / predicted.rbs, -1.F, 3.F);
            loss += slopes.square().mean();
        }
    }
    m_network->Backward(m_slopes.data());
    m_network->Step(learningRate);
    return loss / static_cast<double>(m_answers.size());
}

void
ValueNetwork::Serialize(Archive& archive)
{
    SerializeState(archive, *m_network);
}

} // namespace ns3::slicing::factored
