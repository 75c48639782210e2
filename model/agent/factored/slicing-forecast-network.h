// SPDX-License-Identifier: GPL-2.0-only

#ifndef SLICING_FORECAST_NETWORK_H
#define SLICING_FORECAST_NETWORK_H

#include "slicing-forecast.h"

#include "ns3/slicing-learn.h"

#include <optional>

namespace ns3::slicing::factored
{

/// The gating network of all forecasts: it corrects the weights that a link's experts have earned.
class ForecastNetwork
{
  public:
    /// One link's frame.
    struct Sample
    {
        void Serialize(Archive& archive);

        std::array<float, Forecast::FEATURES> inputs{};
        Forecast::PerExpert logWeights{Forecast::PerExpert::Zero()};  //!< as earned on this link
        Forecast::PerExpert likelihoods{Forecast::PerExpert::Zero()}; //!< of the demand that came
    };

    ForecastNetwork(const std::vector<uint32_t>& hidden, uint64_t seed);

    /// \return the experts' weights for each sample, until the next call
    const std::vector<Forecast::PerExpert>& Predict(const std::vector<Sample>& samples);

    /// Keeps a sample, and learns from a full batch. \return the forecasts' log loss, if it did
    std::optional<double> Learn(const Sample& sample, double learningRate);

    learn::Network& GetNetwork()
    {
        return *m_network;
    }

    void Serialize(Archive& archive);

  private:
    std::unique_ptr<learn::Network> m_network;
    std::vector<Sample> m_batch;
    std::vector<float> m_inputs;
    std::vector<float> m_slopes;
    std::vector<Forecast::PerExpert> m_weights;
};

} // namespace ns3::slicing::factored

#endif // SLICING_FORECAST_NETWORK_H
