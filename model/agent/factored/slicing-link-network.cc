// SPDX-License-Identifier: GPL-2.0-only

#include "slicing-link-network.h"

#include "ns3/slicing-learning.h"
#include "ns3/slicing-plain-network.h"

#include <cmath>

namespace ns3::slicing::factored
{

namespace
{

constexpr int REACH = Forecast::EXPERTS;
constexpr int SOFTNESS = REACH + 1;
constexpr int OUTPUTS = SOFTNESS + 1;
constexpr std::size_t BATCH = 32;

/// Draws the outputs towards 0, where the data leave them free.
constexpr float SHRINKAGE = 1e-5F;

/// Below this cover a queue is so far behind that it says nothing of where lateness sets in.
constexpr float LEAST_COVER = 0.8F;

Outlook
Decode(const Sample& sample, const float* outputs)
{
    Forecast::PerExpert weights = Forecast::PerExpert::Map(outputs);
    weights += sample.logWeights;
    weights = (weights - weights.maxCoeff()).max(-30).exp();
    return {weights / weights.sum(),
            {0.1F + 0.9F / (1 + std::exp(sample.caution - outputs[REACH] - 1.7F)),
             0.03F * std::exp(std::clamp(outputs[SOFTNESS], -1.F, 2.F))}};
}

} // namespace

float
Outlook::GetSurprise(const Verdict& verdict) const
{
    if (verdict.own == 0 || verdict.cover < LEAST_COVER)
    {
        return 0;
    }
    return verdict.late - std::min(1.F, lateness.GetShare(verdict.cover) / verdict.own);
}

LinkNetwork::LinkNetwork(const std::vector<uint32_t>& hidden, uint64_t seed)
    : m_network(learn::MakePlainNetwork({Sample::INPUTS, hidden, OUTPUTS}, seed))
{
    // With an output layer of zeros, the first outlooks are those of the safe rule.
    const std::size_t last = (hidden.back() + 1) * OUTPUTS;
    std::fill_n(m_network->GetParameters() + m_network->GetNParameters() - last, last, 0);
}

const std::vector<Outlook>&
LinkNetwork::Predict(const std::vector<Sample>& samples)
{
    m_inputs.clear();
    m_outlooks.clear();
    m_slopes.clear();
    if (samples.empty())
    {
        return m_outlooks;
    }
    for (const auto& sample : samples)
    {
        m_inputs.insert(m_inputs.end(), sample.inputs.begin(), sample.inputs.end());
    }
    const float* outputs =
        m_network->Forward(m_inputs.data(), static_cast<uint32_t>(samples.size()));
    m_slopes.assign(outputs, outputs + samples.size() * OUTPUTS);
    for (const auto& sample : samples)
    {
        m_outlooks.push_back(Decode(sample, outputs));
        outputs += OUTPUTS;
    }
    return m_outlooks;
}

std::optional<double>
LinkNetwork::Learn(const Sample& sample, double learningRate)
{
    m_batch.push_back(sample);
    if (m_batch.size() < BATCH)
    {
        return std::nullopt;
    }
    Predict(m_batch);
    double loss = 0;
    for (std::size_t i = 0; i < BATCH; ++i)
    {
        const Outlook& outlook = m_outlooks[i];
        const Verdict& verdict = m_batch[i].verdict;
        auto slopes = Eigen::Array<float, OUTPUTS, 1>::Map(&m_slopes[i * OUTPUTS]);
        slopes *= SHRINKAGE;

        const Forecast::PerExpert credit = outlook.weights * m_batch[i].chances;
        slopes.head<Forecast::EXPERTS>() += outlook.weights - credit / credit.sum();
        loss -= std::log(credit.sum());

        // Unexpected lateness lowers the reach and, if it came well within that, widens the onset.
        const float surprise = outlook.GetSurprise(verdict);
        const auto [reach, softness] = outlook.lateness;
        slopes[REACH] += surprise;
        slopes[SOFTNESS] -=
            surprise * std::clamp((reach * verdict.cover - 1) / softness - 1, -1.F, 1.F);
    }
    m_network->Backward(m_slopes.data());
    m_network->Step(learningRate);
    m_batch.clear();
    return loss / BATCH;
}

void
Sample::Serialize(Archive& archive)
{
    archive(inputs, caution, verdict.cover, verdict.own, verdict.late);
    SerializeNumbers(archive, logWeights, chances);
}

void
LinkNetwork::Serialize(Archive& archive)
{
    SerializeState(archive, *m_network);
    archive(m_batch);
}

} // namespace ns3::slicing::factored
