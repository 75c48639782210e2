// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-forecast-network.h"

#include "ns3/slicing-learning.h"
#include "ns3/slicing-plain-network.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

constexpr std::size_t FORECAST_BATCH = 32;

/// Draws the outputs towards 0, where the data leave them free.
constexpr float SHRINKAGE = 1e-5F;

} // namespace

ForecastNetwork::ForecastNetwork(const std::vector<uint32_t>& hidden, uint64_t seed)
    : m_network(learn::MakePlainNetwork({Forecast::FEATURES, hidden, Forecast::EXPERTS}, seed))
{
    // With an output layer of zeros, the first weights are those that the experts have earned.
    const std::size_t last = (hidden.back() + 1) * Forecast::EXPERTS;
    std::fill_n(m_network->GetParameters() + m_network->GetNParameters() - last, last, 0);
}

const std::vector<Forecast::PerExpert>&
ForecastNetwork::Predict(const std::vector<Sample>& samples)
{
    m_inputs.clear();
    m_weights.clear();
    if (samples.empty())
    {
        return m_weights;
    }
    for (const auto& sample : samples)
    {
        m_inputs.insert(m_inputs.end(), sample.inputs.begin(), sample.inputs.end());
    }
    const float* outputs =
        m_network->Forward(m_inputs.data(), static_cast<uint32_t>(samples.size()));
    m_slopes.assign(outputs, outputs + samples.size() * Forecast::EXPERTS);
    for (const auto& sample : samples)
    {
        Forecast::PerExpert weights = Forecast::PerExpert::Map(outputs) + sample.logWeights;
        weights = (weights - weights.maxCoeff()).max(-30).exp();
        m_weights.emplace_back(weights / weights.sum());
        outputs += Forecast::EXPERTS;
    }
    return m_weights;
}

std::optional<double>
ForecastNetwork::Learn(const Sample& sample, double learningRate)
{
    m_batch.push_back(sample);
    if (m_batch.size() < FORECAST_BATCH)
    {
        return std::nullopt;
    }
    Predict(m_batch);
    double loss = 0;
    for (std::size_t i = 0; i < FORECAST_BATCH; ++i)
    {
        const Forecast::PerExpert credit = m_weights[i] * m_batch[i].likelihoods;
        auto slopes = Forecast::PerExpert::Map(&m_slopes[i * Forecast::EXPERTS]);
        slopes = SHRINKAGE * slopes + m_weights[i] - credit / credit.sum();
        loss -= std::log(credit.sum());
    }
    m_network->Backward(m_slopes.data());
    m_network->Step(learningRate);
    m_batch.clear();
    return loss / FORECAST_BATCH;
}

void
ForecastNetwork::Sample::Serialize(Archive& archive)
{
    archive(inputs);
    SerializeNumbers(archive, logWeights, likelihoods);
}

void
ForecastNetwork::Serialize(Archive& archive)
{
    SerializeState(archive, *m_network);
    archive(m_batch);
}

} // namespace ns3::slicing::factored
